import { nameSet, type Tag } from "./tag.ts";

/** Text has its character references decoded. */
export type Node = Element | string;

/** Kinds of element that a subtree may hold, as bits. */
export const Holds = {
  h1: 1,
  heading: 2,
  code: 4,
  table: 8,
  image: 16,
  paragraph: 32,
  field: 64,
  anchor: 128,
  block: 256,
  button: 512,
  article: 1024,
  /** By its name or its role. */
  main: 2048,
  /** It has an `itemtype`. */
  item: 4096,
};

export const BLOCKS = nameSet(
  `address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form
  h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section summary table tbody td tfoot th thead tr ul`,
);

const KINDS = new Map<string, number>([
  ...Array.from(BLOCKS, (name) => [name, Holds.block] as const),
  ...["h2", "h3", "h4", "h5", "h6"].map((name) => [name, Holds.block | Holds.heading] as const),
  ...["input", "select", "textarea"].map((name) => [name, Holds.field] as const),
  ["h1", Holds.block | Holds.heading | Holds.h1],
  ["pre", Holds.block | Holds.code],
  ["table", Holds.block | Holds.table],
  ["p", Holds.block | Holds.paragraph],
  ["img", Holds.image],
  ["button", Holds.button],
  ["article", Holds.block | Holds.article],
  ["main", Holds.block | Holds.main],
]);

export class Element {
  name: string;
  /** What it is itself, as `Holds` bits. */
  kind: number;
  parent: Element | undefined = undefined;
  children: Node[] = [];
  readonly classes: string;
  /** Its `id`, or the `name` of an `a`. */
  readonly anchor: string | undefined;
  readonly role: string | undefined;
  href: string | undefined;
  /** What its class names say, as `Style` and `Topic` bits. */
  styles = 0;
  topics = 0;
  idTopics = 0;
  /** It stays in the tree, for its anchors, but is no part of the text. */
  isDropped = false;
  /** It is out of sight, but has prose that a click may unfold. */
  isHidden = false;
  /** Visible characters in its own text nodes. */
  ownText = 0;
  /** As `measure` last found them: the characters in the subtree, those in links and in code blocks, and `Holds` bits. */
  text = 0;
  linkText = 0;
  codeText = 0;
  holds = 0;
  readonly #tag: Tag | undefined;

  constructor(name: string, tag?: Tag) {
    this.name = name;
    const attributed = tag?.hasAttributes ? tag : undefined;
    this.#tag = attributed;
    this.classes = attributed?.attribute("class") ?? "";
    this.anchor = attributed?.attribute("id") || (name === "a" && attributed?.attribute("name")) || undefined;
    this.role = attributed?.attribute("role");
    this.href = name === "a" ? attributed?.href : undefined;
    this.kind = this.#findKind();
  }

