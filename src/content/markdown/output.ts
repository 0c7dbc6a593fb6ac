import { checkCount } from "../limits.ts";
import type { ContentLink } from "../types.ts";
import { Line } from "./line.ts";
import type { Emphasis } from "./piece.ts";
import { PIECES_PER_CHUNK } from "./syntax.ts";

/** What stands between two pieces of text. Of several gaps in a row, the widest wins. */
export const Gap = { none: 0, space: 1, line: 2, paragraph: 3 } as const;
export type Gap = (typeof Gap)[keyof typeof Gap];

/** The offset of a line's start. It is filled in when the first text is written on that line. */
export interface Position {
  start: number;
}

/** Emphasis or a link. Its opening mark waits for text, so that it is never empty and spaces stay outside. */
interface Span {
  mark: string;
  link: { url: string; label: string; isPicture: boolean } | undefined;
  isOpen: boolean;
  emphasis: Emphasis | undefined;
  /** A link around several blocks marks only the first. */
  isSpent: boolean;
}

/** A list item or a quotation: what starts its first line, and its other lines. */
interface Margin {
  first: string;
  rest: string;
  isStarted: boolean;
}

/** A list that starts with another number than 1 cannot follow a line of text. */
const NEEDS_BLANK_LINE = /^(?!1\.)\d/;

function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Markdown being written from start to end, so that every offset is final. */
export class MarkdownText {
  readonly links: ContentLink[] = [];
  /** Set while writing a heading or a table's cell, which must stay on one line. */
  singleLine: "heading" | "cell" | undefined;
  /** What starts the next line's text: the signs of a heading. */
  lineMark = "";
  pendingGap: Gap = Gap.none;
  #done = "";
  #pieces: string[] = [];
  /** The length of those two. */
  #written = 0;
  readonly #line = new Line();
  #lineStart = 0;
  /** How many margins the last line had, and whether more of its paragraph may follow. */
  #lastDepth = 0;
  #isBlockOpen = false;
  #isCellEmpty = false;
  readonly #spans: Span[] = [];
  readonly #margins: Margin[] = [];
  readonly #places: Position[] = [];
  readonly #ends: { end?: number }[] = [];

  /** Exact between lines. Within one, it only grows. */
  get length(): number {
    return this.#written + this.#line.length;
  }

  get isAtLineStart(): boolean {
    return !this.singleLine && (this.length === 0 || this.pendingGap >= Gap.line);
  }

  get lastText(): string {
    return this.#line.lastText;
  }

  get isInLink(): boolean {
    return this.#spans.some((span) => span.link && !span.isSpent);
  }

  get depth(): number {
    return this.#margins.length;
  }

  gap(gap: Gap): void {
    if (gap > this.pendingGap) this.pendingGap = gap;
    if (gap >= Gap.line && !this.singleLine) this.#endLine(gap === Gap.line);
  }

  /** Sets the place's `start` when the next text is written. */
  locate(place: Position): void {
    this.#places.push(place);
  }

