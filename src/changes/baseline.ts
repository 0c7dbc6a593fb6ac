// What has been reported to a job. A run with rules, without content or without links reports only some changes,
// and the others must wait for a run that shows them.

import type { Call } from "../base/call.ts";
import type { Snapshot, SnapshotFacts } from "../store/snapshots/records.ts";
import { FOUND, type SnapshotTable } from "../store/snapshots/table.ts";
import type { PageRules } from "../urls/scope.ts";
import type { History, Restored } from "./history.ts";
import { filterBy } from "./request.ts";

/** Which changes the present run shows. */
type Wanted = Pick<SnapshotFacts, "rules" | "hasText" | "followsLinks">;

function keyOf({ include = [], exclude = [] }: PageRules = {}): string {
  return JSON.stringify([include, exclude]);
}

function showedAll({ rules }: SnapshotFacts, wanted: Wanted): boolean {
  return keyOf(rules) === keyOf() || keyOf(rules) === keyOf(wanted.rules);
}

/** Of some snapshots, the latest first, those that were the last to report on some URL that is wanted. */
function lastToReport(snapshots: Snapshot[], wanted: Wanted): Snapshot[] {
  const reporting: Snapshot[] = [];
  const seen = new Set<string>();
  for (const snapshot of snapshots) {
    const key = keyOf(snapshot.facts.rules);
    if (!seen.has(key) || snapshot === snapshots.at(-1)) reporting.push(snapshot);
    if (showedAll(snapshot.facts, wanted)) break;
    seen.add(key);
  }
  return reporting;
}

/** The baseline, with each URL and each text as it was last reported to the job. */
export async function asLastReported(
  history: History,
  baseline: Restored,
  wanted: Wanted,
  call: Call,
): Promise<Restored> {
  const { facts, table: own } = baseline;
  const lacksLinks = wanted.followsLinks && !facts.followsLinks;
  if (showedAll(facts, wanted) && (facts.hasText || !wanted.hasText) && !lacksLinks) return baseline;
  const snapshots = [baseline, ...(await history.deliveredBefore(baseline, call))];
  const lastWith = (fact: "hasText" | "followsLinks"): Snapshot[] =>
    lastToReport(
      snapshots.filter((snapshot) => snapshot.facts[fact]),
      wanted,
    );
  const table = own.copy();

  /** The oldest is laid down whole, and each later one over it where its rules pass. */
  async function overlay(layers: Snapshot[], take: (id: number, from: SnapshotTable) => void): Promise<void> {
    for (const [place, layer] of layers.toReversed().entries()) {
      const from = (await history.restore(layer, own.numbers, call, baseline)).table.fit();
      const passes = place > 0 ? filterBy(layer.facts.rules ?? {}).passes : undefined;
      table.fit();
      for (let id = 0; id < own.numbers.size; id++) if (passes?.(own.numbers.urlOf(id)) !== false) take(id, from);
      await call.giveWay();
    }
  }

  await overlay(lastToReport(snapshots, wanted), (id, from) => table.takeEntry(id, from));

  const withText = wanted.hasText ? lastWith("hasText") : [];
  await overlay(withText, (id, from) => {
    if (from.found[id] && from.texts[id]) table.texts[id] = from.texts[id];
  });

  const withLinks = lacksLinks ? lastWith("followsLinks") : [];
  await overlay(withLinks, (id, from) => {
    if (table.found[id] && table.found[id] !== FOUND.link) return;
    if (from.found[id] === FOUND.link) table.takeEntry(id, from);
    else table.found[id] = FOUND.nowhere;
  });

  const { hasText, variants, version } = withText[0]?.facts ?? facts;
  const { followsLinks, excluded } = withLinks[0]?.facts ?? facts;
  return { ...baseline, table, facts: { ...facts, hasText, variants, version, followsLinks, excluded } };
}
