// The tag being read and its attributes: https://www.w3.org/TR/xml/#sec-starttags
import {
  byteAt,
  COLON,
  EQUALS,
  GREATER_THAN,
  isQuote,
  isSpace,
  LESS_THAN,
  lanesOf,
  matchesAt,
  SLASH,
  SPACE,
  skipSpace,
} from "./bytes";
import { keyOf, Name, nameOf } from "./names";
import { nextAngle } from "./window";

class XmlTag {
  nameStart: usize = 0;
  nameEnd: usize = 0;
  /** The keys of the name's two parts; `prefix` is 0 where there is none. */
  prefix: u64 = 0;
  key: u64 = 0;
  name: Name = Name.Unknown;
  attributesEnd: usize = 0;
  isSelfClosing: bool = false;
  /** The first byte after the tag. */
  end: usize = 0;
}

export const tag = new XmlTag();

/** Reads the qualified name that begins at `from`, and returns where it ends. */
export function readName(from: usize): usize {
  let localStart = from;
  let at = from;
  while (true) {
    const block = v128.load(at);
    const angles = v128.or(lanesOf(block, LESS_THAN), lanesOf(block, GREATER_THAN));
    const marks = v128.or(lanesOf(block, SLASH), lanesOf(block, COLON));
    const stops = i8x16.bitmask(v128.or(v128.or(angles, marks), i8x16.le_u(block, i8x16.splat(SPACE))));
    at += usize(ctz(stops | 0x10000));
    if (stops === 0) continue;
    if (byteAt(at) !== COLON) break;
    localStart = ++at;
  }
  tag.nameStart = from;
  tag.nameEnd = at;
  tag.prefix = localStart === from ? 0 : keyOf(from, localStart - 1);
  tag.key = keyOf(localStart, at);
  tag.name = nameOf(tag.key);
  return at;
}

/** The `>` that ends a tag, given the first one, which may stand inside a quoted value. */
function closeOutsideQuotes(firstClose: usize): usize {
  let quote: u8 = 0;
  for (let at = tag.nameEnd; byteAt(at) !== LESS_THAN; at++) {
    const byte = byteAt(at);
    if (quote === 0 && byte === GREATER_THAN) return at;
    if (quote === 0 && isQuote(byte)) quote = byte;
    else if (byte === quote) quote = 0;
  }
  return firstClose;
}

/** Reads on from the name, given the next `<` or `>`. A tag that lacks its `>` ends where the next one begins. */
export function readRestOfTag(angle: usize): void {
  let close = angle;
  const isClosed = byteAt(close) === GREATER_THAN;
  if (isClosed && close > tag.nameEnd && byteAt(nextAngle(close + 1)) === GREATER_THAN) {
    close = closeOutsideQuotes(close);
  }
  tag.isSelfClosing = byteAt(close - 1) === SLASH;
  tag.attributesEnd = tag.isSelfClosing ? close - 1 : close;
  tag.end = isClosed ? close + 1 : close;
}

class Attribute {
  nameStart: usize = 0;
  nameEnd: usize = 0;
  valueStart: usize = 0;
  valueEnd: usize = 0;
}

export const attribute = new Attribute();

/** Reads the tag's next attribute from `from` on. Returns where to look for another, or 0 if there was none. */
export function readAttribute(from: usize): usize {
  const limit = tag.attributesEnd;
  let at = skipSpace(from, limit);
  if (at >= limit) return 0;
  attribute.nameStart = at;
  while (at < limit && byteAt(at) !== EQUALS && !isSpace(byteAt(at))) at++;
  attribute.nameEnd = at;
  at = skipSpace(at, limit);
  attribute.valueStart = attribute.valueEnd = at;
  if (at >= limit || byteAt(at) !== EQUALS) return at;

  at = skipSpace(at + 1, limit);
  const quote = at < limit && isQuote(byteAt(at)) ? byteAt(at++) : 0;
  const start = at;
  while (at < limit && (quote === 0 ? !isSpace(byteAt(at)) : byteAt(at) !== quote)) at++;
  // A value that lacks its closing quote may have been cut anywhere.
  attribute.valueStart = quote !== 0 && at >= limit ? at : skipSpace(start, at);
  attribute.valueEnd = at;
  return at + 1;
}

/** Whether the tag has this attribute; if so, `attribute` describes it. */
export function findAttribute(name: string): bool {
  for (let at = readAttribute(tag.nameEnd); at !== 0; at = readAttribute(at)) {
    if (attribute.nameEnd - attribute.nameStart === usize(name.length) && matchesAt(attribute.nameStart, name))
      return true;
  }
  return false;
}
