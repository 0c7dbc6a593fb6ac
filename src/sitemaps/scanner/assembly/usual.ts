// A fast path for entries in the form that nearly every generator writes. It takes a whole entry or nothing, and leaves
// anything unusual to the general code, so it changes only the speed.
import { AMPERSAND, byteAt, GREATER_THAN, isSpace, SLASH } from "./bytes";
import { cellOf, finishRow, ScannedField } from "./column";
import { Rank } from "./value";
import { LOOKAHEAD, nextAngle, nextMark } from "./window";

const SPELLING: usize = memory.data(24);

/** An exact text of up to 16 bytes, compared in two loads. */
class Literal {
  readonly length: usize;
  private readonly head: u64;
  private readonly headMask: u64;
  private readonly tail: u64;
  private readonly tailMask: u64;

  constructor(text: string) {
    this.length = text.length;
    memory.fill(SPELLING, 0, 16);
    memory.fill(SPELLING, 0xff, text.length);
    this.headMask = load<u64>(SPELLING);
    this.tailMask = load<u64>(SPELLING, 8);
    for (let i = 0; i < text.length; i++) store<u8>(SPELLING + i, text.charCodeAt(i));
    this.head = load<u64>(SPELLING);
    this.tail = load<u64>(SPELLING, 8);
  }

  isAt(at: usize): bool {
    return (load<u64>(at) & this.headMask) === this.head && (load<u64>(at, 8) & this.tailMask) === this.tail;
  }
}

const URL = new Literal("<url>");
const URL_END = new Literal("</url>");
const LINK = new Literal("<xhtml:link ");
const IMAGE = new Literal("<image:image>");
const IMAGE_END = new Literal("</image:image>");
const ESCAPED_AMPERSAND = new Literal("&amp;");

/** An element that holds only text, and where the current entry has that text. */
class Leaf {
  from: usize = 0;
  to: usize = 0;
  private hasAmpersand: bool = false;

  constructor(
    readonly opening: Literal,
    private readonly closing: Literal,
  ) {}

  /** Reads the element at `at`, keeping the first text of the entry. Returns its end, or 0 if it is unusual. */
  read(at: usize): usize {
    const from = at + this.opening.length;
    const firstMark = nextMark(from);
    let to = firstMark;
    while (byteAt(to) === AMPERSAND && ESCAPED_AMPERSAND.isAt(to)) to = nextMark(to + 1);
    if (!this.closing.isAt(to) || to === from || isSpace(byteAt(from)) || isSpace(byteAt(to - 1))) return 0;
    if (this.from === 0) {
      this.from = from;
      this.to = to;
      this.hasAmpersand = to !== firstMark;
    }
    return to + this.closing.length;
  }

  fill(field: ScannedField): void {
    if (this.from === 0) return;
    const column = cellOf(field);
    let from = this.from;
    if (this.hasAmpersand) {
      for (let mark = nextMark(from); mark < this.to; mark = nextMark(from)) {
        column.append(from, mark + 1);
        from = mark + ESCAPED_AMPERSAND.length;
      }
    }
    column.append(from, this.to);
    column.rank = Rank.Primary;
  }
}

const LOC = new Leaf(new Literal("<loc>"), new Literal("</loc>"));
const LASTMOD = new Leaf(new Literal("<lastmod>"), new Literal("</lastmod>"));
const CHANGEFREQ = new Leaf(new Literal("<changefreq>"), new Literal("</changefreq>"));
const PRIORITY = new Leaf(new Literal("<priority>"), new Literal("</priority>"));
const IMAGE_LOC = new Leaf(new Literal("<image:loc>"), new Literal("</image:loc>"));
const IMAGE_TITLE = new Leaf(new Literal("<image:title>"), new Literal("</image:title>"));
const IMAGE_CAPTION = new Leaf(new Literal("<image:caption>"), new Literal("</image:caption>"));

function readImage(start: usize): usize {
  let at = start + IMAGE.length;
  while (at !== 0) {
    at = nextMark(at);
    if (IMAGE_END.isAt(at)) return at + IMAGE_END.length;
    if (IMAGE_LOC.opening.isAt(at)) at = IMAGE_LOC.read(at);
    else if (IMAGE_TITLE.opening.isAt(at)) at = IMAGE_TITLE.read(at);
    else at = IMAGE_CAPTION.opening.isAt(at) ? IMAGE_CAPTION.read(at) : 0;
  }
  return 0;
}

function readLink(at: usize): usize {
  const close = nextAngle(at + 1);
  return byteAt(close) === GREATER_THAN && byteAt(close - 1) === SLASH ? close + 1 : 0;
}

/** Reads one child of an entry, after its location. Returns its end, or 0 if it is unusual. */
function readChild(at: usize): usize {
  if (LASTMOD.opening.isAt(at)) return LASTMOD.read(at);
  if (CHANGEFREQ.opening.isAt(at)) return CHANGEFREQ.read(at);
  if (PRIORITY.opening.isAt(at)) return PRIORITY.read(at);
  if (LINK.isAt(at)) return readLink(at);
  return IMAGE.isAt(at) ? readImage(at) : 0;
}

let fillsAllFields = true;

export function resetFastPath(onlyLocations: bool): void {
  fillsAllFields = !onlyLocations;
}

function fillOtherFields(): void {
  LASTMOD.fill(ScannedField.Lastmod);
  CHANGEFREQ.fill(ScannedField.Changefreq);
  PRIORITY.fill(ScannedField.Priority);
  IMAGE_TITLE.fill(ScannedField.MediaTitle);
}

/** Adds the row of the entry at `start`, and returns its end, or 0 if it is unusual. */
function readEntry(start: usize): usize {
  if (!URL.isAt(start)) return 0;
  LOC.from = LASTMOD.from = CHANGEFREQ.from = PRIORITY.from = IMAGE_TITLE.from = 0;
  let at = nextMark(start + URL.length);
  at = LOC.opening.isAt(at) ? LOC.read(at) : 0;
  while (at !== 0 && at - start < LOOKAHEAD) {
    at = nextMark(at);
    if (URL_END.isAt(at)) {
      LOC.fill(ScannedField.Loc);
      if (fillsAllFields) fillOtherFields();
      finishRow();
      return at + URL_END.length;
    }
    at = readChild(at);
  }
  return 0;
}

/** Reads the usual entries that begin from the `<` at `from` up to `limit`. Returns the end of the last, or `from`. */
export function readUsualEntries(from: usize, limit: usize): usize {
  let end = from;
  for (let at = from; at < limit; at = nextMark(end)) {
    const next = readEntry(at);
    if (next === 0) break;
    end = next;
  }
  return end;
}
