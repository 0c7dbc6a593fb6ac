// Finds runs of elements that are certainly well-formed, so that the strict parser can skip them. It accepts only a
// simple subset of XML, called "plain" here. Each function returns where its part ends, or 0 if the part is not plain.
import {
  AMPERSAND,
  BANG,
  byteAt,
  CARRIAGE_RETURN,
  CLOSE_BRACKET,
  COLON,
  countLineBreaks,
  DOT,
  EQUALS,
  GREATER_THAN,
  HASH,
  HYPHEN,
  isDigit,
  isLetter,
  isQuote,
  isSpace,
  LESS_THAN,
  LINE_FEED,
  lanesBefore,
  lanesOf,
  matchesAt,
  matchesExactlyAt,
  SLASH,
  SPACE,
  sameBytes,
  TAB,
  UNDERSCORE,
  UPPER_X,
} from "./bytes";
import { referenceEnd, referenceValue } from "./references";
import { markWindow, nextMark, WINDOW } from "./window";

/** This also bounds how often a byte is looked at: once for each element around it. */
const MAX_PLAIN_DEPTH: i32 = 8;
const MAX_ATTRIBUTES: usize = 8;
/** Where the names of the tag's attributes begin. */
const ATTRIBUTES: usize = memory.data(i32(MAX_ATTRIBUTES * 4), 4);

let end: usize = WINDOW;
/** The run found last, counted from the window's start. It begins at a `<` and ends before one. */
export let runStart: usize = 0;
export let runEnd: usize = 0;

export function lineBreaksInRun(): u32 {
  return countLineBreaks(WINDOW + runStart, WINDOW + runEnd);
}

/** https://www.w3.org/TR/xml/#NT-Name */
function nameEnd(from: usize): usize {
  if (!isLetter(byteAt(from))) return 0;
  let at = from + 1;
  while (isLetter(byteAt(at)) || isNameSign(byteAt(at))) at++;
  return at;
}

function isNameSign(byte: u8): bool {
  return isDigit(byte) || byte === COLON || byte === UNDERSCORE || byte === HYPHEN || byte === DOT;
}

/** https://www.w3.org/TR/xml/#NT-Reference */
function plainReferenceEnd(at: usize): usize {
  const semicolon = referenceEnd(at);
  const value: u32 = semicolon === 0 ? 0 : referenceValue(at, semicolon);
  if (value < SPACE || value === 0xfffe || value === 0xffff) return 0;
  // Our lenient reader accepts references in any letter case, but XML does not.
  if (byteAt(at + 1) === HASH) return byteAt(at + 2) === UPPER_X ? 0 : semicolon + 1;
  for (let letter = at + 1; letter < semicolon; letter++) if (byteAt(letter) < UNDERSCORE) return 0;
  return semicolon + 1;
}

/** https://www.w3.org/TR/xml/#NT-CharData, with references, up to the next `<`. */
function textEnd(from: usize): usize {
  for (let at = from; at !== 0; ) {
    at = nextMark(at);
    if (byteAt(at) === LESS_THAN) return at;
    if (byteAt(at) === AMPERSAND) at = plainReferenceEnd(at);
    else at = byteAt(at - 1) === CLOSE_BRACKET ? 0 : at + 1;
  }
  return 0;
}

/** https://www.w3.org/TR/xml/#NT-CDSect */
function cdataEnd(start: usize): usize {
  if (!matchesExactlyAt(start, "<![CDATA[")) return 0;
  for (let at = nextMark(start + 1); at < end && !matchesAt(at, "<!"); at = nextMark(at + 1)) {
    if (matchesAt(at - 2, "]]>")) return at + 1;
  }
  return 0;
}

