// Counts a site's pages before and after a run, to tell whether it has shrunk.

import { type EarlierRuns, hashOfUrl } from "../../store/pages/rows.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { Scope } from "../../urls/scope.ts";
import { isUnread, type OutcomeLog } from "../page/outcome-log.ts";

/** A site of this many pages has shrunk if under half are left. */
const LARGE_SITE = 10;
/** A site of this many pages has shrunk if at most one is left. */
const SMALL_SITE = 3;

/** Counts of pages that differ in more than numbers and their own address. */
export interface Sizes {
  before: number;
  after: number;
}

export interface CountedPage {
  url: string;
  /** As `likenessOf` gives it, if the page's text is known. */
  likeness?: number;
}

/** Sizes, with the pages that were counted. A page without a likeness counts by itself. */
export interface SiteCount extends Sizes {
  pages(side: keyof Sizes): Iterable<CountedPage>;
}

export function hasShrunk({ before, after }: Sizes): boolean {
  return (before >= LARGE_SITE && 2 * after < before) || (before >= SMALL_SITE && after <= 1);
}

/** An earlier page that the run did not meet counts as lost only if it `wasSought`. */
export function sizesOf<Page extends CountedPage>(
  earlier: Page[],
  log: OutcomeLog,
  isInScope: UrlMatcher,
  wasSought: (page: Page) => boolean,
): SiteCount {
  const before: CountedPage[] = [];
  const after: CountedPage[] = [...log.pages().filter(({ url }) => isInScope(url))];
  for (const page of earlier) {
    const ending = log.endingOf(page.url);
    if (page.likeness === undefined || !(ending || wasSought(page))) continue;
    before.push(page);
    if (isUnread(ending)) after.push(page);
    else if (ending?.likeness) after.push({ url: page.url, likeness: ending.likeness });
  }
  const sizeOf = (pages: CountedPage[]): number => new Set(pages.map(({ likeness }) => likeness)).size;
  return { before: sizeOf(before), after: sizeOf(after), pages: (side) => ({ before, after })[side] };
}

/**
 * Whether the start has redirected out of `former` into a directory that holds it, as when a manual sends everyone to
 * the home page. The pages there say nothing of the manual's size, so that is counted by itself.
 */
export function hasWidened(start: string, former: string, directory: string, log: OutcomeLog): boolean {
  const movedTo = log.endingOf(start)?.movedTo;
  return movedTo !== undefined && !new Scope(former).has(movedTo) && new Scope(directory).hasBelow(former);
}

/**
 * Tells the stored pages that a run over `directory` should find again. Those of a deeper start may not be linked from
 * this one. A run over one sitemap has no directory, and should find only what it found before.
 */
export function expectedPages({ reached, otherDirectories }: EarlierRuns, directory: string | undefined): UrlMatcher {
  const wasReached: UrlMatcher = (url) => reached.has(hashOfUrl(url));
  if (directory === undefined) return wasReached;
  const scope = new Scope(directory);
  const deeper = otherDirectories.filter((other) => scope.hasBelow(other)).map((other) => new Scope(other));
  return (url) => wasReached(url) || !deeper.some((other) => other.has(url));
}
