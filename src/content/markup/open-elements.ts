// The stack of open elements, and the formatting that outlives its place in it.
// https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements

import { BLOCKS, type Element, type Node } from "./element.ts";
import { HOLDS_HTML } from "./foreign.ts";
import { MAX_DEPTH } from "./tag.ts";

/** What the standard's rules ask of an element, as bits. */
export const Is = {
  /** The end tag of an inline element does not reach past it. */
  special: 1,
  /** No end tag reaches past it, but those of tables and templates. */
  scope: 2,
  /** Formatting from outside does not go on in it. */
  marker: 4,
  formatting: 8,
  /** A part of a table that holds only other parts. */
  grid: 16,
  tablePart: 32,
  table: 64,
  list: 128,
  button: 256,
  void: 512,
  /** Its start tag ends a paragraph. */
  block: 1024,
  code: 2048,
  /** A part of a drawing in which text does not show. */
  shape: 4096,
  /** The start of a list item does not end one that is open outside it. */
  itemScope: 8192,
};

const TRAITS = new Map<string, number>();
for (const [names, traits] of [
  [[...BLOCKS].filter((name) => name !== "legend" && name !== "dialog").join(" "), Is.special | Is.block],
  ["dialog", Is.block],
  ["button noscript select", Is.special],
  ["applet caption marquee object td th template", Is.special | Is.scope | Is.marker],
  [["body table", ...HOLDS_HTML].join(" "), Is.special | Is.scope],
  ["a b big code em font i nobr s small strike strong tt u", Is.formatting],
  ["table tbody tfoot thead tr", Is.grid],
  ["caption col colgroup tbody td tfoot th thead tr", Is.tablePart],
  ["body table template", Is.table],
  ["ol ul", Is.list],
  ["button", Is.button],
  ["#end area br col embed frame hr img input keygen wbr", Is.void],
  ["code pre", Is.code],
] as const) {
  for (const name of names.split(" ")) TRAITS.set(name, (TRAITS.get(name) ?? 0) | traits);
}
for (const [name, traits] of TRAITS) {
  if (traits & Is.special && !/^(?:address|div|p)$/.test(name)) TRAITS.set(name, traits | Is.itemScope);
}

export function traitsOf(name: string): number {
  return TRAITS.get(name) ?? 0;
}

/** The standard's limits on mending one end tag, and on formatting of one kind. */
const [MAX_BLOCKS_LEFT, MAX_ALIKE] = [8, 3];
/** Past this many, formatting ends with its block, so that the tree stays in proportion to the page. */
const MAX_COPIES = 50_000;

export interface Open {
  element: Element;
  readonly traits: number;
  isOpen: boolean;
}

export class OpenElements {
  current: Open;
  /** How many `p`, and how many `pre` and `code`, are open. */
  paragraphs = 0;
  code = 0;
  readonly #stack: Open[];
  /** The standard's list of active formatting elements, with its markers. */
  readonly #formatting: Open[] = [];
  #copies = 0;

  constructor(body: Element) {
    this.current = { element: body, traits: traitsOf("body"), isOpen: true };
    this.#stack = [this.current];
  }

  get root(): Open {
    return this.#stack[0];
  }

  get isFull(): boolean {
    return this.#stack.length > MAX_DEPTH;
  }

  /** The innermost element of that name, or that passes the test, unless one with a trait of `limits` lies between. */
  find(wanted: string | ((open: Open) => unknown), limits: number): Open | undefined {
    for (let index = this.#stack.length - 1; index > 0; index--) {
      const open = this.#stack[index];
      if (typeof wanted === "string" ? open.element.name === wanted : wanted(open)) return open;
      if (open.traits & limits) break;
    }
    return undefined;
  }

  /** What stands in a table but in no cell goes before the table. */
  append(node: Node, target = this.current): void {
    const table = target.traits & Is.grid ? this.find("table", Is.table)?.element : undefined;
    if (table?.parent) table.parent.insertBefore(node, table);
    else target.element.append(node);
  }

  push(element: Element, traits: number): void {
    const open = this.#enter({ element, traits, isOpen: true });
    if (traits & Is.formatting && this.#formatting.length >= MAX_ALIKE) this.#forgetOldest(element.name);
    if (traits & (Is.formatting | Is.marker)) this.#formatting.push(open);
  }

  #enter(open: Open): Open {
    this.#stack.push(open);
    this.#count(open, 1);
    this.current = open;
    return open;
  }

