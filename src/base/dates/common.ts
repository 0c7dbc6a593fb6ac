import { offsetSize, timeOfDay, utcDay } from "./calendar.ts";

// Written as numbers, so that the compiler knows them in advance.
const SPACE = 0x20;
const PLUS = 0x2b;
const DASH = 0x2d;
const DOT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const T = 0x54;
const Z = 0x5a;

/**
 * Reads what nearly every sitemap writes, without allocating: `2024-03-01`, or that with `T10:00`, optional seconds and
 * fraction, and `Z`, `+02:00`, `+0200` or no zone. NaN for anything else.
 */
export function readCommonForm(text: string): number {
  if (text.length < 10 || text.charCodeAt(4) !== DASH || text.charCodeAt(7) !== DASH) return Number.NaN;
  const century = twoDigits(text, 0);
  const year = twoDigits(text, 2);
  if (year < 0) return Number.NaN;
  const day = utcDay(century * 100 + year, twoDigits(text, 5), twoDigits(text, 8));
  if (text.length === 10) return day;

  const separator = text.charCodeAt(10);
  if ((separator !== T && separator !== SPACE) || text.charCodeAt(13) !== COLON) return Number.NaN;
  const hasSeconds = text.length > 16 && text.charCodeAt(16) === COLON;
  let time = timeOfDay(twoDigits(text, 11), twoDigits(text, 14), hasSeconds ? twoDigits(text, 17) : 0);
  let at = hasSeconds ? 19 : 16;
  if (hasSeconds && at + 1 < text.length && text.charCodeAt(at) === DOT && digit(text, at + 1) >= 0) {
    at++;
    for (let scale = 100; at < text.length && digit(text, at) >= 0; at++, scale = (scale / 10) | 0) {
      time += digit(text, at) * scale;
    }
  }
  return day + time - zoneOffset(text, at);
}

function zoneOffset(text: string, at: number): number {
  const length = text.length - at;
  if (length === 0) return 0;
  const sign = text.charCodeAt(at);
  if (length === 1 && sign === Z) return 0;
  const isOffset = length === 5 || (length === 6 && text.charCodeAt(at + 3) === COLON);
  if (!isOffset || (sign !== PLUS && sign !== DASH)) return Number.NaN;
  const size = offsetSize(twoDigits(text, at + 1), twoDigits(text, text.length - 2));
  return sign === PLUS ? size : -size;
}

/** Negative unless both are digits. */
function twoDigits(text: string, at: number): number {
  return digit(text, at) * 10 + digit(text, at + 1);
}

function digit(text: string, at: number): number {
  const value = text.charCodeAt(at) - ZERO;
  return value >= 0 && value <= 9 ? value : -100;
}
