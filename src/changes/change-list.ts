// A comparison's changes as entries, made only as far as they are wanted.

import type { Call } from "../base/call.ts";
import { shortHash } from "../base/hash-set.ts";
import { safeText } from "../base/safe-text.ts";
import type { Change } from "../schemas/changes.ts";
import type { Entries, Sink } from "../urls/sink.ts";
import { type Comparison, versionsOf } from "./compare.ts";
import { shortDiff } from "./diff.ts";

const BATCH_ROWS = 2048;
const DIFFS_AT_A_TIME = 32;
const KINDS = ["added", "removed", "changed"] as const;
const SIGNS = { added: "+", removed: "-", changed: "~" };

export interface Shown {
  /** Whether entries get their diffs, and whether lines do too. */
  diffs: "none" | "in entries" | "in lines";
  /** Leaves entries out, though they count. */
  keep?(changes: Change[]): Promise<boolean[]>;
}

function urlOf({ before, after }: Comparison, change: Change["change"], id: number): string {
  return (change === "removed" ? before : after).table.numbers.urlOf(id);
}

async function changesAt(
  comparison: Comparison,
  change: Change["change"],
  ids: number[],
  hasDiffs: boolean,
  call: Call,
): Promise<Change[]> {
  const { table } = change === "removed" ? comparison.before : comparison.after;
  const texts = hasDiffs ? await versionsOf(comparison, ids, call) : [];
  return ids.map((id, i) => {
    const entry: Change = { url: urlOf(comparison, change, id), change };
    const date = table.dateOf(id);
    const versions = texts.at(i);
    if (date) entry.last_modified = date;
    if (versions) entry.diff = shortDiff(...versions.restamped(comparison.rebuilt.has(id)));
    return entry;
  });
}

function entriesOf(changes: Change[], { diffs }: Shown): Entries<Change> {
  const line = ({ change, url, diff }: Change): string =>
    `${SIGNS[change]} ${url}\n${diff && diffs === "in lines" ? `${safeText(diff).replace(/^/gm, "    ")}\n` : ""}`;
  return {
    length: changes.length,
    entries: (from, to) => changes.slice(from, to),
    lines: (count) => changes.slice(0, count).map(line).join(""),
  };
}

export function lengthOf(comparison: Comparison): number {
  return KINDS.reduce((sum, kind) => sum + comparison[kind].length, 0);
}

/** The same for the same changes in the same order. */
export async function digestOfChanges(comparison: Comparison, call: Call): Promise<number> {
  let digest = 0;
  for (const kind of KINDS) {
    for (let from = 0; from < comparison[kind].length; from += BATCH_ROWS) {
      const urls = comparison[kind].slice(from, from + BATCH_ROWS).map((id) => urlOf(comparison, kind, id));
      digest = shortHash(`${digest} ${kind} ${urls.join(" ")}`);
      await call.giveWay();
    }
  }
  return digest;
}

/** Gives the sink the changes from the `start`th on, and tells which one is next. */
export async function writeChanges(
  comparison: Comparison,
  start: number,
  sink: Sink<Change>,
  shown: Shown,
  call: Call,
): Promise<number> {
  const comparesText = comparison.before.facts.hasText && comparison.after.facts.hasText;
  let next = start;
  let first = 0;
  for (const kind of KINDS) {
    const ids = comparison[kind];
    const hasDiffs = kind === "changed" && comparesText && shown.diffs !== "none";
    while (next < first + ids.length) {
      if (sink.room === 0) return next;
      await call.giveWay();
      const rows = Math.min(sink.room, hasDiffs ? DIFFS_AT_A_TIME : BATCH_ROWS);
      const changes = await changesAt(comparison, kind, ids.slice(next - first, next - first + rows), hasDiffs, call);
      const isKept = await shown.keep?.(changes);
      const kept = isKept ? changes.filter((_, i) => isKept[i]) : changes;
      const taken = kept.length > 0 ? await sink.take(entriesOf(kept, shown), kept.length) : 0;
      if (taken < kept.length) return next + changes.indexOf(kept[taken]);
      next += changes.length;
    }
    first += ids.length;
  }
  return next;
}
