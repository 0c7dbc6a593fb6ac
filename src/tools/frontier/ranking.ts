// Ranks the URLs of a whole site, by date or by priority.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { startOf } from "../../base/dates/dates.ts";
import { HashSet } from "../../base/hash-set.ts";
import { advice, tool } from "../../base/message.ts";
import type { FrontierEntry } from "../../schemas/frontier.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { FrontierRules } from "../../schemas/rules.ts";
import type { SeenUrls } from "../../urls/catch-up.ts";
import { DateCounts } from "../../urls/date-counts.ts";
import { UrlFilter } from "../../urls/filter.ts";
import type { Selection } from "../../urls/paging.ts";
import type { Batch, Source, UrlBatch, UrlSource } from "../../urls/source.ts";
import type { Surveyor } from "../../urls/survey.ts";
import { passesRules, UNCHECKED, VerdictCounts } from "../../urls/verdicts.ts";
import { Candidates } from "./candidates.ts";
import { entryOf } from "./selection.ts";

/** https://www.sitemaps.org/protocol.html#prioritydef */
const DEFAULT_PRIORITY = 0.5;
const UNDATED = Number.MIN_SAFE_INTEGER;
const MIN_SURPLUS = 4096;
const BATCH_ROWS = 2048;

function priorityOf(text: string): number {
  const priority = text ? Number(text.replace(",", ".")) : Number.NaN;
  return priority >= 0 && priority <= 1 ? priority : DEFAULT_PRIORITY;
}

interface Best {
  candidates: Candidates;
  /** The candidates' ids, best first, with each URL once. */
  ids: Uint32Array;
}

export class Ranking implements Surveyor<UrlBatch> {
  readonly source: UrlSource;
  readonly counts = new VerdictCounts();
  readonly #filter: UrlFilter;
  readonly #isByDate: boolean;
  readonly #size: number;
  readonly #dates = new DateCounts(Date.now());
  #candidates = new Candidates();
  /** The score that a URL must beat, once there are `max_urls` candidates. */
  #threshold = -Infinity;
  #mayRepeat = false;
  #firstPriority: number | undefined;
  #hasOtherPriority = false;
  #best: Best | undefined;

  constructor(source: UrlSource, rules: FrontierRules) {
    this.source = source;
    this.#filter = new UrlFilter(source, rules);
    this.#isByDate = rules.order === "newest";
    this.#size = rules.max_urls ?? Infinity;
  }

  get bytes(): number {
    return this.#candidates.bytes + this.#filter.seen.bytes;
  }

  begin(call: Call): Promise<void> {
    return this.#filter.checkRobots(call);
  }

  #dateScore(text: string, isNew: boolean): number {
    const time = startOf(text);
    if (isNew) this.#dates.add(time);
    return Number.isNaN(time) ? UNDATED : time;
  }

  #priorityScore(text: string): number {
    const priority = priorityOf(text);
    this.#firstPriority ??= priority;
    this.#hasOtherPriority ||= priority !== this.#firstPriority;
    return priority;
  }

  async take(batch: UrlBatch, call: Call): Promise<void> {
    const judged = await this.#filter.judge(batch, call);
    const { urls, hashes } = batch;
    const [sources, dates, priorities, titles] = (["source", "date", "priority", "title"] as const).map((name) =>
      batch.column(name),
    );
    this.counts.add(judged);
    for (let row = 0; row < batch.length; row++) {
      // A duplicate competes too, so that a URL ranks by its best entry.
      if (!passesRules(judged, row)) continue;
      const isNew = judged.verdicts[row] <= UNCHECKED;
      const score = this.#isByDate ? this.#dateScore(dates[row], isNew) : this.#priorityScore(priorities[row]);
      if (score <= this.#threshold) continue;
      this.#mayRepeat ||= !isNew;
      this.#best = undefined;
      this.#candidates.add({
        url: urls[row],
        source: sources[row],
        date: dates[row],
        priority: priorities[row],
        title: titles[row],
        isLinked: batch.foundBy === "link",
        isUnchecked: judged.ruleVerdicts[row] === UNCHECKED,
        score,
        low: hashes[2 * row],
        high: hashes[2 * row + 1],
      });
    }
    if (this.#candidates.length > Math.max(2 * this.#size, MIN_SURPLUS)) this.#dropLosers();
  }

  #dropLosers(): void {
    const { candidates, ids } = this.best;
    this.#candidates = new Candidates();
    for (const id of ids) this.#candidates.add(candidates.at(id));
    if (ids.length === this.#size) this.#threshold = candidates.at(ids[ids.length - 1]).score;
    this.#best = undefined;
  }

  get best(): Best {
    if (this.#best) return this.#best;
    const candidates = this.#candidates;
    const urls = new HashSet();
    const isBestMention = (id: number): boolean => urls.add(candidates.hashAt(id, 0), candidates.hashAt(id, 1));
    const ids = this.#mayRepeat ? candidates.order().filter(isBestMention) : candidates.order();
    this.#best = { candidates, ids: ids.subarray(0, Math.min(ids.length, this.#size)) };
    return this.#best;
  }

  finish(call: Call): void {
    this.#filter.advise(this.counts, true, call);
    if (this.#filter.seen.size < 2) return;
    if (this.#isByDate) this.#adviseOnDates(call);
    else if (!this.#hasOtherPriority)
      call.warn("All URLs have one priority or none, so this order is only the site's own.");
  }

  #adviseOnDates(call: Call): void {
    const trust = this.#dates.trust();
    const { undated, future } = this.#dates.freshness;
    if (trust === "absent" || trust === "uniform") {
      const cause =
        trust === "absent" ? "The URLs have no dates" : "Nearly all URLs have one date, likely that of a build";
      call.warn(
        `${cause}, so this order does not tell what is newest. ${advice(`${tool("track_changes")} can tell what is new from now on.`)}`,
      );
    } else if (undated > 0)
      call.warn(`The last places go to ${counted(undated, "URL")} without a date, which may be new.`);
    if (future > 0)
      call.warn(`The first places go to ${counted(future, "URL")} dated in the future, which need not be new.`);
  }
}

export type RankedBatch = Batch & Best;

/** A finished ranking as a source, so that it is paged like any other. */
export function rankedSource({ candidates, ids }: Best, coverage: Coverage): Source<RankedBatch> {
  return {
    bytes: candidates.bytes,
    coverage: () => coverage,
    async *batches(_call, [start] = [0]): AsyncGenerator<RankedBatch> {
      for (let from = start; from < ids.length; from += BATCH_ROWS) {
        const part = ids.subarray(from, from + BATCH_ROWS);
        yield { candidates, ids: part, length: part.length, positionAt: (row) => [from + row] };
      }
    },
  };
}

export function selectRanked(
  { candidates, ids }: RankedBatch,
  seen: SeenUrls,
): Selection<FrontierEntry> & { rows: number[] } {
  const rows = [...ids.keys()].filter((row) =>
    seen.add(candidates.hashAt(ids[row], 0), candidates.hashAt(ids[row], 1)),
  );
  return {
    length: rows.length,
    rows,
    entries: (from, to) => rows.slice(from, to).map((row) => entryOf(candidates.at(ids[row]))),
    lines: (count) =>
      `${rows
        .slice(0, count)
        .map((row) => candidates.urlAt(ids[row]))
        .join("\n")}\n`,
  };
}
