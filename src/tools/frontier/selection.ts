// Turns the rows of a batch of URLs into a frontier's entries.

import type { FrontierEntry } from "../../schemas/frontier.ts";
import type { Selection } from "../../urls/paging.ts";
import { type JudgedBatch, UNCHECKED } from "../../urls/verdicts.ts";

export interface EntryFields {
  url: string;
  source: string;
  date: string;
  priority: string;
  title: string;
  isLinked: boolean;
  isUnchecked: boolean;
}

export function entryOf({ url, source, date, priority, title, isLinked, isUnchecked }: EntryFields): FrontierEntry {
  const entry: FrontierEntry = { url, source_sitemap: source };
  if (date) entry.last_modified = date;
  if (priority) entry.priority = priority;
  if (title) entry.title = title;
  if (isLinked) entry.found_by = "link";
  if (isUnchecked) entry.robots = "unchecked";
  return entry;
}

/** Returns a function that builds the entry for any row of the batch. */
function entryMaker({ batch, ruleVerdicts }: JudgedBatch): (row: number) => FrontierEntry {
  const [sources, dates, priorities, titles] = (["source", "date", "priority", "title"] as const).map((name) =>
    batch.column(name),
  );
  return (row) =>
    entryOf({
      url: batch.urls[row],
      source: sources[row],
      date: dates[row],
      priority: priorities[row],
      title: titles[row],
      isLinked: batch.foundBy === "link",
      isUnchecked: ruleVerdicts[row] === UNCHECKED,
    });
}

export function selectionOf(judged: JudgedBatch): Selection<FrontierEntry> {
  const { kept, batch } = judged;
  let entryAt: ReturnType<typeof entryMaker> | undefined;
  return {
    length: kept.length,
    rows: kept,
    entries(from, to): FrontierEntry[] {
      entryAt ??= entryMaker(judged);
      return kept.slice(from, to).map(entryAt);
    },
    lines(count): Uint8Array | string {
      if (batch.lines && count === batch.length) return batch.lines;
      const urls = kept.slice(0, count).map((row) => batch.urls[row]);
      return `${urls.join("\n")}\n`;
    },
  };
}
