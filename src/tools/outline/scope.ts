// Splits paths into sections, in the same spelling that patterns are matched against.

import { MAX_PATTERN_LENGTH } from "../../base/limits.ts";
import { decodeAndFold } from "../../urls/patterns/spelling.ts";

/** What a pattern cannot match literally: a star, a group of choices, an escape, or a trailing space. */
const NOT_LITERAL = /\*|\{.*,.*\}|%[\da-f]{2}|\s$/s;
const SLASH = 0x2f;
const QUESTION_MARK = 0x3f;
const HASH = 0x23;

/**
 * A URL's path and query in the one spelling that patterns are compared with. Sections are cut from this text, which is
 * why each one's pattern selects exactly its URLs.
 */
export function comparable(url: string, pathStart: number): string {
  const text = url.slice(pathStart);
  return text.includes("%") ? decodeAndFold(text) : text.toLowerCase();
}

/** A path as a person types it, or as a whole URL or `/docs/*`, in that spelling and without a final slash. */
export function scopeOf(path: string): string {
  const bare = path.trim().replace(/^https?:\/\/[^/?#]*|[?#].*|\/\*\*?$/gis, "");
  const segments = decodeAndFold(bare).replace(/^\/|\/+$/g, "");
  return segments === "" ? "" : `/${segments}`;
}

/** Where the segment that begins at `from` ends. */
function segmentEnd(text: string, from: number): number {
  let at = from;
  for (; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit === SLASH || unit === QUESTION_MARK || unit === HASH) break;
  }
  return at;
}

/** Where the next path segment after `end` ends, or -1 if there is none. */
export function childEnd(text: string, end: number): number {
  if (end >= text.length || text[end] !== "/") return -1;
  const child = segmentEnd(text, end + 1);
  return child > end + 1 ? child : -1;
}

/** Whether the name that ends at `end` stands for more than one page: the path goes on, or has a query. */
export function holdsPages(text: string, end: number): boolean {
  return end + 1 < text.length;
}

export function isUnder(text: string, scope: string): boolean {
  return text.startsWith(scope) && segmentEnd(text, scope.length) === scope.length;
}

/** Whether a path, used as a pattern, selects itself and what is below it, and nothing else. */
export function isOwnPattern(path: string): boolean {
  return path.length <= MAX_PATTERN_LENGTH && !NOT_LITERAL.test(path);
}
