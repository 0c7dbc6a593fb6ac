// Builds a tree from tokens, mending markup as a browser does, but in linear time and bounded depth.
// https://html.spec.whatwg.org/multipage/parsing.html#tree-construction

import { MAX_PARTS } from "../limits.ts";
import { Element, measure } from "./element.ts";
import { Is, type Open, OpenElements, traitsOf } from "./open-elements.ts";
import { decodeText, nameSet, type Tag } from "./tag.ts";
import { afterSpace, type TokenReader, tokenize } from "./tokenizer.ts";

/** Tags past this many only separate the text, so that memory stays bounded. */
export const MAX_ELEMENTS: number = MAX_PARTS;

const IGNORED = nameSet("html head base basefont frameset link meta noembed noframes param source style title track");
/** The other parts of a drawing hold no text, and get no elements. */
const DRAWING_PARTS = nameSet("a desc foreignobject svg text title tspan use");
const OLD_NAMES = new Map(Object.entries({ dir: "ul", image: "img", listing: "pre", plaintext: "pre", xmp: "pre" }));
const ENDS_UNSAID = nameSet("dd dt li optgroup option p rb rp rt rtc");
const SETS_STATE = /^\s*(?:window|self)\.__\w+(?:\s*=\s*|\.push\()[[{]/;
const LINE_BREAK = new Element("br");

const isHeading = ({ element }: Open): boolean => element.isHeading;
const isTermOrDefinition = ({ element: { name } }: Open): boolean => name === "dt" || name === "dd";
const isRowGroup = ({ element: { name } }: Open): boolean => name === "tbody" || name === "thead" || name === "tfoot";

export class TreeBuilder implements TokenReader {
  /** The page's scripts that hold JSON. */
  readonly data: string[] = [];
  /** Those that hand the page's state to its other scripts. */
  readonly state: string[] = [];
  isFlattened = false;
  blockCount = 0;
  #html: string;
  #open = new OpenElements(new Element("body"));
  #hasBodyTag = false;
  #isInFrame = false;
  /** Until a form's end tag comes, no other form starts. */
  #form: Open | undefined;
  #count = 0;

  constructor(html: string) {
    this.#html = html;
  }

  open(tag: Tag): void {
    const { name } = tag;
    if (name === "script") this.#script(tag);
    else if (tag.foreign === "svg") this.#openDrawn(tag);
    else if (name === "body") this.#takeBody(tag);
    else if (tag.frameSource !== undefined && !this.#isInFrame) this.#readFrame(tag, tag.frameSource);
    else if (!IGNORED.has(name)) this.#insert(new Element(OLD_NAMES.get(name) ?? name, tag), tag);
  }

  #script(tag: Tag): void {
    const type = tag.attribute("type") ?? "";
    if (type.includes("json")) this.data.push(tag.rawText ?? "");
    else if (type.startsWith("math/tex")) this.#insert(new Element("tex", tag), tag);
    else if (SETS_STATE.test(tag.rawText?.slice(0, 100) ?? "")) this.state.push(tag.rawText ?? "");
  }

  #openDrawn(tag: Tag): void {
    const { name } = tag;
    if (!DRAWING_PARTS.has(name)) return;
    const element = new Element(name, tag);
    element.isDropped = name === "desc";
    const inherited = name === "svg" || name === "use" ? Is.shape : this.#open.current.traits & Is.shape;
    const traits = name === "foreignobject" || name === "desc" ? traitsOf(name) : name === "text" ? 0 : inherited;
    this.#insert(element, tag, traits);
  }

  #takeBody(tag: Tag): void {
    if (this.#hasBodyTag || this.#isInFrame) return;
    this.#hasBodyTag = true;
    const { root } = this.#open;
    const body = new Element("body", tag);
    for (const child of root.element.children) body.append(child);
    root.element = body;
  }

  /** A frame's own document stands in the frame's place. */
  #readFrame(tag: Tag, html: string): void {
    const frame = new Element("div", tag);
    const outer = [this.#html, this.#open, this.#form] as const;
    this.#open.append(frame);
    [this.#html, this.#open, this.#form, this.#isInFrame] = [html, new OpenElements(frame), undefined, true];
    tokenize(html, this);
    [this.#html, this.#open, this.#form, this.#isInFrame] = [...outer, false];
  }

  #insert(element: Element, tag: Tag, traits = tag.foreign && element.name === "a" ? 0 : traitsOf(element.name)): void {
    const open = this.#open;
    const { name } = element;
    if (++this.#count > MAX_ELEMENTS) {
      open.popUntil(open.root);
      this.isFlattened = true;
      if (element.isBlock || name === "br") open.current.element.children.push(LINE_BREAK);
      return;
    }
    if (element.isBlock) this.blockCount++;
    if (traits & Is.tablePart) {
      this.#insertTablePart(element, traits, tag);
      return;
    }
    if (name === "select" && open.find(name, Is.scope)) {
      // Within another, it only ends that one.
      this.close(name);
      return;
    }
    if (name === "form" && this.#form) return;
    if (name === "form" && open.find("table", Is.marker)) {
      // A form in a table but in no cell holds nothing.
      open.current.element.append(element);
      this.#form = { element, traits, isOpen: false };
      return;
    }
    if (traits & Is.block) this.#endBeforeBlock(element);
    if (!(traits & Is.block) || tag.name === "xmp") this.#endBeforeInline(tag);
    open.append(element);
    if (tag.rawText && name !== "iframe") element.append(name === "tex" ? tag.rawText : decodeText(tag.rawText));
    if (tag.isSelfClosing || tag.rawText !== undefined || traits & Is.void || open.isFull) return;
    open.push(element, traits);
    if (name === "form") this.#form = open.current;
  }

  /** HTML lets authors omit many end tags. */
  #endBeforeBlock(block: Element): void {
    const open = this.#open;
    const { name } = block;
    if (name === "li") open.close(open.find(name, Is.itemScope));
    else if (name === "dt" || name === "dd") open.close(open.find(isTermOrDefinition, Is.itemScope));
    else if (name === "table") open.close(open.find(name, Is.marker));
    if (open.paragraphs) open.close(open.find("p", Is.scope | Is.button));
    if (block.isHeading && open.current.element.isHeading) open.pop();
  }

  #endBeforeInline({ name, foreign, rawText }: Tag): void {
    const open = this.#open;
    if (name === "a" && !foreign) open.endLink();
    else if (name === "button") open.close(open.find(name, Is.scope));
    else if (name === "input") open.close(open.find("select", Is.scope));
    else if (name === "option" && open.current.element.name === name) open.pop();
    else if ((name === "rt" || name === "rp" || name === "rb") && open.find("ruby", Is.scope)) this.#endUnsaid();
    if (name !== "template" && rawText === undefined) open.reopenFormatting();
  }

  #endUnsaid(): void {
    while (ENDS_UNSAID.has(this.#open.current.element.name)) this.#open.pop();
  }

  /** Outside a table, its parts mean nothing. */
  #insertTablePart(element: Element, traits: number, tag: Tag): void {
    const [open, { name }] = [this.#open, element];
    const table = open.find("table", Is.table);
    if (!table) return;
    const isCell = name === "td" || name === "th";
    const row = isCell ? open.find("tr", Is.table) : undefined;
    const group = isCell || name === "tr" ? (row ?? open.find(isRowGroup, Is.table)) : table;
    open.popUntil(group ?? table);
    if (name === "col" || name === "colgroup") return;
    const implied = [...(group ? [] : ["tbody"]), ...(isCell && !row ? ["tr"] : [])];
    for (const part of [...implied.map((each) => new Element(each)), element]) {
      open.current.element.append(part);
      open.push(part, part === element ? traits : traitsOf(part.name));
    }
    if (tag.isSelfClosing) open.pop();
  }

  text(start: number, end: number): void {
    const open = this.#open;
    const html = this.#html;
    if (open.current.traits & Is.shape) return;
    if (open.current.traits & Is.grid && afterSpace(html, start) >= end) return;
    open.reopenFormatting();
    // Half of the text nodes only indent the markup.
    const isIndent = !open.code && html[start] === "\n" && afterSpace(html, start) >= end;
    if (isIndent) open.current.element.children.push("\n");
    else open.append(decodeText(html.slice(start, end)));
  }

  /** React ends the fallback of a part that is still loading with this comment. */
  comment(start: number): void {
    if (this.#html.startsWith("<!--/$-->", start)) this.#open.current.element.append(new Element("#end"));
  }

  close(tagName: string, isForeign?: boolean): void {
    const open = this.#open;
    const { element, traits: innermost } = open.current;
    const name = tagName === element.name ? tagName : (OLD_NAMES.get(tagName) ?? tagName);
    if (name === element.name && name !== "form" && !(innermost & Is.formatting) && open.current !== open.root) {
      open.pop();
      return;
    }
    const traits = traitsOf(name);
    if (isForeign) open.close(open.find(name, Is.table));
    else if (traits & Is.formatting) open.closeFormatting(name);
    else if (name === "template") open.close(open.find(name, 0));
    else if (name === "table" || traits & Is.tablePart) open.close(open.find(name, Is.table));
    else if (name === "li") open.close(open.find(name, Is.scope | Is.list));
    else if (name === "form") this.#closeForm();
    else if (name === "p") this.#closeParagraph();
    else if (name === "br") open.append(new Element(name));
    else if (/^h[1-6]$/.test(name)) open.close(open.find(isHeading, Is.scope));
    else open.close(open.find(name, traits & (Is.special | Is.block) ? Is.scope : Is.special));
  }

  #closeForm(): void {
    const form = this.#open.find((open) => open === this.#form, Is.scope);
    this.#form = undefined;
    if (!form) return;
    this.#endUnsaid();
    this.#open.remove(form);
  }

  /** An end tag alone makes an empty paragraph. */
  #closeParagraph(): void {
    const open = this.#open;
    const paragraph = open.find("p", Is.scope | Is.button);
    if (paragraph) open.close(paragraph);
    else if (open.current.traits & Is.grid) open.append(new Element("p"));
    else open.current.element.children.push(LINE_BREAK, LINE_BREAK);
  }

  finish(): Element {
    const body = this.#open.root.element;
    measure(body);
    return body;
  }
}