  #count({ element, traits }: Open, change: number): void {
    if (traits & Is.code) this.code += change;
    else if (element.name === "p") this.paragraphs += change;
  }

  pop(): void {
    const open = this.#stack.pop() as Open;
    this.current = this.#stack[this.#stack.length - 1];
    this.#count(open, -1);
    open.isOpen = false;
    if (open.traits & Is.marker) this.#formatting.length = this.#formatting.lastIndexOf(open);
  }

  popUntil(open: Open): void {
    while (this.current !== open) this.pop();
  }

  close(open: Open | undefined): void {
    while (open?.isOpen) this.pop();
  }

  /** Ends an element, and leaves those in it open. */
  remove(open: Open): void {
    if (!open.isOpen) return;
    this.#stack.splice(this.#stack.lastIndexOf(open), 1);
    this.current = this.#stack[this.#stack.length - 1];
    this.#count(open, -1);
    open.isOpen = false;
  }

  #forget(open: Open): void {
    if (this.#formatting.at(-1) === open) this.#formatting.pop();
    else if (this.#formatting.includes(open)) this.#formatting.splice(this.#formatting.indexOf(open), 1);
  }

  /** The formatting of that name that is in force, or the one that lies `skipped` of them further out. */
  #active(name: string, skipped = 0): Open | undefined {
    for (let index = this.#formatting.length - 1, left = skipped; index >= 0; index--) {
      const open = this.#formatting[index];
      if (open.traits & Is.marker) break;
      if (open.element.name === name && left-- === 0) return open;
    }
    return undefined;
  }

  #forgetOldest(name: string): void {
    const oldest = this.#active(name, MAX_ALIKE - 1);
    if (oldest) this.#forget(oldest);
  }

  /** Formatting that a block's end has cut off goes on in a copy. */
  reopenFormatting(): void {
    const list = this.#formatting;
    let index = list.length;
    while (index > 0 && !list[index - 1].isOpen) index--;
    if (index === list.length) return;
    for (const { element, traits } of list.splice(index)) {
      const isOnlyAnchor = element.name === "a" && element.href === undefined;
      if (isOnlyAnchor || this.isFull || ++this.#copies > MAX_COPIES) continue;
      const copy = element.copy();
      this.append(copy);
      list.push(this.#enter({ element: copy, traits, isOpen: true }));
    }
  }

  /** A link does not go on within another. */
  endLink(): void {
    const link = this.#active("a");
    if (!link) return;
    this.closeFormatting("a");
    this.#forget(link);
    this.remove(link);
  }

  /** https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm */
  closeFormatting(name: string): void {
    if (this.current.element.name === name && this.#formatting.at(-1) === this.current) {
      this.#formatting.pop();
      this.pop();
      return;
    }
    for (let round = 0; round < MAX_BLOCKS_LEFT; round++) {
      const open = this.#active(name);
      if (!open) {
        this.close(this.find(name, Is.special));
        return;
      }
      const isPlain = open === this.current || !open.isOpen;
      if (!isPlain && !this.find((each) => each === open, Is.scope)) return;
      const between = isPlain ? [] : this.#stack.slice(this.#stack.lastIndexOf(open) + 1);
      const blockAt = between.findIndex(({ traits }) => traits & Is.special);
      if (blockAt < 0 || ++this.#copies > MAX_COPIES) {
        this.close(open);
        this.#forget(open);
        return;
      }
      this.#moveInto(between[blockAt], open, between.slice(0, blockAt));
    }
  }

  /** Takes a block out of the formatting that ends within it, and puts a copy of that formatting inside the block. */
  #moveInto(block: Open, formatting: Open, between: Open[]): void {
    let [moved, listedAfter] = [block.element, formatting];
    moved.detach();
    for (const [distance, open] of between.reverse().entries()) {
      if (distance >= MAX_ALIKE) this.#forget(open);
      if (!this.#formatting.includes(open)) {
        this.remove(open);
        continue;
      }
      if (listedAfter === formatting) listedAfter = open;
      open.element = open.element.copy();
      open.element.append(moved);
      moved = open.element;
    }
    this.append(moved, this.#stack[this.#stack.lastIndexOf(formatting) - 1]);
    const inner = { element: formatting.element.copy(), traits: formatting.traits, isOpen: true };
    for (const child of block.element.takeChildren()) inner.element.append(child);
    block.element.append(inner.element);
    this.#formatting.splice(this.#formatting.indexOf(listedAfter) + 1, 0, inner);
    this.#stack.splice(this.#stack.lastIndexOf(block) + 1, 0, inner);
    this.#count(inner, 1);
    this.#forget(formatting);
    this.remove(formatting);
  }
}
