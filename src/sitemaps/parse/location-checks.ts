// Checks a file's locations. The scanner clears nearly all of them, so only the rest go through a URL parser.
import { isAscii, isUtf8 } from "node:buffer";
import { isNamedLikeSitemap, urlsInLocation } from "../../urls/normal-form.ts";
import { type Scanner, UrlFlag, type UrlInspection } from "../scanner/scanner.ts";
import { type Column, ColumnBuilder, valueAt } from "./column.ts";
import { lineOf } from "./details.ts";
import {
  type Columns,
  type LocFault,
  type LocFaults,
  noFault,
  noteFault,
  type RawFile,
  SCANNED_FIELDS,
} from "./file.ts";

function flagsOfOrigin(text: string): number {
  const url = /^https?:\/\/[^/]/i.test(text) ? URL.parse(text) : null;
  if (!url || url.username || url.password) return UrlFlag.doubtful;
  return text.startsWith(`${url.origin}/`) ? 0 : UrlFlag.abnormal;
}

/**
 * The scanner's flags for each row. Each origin is parsed once, and its flags are added to all the rows that share it.
 */
export function inspect(loc: Column, scanner: Scanner, withHashes: boolean): UrlInspection {
  const isPlain = isAscii(loc.bytes);
  // URLs that are not ASCII are hashed later, after percent-encoding.
  const { flags, hashes } = scanner.inspectUrls(loc, withHashes && isPlain);
  const fileFlags = isPlain || isUtf8(loc.bytes) ? 0 : UrlFlag.doubtful;
  let originFlags = 0;
  for (let row = 0; row < flags.length; row++) {
    if (flags[row] & UrlFlag.newOrigin) originFlags = flagsOfOrigin(valueAt(loc, row));
    flags[row] |= originFlags | fileFlags;
  }
  return { flags, hashes };
}

function resolveBase(outer: string | undefined, base: string | undefined): string | undefined {
  return base ? URL.parse(base, outer)?.href : outer;
}

/** Copies the columns, with some rows replaced by one row for each of their URLs. Rows are edited in ascending order. */
class RowEditor {
  readonly #rows: number;
  readonly #copies: { field: keyof Columns; column: Column; builder: ColumnBuilder }[];
  #next = 0;

  constructor({ columns, rows }: RawFile) {
    this.#rows = rows;
    this.#copies = SCANNED_FIELDS.flatMap((field) => {
      const column = columns[field];
      return column ? { field, column, builder: new ColumnBuilder() } : [];
    });
  }

  replace(row: number, urls: string[]): void {
    for (const { field, column, builder } of this.#copies) {
      if (this.#next < row) builder.addFrom(column, this.#next, row);
      for (const url of urls) {
        if (field === "loc") builder.add(url);
        else builder.addFrom(column, row, row + 1);
      }
    }
    this.#next = row + 1;
  }

  finish(): Columns {
    this.replace(this.#rows, []);
    return Object.fromEntries(this.#copies.map(({ field, builder }) => [field, builder.finish()]));
  }
}

export interface Mended {
  /** The same object if no row had to change. */
  columns: Columns;
  faults: LocFaults;
}

/** Resolves, cleans, splits or drops the doubtful rows. Without `flags`, no row has a location at all. */
export function mendLocations(raw: RawFile, flags: Uint8Array | undefined, address: string | undefined): Mended {
  const faults: LocFaults = { missing: noFault(), unusable: noFault(), mended: raw.captions ?? noFault() };
  const rootBase = resolveBase(address, raw.root?.tag.match(/\sxml:base\s*=\s*["']([^"']*)/)?.[1]);
  let editor: RowEditor | undefined;
  for (let row = 0; row < raw.rows; row++) {
    if (flags && !(flags[row] & UrlFlag.doubtful)) continue;
    const written = valueAt(raw.columns.loc, row);
    const urls = written ? urlsInLocation(written, resolveBase(rootBase, valueAt(raw.columns.base, row))) : [];
    if (urls.length === 1 && urls[0] === written) continue;
    editor ??= new RowEditor(raw);
    if (flags) editor.replace(row, urls);
    const unusable = written ? faults.unusable : faults.missing;
    noteFault(urls.length > 0 ? faults.mended : unusable, written, lineOf(raw.columns.details, row, "loc"));
  }
  if (!flags) return { columns: {}, faults };
  return { columns: editor?.finish() ?? raw.columns, faults };
}

export function oversizedIn({ loc, details, oversized }: Columns): LocFault {
  const fault = noFault();
  for (const row of oversized?.ends.keys() ?? []) {
    if (!valueAt(oversized, row)) continue;
    noteFault(fault, valueAt(loc, row) || `entry number ${row + 1}`, lineOf(details, row));
  }
  return fault;
}

/** Rows of a file of pages that are `sitemap` elements, or on the file's own origin and named like a sitemap. */
export function nestedRowsOf({ loc, child }: Columns, flags: Uint8Array, address: string | undefined): number[] {
  const origin = address && new URL(address).origin;
  const isSuspect = (url: string): boolean => isNamedLikeSitemap(url) && new URL(url).origin === origin;
  const rows: number[] = [];
  for (let row = 0; row < flags.length; row++) {
    if ((child && valueAt(child, row)) || (flags[row] & UrlFlag.fileName && isSuspect(valueAt(loc, row))))
      rows.push(row);
  }
  return rows;
}
