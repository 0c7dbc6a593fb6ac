// The changes between two states of a site. They follow from the two alone, so any process finds the same ones.

import type { Call } from "../base/call.ts";
import type { ChangesAnswer } from "../schemas/changes.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { SnapshotFacts } from "../store/snapshots/records.ts";
import { FOUND, type SnapshotTable } from "../store/snapshots/table.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { Scope } from "../urls/scope.ts";
import { DateChanges } from "./date-stamps.ts";
import { eachId } from "./each-id.ts";
import { type Edits, findEdits } from "./edits.ts";
import type { ScanTexts } from "./scan-texts.ts";
import { Versions } from "./versions.ts";

export interface SiteState {
  table: SnapshotTable;
  facts: Pick<SnapshotFacts, "directory" | "hasText" | "followsLinks" | "stamp" | "variants"> & { coverage?: Coverage };
}

/** Which URLs of two states are the same page. */
export interface Pairing {
  /** The earlier state's number for a URL of the later one, or -1. */
  earlierOf(id: number): number;
  /** Whether a URL of the earlier state is missing from the later one. */
  isRemoved(id: number): boolean;
}

export interface ComparisonPlan {
  before: SiteState;
  after: SiteState;
  pairing: Pairing;
  passes: UrlMatcher | undefined;
  texts: ScanTexts;
  /** Where two sites were read. A staging site may list the live addresses, while its links lead to itself. */
  readAt?: string[];
}

export interface Comparison extends ComparisonPlan, Omit<Edits, "edited"> {
  /** URL numbers: for `removed` the earlier state's, otherwise the later one's. */
  added: number[];
  removed: number[];
  changed: number[];
  unchanged: number;
  /** Pages whose dates were compared, though text was asked for. */
  withoutText: number;
}

/** A snapshot that did not follow links carries the pages that earlier ones found by links, but they do not count. */
function has({ table, facts }: SiteState, id: number): boolean {
  return table.found[id] > FOUND.nowhere && (facts.followsLinks || table.found[id] !== FOUND.link);
}

/** For two snapshots whose tables share their numbers. */
export function pairByUrl(before: SiteState, after: SiteState): Pairing {
  const { directory } = after.facts;
  const scope = directory && directory !== before.facts.directory ? new Scope(directory) : undefined;
  return {
    earlierOf: (id) => (has(before, id) ? id : -1),
    isRemoved: (id) =>
      !has(after, id) &&
      (after.facts.followsLinks || before.table.found[id] !== FOUND.link) &&
      (scope?.has(before.table.numbers.urlOf(id)) ?? true),
  };
}

/** Both versions of these pages' text, where they have one and it is still kept. */
export async function versionsOf(
  { before, after, pairing, texts: kept, readAt = [] }: ComparisonPlan,
  ids: number[],
  call: Call,
): Promise<(Versions | undefined)[]> {
  const digests = ids.flatMap((id) => [before.table.texts[pairing.earlierOf(id)], after.table.texts[id]]);
  const texts = await kept.get(digests, call);
  return ids.map((id, i) => {
    const [earlier, later] = texts.slice(2 * i, 2 * i + 2);
    const urls = [before.table.numbers.urlOf(pairing.earlierOf(id)), after.table.numbers.urlOf(id)];
    return earlier && later && new Versions([earlier, later], [...urls, ...readAt]);
  });
}

/** Stamps and texts are judged on all URLs, so that the rules choose among the changes and do not alter them. */
export async function compare(plan: ComparisonPlan, call: Call): Promise<Comparison> {
  const { before, after, pairing, passes } = plan;
  const old = before.table.fit();
  const now = after.table.fit();
  const isWanted = (id: number, { numbers }: SnapshotTable = now): boolean => !passes || passes(numbers.urlOf(id));
  const added: number[] = [];
  const removed: number[] = [];
  const differing: number[] = [];
  const dates = new DateChanges(before, after);
  const comparesText = before.facts.hasText && after.facts.hasText;
  // A baseline that read no text could not tell these from their canonical pages.
  const unsought = new Set(before.facts.variants ? [] : after.facts.variants);
  const count = { kept: 0, compared: 0, withoutText: 0 };
  await eachId(now, call, (id) => {
    if (!has(after, id)) return;
    const earlier = pairing.earlierOf(id);
    const wanted = isWanted(id);
    if (earlier < 0) return wanted && !(unsought.size > 0 && unsought.has(now.numbers.urlOf(id))) && added.push(id);
    if (wanted) count.kept++;
    if (comparesText && old.texts[earlier] && now.texts[id]) {
      count.compared++;
      return old.texts[earlier] !== now.texts[id] && differing.push(id);
    }
    if (wanted && comparesText) count.withoutText++;
    return dates.note(earlier, id);
  });
  await eachId(old, call, (id) => has(before, id) && pairing.isRemoved(id) && isWanted(id, old) && removed.push(id));
  // A page that failed, or lay past the cap, has kept its earlier text, and so cannot show a new build.
  const pagesRead = Math.min(count.compared, after.facts.coverage?.pages_read ?? Infinity);
  const { edited, ...ofTexts } = await findEdits(differing, pagesRead, (ids) => versionsOf(plan, ids, call), call);
  const changed = dates
    .changed(after.facts.coverage?.complete ?? false)
    .concat(edited)
    .filter((id) => isWanted(id));
  return {
    ...plan,
    added,
    removed,
    changed,
    unchanged: count.kept - changed.length,
    withoutText: count.withoutText,
    ...ofTexts,
  };
}

export function countsOf({ added, removed, changed, unchanged }: Comparison): ChangesAnswer["counts"] {
  return { added: added.length, removed: removed.length, changed: changed.length, unchanged };
}
