// Cuts a page into blocks of text, and describes them for the model.

import { type Element, Holds, measure, oneLine } from "../markup/element.ts";
import { findBoilerplate } from "./boilerplate.ts";
import type { PageMetadata } from "./kinds.ts";
import type { MarkedRegion } from "./region.ts";

/** The text that runs in one block element, outside the blocks within it. */
export interface Block {
  element: Element;
  text: string;
  /** Visible characters: all of them, those in links, and those in controls. */
  length: number;
  linked: number;
  inControls: number;
  hasPrice: boolean;
}

export const PARAGRAPH_LENGTH = 100;
const PRICE = /[$£€¥₹]\s?\d|\d\s?(?:€|USD|EUR)/;
const MAX_PRICE_LENGTH = 80;

export function isParagraph({ length, linked }: Block): boolean {
  return length > PARAGRAPH_LENGTH && linked < length / 3;
}

/** An inline element around blocks, such as the link around a card, counts as a block itself. */
export function isContainer({ holds }: Element): boolean {
  return (holds & Holds.block) !== 0;
}

const Within = { link: 1, control: 2 };

function gather(element: Element, outer: number, blocks: Block[], open: { element: Element; block?: Block }): void {
  const isControl = element.name === "button" || element.name === "label";
  const within = outer | (element.href !== undefined ? Within.link : isControl ? Within.control : 0);
  for (const child of element.children) {
    if (typeof child === "string") {
      if (!open.block && element.ownText && child.trim()) {
        open.block = { element: open.element, text: "", length: 0, linked: 0, inControls: 0, hasPrice: false };
        blocks.push(open.block);
      }
      if (open.block) open.block.text += child;
    } else if (!child.isDropped) {
      const isOwnBlock = isContainer(child) && open.element.name !== "pre";
      if (open.block && (isOwnBlock || child.name === "br")) open.block.text += " ";
      if (child.text) gather(child, within, blocks, isOwnBlock ? { element: child } : open);
    }
  }
  if (!open.block) return;
  open.block.length += element.ownText;
  if (within & Within.link) open.block.linked += element.ownText;
  if (within & Within.control) open.block.inControls += element.ownText;
}

/** In the order in which they start. */
export function blocksOf(root: Element): Block[] {
  const blocks: Block[] = [];
  gather(root, 0, blocks, { element: root });
  for (const block of blocks) {
    block.text = oneLine(block.text);
    block.hasPrice = block.text.length < MAX_PRICE_LENGTH && PRICE.test(block.text);
  }
  return blocks;
}

const ENCLOSURES = 4;

/** A page as the model sees it. Each array has an entry for each block. */
export interface Layout extends PageMetadata {
  title: string;
  body: Element;
  region: Element;
  blocks: Block[];
  isBoilerplate: boolean[];
  isInRegion: boolean[];
  /** The page's own markup presents it as content: it is in the region, and no boilerplate. */
  isMarked: boolean[];
  /** Blocks that one template made have the same pattern. */
  patterns: number[];
  /** By level, the first few elements around the block that each hold more text than the last. */
  enclosures: Element[][];
}

function patternsOf(blocks: Block[]): number[] {
  const [byMarkup, byShape] = [new Map<string, number>(), new Map<string, number>()];
  const numberOf = (markup: string): number => byShape.getOrInsert(markup.replace(/\d+/g, ""), byShape.size);
  return blocks.map(({ element }) => {
    let named = element.parent;
    while (named?.parent && !named.classes) named = named.parent;
    const markup = `${element.name} ${element.classes.slice(0, 20)} ${named?.classes.slice(0, 30)}`;
    return byMarkup.getOrInsertComputed(markup, numberOf);
  });
}

function enclosureOf(element: Element): Element {
  let outer = element;
  while (outer.parent && outer.text <= element.text) outer = outer.parent;
  return outer;
}

/** Takes the region's boilerplate back into the page, for the model to judge. */
export function layoutOf(body: Element, marked: MarkedRegion, metadata: PageMetadata, title: string): Layout {
  const { region } = marked;
  for (const element of marked.boilerplate) element.isDropped = !isContainer(element) || !element.text;
  measure(body);
  const boilerplate = new Set([
    ...marked.boilerplate,
    ...findBoilerplate(body).filter((part) => !part.isInside(region)),
  ]);
  const blocks = blocksOf(body);
  const isBoilerplate = blocks.map(
    ({ element }) => boilerplate.has(element) || !!element.within((outer) => boilerplate.has(outer)),
  );
  const isInRegion = blocks.map(({ element }) => element.isInside(region));
  const enclosures = [blocks.map(({ element }) => enclosureOf(element))];
  while (enclosures.length < ENCLOSURES) enclosures.push(enclosures[enclosures.length - 1].map(enclosureOf));
  const isMarked = isInRegion.map((isInside, row) => isInside && !isBoilerplate[row]);
  return {
    ...metadata,
    title,
    body,
    region,
    blocks,
    isBoilerplate,
    isInRegion,
    isMarked,
    patterns: patternsOf(blocks),
    enclosures,
  };
}

export function lengthOf(blocks: Block[], isCounted: (row: number) => boolean): number {
  return blocks.reduce((sum, { length }, row) => (isCounted(row) ? sum + length : sum), 0);
}

export function keptLengths(blocks: Block[], kept: boolean[]): number[] {
  return blocks.map(({ length }, row) => (kept[row] ? length : 0));
}

export function share(part: number, whole: number): number {
  return whole ? part / whole : 0;
}

export function add<Key>(totals: Map<Key, number>, key: Key, amount: number): void {
  totals.set(key, (totals.get(key) ?? 0) + amount);
}

/** For each block, the sum that is shared by the blocks with its key. */
function sumsBy<Key>(keys: Key[]): { total: number; weight: number }[] {
  const sums = new Map<Key, { total: number; weight: number }>();
  return keys.map((key) => sums.get(key) ?? sums.getOrInsert(key, { total: 0, weight: 0 }));
}

/** For each block, the total of `values` over the blocks that have its key. */
export function totalsBy<Key>(keys: Key[], values: number[]): number[] {
  const sums = sumsBy(keys);
  for (let row = 0; row < keys.length; row++) sums[row].total += values[row];
  return sums.map(({ total }) => total);
}

/** For each block, the mean of `values` over the text of the blocks that have its key. */
export function meansBy<Key>(keys: Key[], blocks: Block[], values: ArrayLike<number>): number[] {
  const sums = sumsBy(keys);
  for (let row = 0; row < keys.length; row++) {
    sums[row].total += blocks[row].length * values[row];
    sums[row].weight += blocks[row].length;
  }
  return sums.map(({ total, weight }) => share(total, weight));
}

/** For each element, the total of `values` over the blocks in it. */
export function totalsWithin(blocks: Block[], values: number[]): Map<Element, number> {
  const totals = new Map<Element, number>();
  // An element's blocks follow one another, so it hands its total to its parent once, after the last of them.
  const open: Element[] = [];
  const closeWithin = (outer: Element | undefined): void => {
    while (open.length && open.at(-1) !== outer) {
      const inner = open.pop() as Element;
      if (inner.parent) add(totals, inner.parent, totals.get(inner) as number);
    }
  };
  const enter = (element: Element | undefined): void => {
    if (!element || totals.has(element)) closeWithin(element);
    else {
      enter(element.parent);
      open.push(element);
      totals.set(element, 0);
    }
  };
  blocks.forEach(({ element }, row) => {
    if (!values[row]) return;
    enter(element);
    add(totals, element, values[row]);
  });
  closeWithin(undefined);
  return totals;
}
