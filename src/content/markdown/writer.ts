import { repeatsTitle } from "../facts/title.ts";
import { Style } from "../html/class-names.ts";
import type { Addresses } from "../markup/addresses.ts";
import { collapseSpace, type Element, Holds, type Node } from "../markup/element.ts";
import type { Wanted } from "../types.ts";
import { type Anchor, Outline, type Part } from "./outline.ts";
import { Gap, MarkdownText } from "./output.ts";

export type ElementRule = (element: Element, writer: Writer) => void;

/** A heading further down than this does not head the page. */
const MAX_TITLE_OFFSET = 2000;
/** A dropped element with more text is a part of the page, and its anchors do not name what follows it. */
const MAX_PASSED_OVER_TEXT = 30;
const ENDS_WORD = /(?:[\p{Ll}\d%]| \S+[.:)])$/u;
const STARTS_WORD = /^(?:[\p{Lu}$£€]|\d.)/u;

export interface WriterOptions extends Wanted {
  addresses: Addresses;
  /** A first heading that repeats it is left out. */
  title?: string;
}

/** Walks a tree, and keeps what the rules for its elements need to know of their surroundings. */
export class Writer {
  readonly output = new MarkdownText();
  readonly outline = new Outline();
  readonly addresses: Addresses;
  readonly wantsLabels: boolean;
  /** The heading or term that is being written. */
  part: Part | undefined;
  /** The address of a link around the next heading. */
  cardHref: string | undefined;
  /** The terms that the next `dd` defines. */
  terms: { parts: Part[]; areDefined: boolean } = { parts: [], areDefined: false };
  numbering: { next: number; step: number } | undefined;
  /** The length of the output when the innermost list item began. */
  itemStart = -1;
  readonly #ruleFor: (element: Element) => ElementRule | undefined;
  #title: string | undefined;
  /** An element has ended and another begun, with nothing between them. */
  #isBetweenElements = false;

  constructor(ruleFor: (element: Element) => ElementRule | undefined, { addresses, title, links }: WriterOptions) {
    this.#ruleFor = ruleFor;
    this.addresses = addresses;
    this.wantsLabels = links === true;
    this.#title = title;
  }

  /** Whether this is the first heading, and repeats the title. */
  omits(heading: string): boolean {
    const title = this.#title;
    this.#title = undefined;
    if (!title || this.output.length > MAX_TITLE_OFFSET) return false;
    return repeatsTitle(heading, title);
  }

  /** The first block of a list item stands beside its bullet. */
  startBlock(): void {
    if (this.output.length !== this.itemStart) this.output.gap(Gap.paragraph);
  }

  writeChildren(element: Element): void {
    let followsElement = false;
    for (const child of element.children) {
      if (followsElement && typeof child !== "string") this.#isBetweenElements = true;
      followsElement = typeof child !== "string";
      this.writeNode(child);
    }
  }

  writeNode(node: Node): void {
    if (typeof node === "string") this.#writeText(node);
    else if (!node.isDropped) this.#writeElement(node);
    else if (node.holds & Holds.anchor && (node.text <= MAX_PASSED_OVER_TEXT || this.part)) {
      this.addAnchor(node);
      this.addInnerAnchors(node);
    }
  }

  #writeElement(element: Element): void {
    const anchor = this.addAnchor(element);
    const rule = this.#ruleFor(element);
    const isBadge = element.styles & Style.badge;
    if (isBadge) this.output.gap(Gap.space);
    if (rule) rule(element, this);
    else this.writeChildren(element);
    if (isBadge) this.output.gap(Gap.space);
    if (anchor) this.output.locateEnd(anchor);
  }

  #writeText(source: string): void {
    const { output } = this;
    const spaced = collapseSpace(source);
    const words = spaced.trim();
    // Two adjacent labels are often separated only by a style sheet, so they need a space here.
    const startsLabel =
      this.#isBetweenElements && STARTS_WORD.test(words) && ENDS_WORD.test(output.lastText.slice(-30));
    this.#isBetweenElements = false;
    if (startsLabel || spaced.startsWith(" ")) output.gap(Gap.space);
    if (!words) return;
    output.writeText(words);
    if (spaced.endsWith(" ")) output.gap(Gap.space);
  }

  addAnchor(element: Element): Anchor | undefined {
    if (element.anchor === undefined) return undefined;
    const name = element.name === "a" ? element.attribute("name") : undefined;
    if (name && name !== element.anchor) this.output.locate(this.outline.addAnchor(name));
    const anchor = this.outline.addAnchor(element.anchor);
    this.output.locate(anchor);
    return anchor;
  }

  /** For an element whose inside is not walked. */
  addInnerAnchors(element: Element): void {
    for (const child of element.children) {
      if (typeof child === "string" || !(child.holds & Holds.anchor)) continue;
      this.addAnchor(child);
      this.addInnerAnchors(child);
    }
  }
}
