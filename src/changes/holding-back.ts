// Whether a scan shows a site that is down, and the snapshot that is stored if it does.

import type { Call } from "../base/call.ts";
import type { Findings } from "../crawl/run/outages.ts";
import { type CountedPage, expectedPages, hasShrunk, hasWidened, type SiteCount, sizesOf } from "../crawl/run/sizes.ts";
import { type EarlierRuns, type KnownAddress, urlsWithText } from "../store/pages/rows.ts";
import { FOUND, type SnapshotTable } from "../store/snapshots/table.ts";
import type { Store } from "../store/store.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { asDirectory, Scope } from "../urls/scope.ts";
import { eachId } from "./each-id.ts";
import type { SiteScan } from "./site-scan.ts";

/** What the store had when a scan that reads text began, whichever command stored it. */
export interface StoredBefore {
  store: Store;
  pages: KnownAddress[];
  runs: EarlierRuns;
}

/** A scan that has ended, with the table that it would store and the latest one before that. */
export interface ScanResult {
  scan: SiteScan;
  old: SnapshotTable | undefined;
  now: SnapshotTable;
  start: string;
  passes: UrlMatcher | undefined;
  stored: StoredBefore | undefined;
}

type Counting = (table: SnapshotTable, id: number) => boolean;

/** Pages with the same likeness count once. One without text counts by itself, and so does one that had none in `old`. */
async function countOf(
  table: SnapshotTable,
  counts: Counting,
  { old, stored }: ScanResult,
  call: Call,
): Promise<{ size: number; pages(): Iterable<CountedPage> }> {
  const store = stored?.store;
  const withText: { url: string; digest: number }[] = [];
  const others: number[] = [];
  await eachId(table, call, (id) => {
    if (!counts(table, id)) return;
    const hadNoText = old?.found[id] && !old.texts[id];
    if (store && table.texts[id] && !hadNoText)
      withText.push({ url: table.numbers.urlOf(id), digest: table.texts[id] });
    else others.push(id);
  });
  const likenesses = store && withText.length > 0 ? await store.read("likenessesOf", withText, call.signal) : [];
  return {
    size: others.length + new Set(likenesses).size,
    *pages() {
      for (const [i, { url }] of withText.entries()) yield { url, likeness: likenesses[i] };
      for (const id of others) yield { url: table.numbers.urlOf(id) };
    },
  };
}

async function sizesOfSnapshots(result: ScanResult, call: Call): Promise<SiteCount[]> {
  const { scan, old, now, passes } = result;
  if (!old) return [];
  const { followsLinks } = scan.discovery;
  const isWanted: Counting = ({ found, numbers }, id) =>
    (followsLinks || found[id] !== FOUND.link) && passes?.(numbers.urlOf(id)) !== false;
  const wasAsked: Counting = (table, id) =>
    isWanted(table, id) && scan.log.endingOf(table.numbers.urlOf(id)) !== undefined;
  const isGone: Counting = ({ texts, numbers }, id) => texts[id] !== 0 && scan.isGone(numbers.urlOf(id));
  const sizes: SiteCount[] = [];
  // The pages past the cap are as they were, and would hide what has become of the others.
  for (const counts of scan.coverage().pages_left ? [wasAsked, isWanted] : [isWanted]) {
    const before = await countOf(old, counts, result, call);
    const after = await countOf(now, (table, id) => counts(table, id) && !isGone(table, id), result, call);
    sizes.push({ before: before.size, after: after.size, pages: (side) => ({ before, after })[side].pages() });
  }
  return sizes;
}

function sizesOfStoredPages({ scan, old, start, passes, stored }: ScanResult): SiteCount[] {
  if (!stored) return [];
  const { followsLinks, scope } = scan.discovery;
  const isExpected = expectedPages(stored.runs, scope?.directory);
  // The store may hold pages that left long ago. A snapshot knows better which should have been met.
  const seeksAll = !old && !scan.coverage().pages_left;
  const wasSought = ({ url, isListed }: KnownAddress): boolean =>
    seeksAll && (followsLinks || isListed) && isExpected(url);
  const asked = asDirectory(start);
  const scopes = scope && hasWidened(start, asked, scope.directory, scan.log) ? [scope, new Scope(asked)] : [scope];
  return scopes.map((each) => {
    const isInScope: UrlMatcher = (url) => each?.has(url) !== false && passes?.(url) !== false;
    const pages = stored.pages.filter(({ url }) => isInScope(url));
    return sizesOf(pages, scan.log, isInScope, wasSought);
  });
}

/** Those with a text. The store may since have dropped that text, or have a newer one. */
async function pagesOfLastSnapshot(result: ScanResult, call: Call): Promise<CountedPage[]> {
  const { old, stored } = result;
  if (!old || !stored) return [];
  const withText = await countOf(old, ({ texts }, id) => texts[id] !== 0, result, call);
  return [...withText.pages()];
}

export async function findingsOf(result: ScanResult, call: Call): Promise<Findings> {
  const { scan, old, now, start } = result;
  const { scope, fileDates } = scan.discovery;
  const sizes = [...(await sizesOfSnapshots(result, call)), ...sizesOfStoredPages(result)];
  const { found } = now.fit();
  const lacksListed = old?.found.some((way, id) => way === FOUND.sitemap && !found[id]) ?? false;
  const holdings = [result.stored?.pages ?? [], await pagesOfLastSnapshot(result, call)];
  const earlierTexts = { holdings, isReached: (url: string) => scan.hasMet(url) };
  return { directory: scope?.directory ?? start, sizes, fileDates, lacksListed, earlierTexts };
}

/**
 * A run with rules is judged by its own pages alone. If the whole site has shrunk, the other pages stay as they were,
 * so that the next run without those rules is judged against the site at its full size.
 */
export async function holdBackOutsideRules(result: ScanResult, call: Call): Promise<void> {
  const { old, now, passes } = result;
  if (!old || !passes) return;
  const ofWholeSite = await sizesOfSnapshots({ ...result, passes: undefined }, call);
  if (!ofWholeSite.some(hasShrunk)) return;
  now.fit();
  await eachId(old, call, (id) => passes(old.numbers.urlOf(id)) || now.takeEntry(id, old));
}

/** Keeps every known page with its text. Added pages stay, but not one that known pages now redirect to. */
async function keepKnownPages({ scan, old, now }: ScanResult, keepsDates: boolean, call: Call): Promise<void> {
  if (!old) return;
  const targets: number[] = [];
  now.fit();
  await eachId(old, call, (id) => {
    if (keepsDates || !now.found[id]) now.takeEntry(id, old);
    else now.texts[id] = old.texts[id] || now.texts[id];
    const movedTo = scan.log.requested > 0 && scan.log.endingOf(old.numbers.urlOf(id))?.movedTo;
    if (movedTo) targets.push(old.numbers.idOf(movedTo));
  });
  for (const id of targets) if (!old.found[id]) now.found[id] = FOUND.nowhere;
}

/** For a scan that has not ended, and so cannot be judged yet. Its dates are taken, but no text is overwritten. */
export function holdBackUnfinished(result: ScanResult, call: Call): Promise<void> {
  return keepKnownPages(result, false, call);
}

/** For a scan of a site that is down. */
export function holdBack(result: ScanResult, call: Call): Promise<void> {
  const { now, stored } = result;
  // What came in place of stored pages is no baseline, or the next healthy run would call them all changed.
  const ids = now.numbers.idsOf([...urlsWithText(stored?.pages ?? [])]);
  now.fit();
  for (const id of ids) now.texts[id] = 0;
  return keepKnownPages(result, true, call);
}
