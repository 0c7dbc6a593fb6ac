// One line of Markdown. What needs an escape depends on all that stands beside it, so it is written only when whole.

import type { ContentLink } from "../types.ts";
import { settleEmphasis } from "./emphasis.ts";
import type { Emphasis, LinkTarget, Piece } from "./piece.ts";
import { escapeLabel, escapeLineStart, escapeText, linkTarget, mayBeMarkup, unpairedSigns } from "./syntax.ts";

/** A `continuation` follows another line of its paragraph. */
type LineKind = "paragraph" | "continuation" | "heading" | "cell";

const CLOSING_SIGNS = /(?<=^| )(?=#+$)/;

/** Two spans of code that touch would read as one, and two links as one word. */
function runTogether(last: Piece, kind: Piece["kind"], text: string): boolean {
  if (kind === "linkStart") return last.kind === "linkEnd" && text === "[";
  return kind === "literal" && last.kind === kind && last.text.endsWith("`") && text[0] === "`";
}

export class Line {
  kind: LineKind = "paragraph";
  /** The least that it will add to the output. */
  length = 0;
  /** The text or code that was added last, without the text that it was joined to. */
  lastText = "";
  #pieces: Piece[] = [];
  #hasEmphasis = false;

  get isEmpty(): boolean {
    return this.#pieces.length === 0;
  }

  add(kind: Piece["kind"], text: string, emphasis?: Emphasis, target?: LinkTarget): void {
    const last = this.#pieces.at(-1);
    if (last && kind !== "text" && runTogether(last, kind, text)) this.add("text", " ");
    if (kind === "text" && last?.kind === kind) last.text += text;
    else this.#pieces.push({ kind, text, emphasis, target });
    if (kind === "text" || kind === "literal") this.lastText = text;
    if (!emphasis) this.length += text.length;
  }

  openEmphasis(mark: string): Emphasis {
    const last = this.#pieces.at(-1);
    // "**a****b**" would not read as bold.
    if (last?.kind === "close" && last.text === mark) return this.#pieces.pop()?.emphasis as Emphasis;
    const emphasis = { isDropped: false, isInRunOfThree: false };
    this.add("open", mark, emphasis);
    this.#hasEmphasis = true;
    return emphasis;
  }

  endLink(target: LinkTarget): void {
    this.add("linkEnd", `](${linkTarget(target.url)})`, undefined, target);
  }

  /** Empties the line into `write`. Its Markdown will stand at `offset`, and its links are added to `links`. */
  take(write: (markdown: string) => void, offset: number, links: ContentLink[], mayGoOn: boolean): void {
    if (this.#hasEmphasis) this.#dropUnreadableMarks();
    const pieces = this.#pieces;
    const starts: number[] = [];
    let at = offset;
    let unpaired = mayGoOn || this.kind === "continuation" ? "" : undefined;
    let endsLabel = false;
    for (let index = 0; index < pieces.length; index++) {
      let { kind, text, target } = pieces[index];
      if (kind === "text") {
        if (mayBeMarkup(text)) {
          unpaired ??= this.#unpairedSigns();
          text = this.#escaped(index, unpaired, mayGoOn);
        }
        text = starts.length ? escapeLabel(text) : this.#escapedAtEdges(text, index);
      }
      if (this.kind === "cell") text = text.replaceAll("|", "\\|");
      if (kind === "linkStart") starts.push(at);
      else if (kind === "literal") endsLabel ||= starts.length > 0 && text.includes("]:");
      else if (target) {
        const from = starts.pop() as number;
        const end = at + text.length - 1;
        // Code in the label can make the line look like a link's definition, which a space in the address spoils.
        if (from === offset && endsLabel) text = `${text.slice(0, -1)} )`;
        const { url, label, isImage } = target;
        links.push({ url, label, isImage, from, start: at + 2, end, to: at + text.length });
      }
      write(text);
      at += text.length;
    }
    this.#pieces = [];
    this.length = 0;
    this.#hasEmphasis = false;
  }

  #dropUnreadableMarks(): void {
    const pieces = this.#pieces;
    settleEmphasis(pieces);
    if (!pieces.some(({ emphasis }) => emphasis?.isDropped)) return;
    this.#pieces = [];
    for (const { kind, text, emphasis, target } of pieces)
      if (!emphasis?.isDropped) this.add(kind, text, emphasis, target);
  }

  #unescaped(): string {
    return this.#pieces.map(({ text }) => text).join("");
  }

  #unpairedSigns(): string {
    const signs = unpairedSigns(this.#unescaped());
    return this.#hasEmphasis ? signs.replace("*", "") : signs;
  }

  #escaped(index: number, unpaired: string, mayGoOn: boolean): string {
    const pieces = this.#pieces;
    const before = index ? pieces[index - 1].text.slice(-1) : " ";
    const after = pieces.at(index + 1)?.text[0] ?? (mayGoOn ? "\n" : " ");
    return escapeText(pieces[index].text, { before, after, unpaired });
  }

  /** Text can also begin a block, end a heading, or make an image of the link after it. */
  #escapedAtEdges(escaped: string, index: number): string {
    const next = index + 1 < this.#pieces.length ? this.#pieces[index + 1] : undefined;
    let text = escaped;
    if (next?.kind === "linkStart" && next.text === "[" && text.endsWith("!")) text = `${text.slice(0, -1)}\\!`;
    if (this.kind === "heading") return !next && text.endsWith("#") ? text.replace(CLOSING_SIGNS, "\\") : text;
    if (index > 0 || this.kind === "cell") return text;
    return escapeLineStart(text, () => this.#unescaped(), this.kind === "continuation");
  }
}
