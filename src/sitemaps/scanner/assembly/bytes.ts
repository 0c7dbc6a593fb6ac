// The characters that the scanner cares about, and small tests on them.

export const TAB: u8 = 0x09;
export const LINE_FEED: u8 = 0x0a;
export const CARRIAGE_RETURN: u8 = 0x0d;
export const SPACE: u8 = 0x20;
export const BANG: u8 = 0x21;
export const DOUBLE_QUOTE: u8 = 0x22;
export const HASH: u8 = 0x23;
export const PERCENT: u8 = 0x25;
export const AMPERSAND: u8 = 0x26;
export const SINGLE_QUOTE: u8 = 0x27;
export const HYPHEN: u8 = 0x2d;
export const DOT: u8 = 0x2e;
export const SLASH: u8 = 0x2f;
export const ZERO: u8 = 0x30;
export const COLON: u8 = 0x3a;
export const SEMICOLON: u8 = 0x3b;
export const LESS_THAN: u8 = 0x3c;
export const EQUALS: u8 = 0x3d;
export const GREATER_THAN: u8 = 0x3e;
export const QUESTION_MARK: u8 = 0x3f;
export const UPPER_X: u8 = 0x58;
export const OPEN_BRACKET: u8 = 0x5b;
export const CLOSE_BRACKET: u8 = 0x5d;
export const UNDERSCORE: u8 = 0x5f;
export const LOWER_A: u8 = 0x61;
export const LOWER_X: u8 = 0x78;

/** Setting this bit lowers the case of an ASCII letter. */
export const CASE_BIT: u8 = 0x20;

/** Every buffer ends with this much spare room, so that a 16-byte load or store may overshoot. */
export const SLACK: usize = 128;

export function byteAt(at: usize): u8 {
  return load<u8>(at);
}

/** Control characters count as space, since around a value they never mean anything. */
export function isSpace(byte: u8): bool {
  return byte <= SPACE;
}

export function isQuote(byte: u8): bool {
  return byte === DOUBLE_QUOTE || byte === SINGLE_QUOTE;
}

export function isLetter(byte: u8): bool {
  return u32((byte | CASE_BIT) - LOWER_A) < 26;
}

export function isDigit(byte: u8): bool {
  return u32(byte - ZERO) < 10;
}

export function skipSpace(from: usize, to: usize): usize {
  let at = from;
  while (at < to && isSpace(byteAt(at))) at++;
  return at;
}

/** Whether the bytes at `at` equal `word`, ignoring case. `word` must be in lower case. */
export function matchesAt(at: usize, word: string): bool {
  for (let i = 0; i < word.length; i++) {
    const byte = byteAt(at + i);
    if (i32(isLetter(byte) ? byte | CASE_BIT : byte) !== word.charCodeAt(i)) return false;
  }
  return true;
}

export function matchesExactlyAt(at: usize, word: string): bool {
  for (let i = 0; i < word.length; i++) if (i32(byteAt(at + i)) !== word.charCodeAt(i)) return false;
  return true;
}

export function contains(from: usize, to: usize, word: string): bool {
  for (let at = from; at + word.length <= to; at++) if (matchesAt(at, word)) return true;
  return false;
}

/** Which of the 16 bytes in `block` equal `byte`, as lanes of all ones. */
export function lanesOf(block: v128, byte: u8): v128 {
  return i8x16.eq(block, i8x16.splat(byte));
}

const LANE_NUMBERS = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

export function lanesBefore(at: usize, end: usize): v128 {
  return i8x16.lt_u(LANE_NUMBERS, i8x16.splat(i8(min(end - at, 16))));
}

export function sameBytes(left: usize, right: usize, length: usize): bool {
  for (let offset: usize = 0; offset < length; offset += 16) {
    const differing = i8x16.ne(v128.load(left + offset), v128.load(right + offset));
    if (v128.any_true(v128.and(differing, lanesBefore(offset, length)))) return false;
  }
  return true;
}

/** The line breaks from `from` up to `to`: https://www.w3.org/TR/xml/#sec-line-ends */
export function countLineBreaks(from: usize, to: usize): u32 {
  let count: u32 = 0;
  for (let at = from; at < to; at += 16) {
    const block = v128.load(at);
    const loneReturns = v128.andnot(lanesOf(block, CARRIAGE_RETURN), lanesOf(v128.load(at, 1), LINE_FEED));
    count += popcnt(i8x16.bitmask(v128.and(v128.or(lanesOf(block, LINE_FEED), loneReturns), lanesBefore(at, to))));
  }
  return count;
}
