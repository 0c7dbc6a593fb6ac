// Follows the SVG and MathML in a page, whose tags obey other rules than HTML's.
// https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign

import { MAX_DEPTH, nameSet, type Tag } from "./tag.ts";

/** Start tags that end a drawing or a formula which was left open. */
const ONLY_HTML = nameSet(
  `b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing menu meta nobr ol
  p pre ruby s small span strike strong sub sup table tt u ul var`,
);
export const HOLDS_HTML = nameSet("foreignobject desc mi mo mn ms mtext annotation-xml");
const SHAPES = nameSet("circle defs ellipse g image line path polygon polyline rect stop symbol text tspan use");

/** Tells of the end of every such element that is not self-closing, whether or not the page has its end tag. */
export class ForeignElements {
  readonly #open: Tag[] = [];
  readonly #onClose: (name: string) => void;

  constructor(onClose: (name: string) => void) {
    this.#onClose = onClose;
  }

  get isOpen(): boolean {
    return this.#open.length > 0;
  }

  /** The language of the next tag, unless it is HTML. */
  get #language(): Tag["foreign"] {
    const innermost = this.#open.at(-1);
    return innermost && !HOLDS_HTML.has(innermost.name) ? innermost.foreign : undefined;
  }

  /** Sets the tag's `foreign`. */
  classify(tag: Tag): void {
    const { name } = tag;
    if (this.isOpen && ONLY_HTML.has(name)) this.#leave();
    tag.foreign = this.#language ?? (name === "svg" || name === "math" ? name : undefined);
  }

  open(tag: Tag): void {
    if (this.#open.length < MAX_DEPTH) this.#open.push(tag);
    else tag.isSelfClosing = true;
  }

  /** Returns false if the end tag is HTML's. */
  close(name: string): boolean {
    const isAmongHtml = !this.#language;
    const index = isAmongHtml && name === "a" ? -1 : this.#open.findLastIndex((tag) => tag.name === name);
    if (index >= 0) while (this.#open.length > index) this.#pop();
    if (index >= 0 || SHAPES.has(name)) return true;
    // A browser asks whether an element of that name is open around the drawing. Without a tree, we assume so.
    this.#leave();
    return false;
  }

  #leave(): void {
    while (this.#language) this.#pop();
  }

  #pop(): void {
    this.#onClose((this.#open.pop() as Tag).name);
  }
}
