import type { ContentLink } from "../types.ts";
import { linkTarget, PIECES_PER_CHUNK } from "./syntax.ts";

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
  link?: { url: string; label: string; isPicture: boolean };
  /** Where its opening mark stands, while it is open. */
  from?: number;
  /** A link around several blocks marks only the first. */
  isSpent?: boolean;
}

/** A list item or a quotation: what starts its first line, and its other lines. */
interface Margin {
  first: string;
  rest: string;
  isStarted: boolean;
}

/** Markdown being written from start to end, so that every offset is final. */
export class MarkdownText {
  length = 0;
  readonly links: ContentLink[] = [];
  /** Set while writing a heading or a table's cell, which must stay on one line. */
  singleLine: "heading" | "cell" | undefined;
  /** What starts the next line's text: the signs of a heading. */
  lineMark = "";
  pendingGap: Gap = Gap.none;
  #done = "";
  #pieces: string[] = [];
  #lineStart = 0;
  #isCellEmpty = false;
  #closedEmphasis = { mark: "", at: -1 };
  readonly #spans: Span[] = [];
  readonly #margins: Margin[] = [];
  readonly #places: Position[] = [];

  get isAtLineStart(): boolean {
    return !this.singleLine && (this.length === 0 || this.pendingGap >= Gap.line);
  }

  get lastPiece(): string {
    return this.#pieces.at(-1) ?? "";
  }

  get isInLink(): boolean {
    return this.#spans.some((span) => span.link && !span.isSpent);
  }

  get depth(): number {
    return this.#margins.length;
  }

  gap(gap: Gap): void {
    if (gap > this.pendingGap) this.pendingGap = gap;
  }

  /** Sets the place's `start` when the next text is written. */
  locate(place: Position): void {
    this.#places.push(place);
  }

  write(text: string): void {
    this.#advance();
    for (const span of this.#spans) if (span.from === undefined && !span.isSpent) this.#open(span);
    this.#push(this.singleLine === "cell" ? text.replaceAll("|", "\\|") : text);
  }

  /** Writes what no emphasis or link may enclose. Each of its lines gets the margin. */
  writeBare(text: string): void {
    this.#suspendSpans();
    this.#advance();
    const margin = this.#margins.map(({ rest }) => rest).join("");
    const indent = (lineBreak: string, at: number): string =>
      lineBreak + (text[at + 1] === "\n" ? margin.trimEnd() : margin);
    this.#push(margin ? text.replace(/\n/g, indent) : text);
  }

  writeImage(label: string, markdownLabel: string, url: string): void {
    this.#advance();
    for (const span of this.#spans)
      if (span.link?.isPicture && span.from === undefined && !span.isSpent) this.#open(span);
    const from = this.length;
    this.#push(`![${this.singleLine === "cell" ? markdownLabel.replaceAll("|", "\\|") : markdownLabel}`);
    this.#endLink({ url, label }, from, true);
  }

  /** Writes the bar between cells. Gaps beside it mean nothing. */
  writeBar(bar: string): void {
    this.pendingGap = Gap.none;
    this.#suspendSpans();
    this.#push(bar);
    this.#isCellEmpty = true;
  }

  /** Returns false, and starts nothing, within a span of the same kind. */
  startSpan(mark: string, link?: Span["link"]): boolean {
    if (this.#spans.some((span) => span.mark === mark)) return false;
    this.#spans.push({ mark, link });
    return true;
  }

  endSpan(): void {
    this.#close(this.#spans.pop() as Span);
  }

  startMargin(first: string, rest: string): void {
    this.#margins.push({ first, rest, isStarted: false });
  }

  endMargin(): void {
    this.#margins.pop();
  }

  #push(text: string): void {
    if (this.#pieces.length >= PIECES_PER_CHUNK) {
      this.#done += this.#pieces.join("");
      this.#pieces = [];
    }
    this.#pieces.push(text);
    this.length += text.length;
  }

  #open(span: Span): void {
    // "**a****b**" would not read as bold, and after "!" a link would read as an image.
    if (this.#closedEmphasis.at === this.length && this.#closedEmphasis.mark === span.mark) {
      this.length -= (this.#pieces.pop() as string).length;
      this.#closedEmphasis.at = -1;
      span.from = this.length;
      return;
    }
    if (span.link && (this.links.at(-1)?.to === this.length || this.lastPiece.endsWith("!"))) this.#push(" ");
    span.from = this.length;
    this.#push(span.mark);
  }

  #close(span: Span): void {
    if (span.from === undefined) return;
    if (span.link) {
      this.#endLink(span.link, span.from, false);
      span.isSpent = true;
    } else {
      this.#push(span.mark);
      this.#closedEmphasis = { mark: span.mark, at: this.length };
    }
    span.from = undefined;
  }

  #endLink({ url, label }: { url: string; label: string }, from: number, isImage: boolean): void {
    const start = this.length + 2;
    this.#push(`](${linkTarget(url)})`);
    if (url) this.links.push({ url, label, isImage, from, start, end: this.length - 1, to: this.length });
  }

  #suspendSpans(): void {
    for (let index = this.#spans.length - 1; index >= 0; index--) this.#close(this.#spans[index]);
  }

  /** Writes the gap, and whatever else waits for text. */
  #advance(): void {
    const gap = this.#isCellEmpty && this.singleLine ? Gap.none : this.pendingGap;
    this.pendingGap = Gap.none;
    this.#isCellEmpty = false;
    if (this.length === 0 || (this.lineMark && this.singleLine !== "cell")) this.#startLine(Gap.paragraph);
    else if (gap === Gap.space || (gap && this.singleLine === "heading")) this.#push(" ");
    else if (gap && this.singleLine === "cell") {
      this.#suspendSpans();
      this.#push("<br>");
    } else if (gap) this.#startLine(gap);
    while (this.#places.length) (this.#places.pop() as Position).start = this.#lineStart;
  }

  #startLine(gap: Gap): void {
    this.#suspendSpans();
    let [blank, margin] = ["", ""];
    for (const level of this.#margins) {
      if (level.isStarted) blank += level.rest;
      margin += level.isStarted ? level.rest : level.first;
      level.isStarted = true;
    }
    if (this.length) this.#push(gap === Gap.paragraph ? `\n${blank.trimEnd()}\n` : "\n");
    this.#lineStart = this.length;
    if (margin || this.lineMark) this.#push(margin + this.lineMark);
    this.lineMark = "";
  }

  toString(): string {
    return this.#done + this.#pieces.join("");
  }
}
