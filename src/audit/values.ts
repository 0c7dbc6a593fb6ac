// The forms that the protocol requires of values. The sitemap parser accepts many more.

import { readCommonForm } from "../base/dates/common.ts";
import { detached } from "../base/url-text.ts";
import { originOf } from "../base/urls.ts";
import { normalForm } from "../urls/normal-form.ts";

const W3C_DATETIME =
  /^\d{4}(?:-\d\d(?:-\d\d(?:T(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d))?)?)?$/;
const FIRST_DAY = "0001-01-01";
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
/** Letters beyond ASCII are fine: the protocol takes IRIs too. */
const NEEDS_ENCODING = /[ \t\n\r<>"\\]|%(?![\da-f]{2})/i;

/** Epoch ms of a date's first moment by https://www.w3.org/TR/NOTE-datetime, or NaN. */
export function w3cTime(text: string): number {
  if (!W3C_DATETIME.test(text)) return Number.NaN;
  const full = text.length < FIRST_DAY.length ? text + FIRST_DAY.slice(text.length) : text;
  // The usual reader takes the year 1, which generators print for "no date", as none.
  return full.startsWith(FIRST_DAY) ? Date.parse(full) : readCommonForm(full);
}

export function isDecimalWithin(text: string, least: number, most: number): boolean {
  return DECIMAL.test(text) && Number(text) >= least && Number(text) <= most;
}

/** A URL whose path and query a parser would leave as they are, up to any fragment that is no route. */
const PLAIN_URL =
  /^https?:\/\/[^/]+(?:\/(?!\.|%2[eE])[\w.~%!$&()*+,;=:@-]*)+(?:\?[\w.~%!$&()*+,;=:@/?-]*)?(?=#[^/!]|$)/;
/** Origins that are known to be in normal form. A site's links and images have few. */
const NORMAL_ORIGINS = new Set<string>();
const ORIGINS_KEPT = 1024;

/** An absolute URL in normal form and without a fragment, or else `undefined`. Few need a URL parser. */
export function absoluteUrlOf(text: string): string | undefined {
  const plain = PLAIN_URL.exec(text)?.[0];
  if (plain && NORMAL_ORIGINS.has(originOf(plain))) return plain;
  if (!/^https?:\/\/[^/]/i.test(text) || !URL.canParse(text)) return undefined;
  const url = normalForm(text);
  if (NORMAL_ORIGINS.size === ORIGINS_KEPT) NORMAL_ORIGINS.clear();
  if (url === plain) NORMAL_ORIGINS.add(detached(originOf(url)));
  return url;
}

export function isAbsoluteUrl(text: string): boolean {
  return absoluteUrlOf(text) !== undefined;
}

/** The first character that a URL must not hold as it is. */
export function unencodedIn(url: string): string | undefined {
  return NEEDS_ENCODING.exec(url)?.[0];
}

/** A URL in normal form, spelled so that `%c3` equals `%C3`. */
export function comparable(url: string): string {
  return url.includes("%") ? url.replace(/%[\da-f]{2}/gi, (encoded) => encoded.toUpperCase()) : url;
}

/** The key with the highest count; of equals, the first. */
export function commonestOf(counts: Map<string, number>): string | undefined {
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
