// Where a page's headings stand in its Markdown, and which part of it each anchor names.

import type { Heading, PageSection } from "../types.ts";
import type { Position } from "./output.ts";

/** The level of a `dt` with an anchor, such as the entry for a function. */
export const DEFINITION_LEVEL = 7;

/** A heading or a term. Its `start` is -1 until it is written. */
export interface Part extends Heading {
  /** For a term, where its definition ends. */
  end?: number;
  /** It repeats the page's title, and so is not written. */
  isOmitted?: boolean;
}

export interface Anchor extends Position {
  name: string;
  /** Where its element ends. */
  end: number;
  /** The heading or term that it names; else the heading above it. */
  part: Part | undefined;
  namesPart: boolean;
}

export class Outline {
  readonly #parts: Part[] = [];
  readonly #anchors: Anchor[] = [];
  #heading: Part | undefined;
  #settled = 0;

  get anchorCount(): number {
    return this.#anchors.length;
  }

  addAnchor(name: string): Anchor {
    const anchor = { name, start: -1, end: 0, part: this.#heading, namesPart: false };
    this.#anchors.push(anchor);
    return anchor;
  }

  /** The index of the first of the last anchors, which no text has followed so far. */
  firstWaiting(): number {
    while (this.#settled < this.#anchors.length) {
      const { start, namesPart } = this.#anchors[this.#settled];
      if (start < 0 && !namesPart) break;
      this.#settled++;
    }
    return this.#settled;
  }

  /** Gives a part the anchors from `firstAnchor` on. Of them, the first of `preferred` is its address, or else the last. */
  addPart(part: Part, firstAnchor: number, preferred: (string | undefined)[]): void {
    const anchors = this.#anchors.slice(firstAnchor);
    for (const anchor of anchors) [anchor.part, anchor.namesPart] = [part, true];
    const address = preferred.find((name) => anchors.some((anchor) => anchor.name === name)) ?? anchors.at(-1)?.name;
    if (address !== undefined) part.anchor = address;
    this.#parts.push(part);
    if (part.level < DEFINITION_LEVEL) this.#heading = part;
  }

  headings(): Heading[] {
    return this.#parts
      .filter(({ isOmitted, start }) => !isOmitted && start >= 0)
      .map(({ title, level, start, anchor }) => ({ title, level, start, ...(anchor !== undefined && { anchor }) }));
  }

  sections(content: string): Map<string, PageSection> {
    const headings = this.#parts.filter(({ level, start }) => level < DEFINITION_LEVEL && start >= 0);
    const ends = new Map(sectionEnds(headings, content).map((end, index) => [headings[index], end]));
    const firstStart = headings.length ? endBefore(content, headings[0].start) : content.length;
    const sections = new Map<string, PageSection>();
    for (const { name, part, namesPart, ...element } of this.#anchors) {
      const start = namesPart && part ? part.start : element.start;
      if (start < 0 || sections.has(name)) continue;
      const end = part ? (part.end ?? ends.get(part) ?? 0) : firstStart;
      sections.set(name, { title: part?.title ?? "", start, end: Math.max(end, element.end, start) });
    }
    return sections;
  }
}

function endBefore(content: string, start: number): number {
  let end = start;
  while (end > 0 && content.charCodeAt(end - 1) <= 32) end--;
  return end;
}

/** Where each heading's section ends: before the next heading of the same or a higher level. */
export function sectionEnds(headings: Heading[], content: string): number[] {
  const ends = headings.map(() => content.length);
  const open: number[] = [];
  headings.forEach(({ level, start }, index) => {
    while (open.length && headings[open[open.length - 1]].level >= level)
      ends[open.pop() as number] = endBefore(content, start);
    open.push(index);
  });
  return ends;
}