  /** Sets the place's `end` to where the text so far ends, or will once its line is whole. */
  locateEnd(place: { end?: number }): void {
    if (this.#line.isEmpty) place.end = this.#written;
    else this.#ends.push(place);
  }

  /** Writes a page's text, which will be escaped. */
  writeText(text: string): void {
    this.#advance();
    this.#openSpans();
    this.#line.add("text", text);
  }

  /** Writes what is Markdown already. */
  write(markdown: string): void {
    this.#advance();
    this.#openSpans();
    this.#line.add("literal", markdown);
  }

  /** Begins a line with what no emphasis or link may enclose. Each of its lines gets the margin. */
  writeBare(text: string): void {
    this.#advance();
    const margin = this.#margins.map(({ rest }) => rest).join("");
    if (margin) checkCount(this.length + margin.length * lineBreaksIn(text), "characters as Markdown");
    const indent = (lineBreak: string, at: number): string =>
      lineBreak + (text[at + 1] === "\n" ? margin.trimEnd() : margin);
    this.#push(margin ? text.replace(/\n/g, indent) : text);
  }

  writeImage(label: string, url: string): void {
    this.#advance();
    for (const span of this.#spans) if (span.link?.isPicture) this.#open(span);
    this.#line.add("linkStart", "![");
    if (label) this.#line.add("text", label);
    this.#line.endLink({ url, label, isImage: true });
  }

  /** Writes the bar between cells. Gaps beside it mean nothing. */
  writeBar(bar: string): void {
    this.pendingGap = Gap.none;
    this.#flush(false);
    this.#push(bar);
    this.#line.kind = "cell";
    this.#isCellEmpty = true;
  }

  /** Returns false, and starts nothing, within a span of the same kind. */
  startSpan(mark: string, link?: Span["link"]): boolean {
    if (this.#spans.some((span) => span.mark === mark)) return false;
    this.#spans.push({ mark, link, isOpen: false, emphasis: undefined, isSpent: false });
    return true;
  }

  endSpan(): void {
    this.#close(this.#spans.pop() as Span);
  }

  startMargin(first: string, rest: string): void {
    this.#margins.push({ first, rest, isStarted: false });
  }

  endMargin(): void {
    if (this.#margins.pop()?.isStarted) this.#endLine(false);
  }

  #push(text: string): void {
    if (this.#pieces.length >= PIECES_PER_CHUNK) {
      this.#done += this.#pieces.join("");
      this.#pieces = [];
    }
    this.#pieces.push(text);
    this.#written += text.length;
    checkCount(this.#written, "characters as Markdown");
  }

  /** Emphasis cannot begin within the link of a picture that it encloses. */
  #openSpans(): void {
    const spans = this.#spans;
    let first = spans.length;
    while (first > 0 && !spans[first - 1].isOpen) first--;
    for (; first < spans.length; first++) this.#open(spans[first]);
  }

  #open(span: Span): void {
    if (span.isOpen || span.isSpent) return;
    span.isOpen = true;
    if (span.link) this.#line.add("linkStart", span.mark);
    else span.emphasis = this.#line.openEmphasis(span.mark);
  }

  #close(span: Span): void {
    if (!span.isOpen) return;
    span.isOpen = false;
    span.isSpent = span.link !== undefined;
    if (span.link) this.#line.endLink({ url: span.link.url, label: span.link.label, isImage: false });
    else this.#line.add("close", span.mark, span.emphasis);
  }

  #suspendSpans(): void {
    for (let index = this.#spans.length - 1; index >= 0; index--) this.#close(this.#spans[index]);
  }

  #flush(mayGoOn: boolean): void {
    if (this.#line.isEmpty) return;
    this.#suspendSpans();
    this.#line.take((text) => this.#push(text), this.#written, this.links, mayGoOn);
    while (this.#ends.length) (this.#ends.pop() as { end?: number }).end = this.#written;
  }

  #endLine(mayGoOn: boolean): void {
    this.#flush(mayGoOn);
    this.#isBlockOpen &&= mayGoOn;
  }

  /** Writes the gap, and whatever else waits for text. */
  #advance(): void {
    const gap = this.#isCellEmpty && this.singleLine ? Gap.none : this.pendingGap;
    this.pendingGap = Gap.none;
    this.#isCellEmpty = false;
    if (this.length === 0 || (this.lineMark && this.singleLine !== "cell")) this.#startLine(Gap.paragraph);
    else if (gap === Gap.space || (gap && this.singleLine === "heading")) this.#line.add("text", " ");
    else if (gap && this.singleLine === "cell") {
      this.#suspendSpans();
      this.#line.add("literal", "<br>");
    } else if (gap) this.#startLine(gap);
    while (this.#places.length) (this.#places.pop() as Position).start = this.#lineStart;
  }

  #startLine(gap: Gap): void {
    this.#flush(false);
    let blank = "";
    let margin = "";
    let depth = 0;
    for (const level of this.#margins) {
      if (level.isStarted) {
        blank += level.rest;
        depth++;
      }
      margin += level.isStarted ? level.rest : level.first;
      level.isStarted = true;
    }
    const opening = this.#margins.at(depth)?.first;
    // Without a blank line, text would join the block before it.
    const isApart =
      gap === Gap.paragraph ||
      (opening === undefined ? !this.#isBlockOpen : depth === this.#lastDepth && NEEDS_BLANK_LINE.test(opening));
    if (this.#written) this.#push(isApart ? `\n${blank.trimEnd()}\n` : "\n");
    this.#lineStart = this.#written;
    if (margin || this.lineMark) this.#push(margin + this.lineMark);
    this.#line.kind = this.lineMark ? "heading" : isApart || opening ? "paragraph" : "continuation";
    this.lineMark = "";
    this.#lastDepth = this.#margins.length;
    this.#isBlockOpen = true;
  }

  finish(): string {
    this.#flush(false);
    return this.#done + this.#pieces.join("");
  }
}
