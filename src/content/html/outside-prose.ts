// The prose that a page has besides its main content, such as comments, for the index.

import { isContainer } from "../extract/layout.ts";
import { type Element, type Node, oneLine } from "../markup/element.ts";

/** A block with fewer visible characters outside its links is a label or a menu's entry. */
const SHORTEST_PROSE = 20;
const MOST_CHARACTERS = 50_000;

interface Paragraph {
  element: Element;
  children: Node[];
  /** Those of them that a visitor sees. */
  seen: Node[];
}

function isSeen(node: Node): boolean {
  return typeof node === "string" || !node.isDropped;
}

function inlineText(nodes: Node[]): string {
  const textOf = (node: Node): string => {
    if (typeof node === "string") return node;
    return node.name === "br" || isContainer(node) ? " " : inlineText(node.children.filter(isSeen));
  };
  return nodes.map(textOf).join("");
}

function isKept({ element, children }: Paragraph, region: Element): boolean {
  let outer: Element | undefined = element;
  while (outer && outer !== region && !outer.isDropped) outer = outer.parent;
  return outer === region && element.children === children;
}

/** To be made before the content is chosen, since that takes text out of the tree. */
export class Paragraphs {
  readonly #all: Paragraph[] = [];

  constructor(body: Element) {
    this.#gather(body);
  }

  #gather(element: Element): void {
    if (element.prose < SHORTEST_PROSE || element.name === "nav" || element.role === "navigation") return;
    const { children } = element;
    let [text, prose] = [element.text, element.prose];
    for (const child of children) {
      if (typeof child === "string" || child.isDropped || !isContainer(child)) continue;
      text -= child.text;
      prose -= child.prose;
      this.#gather(child);
    }
    if (prose >= SHORTEST_PROSE && 2 * prose > text)
      this.#all.push({ element, children, seen: children.filter(isSeen) });
  }

  /** The distinct ones that did not become part of `content`, which was written from `region`. */
  outside(region: Element, content: string): string[] {
    const texts = new Set<string>();
    let room = MOST_CHARACTERS;
    for (const paragraph of this.#all) {
      if (room <= 0) break;
      if (paragraph.element.isHeading || isKept(paragraph, region)) continue;
      const text = oneLine(inlineText(paragraph.seen)).slice(0, room).toWellFormed();
      room -= text.length;
      texts.add(text);
    }
    // A notice may have been moved to the top of the content.
    const opening = content.slice(0, MOST_CHARACTERS);
    return [...texts].filter((text) => !opening.includes(text));
  }
}
