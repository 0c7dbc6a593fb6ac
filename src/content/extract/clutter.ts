// Rules that tell which of the kept blocks are clutter all the same.

import { Topic } from "../html/class-names.ts";
import { type Element, Holds } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { isProduct, isStory } from "./kinds.ts";
import { isParagraph, lengthOf, PARAGRAPH_LENGTH, totalsBy } from "./layout.ts";
import { cardOf, MIN_CARDS, type Rule } from "./rules.ts";

const STORY_LENGTH = 1000;
const BY_SCREEN = /mobile|desktop|hidden|hide|d-none|visible|clone|duplicate/i;
const ENTRIES = nameSet("td th li dd");
const FILTER_NAME = /filter|facet|refine/i;
/** A part with a larger share of the region's text is more than its name says. */
const MAX_SHARES = { filters: 0.6, overlay: 0.25 };

/** Filters, overlays, and what a shop offers beside a product, unless they are most of what is kept. */
export const namedClutter: Rule = (layout, kept) => {
  const { blocks, region } = layout;
  const offers = isProduct(layout) ? Topic.related : 0;
  const isClutter = ({ topics, idTopics, classes, role, holds, text }: Element): boolean => {
    if (holds & Holds.h1) return false;
    if ((topics | idTopics) & offers) return true;
    if (topics & (Topic.overlay | Topic.consent) || role === "dialog") return text < region.text * MAX_SHARES.overlay;
    const hasFilters = topics & Topic.control && holds & Holds.field && FILTER_NAME.test(classes);
    return Boolean(hasFilters) && text < region.text * MAX_SHARES.filters;
  };
  const named = blocks.map(({ element }, row) => kept[row] && (isClutter(element) || !!element.within(isClutter)));
  return lengthOf(blocks, (row) => named[row]) < lengthOf(blocks, (row) => kept[row]) / 2 ? named : [];
};

/** Beside a story, a list of cards only leads to other stories. */
export const teasers: Rule = (layout, kept) => {
  const { blocks, patterns } = layout;
  if (!isStory(layout) || lengthOf(blocks, (row) => kept[row] && isParagraph(blocks[row])) < STORY_LENGTH) return [];
  const cards = blocks.map((block, row) => Number(kept[row] && cardOf(block) !== undefined));
  return totalsBy(patterns, cards).map((count, row) => cards[row] > 0 && count >= MIN_CARDS);
};

function isShownAtTimes(element: Element): boolean {
  const { topics, classes, isHidden } = element;
  return (
    isHidden ||
    (topics & Topic.carousel) !== 0 ||
    BY_SCREEN.test(classes) ||
    element.attribute("aria-hidden") === "true"
  );
}

/** A name on what holds both says nothing of either. */
function isAlternative(element: Element, other: Element): boolean {
  const part = isShownAtTimes(element) ? element : element.within(isShownAtTimes);
  return part !== undefined && !other.isInside(part);
}

/** Carousels, and layouts for wide and narrow screens, hold a paragraph twice and show it once. */
export const copies: Rule = (layout, kept) => {
  const [{ blocks }, isShop] = [layout, isProduct(layout)];
  const firsts = new Map<string, Element>();
  return blocks.map(({ element, text, length }, row) => {
    if (!kept[row] || length < PARAGRAPH_LENGTH || element.name === "pre") return false;
    const first = firsts.getOrInsert(text, element);
    if (first === element) return false;
    // Outside a shop a text may repeat itself on purpose, as the days of a plan do.
    if (isShop && !ENTRIES.has(element.name)) return true;
    return isAlternative(element, first) || isAlternative(first, element);
  });
};
