// Features of where a block stands on the page, and of what kind of page that is.

import { essence } from "../../facts/title.ts";
import type { Element } from "../../markup/element.ts";
import { isDated, isProduct } from "../kinds.ts";
import { add, type Block, type Layout, share, totalsBy } from "../layout.ts";
import { columnsOf, type Features, rangeSums } from "./columns.ts";

const MIN_PROSE_LENGTH = 60;
/** A block this long is several paragraphs, parted by line breaks. */
const MAX_PARAGRAPH_LENGTH = 1000;

/** How much of a block reads as running text. */
function proseOf({ length, linked }: Block): number {
  return length - linked > MIN_PROSE_LENGTH && linked < length / 2 ? length - linked : 0;
}

/** The element that most directly holds the most running text. */
function coreOf({ blocks, body, isBoilerplate, enclosures }: Layout): Element {
  const scores = new Map<Element, number>();
  blocks.forEach((block, row) => {
    const prose = isBoilerplate[row] ? 0 : proseOf(block);
    if (prose > MAX_PARAGRAPH_LENGTH) add(scores, block.element, prose);
    for (let level = 0; prose && level < 3; level++) {
      const outer = enclosures[level][row];
      add(scores, outer, (prose * share(outer.prose, outer.text)) / (1 + level * level));
    }
  });
  return [...scores].reduce((best, next) => (next[1] > best[1] ? next : best), [body, 0])[0];
}

/** The row of the heading that names the page, or -1. */
function headlineOf({ blocks, title }: Layout): number {
  const words = essence(title);
  const isH1 = ({ element }: Block): boolean => element.name === "h1";
  const isTitle = (block: Block): boolean =>
    block.element.isHeading &&
    block.length > words.length / 3 &&
    (!block.linked || isH1(block)) &&
    words.includes(essence(block.text));
  const tests = [(block: Block): boolean => isH1(block) && isTitle(block), isTitle, isH1];
  return tests.reduce((row, isWanted) => (row < 0 ? blocks.findIndex(isWanted) : row), -1);
}

/** For each block, the smallest element that holds both it and `other`. */
function commonAncestors(blocks: Block[], other: Element): Element[] {
  const path = new Set<Element>();
  for (let outer: Element | undefined = other; outer; outer = outer.parent) path.add(outer);
  return blocks.map(({ element }) =>
    path.has(element) ? element : (element.within((outer) => path.has(outer)) as Element),
  );
}

function pageColumns(layout: Layout, core: Element, prose: number): Features {
  const { blocks, body, region, meta, types } = layout;
  const socialType = meta.get("og:type")?.toLowerCase() ?? "";
  const features = Object.entries({
    pageIsArticle: Number(socialType === "article") + Number(isDated(layout)) + Number(types.has("NewsArticle")),
    pageIsProduct: isProduct(layout),
    pagePrices: blocks.filter(({ hasPrice }) => hasPrice).length,
    pageProse: prose,
    regionLinkShare: share(region.linkText, region.text),
    regionShare: share(region.prose, body.prose),
    coreProse: core.prose,
    coreShare: share(core.prose, body.prose),
  });
  return Object.fromEntries(
    features.map(([name, value]) => [name, new Float32Array(blocks.length).fill(Number(value))]),
  );
}

export function positionColumns(layout: Layout): Features {
  const { blocks, body, patterns } = layout;
  const lengths = blocks.map(({ length }) => length);
  const [prose, text, links] = [blocks.map(proseOf), lengths, blocks.map(({ linked }) => linked)].map(rangeSums);
  const allProse = prose(0, blocks.length);
  const [core, headline] = [coreOf(layout), headlineOf(layout)];
  const [withCore, withHeadline] = [core, blocks[headline]?.element ?? body].map((other) =>
    commonAncestors(blocks, other),
  );
  const [coreStart, coreEnd] = [withCore.indexOf(core), withCore.lastIndexOf(core)];
  const [patternText, patternCount] = [lengths, lengths.map(() => 1)].map((values) => totalsBy(patterns, values));
  return {
    ...pageColumns(layout, core, allProse),
    ...columnsOf(blocks, {
      place: (_, row) => row / blocks.length,
      proseBefore: (_, row) => share(prose(0, row), allProse),
      proseAfter: (_, row) => prose(row + 1, blocks.length),
      blocksFromHeadline: (_, row) => (headline < 0 ? 0.5 : row - headline),
      proseFromHeadline: (_, row) => prose(headline, row),
      linksFromHeadline: (_, row) => links(headline, row),
      shareWithHeadline: (_, row) => share(withHeadline[row].text, body.text),
      blocksFromCore: (_, row) => Math.min(row - coreStart, 0) + Math.max(row - coreEnd, 0),
      blocksToCoreEnd: (_, row) => coreEnd - row,
      growthFromCore: (_, row) => share(withCore[row].text, core.text),
      patternShare: (_, row) => share(patternText[row], body.text),
      patternCount: (_, row) => patternCount[row],
      patternLength: (_, row) => patternText[row] / patternCount[row],
      lengthBefore: (_, row) => text(row - 1, row),
      lengthAfter: (_, row) => text(row + 1, row + 2),
      proseJustBefore: (_, row) => prose(row - 4, row),
      linksNearby: (_, row) => share(links(row - 4, row + 5), text(row - 4, row + 5)),
    }),
  };
}
