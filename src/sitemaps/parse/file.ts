// The types of a parsed sitemap, and the levels of detail at which it can be read.

import { ScoutError } from "../../base/errors.ts";
import { MAX_SITEMAP_BYTES, MAX_SITEMAP_ENTRIES, MIB } from "../../base/limits.ts";
import { shortened, withoutCredentials } from "../../base/urls.ts";
import type { Column } from "./column.ts";

export type Format = "urlset" | "sitemapindex" | "rss" | "atom" | "text" | "llms";

/** How much to find out about a file. Each level includes those before it. */
const LEVELS = [
  /** The locations as written. Other columns may have gaps. */
  "locations",
  /** Also the entries' other fields. */
  "entries",
  /** Also each URL in normal form, and its hash. */
  "normalized",
  /** Also every element of every entry, with its line. */
  "details",
  /** Also whether the XML is well-formed. */
  "strict",
] as const;

export type Level = (typeof LEVELS)[number];

export function reaches(level: Level, wanted: Level): boolean {
  return LEVELS.indexOf(level) >= LEVELS.indexOf(wanted);
}

/** In the order of `ScannedField` in the scanner's source. */
export const SCANNED_FIELDS = [
  "loc",
  "lastmod",
  "changefreq",
  "priority",
  "title",
  /** A news article's publication date. */
  "published",
  /** The title of the entry's first video or image. */
  "mediaTitle",
  /** Not empty where the entry is a `sitemap` element. */
  "child",
  /** An Atom entry's `xml:base`. */
  "base",
  /** Not empty where a value or the details were dropped for exceeding a limit. */
  "oversized",
  "details",
] as const;

export type Columns = { [Field in (typeof SCANNED_FIELDS)[number]]?: Column };

/** What a format's reader found, before the locations are checked. */
export interface RawFile {
  format: Format;
  rows: number;
  columns: Columns;
  /** Whether the document came to its proper end. */
  isClosed: boolean;
  /** An XML file's root tag as written, without brackets. Its line is known from the `details` level on. */
  root?: { tag: string; line: number };
  /** The lines of a text list that are no location, comment or blank. */
  strayLines?: LocFault;
  /**
   * The titles, headings and totals around a list. Dropping them loses nothing, but the protocol does not allow them.
   */
  captions?: LocFault;
}

export function checkEntryCount(rows: number): void {
  if (rows <= MAX_SITEMAP_ENTRIES) return;
  const limits = `${MAX_SITEMAP_BYTES / MIB} MiB and ${MAX_SITEMAP_ENTRIES.toLocaleString("en")} entries`;
  const message = `The sitemap has too many entries: the limits are ${limits}. The site must split it into several files under an index.`;
  throw new ScoutError("UPSTREAM_ERROR", message, { reason: "too_large", limit_entries: MAX_SITEMAP_ENTRIES });
}

export interface LocFault {
  count: number;
  /** The first few. At the `details` level there are many more, with their line numbers. */
  examples: { written: string; line?: number }[];
}

const MAX_EXAMPLES = 5;
const MAX_EXAMPLES_WITH_LINES = 100_000;

export function noFault(): LocFault {
  return { count: 0, examples: [] };
}

export function noteFault(fault: LocFault, written: string, line?: number): void {
  if (fault.count++ >= (line === undefined ? MAX_EXAMPLES : MAX_EXAMPLES_WITH_LINES)) return;
  fault.examples.push({ written: shortened(withoutCredentials(written)).toWellFormed(), line });
}

/** Entries that were left out (`missing`, `unusable`), or whose location had to be completed or cleaned (`mended`). */
export type LocFaults = Record<"missing" | "unusable" | "mended", LocFault>;

export interface XmlFault {
  message: string;
  line: number;
  column: number;
  excerpt: string;
}

/** A parsed sitemap. Every row has an absolute http(s) `loc` that is free of control characters. */
export interface SitemapFile extends Omit<RawFile, "isClosed" | "captions"> {
  level: Level;
  isIndex: boolean;
  /** In a file of pages, the rows that are `sitemap` elements or are named like a sitemap, in ascending order. */
  nestedRows: number[];
  /** From the `normalized` level on. `urls` is absent where it would equal `loc`. */
  urls?: Column;
  /** Two 32-bit halves for each row. */
  hashes?: Int32Array;
  /** For each row, 0 if no escape in its URL can stand for ASCII. Patterns and robots.txt then need not decode it. */
  asciiEscapes?: Uint8Array;
  /** Equal for two copies that list the same locations. */
  version: number;
  /** The size after decompression. */
  size: number;
  isCut: boolean;
  locFaults: LocFaults;
  /** Entries that lost a value or their details to a limit. An entry that lost its location is left out. */
  oversized: LocFault;
  /** The first well-formedness error. Only set at the `strict` level. */
  xmlFault?: XmlFault;
}

export function buffersOf(file: SitemapFile): ArrayBuffer[] {
  const columns = [...Object.values(file.columns), file.urls];
  const arrays = [...columns.flatMap((column) => [column?.bytes, column?.ends]), file.hashes, file.asciiEscapes];
  return arrays.flatMap((array) => (array ? [array.buffer as ArrayBuffer] : []));
}

/** The column of URLs in normal form. */
export function urlsOf(file: SitemapFile): Column | undefined {
  return file.urls ?? file.columns.loc;
}
