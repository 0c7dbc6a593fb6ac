// Judges each row of a batch by the rules, and remembers the URLs that pass, so that each is kept once.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { endOf, startOf } from "../base/dates/dates.ts";
import { MAX_ROBOTS_BYTES, MIB } from "../base/limits.ts";
import { advice, option, tool, turnOff } from "../base/message.ts";
import { type RobotsTxt, robotsUnavailable } from "../net/robots/robots-txt.ts";
import type { AgentRules } from "../net/robots/rules.ts";
import type { FilterRules } from "../schemas/rules.ts";
import { SeenUrls } from "./catch-up.ts";
import { DateCounts } from "./date-counts.ts";
import { type OriginRun, originRuns } from "./normal-form.ts";
import { PatternRule } from "./pattern-rule.ts";
import type { Site, UrlBatch, UrlSource } from "./source.ts";
import {
  ALLOWED,
  DATE,
  DUPLICATE,
  type JudgedBatch,
  OFF_SITE,
  PATTERN,
  ROBOTS,
  UNCHECKED,
  UNDATED,
  type VerdictCounts,
} from "./verdicts.ts";

type OnUnavailable = (robots: RobotsTxt, call: Call) => void;

function refuseWithoutRobots(robots: RobotsTxt): never {
  throw robotsUnavailable(robots, `Try again later, or ${turnOff("rules.respect_robots")}.`);
}

function hostOf(origin: string): string {
  return new URL(origin).hostname.replace(/^www\./, "");
}

function isOnSite(origin: string, { origins }: Site): boolean {
  const host = `.${hostOf(origin)}`;
  return origins.some((own) => host.endsWith(`.${hostOf(own)}`));
}

export class UrlFilter {
  readonly seen = new SeenUrls();
  readonly #source: UrlSource;
  readonly #rules: Partial<FilterRules>;
  readonly #include: PatternRule | undefined;
  readonly #exclude: PatternRule | undefined;
  readonly #since: number | undefined;
  readonly #dates = new DateCounts(Date.now());
  readonly #onUnavailable: OnUnavailable;
  #hasMetLinks = false;

  /** Without rules, only duplicates are removed. Unless `onUnavailable` is given, a robots.txt that fails is an error. */
  constructor(source: UrlSource, rules: Partial<FilterRules> = {}, onUnavailable: OnUnavailable = refuseWithoutRobots) {
    this.#source = source;
    this.#rules = rules;
    this.#include = rules.include?.length ? new PatternRule("include", rules.include) : undefined;
    this.#exclude = rules.exclude?.length ? new PatternRule("exclude", rules.exclude) : undefined;
    this.#since = rules.modified_since === undefined ? undefined : startOf(rules.modified_since);
    this.#onUnavailable = onUnavailable;
  }

  /** The rules for an origin, or `undefined` if it goes unchecked. */
  async #robotsOf(origin: string, site: Site, call: Call): Promise<AgentRules | undefined> {
    const robots = this.#rules.respect_robots ? await site.robotsOf(origin) : undefined;
    if (robots?.isUnavailable) this.#onUnavailable(robots, call);
    if (robots?.isCut)
      call.markIncomplete(
        `${robots.url} is longer than ${MAX_ROBOTS_BYTES / MIB} MiB, so its last rules were not obeyed.`,
      );
    return robots?.file.forAgent(this.#rules.robots_agent ?? "*");
  }

  /** Checks robots.txt first, so that a call fails before it has read any sitemap. */
  async checkRobots(call: Call): Promise<void> {
    const { robots } = await this.#source.site(call);
    if (this.#rules.respect_robots && robots?.isUnavailable) this.#onUnavailable(robots, call);
  }

  /** A URL counts as seen only once it has passed, since a later copy may carry a date that the first lacked. */
  async judge(batch: UrlBatch, call: Call): Promise<JudgedBatch> {
    const site = await this.#source.site(call);
    this.#hasMetLinks ||= batch.foundBy === "link";
    const verdicts = new Uint8Array(batch.length);
    const dates = this.#since === undefined ? undefined : batch.column("date");
    for (const run of originRuns(batch.urls)) {
      if (this.#rules.same_site && !isOnSite(run.origin, site)) verdicts.fill(OFF_SITE, run.from, run.to);
      else this.#judgeRun(batch, dates, verdicts, run, await this.#robotsOf(run.origin, site, call));
    }
    const ruleVerdicts = verdicts.slice();
    return { batch, verdicts, ruleVerdicts, kept: this.#keepUnseen(batch, verdicts) };
  }

  #judgeRun(
    { urls, asciiEscapes }: UrlBatch,
    dates: readonly string[] | undefined,
    verdicts: Uint8Array,
    { origin, from, to }: OriginRun,
    robots: AgentRules | undefined,
  ): void {
    const include = this.#include;
    const exclude = this.#exclude;
    const passed = robots || !this.#rules.respect_robots ? ALLOWED : UNCHECKED;
    // A Punycode host needs decoding too, so its URLs cannot take the fast path.
    const escapes = origin.includes("xn--") ? undefined : asciiEscapes;
    for (let i = from; i < to; i++) {
      const url = urls[i];
      const mayEscapeAscii = escapes?.[i] !== 0;
      if ((include && !include.matches(url, mayEscapeAscii)) || exclude?.matches(url, mayEscapeAscii))
        verdicts[i] = PATTERN;
      else if (dates) verdicts[i] = this.#judgeDate(dates[i]);
      if (verdicts[i] === ALLOWED) verdicts[i] = robots && !robots.allows(url, mayEscapeAscii) ? ROBOTS : passed;
    }
  }

  #judgeDate(date: string): number {
    const modified = endOf(date);
    this.#dates.add(modified);
    if (Number.isNaN(modified)) return UNDATED;
    return modified < (this.#since ?? 0) ? DATE : ALLOWED;
  }

  /** Returns the new rows among those that passed the rules, and marks the others as duplicates. */
  #keepUnseen({ hashes }: UrlBatch, verdicts: Uint8Array): number[] {
    const kept: number[] = [];
    this.seen.prepareFor(hashes);
    for (let i = 0; i < verdicts.length; i++) {
      if (verdicts[i] > UNCHECKED) continue;
      if (this.seen.add(hashes[2 * i], hashes[2 * i + 1])) kept.push(i);
      else verdicts[i] = DUPLICATE;
    }
    return kept;
  }

  /** Warns about rules that were probably mistaken. `hasSeenAll` means that the source has been read to its end. */
  advise(counts: VerdictCounts, hasSeenAll: boolean, call: Call): void {
    // A crawl applies `exclude` itself, so here its patterns would wrongly seem to match nothing.
    for (const rule of [this.#include, this.#hasMetLinks ? undefined : this.#exclude])
      for (const hint of rule?.hints(hasSeenAll) ?? []) call.warn(hint);
    const undated = counts.of("undated");
    if (undated > 0)
      call.warn(`Left out ${counted(undated, "URL")} without a date, which ${option("modified_since")} cannot judge.`);
    if (this.#dates.trust() === "uniform") {
      call.warn(
        `Nearly all URLs have one date, likely that of a build, so ${option("modified_since")} cannot tell what is new. It left out ${counted(counts.of("date"), "URL")}. ${advice(`${tool("track_changes")} can tell, by comparing the pages' content.`)}`,
      );
    }
  }
}
