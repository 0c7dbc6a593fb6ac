// Character and entity references: https://www.w3.org/TR/xml/#sec-references
import {
  AMPERSAND,
  byteAt,
  CASE_BIT,
  DOUBLE_QUOTE,
  GREATER_THAN,
  HASH,
  isDigit,
  isLetter,
  LESS_THAN,
  LOWER_A,
  LOWER_X,
  matchesAt,
  SEMICOLON,
  SINGLE_QUOTE,
  ZERO,
} from "./bytes";
import { ColumnBuffer } from "./column";

const MAX_REFERENCE: usize = 32;
const MAX_CODE_POINT: u32 = 0x10ffff;

/** Where the `;` of the reference that begins at `at` stands, or 0 for a bare ampersand. */
export function referenceEnd(at: usize): usize {
  let end = at + (byteAt(at + 1) === HASH ? 2 : 1);
  while (end < at + MAX_REFERENCE && (isLetter(byteAt(end)) || isDigit(byteAt(end)))) end++;
  return byteAt(end) === SEMICOLON && end > at + 1 ? end : 0;
}

function numericValue(from: usize, to: usize): u32 {
  const isHex = (byteAt(from) | CASE_BIT) === LOWER_X;
  const radix: u32 = isHex ? 16 : 10;
  let value: u32 = 0;
  for (let at = isHex ? from + 1 : from; at < to; at++) {
    const byte = byteAt(at);
    const digit = isDigit(byte) ? u32(byte - ZERO) : u32((byte | CASE_BIT) - LOWER_A) + 10;
    value = value * radix + digit;
    if (digit >= radix || value > MAX_CODE_POINT) return 0;
  }
  const isSurrogate = value >= 0xd800 && value <= 0xdfff;
  return isSurrogate ? 0 : value;
}

/** The character that a reference stands for, or 0. Entities from a DTD are never expanded. */
export function referenceValue(at: usize, end: usize): u32 {
  if (matchesAt(at, "&amp;")) return AMPERSAND;
  if (byteAt(at + 1) === HASH) return numericValue(at + 2, end);
  if (matchesAt(at, "&lt;")) return LESS_THAN;
  if (matchesAt(at, "&gt;")) return GREATER_THAN;
  if (matchesAt(at, "&quot;")) return DOUBLE_QUOTE;
  if (matchesAt(at, "&apos;")) return SINGLE_QUOTE;
  return 0;
}

export function appendUtf8(column: ColumnBuffer, codePoint: u32): void {
  if (codePoint < 0x80) {
    column.appendByte(codePoint);
    return;
  }
  const following: u32 = codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
  column.appendByte((u32(0xff80) >> following) | (codePoint >> (6 * following)));
  for (let left = following; left > 0; left--) column.appendByte(0x80 | ((codePoint >> (6 * (left - 1))) & 0x3f));
}

/** Copies an attribute's value with its references decoded. */
export function appendDecoded(column: ColumnBuffer, from: usize, to: usize): void {
  for (let at = from; at < to; at++) {
    const end = byteAt(at) === AMPERSAND ? referenceEnd(at) : 0;
    const codePoint = end !== 0 && end < to ? referenceValue(at, end) : 0;
    if (codePoint === 0) {
      column.appendByte(byteAt(at));
    } else {
      appendUtf8(column, codePoint);
      at = end;
    }
  }
}
