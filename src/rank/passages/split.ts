// Cuts a page into passages: its sections, and a long section at its paragraphs.

import { collectNowAndThen } from "../../base/memory.ts";
import { countUpTo } from "../../base/sorted.ts";
import { shortened } from "../../base/urls.ts";
import type { Heading, Structured } from "../../content/types.ts";
import { withAnchor } from "../../urls/names.ts";

const FENCE = /^([ >]*)(`{3,}|~{3,})(.*)$/gm;
const BEGINS_WITH_FENCE = /^[ >]*(?:```|~~~)/;
const ENDS_IN_FENCE = /(?:```|~~~)$/;
const LONGEST_FENCE = 80;

interface CodeBlock {
  start: number;
  end: number;
  /** Its first and last lines. */
  opening: string;
  closing: string;
}

/** The fenced code in some Markdown: https://spec.commonmark.org/0.31.2/#fenced-code-blocks */
export class CodeBlocks {
  readonly #blocks: CodeBlock[] = [];
  readonly #ends: number[];

  constructor(text: string) {
    let openMarks: string | undefined;
    for (const { 0: line, 1: margin, 2: marks, 3: rest, index } of text.matchAll(FENCE)) {
      if (openMarks === undefined && !rest.includes("`")) {
        const [opening, closing] = [line, margin + marks].map((fence) => fence.slice(0, LONGEST_FENCE));
        this.#blocks.push({ start: index, end: text.length, opening, closing });
        openMarks = marks;
      } else if (openMarks !== undefined && marks.startsWith(openMarks) && rest.trim() === "") {
        this.#blocks[this.#blocks.length - 1].end = index + line.length;
        openMarks = undefined;
      }
    }
    this.#ends = this.#blocks.map(({ end }) => end);
  }

  /** Of all the blocks together. */
  get length(): number {
    return this.#blocks.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  around(place: number): CodeBlock | undefined {
    const block = this.#blocks.at(countUpTo(this.#ends, place));
    return block && block.start < place ? block : undefined;
  }
}

