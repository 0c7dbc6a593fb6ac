// Whether a scan shows a site that is down, and the snapshot that is stored if it does.
import type { Call } from "../base/call.ts";
import { type Findings, sizesOf } from "../crawl/run/outages.ts";
import type { KnownAddress } from "../store/pages/rows.ts";
import { FOUND, type SnapshotTable } from "../store/snapshots/table.ts";
import type { Store } from "../store/store.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { eachId } from "./each-id.ts";
import type { SiteScan } from "./site-scan.ts";

type Counting = (table: SnapshotTable, id: number) => boolean;

/** Pages with the same likeness count once. One without text counts by itself, and so does one that had none in `old`. */
async function countOf(
  [table, old]: [SnapshotTable, SnapshotTable],
  counts: Counting,
  store: Store | undefined,
  call: Call,
): Promise<number> {
  const withText: { url: string; digest: number }[] = [];
  let others = 0;
  await eachId(table, call, (id) => {
    if (!counts(table, id)) return;
    const hadNoText = old.found[id] && !old.texts[id];
    if (store && table.texts[id] && !hadNoText)
      withText.push({ url: table.numbers.urlOf(id), digest: table.texts[id] });
    else others++;
  });
  const likenesses = store && withText.length > 0 ? await store.read("likenessesOf", withText, call.signal) : [];
  return others + new Set(likenesses).size;
}

interface Judging {
  start: string;
  passes: UrlMatcher | undefined;
  /** For a scan that reads text, which then tells the pages apart. */
  store: Store | undefined;
  /** The pages that such a scan would overwrite, whichever command has stored them. */
  storedPages: KnownAddress[];
}

export async function findingsOf(
  scan: SiteScan,
  [old, now]: [SnapshotTable | undefined, SnapshotTable],
  { start, passes, store, storedPages }: Judging,
  call: Call,
): Promise<Findings> {
  const { followsLinks, scope, fileDates } = scan.gathering;
  const findings: Findings = { directory: scope?.directory ?? start, sizes: [], fileDates, lacksListed: false };
  const covers = scan.covers();
  const isInScope: UrlMatcher = (url) => covers(url) && passes?.(url) !== false;
  // The store may hold pages that left long ago. A snapshot knows better which should have been met.
  const wasSought = ({ isListed }: KnownAddress): boolean =>
    !old && !scan.coverage().pages_left && (followsLinks || isListed);
  const inScope = storedPages.filter(({ url }) => isInScope(url));
  if (store) findings.sizes.push(sizesOf(inScope, scan.log, isInScope, wasSought));
  if (!old) return findings;
  const isWanted: Counting = ({ found, numbers }, id) =>
    (followsLinks || found[id] !== FOUND.link) && passes?.(numbers.urlOf(id)) !== false;
  const wasAsked: Counting = (table, id) =>
    isWanted(table, id) && scan.log.endingOf(table.numbers.urlOf(id)) !== undefined;
  const isGone: Counting = ({ texts, numbers }, id) => texts[id] !== 0 && scan.isGone(numbers.urlOf(id));
  // The pages past the cap are as they were, and would hide what has become of the others.
  for (const counts of scan.coverage().pages_left ? [isWanted, wasAsked] : [isWanted])
    findings.sizes.unshift({
      before: await countOf([old, old], counts, store, call),
      after: await countOf([now, old], (table, id) => counts(table, id) && !isGone(table, id), store, call),
    });
  now.fit();
  findings.lacksListed = old.found.some((way, id) => way === FOUND.sitemap && !now.found[id]);
  return findings;
}

/** What came in place of stored pages is no baseline, or the next healthy run would call them all changed. */
export function forgetTexts(table: SnapshotTable, storedPages: KnownAddress[]): void {
  const ids = storedPages.flatMap(({ url, likeness }) => (likeness === undefined ? [] : table.numbers.idOf(url)));
  table.fit();
  for (const id of ids) table.texts[id] = 0;
}

/** Keeps every known page with its text. Added pages stay, but not one that known pages now redirect to. */
export async function holdBack(
  scan: SiteScan,
  old: SnapshotTable,
  now: SnapshotTable,
  keepsDates: boolean,
  call: Call,
): Promise<void> {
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
