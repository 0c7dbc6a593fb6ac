// Comments, CDATA, processing instructions and DTD declarations. Each can be longer than a window.
import { byteAt, CLOSE_BRACKET, GREATER_THAN, isQuote, LESS_THAN, matchesAt, OPEN_BRACKET, SLASH } from "./bytes";
import { depth, levelOfTag } from "./stack";
import { readName } from "./tag";
import { addText, invalidateValue, lastByteOfValue } from "./value";
import { LOOKAHEAD, nextAngle } from "./window";

export enum MarkupSection {
  None,
  Comment,
  Cdata,
  Instruction,
  Declaration,
}

export let section: MarkupSection = MarkupSection.None;
/** The quote that is open inside a declaration, or 0. */
let quote: u8 = 0;

export function enterSection(entered: MarkupSection): void {
  section = entered;
  quote = 0;
}

function leaveAt(position: usize): usize {
  section = MarkupSection.None;
  return position;
}

/** The first `closer`, which ends in `>`, that begins at or after `from` and before `limit`; else `limit`. */
function find(closer: string, from: usize, limit: usize, end: usize): usize {
  const lead = usize(closer.length - 1);
  for (let at = nextAngle(min(from + lead, end)); at < end && at - lead < limit; at = nextAngle(at + 1)) {
    if (matchesAt(at - lead, closer)) return at - lead;
  }
  return limit;
}

function skipTo(closer: string, from: usize, limit: usize, end: usize): usize {
  const found = find(closer, from, limit, end);
  return found < limit ? leaveAt(found + closer.length) : limit;
}

/** Where the CDATA section around `from` ends, or 0 if another begins first or no end is near. */
function nearCdataEnd(from: usize, end: usize): usize {
  const limit = min(from + LOOKAHEAD - 16, end);
  for (let at = nextAngle(from + 1); at < limit; at = nextAngle(at + 1)) {
    if (matchesAt(at - 2, "]]>")) return at - 2;
    if (matchesAt(at, "<![cdata[")) return 0;
  }
  return 0;
}

function closesCurrentElement(at: usize): bool {
  if (byteAt(at + 1) !== SLASH) return false;
  readName(at + 2);
  return depth > 0 && levelOfTag() === depth - 1;
}

/** A CDATA section without its `]]>` ends with its element; otherwise it would swallow the entries that follow. */
function readCdata(from: usize, limit: usize, end: usize): usize {
  for (let at = nextAngle(from); at < min(limit + 2, end); at = nextAngle(at + 1)) {
    let close: usize = at >= from + 2 && matchesAt(at - 2, "]]>") ? at - 2 : 0;
    if (at < limit && byteAt(at) === LESS_THAN && closesCurrentElement(at)) {
      close = nearCdataEnd(at, end);
      if (close === 0) {
        addText(from, at);
        if (lastByteOfValue() === CLOSE_BRACKET || lastByteOfValue() === GREATER_THAN) invalidateValue();
        return leaveAt(at);
      }
    }
    if (close !== 0) {
      addText(from, close);
      return leaveAt(close + 3);
    }
  }
  addText(from, limit);
  return limit;
}

/** A DOCTYPE's internal subset is read as further declarations, so that markup in an entity's value is ignored. */
function skipDeclaration(from: usize, limit: usize): usize {
  for (let at = from; at < limit; at++) {
    const byte = byteAt(at);
    if (quote !== 0) quote = byte === quote ? 0 : quote;
    else if (isQuote(byte)) quote = byte;
    else if (byte === GREATER_THAN || byte === OPEN_BRACKET) return leaveAt(at + 1);
    else if (byte === LESS_THAN) return leaveAt(at);
  }
  return limit;
}

/** Reads the current section to its end, or to `limit`. The input is readable up to `end`. */
export function readSection(from: usize, limit: usize, end: usize): usize {
  if (section === MarkupSection.Comment) return skipTo("-->", from, limit, end);
  if (section === MarkupSection.Instruction) return skipTo("?>", from, limit, end);
  if (section === MarkupSection.Cdata) return readCdata(from, limit, end);
  return skipDeclaration(from, limit);
}
