import { collapseSpace, type Element, Holds } from "../markup/element.ts";

/** The text that runs in one block element, outside the blocks within it. */
export interface Block {
  element: Element;
  text: string;
  /** Visible characters: all of them, those in links, those in italics or small print, and those in controls. */
  length: number;
  linked: number;
  muted: number;
  inControls: number;
}

const PARAGRAPH_LENGTH = 100;

export function isParagraph({ length, linked }: Block): boolean {
  return length > PARAGRAPH_LENGTH && linked < length / 3;
}

/** An inline element around blocks, such as the link around a card, counts as a block itself. */
export function isContainer({ holds }: Element): boolean {
  return (holds & Holds.block) !== 0;
}

const Within = { link: 1, muted: 2, control: 4 };
const WITHIN_BY_NAME = new Map([
  ["em", Within.muted],
  ["i", Within.muted],
  ["small", Within.muted],
  ["button", Within.control],
  ["label", Within.control],
]);

function gather(element: Element, outer: number, blocks: Block[], open: { element: Element; block?: Block }): void {
  const within = outer | (element.href === undefined ? (WITHIN_BY_NAME.get(element.name) ?? 0) : Within.link);
  for (const child of element.children) {
    if (typeof child === "string") {
      if (!open.block && element.ownText && child.trim()) {
        open.block = { element: open.element, text: "", length: 0, linked: 0, muted: 0, inControls: 0 };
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
  if (within & Within.muted) open.block.muted += element.ownText;
  if (within & Within.control) open.block.inControls += element.ownText;
}

/** In the order in which they start. */
export function blocksOf(root: Element): Block[] {
  const blocks: Block[] = [];
  gather(root, 0, blocks, { element: root });
  for (const block of blocks) block.text = collapseSpace(block.text).trim();
  return blocks;
}
