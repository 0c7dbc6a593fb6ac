import { ScoutError } from "./errors.ts";

export const MIB = 1024 * 1024;

/** Sizes are counted after decompression. */
export const MAX_SITEMAP_BYTES = 256 * MIB;
/** Real URLs cannot reach this count within the size limit. It guards against a flood of tiny entries. */
export const MAX_SITEMAP_ENTRIES = 8_000_000;
export const MAX_PAGE_BYTES = 20 * MIB;
export const MAX_PDF_BYTES = 50 * MIB;
export const MAX_ROBOTS_BYTES = 5 * MIB;
/** Generated indexes may go on without end. */
export const MAX_SITEMAP_FILES = 200_000;
export const MAX_INDEX_DEPTH = 10;
export const MAX_REDIRECTS = 10;
/** How often a page is scrolled to its end, and its "load more" pressed. */
export const MAX_LOADING_ROUNDS = 20;
/** The pages that an answer to a question lists after its passages. */
export const MAX_MORE_PAGES = 10;
export const MAX_WARNINGS = 20;
export const MAX_PATTERNS = 100;
export const MAX_PATTERN_LENGTH = 1000;
/** A call without a deadline gives up on a throttling site after this long without progress. */
export const MAX_THROTTLED_MS = 10 * 60_000;
/** Timers cannot wait longer. */
export const MAX_MILLISECONDS = 2 ** 31 - 1;

/** Once a crawl or an audit knows `roomForManyLinks` addresses, one page may add only this many new ones. */
export const USUAL_NEW_LINKS = 2000;

export function roomForManyLinks(maxPages: number): number {
  return Math.max(30_000, 2 * maxPages);
}

/** In bytes, as the limits on answers are. */
export function sizeAsJson(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

export function tooLarge(what: string, limit: number, remedy: string): ScoutError {
  const message = `The ${what} is larger than the limit of ${limit / MIB} MiB. ${remedy}`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "too_large", limit_bytes: limit });
}
