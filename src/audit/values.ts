// The forms that values must have. The reader forgives much more than this.

import { shortened, withoutCredentials } from "../base/urls.ts";
import { offsetSize, timeOfDay, utcDay } from "../dates/calendar.ts";

const W3C_DATETIME =
  /^(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?:Z|([+-])(\d\d):(\d\d)))?)?)?$/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
/** Letters beyond ASCII are fine: the protocol takes IRIs too. */
const NEEDS_ENCODING = /[ \t\n\r<>"\\]|%(?![\da-f]{2})/i;

/** Epoch ms of a date's first moment by https://www.w3.org/TR/NOTE-datetime, or NaN. */
export function w3cTime(text: string): number {
  const match = W3C_DATETIME.exec(text);
  if (!match) return Number.NaN;
  const [, year, month = 1, day = 1, hour = 0, minute = 0, second = 0, sign, zoneHours = 0, zoneMinutes = 0] = match;
  const offset = offsetSize(+zoneHours, +zoneMinutes) * (sign === "-" ? -1 : 1);
  return utcDay(+year, +month, +day) + timeOfDay(+hour, +minute, +second) - offset;
}

export function isDecimalWithin(text: string, least: number, most: number): boolean {
  return DECIMAL.test(text) && Number(text) >= least && Number(text) <= most;
}

export function isAbsoluteUrl(text: string): boolean {
  return /^https?:\/\/[^/]/i.test(text) && URL.canParse(text);
}

/** The first character that a URL must not hold as it is. */
export function unencodedIn(url: string): string | undefined {
  return NEEDS_ENCODING.exec(url)?.[0];
}

/** A URL in normal form, spelled so that `%c3` equals `%C3`. */
export function comparable(url: string): string {
  return url.includes("%") ? url.replace(/%[\da-f]{2}/gi, (encoded) => encoded.toUpperCase()) : url;
}

/** A site's text as a message shows it. */
export function quoted(text: string): string {
  return JSON.stringify(shortened(withoutCredentials(text), 80));
}
