// Judges each row of a batch by the rules, and remembers the URLs that pass.

import type { FilterRules } from "../answers/rules.ts";
import type { HashSet } from "../base/hash-set.ts";
import { endOf, startOf } from "../dates/dates.ts";
import { type RobotsTxt, robotsUnavailable } from "../http/robots-txt.ts";
import type { AgentRules } from "../robots/rules.ts";
import { valuesOf } from "../sitemap/column.ts";
import { datesOf } from "../sitemap/entries.ts";
import { urlsOf } from "../sitemap/file.ts";
import { originRuns } from "../sources/sitemaps/robots-directory.ts";
import type { RowsEvent, Walk } from "../sources/sitemaps/walk.ts";
import { compilePatterns, type UrlMatcher } from "./patterns.ts";

/** A row's fate. The first two are kept; the rest are the reasons for skipping. */
const VERDICTS = ["allowed", "unchecked", "pattern", "robots", "duplicate", "date", "undated", "off_site"] as const;

export type Verdict = (typeof VERDICTS)[number];

const [ALLOWED, UNCHECKED, PATTERN, ROBOTS, DUPLICATE, DATE, UNDATED, OFF_SITE] = VERDICTS.keys();

export interface Judged {
  event: RowsEvent;
  /** For each row of the batch. */
  urls: string[];
  verdicts: Uint8Array;
  /** The verdicts before duplicates were looked for. */
  ruled: Uint8Array;
  /** The places in the batch of the rows that are kept. */
  kept: number[];
}

export class VerdictCounts {
  readonly #counts = new Array<number>(VERDICTS.length).fill(0);

  /** Counts the batch's rows before `end`. */
  add({ verdicts }: Judged, end = verdicts.length): void {
    for (let i = 0; i < end; i++) this.#counts[verdicts[i]]++;
  }

  of(verdict: Verdict): number {
    return this.#counts[VERDICTS.indexOf(verdict)];
  }

  /** Rows that were no duplicates. */
  get distinct(): number {
    return this.#counts.reduce((sum, count) => sum + count) - this.of("duplicate");
  }

  get skipped(): Record<string, number> {
    return Object.fromEntries(VERDICTS.slice(PATTERN).map((verdict) => [verdict, this.of(verdict)]));
  }
}

/** Whether the rules let a row through, be it a duplicate or not. */
export function passesRules({ ruled }: Judged, place: number): boolean {
  return ruled[place] <= UNCHECKED;
}

export function isUnchecked({ ruled }: Judged, place: number): boolean {
  return ruled[place] === UNCHECKED;
}

function hostOf(origin: string): string {
  return new URL(origin).hostname.replace(/^www\./, "");
}

/** Of the rows that passed the rules, gives the places of the new ones, and marks the others as duplicates. */
function keepUnseen({ file, from }: RowsEvent, verdicts: Uint8Array, seen: HashSet): number[] {
  const hashes = file.hashes as Int32Array;
  const kept: number[] = [];
  for (let i = 0; i < verdicts.length; i++) {
    if (verdicts[i] > UNCHECKED) continue;
    if (seen.add(hashes[2 * (from + i)], hashes[2 * (from + i) + 1])) kept.push(i);
    else verdicts[i] = DUPLICATE;
  }
  return kept;
}

export class UrlFilter {
  readonly #rules: FilterRules;
  readonly #include: UrlMatcher | undefined;
  readonly #exclude: UrlMatcher | undefined;
  readonly #since: number | undefined;
  readonly #onUnavailable: (robots: RobotsTxt, walk: Walk) => void;

  /** Unless `onUnavailable` is given, a robots.txt that cannot be had is an error. */
  constructor(rules: FilterRules, onUnavailable: (robots: RobotsTxt, walk: Walk) => void = refuseWithoutRobots) {
    this.#rules = rules;
    this.#include = rules.include?.length ? compilePatterns(rules.include) : undefined;
    this.#exclude = rules.exclude?.length ? compilePatterns(rules.exclude) : undefined;
    this.#since = rules.modified_since === undefined ? undefined : startOf(rules.modified_since);
    this.#onUnavailable = onUnavailable;
  }

  /** The rules for an origin, or `undefined` if it goes unchecked. */
  async #robotsOf(origin: string, walk: Walk): Promise<AgentRules | undefined> {
    if (!this.#rules.respect_robots) return undefined;
    const robots = await walk.robots.of(origin);
    if (robots?.isUnavailable) this.#onUnavailable(robots, walk);
    return robots?.file.forAgent(this.#rules.robots_agent);
  }

  async #isOffSite(origin: string, walk: Walk): Promise<boolean> {
    if (!this.#rules.same_site) return false;
    const host = `.${hostOf(origin)}`;
    return !(await walk.roots()).origins.some((seed) => host.endsWith(`.${hostOf(seed)}`));
  }

  /** A URL counts as seen only once it has passed, since a later copy may carry a date that the first lacked. */
  async judge(event: RowsEvent, walk: Walk): Promise<Judged> {
    const { file, from, to } = event;
    const urls = valuesOf(urlsOf(file), from, to);
    const dates = this.#since === undefined ? undefined : datesOf(file.columns, from, to);
    const verdicts = new Uint8Array(urls.length);
    for (const run of originRuns(urls)) {
      if (await this.#isOffSite(run.origin, walk)) verdicts.fill(OFF_SITE, run.from, run.to);
      else this.#judgeRun(urls, dates, verdicts, run, await this.#robotsOf(run.origin, walk));
    }
    const ruled = verdicts.slice();
    return { event, urls, verdicts, ruled, kept: keepUnseen(event, verdicts, walk.memory.urls) };
  }

  #judgeRun(
    urls: string[],
    dates: string[] | undefined,
    verdicts: Uint8Array,
    run: { from: number; to: number },
    robots: AgentRules | undefined,
  ): void {
    const [include, exclude, since = 0] = [this.#include, this.#exclude, this.#since];
    const passed = robots || !this.#rules.respect_robots ? ALLOWED : UNCHECKED;
    for (let i = run.from; i < run.to; i++) {
      const url = urls[i];
      const modified = dates ? endOf(dates[i]) : since;
      if ((include && !include(url)) || exclude?.(url)) verdicts[i] = PATTERN;
      else if (Number.isNaN(modified)) verdicts[i] = UNDATED;
      else if (modified < since) verdicts[i] = DATE;
      else verdicts[i] = robots && !robots.allows(url) ? ROBOTS : passed;
    }
  }
}

export function refuseWithoutRobots(robots: RobotsTxt): never {
  throw robotsUnavailable(robots, "Try again later, or turn the rule respect_robots off.");
}
