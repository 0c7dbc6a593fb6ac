// Features of the elements around a block. An entry is one of several like elements, such as a card in a list or a
// post in a thread.

import { Topic } from "../../html/class-names.ts";
import { type Element, Holds } from "../../markup/element.ts";
import { add, type Layout, share, totalsBy } from "../layout.ts";
import { columnsByLevel, columnsOf, type Features } from "./columns.ts";

const MIN_ENTRIES = 3;
export const MAX_TEASER_LENGTH = 600;

function signatureOf({ name, classes }: Element): string {
  return name + classes.slice(0, 8);
}

/** Counts the siblings that look like an element. */
function twinCounter(): (element: Element) => number {
  const counts = new Map<Element, number>();
  return (element) => {
    const { parent } = element;
    // Most elements hold all of their parent's text, so they have no siblings to count.
    if (!parent || parent.text === element.text) return 1;
    const known = counts.get(element);
    if (known) return known;
    const siblings = parent.elements.filter(({ text }) => text);
    for (const twins of Map.groupBy(siblings, signatureOf).values())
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
  const lists = entries.map((entry) => entry && signatureOf(entry));
  const inList = (values: number[]): number[] =>
    totalsBy(lists, values).map((total, row) => (entries[row] ? total : 0));
  const listText = inList(blocks.map(({ length }) => length));
  const listPrices = inList(blocks.map((block) => Number(block.hasPrice)));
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
      shareOfEntry: (entry, row) => share(blocks[row].length, entry?.text ?? 0),
      placeInEntry: (_, row) => places[row],
      listShare: (_, row) => share(listText[row], region.text),
      listEntries: (_, row) => listEntries[row],
      listPrices: (_, row) => listPrices[row],
      pageTeaserShare: () => share(teasers, region.text),
    }),
  };
}

const LANDMARKS = "main article section aside header footer form figure ul ol dl".split(" ");
const NAME_OF_ROLE = new Map([
  ["main", "main"],
  ["navigation", "nav"],
  ["banner", "header"],
  ["contentinfo", "footer"],
  ["complementary", "aside"],
]);

/** For each topic and landmark, how much of the page its nearest instance holds: a name on all of it says little. */
function ancestryColumns({ blocks, body }: Layout): Features {
  const column = (): Float32Array => new Float32Array(blocks.length);
  const byTopic = Object.keys(Topic).map(column);
  const byLandmark = new Map(LANDMARKS.map((name) => [name, column()]));
  const depth = column();
  blocks.forEach(({ element }, row) => {
    let seen = 0;
    for (let outer = element; outer.parent; outer = outer.parent) {
      const size = outer.text / body.text;
      const fresh = (outer.topics | outer.idTopics) & ~seen;
      for (let bits = fresh; bits; bits &= bits - 1) byTopic[31 - Math.clz32(bits & -bits)][row] = size;
      seen |= fresh;
      const landmark = byLandmark.get((outer.role && NAME_OF_ROLE.get(outer.role)) || outer.name);
      if (landmark) landmark[row] ||= size;
      depth[row]++;
    }
  });
  return {
    ...Object.fromEntries(Object.keys(Topic).map((name, index) => [`named ${name}`, byTopic[index]])),
    ...Object.fromEntries(Array.from(byLandmark, ([name, values]) => [`in ${name}`, values])),
    depth,
  };
}

export function settingColumns(layout: Layout): Features {
  const { blocks, body, enclosures, isInRegion, isBoilerplate } = layout;
  const elements = blocks.map(({ element }) => element);
  return {
    ...ancestryColumns(layout),
    ...columnsOf(elements, {
      isInRegion: (_, row) => isInRegion[row],
      isBoilerplate: (_, row) => isBoilerplate[row],
      isParagraph: ({ name }) => name === "p",
      isItem: ({ name }) => name === "li",
      headingRank: ({ name, isHeading }) => (isHeading ? 7 - Number(name[1]) : 0),
      hasClass: ({ classes }) => classes !== "",
    }),
    ...columnsByLevel(enclosures, {
      length: ({ text }) => text,
      pageShare: ({ prose }) => share(prose, body.prose),
      linkShare: ({ linkText, text }) => share(linkText, text),
      hasImage: ({ holds }) => (holds & Holds.image) !== 0,
      hasField: ({ holds }) => (holds & Holds.field) !== 0,
      hasHeading: ({ holds }) => (holds & Holds.h1 ? 2 : (holds & Holds.heading) !== 0),
    }),
  };
}
