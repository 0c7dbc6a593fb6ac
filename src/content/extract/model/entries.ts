// Features of the entry that a block is part of: one of several like it, such as a card in a list or a post in a thread.

import { type Element, Holds } from "../../markup/element.ts";
import { add, type Layout, share, totalsBy } from "../layout.ts";
import { columnsByLevel, columnsOf, type Features } from "./columns.ts";
import { hasPrice } from "./wording.ts";

const MIN_ENTRIES = 3;
const MAX_TEASER_LENGTH = 600;

function lookOf({ name, classes }: Element): string {
  return name + classes.slice(0, 8);
}

/** Counts the siblings that look like an element. */
function twinCounter(): (element: Element) => number {
  const counts = new Map<Element, number>();
  return (element) => {
    const { parent } = element;
    // Most elements only wrap, or are wrapped.
    if (!parent || parent.text === element.text) return 1;
    const known = counts.get(element);
    if (known) return known;
    const siblings = parent.elements.filter(({ text }) => text);
    for (const twins of Map.groupBy(siblings, lookOf).values())
      for (const twin of twins) counts.set(twin, twins.length);
    return counts.get(element) ?? 0;
  };
}

export function entryColumns({ blocks, region, isInRegion, enclosures }: Layout): Features {
  const twinsOf = twinCounter();
  const entries = blocks.map(({ element }) =>
    element.within((outer) => outer.text > element.text && twinsOf(outer) >= MIN_ENTRIES),
  );
  const sizes = new Map<Element | undefined, number>();
  const places = entries.map((entry) => {
    if (entry) add(sizes, entry, 1);
    return sizes.get(entry) ?? 0;
  });
  const lists = entries.map((entry) => entry && lookOf(entry));
  const inList = (values: number[]): number[] =>
    totalsBy(lists, values).map((total, row) => (entries[row] ? total : 0));
  const listText = inList(blocks.map(({ length }) => length));
  const listPrices = inList(blocks.map((block) => Number(hasPrice(block))));
  const listEntries = inList(places.map((place) => Number(place === 1)));
  const teasers = entries.reduce((sum, entry, row) => {
    const isTeaser = isInRegion[row] && entry?.linkText && entry.text < MAX_TEASER_LENGTH;
    return isTeaser ? sum + blocks[row].length : sum;
  }, 0);
  return {
    ...columnsByLevel(enclosures, { twins: twinsOf }),
    ...columnsOf(entries, {
      twins: (_, row) => twinsOf(blocks[row].element),
      entryLength: (entry) => entry?.text ?? 0,
      entryLinkShare: (entry) => share(entry?.linkText ?? 0, entry?.text ?? 0),
      entryHasImage: (entry) => ((entry?.holds ?? 0) & Holds.image) !== 0,
      entryBlocks: (entry) => sizes.get(entry) ?? 0,
      shareOfEntry: (entry, row) => share(blocks[row].length, entry?.text ?? 0),
      placeInEntry: (_, row) => places[row],
      listShare: (_, row) => share(listText[row], region.text),
      listEntries: (_, row) => listEntries[row],
      listPrices: (_, row) => listPrices[row],
      pageTeaserShare: () => share(teasers, region.text),
    }),
  };
}