  #findKind(): number {
    const item = this.attribute("itemtype") ? Holds.item : 0;
    return (KINDS.get(this.name) ?? 0) | (this.role === "main" ? Holds.main : 0) | item;
  }

  static of(name: string, ...children: Node[]): Element {
    const element = new Element(name);
    for (const child of children) element.append(child);
    return element;
  }

  /** Formatting that goes on elsewhere. The names stay behind, or an icon that was left open would claim all that follows. */
  copy(): Element {
    const isOnlyAnchor = this.name === "a" && this.href === undefined;
    return Object.assign(new Element(this.name, this.#tag), {
      classes: "",
      anchor: isOnlyAnchor ? this.anchor : undefined,
    });
  }

  get isBlock(): boolean {
    return (this.kind & Holds.block) !== 0;
  }

  get isHeading(): boolean {
    return (this.kind & Holds.heading) !== 0;
  }

  /** The characters outside links. */
  get prose(): number {
    return this.text - this.linkText;
  }

  /** The child elements that are not dropped. */
  get elements(): Element[] {
    return this.children.filter((child): child is Element => typeof child !== "string" && !child.isDropped);
  }

  attribute(name: string): string | undefined {
    return this.#tag?.attribute(name);
  }

  rename(name: string): void {
    this.name = name;
    this.kind = this.#findKind();
  }

  append(child: Node): void {
    this.children.push(child);
    if (typeof child === "string") this.ownText += visibleLength(child);
    else child.parent = this;
  }

  insertBefore(child: Node, next: Element): void {
    this.append(child);
    this.children.splice(this.children.lastIndexOf(next), 0, this.children.pop() as Node);
  }

  detach(): void {
    this.parent?.children.splice(this.parent.children.lastIndexOf(this), 1);
    this.parent = undefined;
  }

  prepend(child: Element): void {
    this.children.unshift(child);
    child.parent = this;
  }

  takeChildren(): Node[] {
    const { children } = this;
    this.children = [];
    this.ownText = 0;
    return children;
  }

  wrapChildren(name: string): void {
    const wrapper = new Element(name);
    for (const child of this.takeChildren()) wrapper.append(child);
    this.append(wrapper);
  }

  /** The first element below this one that is wanted, passing over those that are dropped. */
  find(isWanted: (element: Element) => unknown): Element | undefined {
    for (const child of this.children) {
      if (typeof child === "string" || child.isDropped) continue;
      const found = isWanted(child) ? child : child.find(isWanted);
      if (found) return found;
    }
    return undefined;
  }

  findAll(isWanted: (element: Element) => unknown, found: Element[] = []): Element[] {
    for (const child of this.children) {
      if (typeof child === "string" || child.isDropped) continue;
      if (isWanted(child)) found.push(child);
      child.findAll(isWanted, found);
    }
    return found;
  }

  /** The elements below this one that are of a kind in `Holds`. It looks only where `measure` has found one. */
  allOfKind(kind: number, found: Element[] = []): Element[] {
    for (const child of this.children) {
      if (typeof child === "string" || child.isDropped || !(child.holds & kind)) continue;
      if (child.kind & kind) found.push(child);
      child.allOfKind(kind, found);
    }
    return found;
  }

  /** Also true of itself. */
  isInside(outer: Element): boolean {
    return this === outer || this.parent?.isInside(outer) === true;
  }

  /** The nearest ancestor that is wanted. */
  within(isWanted: (element: Element) => unknown): Element | undefined {
    let ancestor = this.parent;
    while (ancestor && !isWanted(ancestor)) ancestor = ancestor.parent;
    return ancestor;
  }
}

export function isCell({ name }: Element): boolean {
  return name === "td" || name === "th";
}

export function visibleLength(text: string, start = 0, end = text.length): number {
  let length = 0;
  for (let index = start; index < end; index++) length += (32 - text.charCodeAt(index)) >>> 31;
  return length;
}

/** Brings the sizes of a subtree up to date. Of a dropped element, only its anchors count. */
export function measure(element: Element): void {
  let text = element.ownText;
  let linkText = 0;
  let codeText = 0;
  let holds = element.kind | (element.anchor === undefined ? 0 : Holds.anchor);
  for (const child of element.children) {
    if (typeof child === "string") continue;
    if (child.isDropped) {
      holds |= child.holds & Holds.anchor;
      continue;
    }
    measure(child);
    text += child.text;
    linkText += child.linkText;
    codeText += child.codeText;
    holds |= child.holds;
  }
  element.text = text;
  // A menu that scripts drive has links without an address.
  element.linkText = element.name === "a" && (element.href !== undefined || !element.anchor) ? text : linkText;
  element.codeText = element.kind & Holds.code ? text : codeText;
  element.holds = holds;
}

/** It calls itself in one place only, since the JIT compiler copies it into each. */
function rawTextOf({ children }: Element): string {
  let text = "";
  for (let index = 0; index < children.length; index++) {
    const child = children[index];
    if (typeof child === "string") text += child;
    else if (!child.isDropped) {
      const gap = child.isBlock || child.name === "br" ? " " : "";
      text += gap + rawTextOf(child) + gap;
    }
  }
  return text;
}

const ODD_SPACE = /\s\s|[^\S ]|[\u200b\u00ad\0]/;

export function collapseSpace(text: string): string {
  if (text === "\n") return " ";
  return ODD_SPACE.test(text) ? text.replace(/[\u200b\u00ad\0]/g, "").replace(/\s{2,}|[^\S ]/g, " ") : text;
}

/** Trimming first spares most texts the search for runs of spaces. */
export function oneLine(text: string): string {
  return collapseSpace(text.trim()).trim();
}

/** An element's text, on one line. */
export function textOf(element: Element): string {
  return oneLine(rawTextOf(element));
}
