// Builds a tree from tokens, mending markup much as a browser does, but in linear time and bounded depth.
// https://html.spec.whatwg.org/multipage/parsing.html#tree-construction

import { Element, Holds, measure } from "./element.ts";
import { decodeText, nameSet, type Tag } from "./tag.ts";
import { afterSpace, type TokenReader } from "./tokenizer.ts";

/** An element nested deeper is left empty, with its content after it. */
export const MAX_DEPTH = 200;
/** Tags past this many only separate the text, so that memory stays bounded. */
export const MAX_ELEMENTS = 600_000;

const VOID = nameSet("area br col embed frame hr img input use wbr");
const IGNORED = nameSet("html head base basefont link meta param source style track");
const DRAWING_TEXT = nameSet("svg text tspan title use foreignobject");
const FORMATTING = nameSet("a b big button code em font i label nobr noscript s select small strong svg template tt u");
const TABLE_PARTS = nameSet("table caption tbody thead tfoot tr td th");
const SETS_STATE = /^\s*(?:window|self)\.__\w+(?:\s*=\s*|\.push\()[[{]/;
const LINE_BREAK = new Element("br");

/** Start tags that end an open element, unless one of `within` lies between. HTML lets authors omit those end tags. */
const IMPLIED_ENDS = new Map(
  [
    ["li", "li", "ul ol menu table"],
    ["dt dd", "dt dd", "dl table"],
    ["td th", "td th", "tr table"],
    ["tr", "tr td th caption", "table"],
    ["thead tbody tfoot", "thead tbody tfoot tr td th caption", "table"],
    ["option", "option", "select datalist"],
    ["a", "a", "table"],
    ["button", "button", "table"],
  ].flatMap(([starts, ends, within]) => {
    const rule = { ends: nameSet(ends), within: nameSet(within) };
    return starts.split(" ").map((name) => [name, rule] as const);
  }),
);

export class TreeBuilder implements TokenReader {
  #body = new Element("body");
  /** The page's scripts that hold JSON. */
  readonly data: string[] = [];
  /** Those that hand the page's state to its other scripts. */
  readonly state: string[] = [];
  isFlattened = false;
  blockCount = 0;
  readonly #html: string;
  #current = this.#body;
  #hasBodyTag = false;
  #depth = 0;
  #count = 0;
  #openLinks = 0;
  #openCode = 0;
  /** Shapes hold no text, and get no elements. */
  #drawing: Element | undefined;

  constructor(html: string) {
    this.#html = html;
  }

  open(tag: Tag): void {
    const { name } = tag;
    if (name === "script") this.#script(tag);
    else if (name === "body") this.#takeBody(tag);
    else if (this.#drawing && this.#isShape(name)) return;
    else if (name === "title" ? this.#drawing : !IGNORED.has(name)) this.#insert(new Element(name, tag), tag);
  }

  #isShape(name: string): boolean {
    if (DRAWING_TEXT.has(name) || this.#current.name === "foreignobject") return false;
    // An element of HTML ends a drawing that was left open.
    if (name === "div" || name === "p") this.close("svg");
    return this.#drawing !== undefined;
  }

  #script(tag: Tag): void {
    const type = tag.attribute("type") ?? "";
    if (type.includes("json")) this.data.push(tag.rawText ?? "");
    else if (type.startsWith("math/tex")) this.#insert(new Element("tex", tag), tag);
    else if (SETS_STATE.test(tag.rawText?.slice(0, 100) ?? "")) this.state.push(tag.rawText ?? "");
  }

  #takeBody(tag: Tag): void {
    if (this.#hasBodyTag) return;
    this.#hasBodyTag = true;
    const body = new Element("body", tag);
    for (const child of this.#body.children) body.append(child);
    this.#body = this.#current = body;
    this.#depth = this.#openLinks = this.#openCode = 0;
    this.#drawing = undefined;
  }

  #insert(element: Element, tag: Tag): void {
    if (++this.#count > MAX_ELEMENTS) {
      if (!this.isFlattened) while (this.#depth) this.#pop();
      this.isFlattened = true;
      if (element.isBlock || element.name === "br") this.#current.children.push(LINE_BREAK);
      return;
    }
    if (element.isBlock) this.blockCount++;
    this.#endImplied(element);
    this.#current.append(element);
    if (tag.rawText && element.name !== "iframe")
      element.append(element.name === "tex" ? tag.rawText : decodeText(tag.rawText));
    if (tag.isSelfClosing || tag.rawText !== undefined || VOID.has(element.name) || this.#depth >= MAX_DEPTH) return;
    this.#current = element;
    this.#depth++;
    if (element.name === "a") this.#openLinks++;
    else if (element.name === "pre" || element.name === "code") this.#openCode++;
    else if (element.name === "svg") this.#drawing = element;
    else if (element.name === "foreignobject") this.#drawing = undefined;
  }

  #endImplied({ name, isBlock, isHeading }: Element): void {
    if (isBlock) {
      let block = this.#current;
      while (!block.isBlock && block.name !== "button" && block.name !== "template") block = block.parent as Element;
      if (block.name === "p" || (isHeading && block === this.#current && block.isHeading)) this.#closeThrough(block);
    }
    const rule = name === "a" && !this.#openLinks ? undefined : IMPLIED_ENDS.get(name);
    if (!rule) return;
    let ended: Element | undefined;
    for (let open = this.#current; open.parent && !rule.within.has(open.name); open = open.parent) {
      if (rule.ends.has(open.name)) ended = open;
    }
    if (ended) this.#closeThrough(ended);
  }

  text(start: number, end: number): void {
    if (this.#current === this.#drawing) return;
    // Half of the text nodes only indent the markup.
    const isIndent = !this.#openCode && this.#html[start] === "\n" && afterSpace(this.#html, start) >= end;
    if (isIndent) this.#current.children.push("\n");
    else this.#current.append(decodeText(this.#html.slice(start, end)));
  }

  /** React ends the fallback of a part that is still loading with this comment. */
  comment(start: number): void {
    if (this.#html.startsWith("<!--/$-->", start)) this.#current.append(new Element("#end"));
  }

  close(name: string): void {
    if (name === this.#current.name && this.#depth) {
      this.#pop();
      return;
    }
    if (name === "br") this.#current.children.push(LINE_BREAK);
    if (name === "body" || (this.#drawing && !DRAWING_TEXT.has(name) && name !== "div")) return;
    const closing = new Element(name);
    const crossesBlocks =
      (closing.isBlock && name !== "form" && name !== "p") || FORMATTING.has(name) || name.includes("-");
    for (let open = this.#current; open.parent; open = open.parent) {
      if (open.name === name || (closing.isHeading && open.isHeading)) {
        this.#closeThrough(open);
        return;
      }
      if (open.isBlock && open.name !== "p" && !crossesBlocks) break;
      if (open.kind & Holds.table || (TABLE_PARTS.has(open.name) && !TABLE_PARTS.has(name))) break;
    }
    if (name === "p") this.#current.children.push(LINE_BREAK, LINE_BREAK);
  }

  #closeThrough(element: Element): void {
    while (this.#current !== element) this.#pop();
    this.#pop();
  }

  #pop(): void {
    const { name, parent } = this.#current;
    if (name === "a") this.#openLinks--;
    else if (name === "pre" || name === "code") this.#openCode--;
    else if (name === "svg" || name === "foreignobject") {
      const outer = this.#current.within((element) => element.name === "svg" || element.name === "foreignobject");
      this.#drawing = outer?.name === "svg" ? outer : undefined;
    }
    this.#current = parent as Element;
    this.#depth--;
  }

  finish(): Element {
    measure(this.#body);
    return this.#body;
  }
}