/** https://www.w3.org/TR/xml/#NT-AttValue */
function valueEnd(start: usize): usize {
  const quote = byteAt(start);
  for (let at = isQuote(quote) ? start + 1 : 0; at !== 0; ) {
    const block = v128.load(at);
    const stops = v128.or(lanesOf(block, quote), v128.or(lanesOf(block, LESS_THAN), lanesOf(block, AMPERSAND)));
    at += usize(ctz(i8x16.bitmask(stops) | 0x10000));
    if (byteAt(at) === quote) return at + 1;
    if (byteAt(at) === LESS_THAN) return 0;
    if (byteAt(at) === AMPERSAND) at = plainReferenceEnd(at);
  }
  return 0;
}

/** https://www.w3.org/TR/xml/#NT-Attribute: all of a tag's, and the space after them. */
function attributesEnd(from: usize): usize {
  for (let at = from, count: usize = 0; at !== 0; count++) {
    if (!isSpace(byteAt(at))) return at;
    while (isSpace(byteAt(at))) at++;
    const equals = nameEnd(at);
    if (equals === 0) return at;
    if (byteAt(equals) !== EQUALS || count === MAX_ATTRIBUTES || matchesAt(at, "xml:space")) return 0;
    for (let earlier: usize = 0; earlier < count; earlier++) {
      if (sameBytes(load<usize>(ATTRIBUTES + (earlier << 2)), at, equals + 1 - at)) return 0;
    }
    store<usize>(ATTRIBUTES + (count << 2), at);
    at = valueEnd(equals + 1);
  }
  return 0;
}

/** https://www.w3.org/TR/xml/#NT-element */
function elementEnd(start: usize, depth: i32): usize {
  const afterName = depth < MAX_PLAIN_DEPTH ? nameEnd(start + 1) : 0;
  let at = attributesEnd(afterName);
  if (at === 0) return 0;
  if (byteAt(at) === SLASH) return byteAt(at + 1) === GREATER_THAN ? at + 2 : 0;
  at = byteAt(at) === GREATER_THAN ? textEnd(at + 1) : 0;
  while (at !== 0 && byteAt(at + 1) !== SLASH) {
    at = textEnd(byteAt(at + 1) === BANG ? cdataEnd(at) : elementEnd(at, depth + 1));
  }
  const length = afterName - start - 1;
  const isClosed = at !== 0 && sameBytes(start + 1, at + 2, length) && byteAt(at + 2 + length) === GREATER_THAN;
  return isClosed ? at + 3 + length : 0;
}

/** https://www.w3.org/TR/xml/#NT-Char: control characters, and the lead bytes of U+FFC0 to U+FFFF. */
function mayHoldForbiddenCharacter(from: usize, to: usize): bool {
  for (let at = from; at < to; at += 16) {
    const block = v128.load(at);
    const spaces = v128.or(lanesOf(block, LINE_FEED), v128.or(lanesOf(block, CARRIAGE_RETURN), lanesOf(block, TAB)));
    const controls = v128.andnot(i8x16.lt_u(block, i8x16.splat(SPACE)), spaces);
    const suspects = v128.or(controls, v128.and(lanesOf(block, 0xef), lanesOf(v128.load(at, 1), 0xbf)));
    if (v128.any_true(suspects) && v128.any_true(v128.and(suspects, lanesBefore(at, to)))) return true;
  }
  return false;
}

/** Starts a search of the window's first `length` bytes. */
export function beginPlainRuns(length: usize): void {
  markWindow(length);
  end = WINDOW + length;
  runEnd = 0;
}

/** Finds the next run of at least this many bytes, if there is one. */
export function findPlainRun(minLength: usize): bool {
  for (let start = nextMark(WINDOW + runEnd); start < end; ) {
    let stop = start;
    while (byteAt(stop) === LESS_THAN) {
      const next = textEnd(elementEnd(stop, 0));
      if (next === 0 || next === end) break;
      stop = next;
    }
    runStart = start - WINDOW;
    runEnd = stop - WINDOW;
    if (stop - start >= minLength && !mayHoldForbiddenCharacter(start, stop)) return true;
    start = nextMark(stop + 1);
  }
  return false;
}
