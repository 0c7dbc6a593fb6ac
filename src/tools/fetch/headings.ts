import { sizeAsJson } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import type { Heading } from "../../content/types.ts";
import type { PageHeading } from "../../schemas/fetch.ts";

const MOST_BYTES = 2000;
/** The pages of a PDF have no titles to choose by, so a few show how to ask for any. */
const MOST_UNWRITTEN = 5;
const LONGEST_TITLE = 80;
const LONGEST_ANCHOR = 200;

function shown({ title, level, start, anchor }: Heading): PageHeading {
  return {
    title: shortened(title, LONGEST_TITLE),
    level,
    start_index: start,
    ...(anchor && anchor.length <= LONGEST_ANCHOR && { anchor }),
  };
}

function spread<Item>(items: Item[], count: number): Item[] {
  return Array.from({ length: count }, (_, i) => items[Math.floor((i * items.length) / count)]);
}

/** In the page's order: whole levels from the top, and of the first that does not fit, some from all over the page. */
export function mainHeadings(headings: Heading[]): PageHeading[] {
  const levels = [...Map.groupBy(headings, ({ level }) => level)].sort(([a], [b]) => a - b);
  let chosen: PageHeading[] = [];
  for (const [, own] of levels) {
    const withSome = (count: number): PageHeading[] => [...chosen, ...spread(own, count).map(shown)];
    let count = Math.min(own.length, own[0].isUnwritten ? MOST_UNWRITTEN : MOST_BYTES / 40);
    while (sizeAsJson(withSome(count)) > MOST_BYTES) count--;
    chosen = withSome(count);
    if (count < own.length) break;
  }
  return chosen.sort((a, b) => a.start_index - b.start_index);
}
