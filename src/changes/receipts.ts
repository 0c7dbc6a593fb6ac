// What the reader of `pages --changed` holds. A scan's snapshot cannot tell: it also has pages that the rules left out,
// and texts that differ only in a stamp and so were never given. A receipt is a snapshot of just what was given.

import type { Call } from "../base/call.ts";
import { FOUND, SnapshotTable } from "../store/snapshots/table.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { compare, pairByUrl } from "./compare.ts";
import type { History, Restored } from "./history.ts";
import type { ScanTexts } from "./scan-texts.ts";

/** A page's text as a reader has it. */
export interface Version {
  /** 0 if the reader does not have the page. */
  digest: number;
  chunkSize: number | undefined;
  traits?: string;
}

export interface Update {
  url: string;
  /** What the last run that was delivered left, and then what each that was cut short since may have left. */
  held: Version[];
  wanted: Version;
}

export interface ReceiptPlan {
  history: History;
  /** The last receipt that was delivered. */
  baseline: Restored | undefined;
  /** The scan's snapshot, with only the pages that there are to give. */
  present: Restored;
  passes: UrlMatcher | undefined;
  texts: ScanTexts;
  chunkSize: number | undefined;
}

function versionIn({ table, facts }: Pick<Restored, "table" | "facts">, id: number): Version {
  return table.found[id]
    ? { digest: table.texts[id], chunkSize: facts.receipt?.chunkSize, traits: table.traits.get(id) }
    : { digest: 0, chunkSize: undefined };
}

async function withChanges({ baseline, present, passes, texts }: ReceiptPlan, call: Call): Promise<SnapshotTable> {
  const table = (baseline?.table.copy() ?? new SnapshotTable(present.table.numbers)).fit();
  // Whatever the reader lacks is new to it, variants of a canonical page too.
  const before = { table, facts: { ...(baseline ?? present).facts, variants: [] } };
  const plan = { before, after: present, pairing: pairByUrl(before, present), passes, texts };
  const { added, changed, removed } = await compare(plan, call);
  const redescribed = [...present.table.traits.keys()].filter(
    (id) =>
      table.found[id] &&
      table.traits.get(id) !== present.table.traits.get(id) &&
      passes?.(table.numbers.urlOf(id)) !== false,
  );
  for (const id of added.concat(changed, redescribed)) table.takeEntry(id, present.table);
  for (const id of removed) table.found[id] = FOUND.nowhere;
  return table;
}

/** Stores the next receipt, which counts only once it is delivered, and tells what the reader needs to match it. */
export async function nextReceipt(plan: ReceiptPlan, call: Call): Promise<{ id: string; updates: Iterable<Update> }> {
  const { history, baseline, present, chunkSize } = plan;
  const {
    name,
    takenAt,
    table: { numbers },
  } = present;
  const earlier: Pick<Restored, "table" | "facts">[] = [baseline ?? { ...present, table: new SnapshotTable(numbers) }];
  for (const snapshot of await history.undeliveredReceipts(name, baseline, call))
    earlier.push(await history.restore(snapshot, numbers, call, baseline));
  const facts = { ...present.facts, rules: undefined, variants: undefined, receipt: { chunkSize } };
  const receipt = await history.add({ name, facts, table: await withChanges(plan, call) }, baseline, call, takenAt);

  function* updates(): Generator<Update> {
    for (let id = 0; id < numbers.size; id++) {
      const held = earlier.map((each) => versionIn(each, id));
      const wanted = versionIn(receipt, id);
      if (held.some((version) => !Bun.deepEquals(version, wanted))) yield { url: numbers.urlOf(id), held, wanted };
    }
  }
  return { id: receipt.id, updates: updates() };
}