/** Five passages, with their addresses and headings, fit in a reply of 8 KB. */
export const PASSAGE_BYTES = 1200;
/** Where to cut, from the best place to the worst. Each cut comes after the match. */
const BREAKS = [/\n(?:[ >]*\n)+/g, /\n/g, /[.!?] +|[。！？]/g, / +/g, /.{1,25}/gsu];
const TABLE_HEAD = /^\|.*\n\|[-:| ]+\|\n/;
const HEADING_LINE = /^(?:[ >]*#{1,6} .*|.*\n(?:=+|-+) *(?=\n|$))?/;

export interface Passage {
  /** The titles of the sections that hold it, outermost first. */
  headings: string[];
  /** That of the innermost section that has one. */
  anchor?: string;
  text: string;
  /** The next passage has more of its section. */
  continues?: boolean;
  /** Where it ends inside a block of code: the white space that stood between it and the next. */
  codeGap?: string;
}

interface Piece {
  start: number;
  end: number;
  bytes: number;
}

export class Cutter {
  readonly #text: string;
  readonly #size: number;
  readonly #sizeOf: (text: string) => number;
  readonly #code: CodeBlocks;

  constructor(text: string, size: number, sizeOf: (text: string) => number = Buffer.byteLength) {
    this.#text = text;
    this.#size = size;
    this.#sizeOf = sizeOf;
    this.#code = new CodeBlocks(text);
  }

  /** A code block or table that is cut stays one on both sides of the cut. */
  cut(): Pick<Passage, "text" | "codeGap">[] {
    const ranges: Piece[] = [];
    for (const piece of this.#pieces(0, this.#text.length, 0)) {
      collectNowAndThen();
      const last = ranges.at(-1);
      if (last && last.bytes + piece.bytes <= this.#size)
        [last.end, last.bytes] = [piece.end, last.bytes + piece.bytes];
      else ranges.push(piece);
    }
    let before = "";
    return ranges.map(({ start, end }) => {
      const [opened, unclosed] = [this.#code.around(start), this.#code.around(end)];
      const head = opened ? `${opened.opening}\n` : this.#tableHeadAt(start, before);
      const own = this.#text.slice(start, end).trimEnd();
      before = `${head}${own}${unclosed ? `\n${unclosed.closing}` : ""}`;
      return unclosed ? { text: before, codeGap: this.#text.slice(start + own.length, end) } : { text: before };
    });
  }

  /** The largest pieces that fit a passage: paragraphs and whole code blocks, or else lines, sentences or words. */
  *#pieces(from: number, to: number, depth: number): Generator<Piece> {
    const slice = this.#text.slice(from, to);
    const bytes = this.#sizeOf(slice);
    if (bytes <= this.#size || depth === BREAKS.length) return yield { start: from, end: to, bytes };
    let start = from;
    for (const match of slice.matchAll(BREAKS[depth])) {
      const end = from + match.index + match[0].length;
      if (depth === 0 && this.#code.around(end)) continue;
      yield* this.#pieces(start, end, depth + 1);
      start = end;
    }
    if (start < to) yield* this.#pieces(start, to, depth + 1);
  }

  /** The head of the table that goes on here, if it is short enough to repeat. */
  #tableHeadAt(place: number, before: string): string {
    if (place < 2 || !this.#text.startsWith("|\n|", place - 2)) return "";
    const head = TABLE_HEAD.exec(before.slice(before.lastIndexOf("\n\n") + 1).trimStart())?.[0] ?? "";
    return head.length < this.#size / 4 ? head : "";
  }
}

type Outline = Pick<Structured, "content" | "headings" | "sections">;

/** Text between one heading, or the end of a definition, and the next. */
interface Stretch {
  /** The sections that hold it, outermost first. */
  under: Heading[];
  text: string;
  /** With its heading's own line, where it has one. */
  whole?: string;
}

/** A definition may end before the next heading. What follows it then belongs to the section around it again. */
export function* stretchesOf({ content, headings, sections }: Outline): Generator<Stretch> {
  const endOf = ({ anchor, start }: Heading): number => {
    const end = anchor === undefined ? 0 : (sections.get(anchor)?.end ?? 0);
    return end > start ? end : content.length;
  };
  yield { under: [], text: content.slice(0, headings.at(0)?.start) };
  let under: Heading[] = [];
  for (const [index, heading] of headings.entries()) {
    const next = headings.at(index + 1);
    const stop = next?.start ?? content.length;
    under = [...under.filter((outer) => outer.level < heading.level && endOf(outer) > heading.start), heading];
    const end = Math.min(stop, endOf(heading));
    const whole = content.slice(heading.start, end);
    const body = heading.isUnwritten ? whole : whole.replace(HEADING_LINE, "");
    // A heading with nothing under it is all that its section says.
    yield { under, text: body.trim() !== "" || (next && next.level > heading.level) ? body : whole, whole };
    if (end < stop) yield { under: under.filter((outer) => endOf(outer) > end), text: content.slice(end, stop) };
  }
}

/** Each heading makes a passage, and each passage repeats its headings and its anchor, so both are bounded. */
const MOST_SECTIONS = 50_000;
export const LONGEST_NAME = 300;

/** Of a page with too many, an even share. The others stay in the text. */
function thinned(headings: Heading[]): Heading[] {
  const step = Math.ceil(headings.length / MOST_SECTIONS);
  return step > 1 ? headings.filter((_, index) => index % step === 0) : headings;
}

/** `content` has no link addresses. A heading's own line is left to `headings`, but a definition keeps its term. */
export function* passagesOf(page: Outline, size = PASSAGE_BYTES): Generator<Passage> {
  for (const { under, text: stretch } of stretchesOf({ ...page, headings: thinned(page.headings) })) {
    collectNowAndThen();
    const place = {
      headings: under.map(({ title }) => title.slice(0, LONGEST_NAME)),
      anchor: under.findLast(({ anchor }) => anchor && anchor.length <= LONGEST_NAME)?.anchor,
    };
    const parts = new Cutter(stretch.replace(/^\s*\n/, "").trimEnd(), size).cut();
    const filled = parts.filter(({ text }) => /[^\s>]/.test(text));
    for (const [index, part] of filled.entries())
      yield index + 1 < filled.length ? { ...place, ...part, continues: true } : { ...place, ...part };
  }
}

/** Several passages in a row as one text. */
export interface Span extends Pick<Passage, "text" | "continues"> {
  first: number;
  last: number;
}

/** A text that ends with one passage, and the next passage after it. The fences that were added at a cut go again. */
export function joined(text: string, { codeGap }: Passage, next: string): string {
  if (codeGap === undefined) return `${text}\n\n${next}`;
  return text.slice(0, text.lastIndexOf("\n")) + codeGap + next.slice(next.indexOf("\n") + 1);
}

/** A passage with all of the code that it cuts or leads up to. Nothing if it needs no more, or would pass `bytes`. */
export function withWholeCode(passages: Passage[], place: number, bytes: number): Span | undefined {
  let [first, last] = [place, place];
  while (passages[first - 1]?.codeGap !== undefined) first--;
  const { text: own, continues } = passages[place];
  if (continues && !ENDS_IN_FENCE.test(own) && BEGINS_WITH_FENCE.test(passages[place + 1].text)) last++;
  while (passages[last].codeGap !== undefined) last++;
  let { text } = passages[first];
  for (let next = first + 1; next <= last && text.length <= bytes; next++)
    text = joined(text, passages[next - 1], passages[next].text);
  const isUseful = last > first && Buffer.byteLength(text) <= bytes;
  return isUseful ? { first, last, text, continues: passages[last].continues } : undefined;
}

/** A passage's beginning, up to a space where there is one. It shows that it was cut, and leaves no code block open. */
export function shortenedPassage(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.slice(0, length).search(/\s\S{0,40}$/);
  const kept = end > 0 ? text.slice(0, end) : text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
  const open = new CodeBlocks(text).around(kept.length);
  // Half a block of code is of no use, so the words before it are enough if they are most of what would be kept.
  if (open && open.start > length / 2) return `${text.slice(0, open.start).trimEnd()}\n…`;
  return open ? `${kept}\n${open.closing}\n…` : `${kept} …`;
}

const LONGEST_HEADING = 100;
const MOST_HEADINGS = 3;

export function addressOfPassage(url: string, { anchor }: Passage): string {
  return anchor === undefined ? url : withAnchor(url, anchor);
}

export function headingOfPassage({ headings }: Passage): string {
  return headings
    .slice(-MOST_HEADINGS)
    .map((heading) => shortened(heading, LONGEST_HEADING))
    .join(" > ");
}
