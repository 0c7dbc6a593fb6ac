// The best URLs of a whole site, by date or by priority.

import type { FrontierEntry } from "../answers/frontier.ts";
import { startOf } from "../dates/dates.ts";
import { valuesOf } from "../sitemap/column.ts";
import { datesOf } from "../sitemap/entries.ts";
import type { Child } from "../sources/sitemaps/listing.ts";
import type { Walk, WalkEvent } from "../sources/sitemaps/walk.ts";
import { type Judged, passesRules, type UrlFilter, VerdictCounts } from "../urls/filter.ts";
import type { Surveyor } from "../urls/survey.ts";
import { entriesAt } from "./entries.ts";

/** https://www.sitemaps.org/protocol.html#prioritydef */
const DEFAULT_PRIORITY = 0.5;
const UNDATED = -Number.MAX_VALUE;
const BYTES_PER_ENTRY = 400;
const MIN_SURPLUS = 4096;

interface Candidate {
  entry: FrontierEntry;
  score: number;
}

function dateScore(text: string): number {
  const time = startOf(text);
  return Number.isNaN(time) ? UNDATED : time;
}

function priorityScore(text: string): number {
  const priority = text ? Number(text.replace(",", ".")) : Number.NaN;
  return priority >= 0 && priority <= 1 ? priority : DEFAULT_PRIORITY;
}

/** News first, then the newest-dated files, so that an answer cut by the deadline has the likeliest entries. */
export function newestFirst({ url, lastmod }: Child): number {
  if (/news(?!letter)/i.test(new URL(url).pathname)) return -Number.MAX_SAFE_INTEGER;
  return lastmod && dateScore(lastmod) !== UNDATED ? -dateScore(lastmod) : Number.MAX_SAFE_INTEGER;
}

export class Ranking implements Surveyor {
  readonly counts = new VerdictCounts();
  readonly #filter: UrlFilter;
  readonly #order: "newest" | "priority";
  readonly #size: number;
  #candidates: Candidate[] = [];
  /** The score that a URL must beat, once there are enough. */
  #bar = -Infinity;
  #isSorted = true;

  constructor(filter: UrlFilter, order: "newest" | "priority", size: number) {
    this.#filter = filter;
    this.#order = order;
    this.#size = size;
  }

  get bytes(): number {
    return this.#candidates.length * BYTES_PER_ENTRY;
  }

  #scoresOf({ event: { file, from, to } }: Judged): number[] {
    if (this.#order === "newest") return datesOf(file.columns, from, to).map(dateScore);
    return valuesOf(file.columns.priority, from, to).map(priorityScore);
  }

  async take(event: WalkEvent, walk: Walk): Promise<void> {
    if (event.kind !== "rows") return;
    const judged = await this.#filter.judge(event, walk);
    this.counts.add(judged);
    const scores = this.#scoresOf(judged);
    // A duplicate competes too: a URL ranks by its best mention.
    const competes = (place: number): boolean => scores[place] > this.#bar && passesRules(judged, place);
    const places = [...scores.keys()].filter(competes);
    let entries = entriesAt(judged, places);
    // A few survivors would each keep their whole batch's text alive, unless they are copied out of it.
    if (places.length < scores.length / 4) entries = JSON.parse(JSON.stringify(entries));
    for (const [i, entry] of entries.entries()) this.#candidates.push({ entry, score: scores[places[i]] });
    this.#isSorted &&= entries.length === 0;
    if (this.#candidates.length > Math.max(2 * this.#size, MIN_SURPLUS)) this.#keepBest();
  }

  /** The sort is stable, so ties stay in the order of the walk. */
  #keepBest(): void {
    const urls = new Set<string>();
    const mayRepeat = this.counts.of("duplicate") > 0;
    const isBestMention = ({ entry }: Candidate): boolean => urls.size < urls.add(entry.url).size;
    this.#candidates.sort((a, b) => (a.score === b.score ? 0 : a.score > b.score ? -1 : 1));
    this.#candidates = (mayRepeat ? this.#candidates.filter(isBestMention) : this.#candidates).slice(0, this.#size);
    if (this.#candidates.length === this.#size) this.#bar = this.#candidates[this.#size - 1].score;
    this.#isSorted = true;
  }

  get best(): FrontierEntry[] {
    if (!this.#isSorted) this.#keepBest();
    return this.#candidates.map(({ entry }) => entry);
  }
}
