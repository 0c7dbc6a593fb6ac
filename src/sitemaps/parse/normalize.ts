// A file's URLs in WHATWG normal form, and their hashes.

import { normalForm } from "../../urls/normal-form.ts";
import { type Scanner, UrlFlag, type UrlInspection } from "../scanner/scanner.ts";
import { type Column, ColumnBuilder, valuesOf } from "./column.ts";
import type { SitemapFile } from "./file.ts";
import { inspect } from "./location-checks.ts";

const DECODE_BATCH = 4096;

/** The column in normal form, or `undefined` if it already is. */
function parsedWhereFlagged(loc: Column, flags: Uint8Array): Column | undefined {
  const unusual = UrlFlag.abnormal | UrlFlag.doubtful;
  const builder = new ColumnBuilder();
  let copied = 0;
  for (let from = 0; from < flags.length; from += DECODE_BATCH) {
    const to = Math.min(from + DECODE_BATCH, flags.length);
    let texts: string[] | undefined;
    for (let row = from; row < to; row++) {
      if (!(flags[row] & unusual)) continue;
      texts ??= valuesOf(loc, from, to);
      const url = normalForm(texts[row - from]);
      if (url === texts[row - from]) continue;
      if (copied < row) builder.addFrom(loc, copied, row);
      builder.add(url);
      copied = row + 1;
    }
  }
  if (copied === 0) return undefined;
  builder.addFrom(loc, copied, flags.length);
  return builder.finish();
}

/** `urls` is absent where it would equal `loc`. Its inspection has hashes only if it is all ASCII. */
export function normalize(
  loc: Column,
  seen: UrlInspection,
  scanner: Scanner,
): Pick<SitemapFile, "urls" | "hashes" | "asciiEscapes"> {
  const encoded = seen.hashes ? undefined : scanner.percentEncoded(loc);
  const inspection = encoded ? inspect(encoded, scanner, true) : seen;
  const parsed = parsedWhereFlagged(encoded ?? loc, inspection.flags);
  const { flags, hashes } = parsed ? scanner.inspectUrls(parsed, true) : inspection;
  return { urls: parsed ?? encoded, hashes, asciiEscapes: flags.map((flag) => flag & UrlFlag.asciiEscape) };
}
