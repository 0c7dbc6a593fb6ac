// Tells an outage from news, for every command that keeps what it reads. docs/outages.md gives the rules.
import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { DAY } from "../../base/dates/calendar.ts";
import { shrinkOverride } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { OutageNote } from "../../store/outages.ts";
import type { SiteKey } from "../../store/pages/sites.ts";
import type { Store } from "../../store/store.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { isUnread, type OutcomeLog } from "../page/outcome-log.ts";
import { exclusionAdvice } from "./tally.ts";

const WEEK = { ms: 7 * DAY, runs: 3 };
/** From so many pages on, under half is too few. From `ANY`, one page is. */
const LEAST_PAGES = { HALF: 10, ANY: 3 };

/** How long something has been found at every run. */
interface Streak {
  since: number;
  runs: number;
}

/** Counts of pages that differ in more than numbers and their own address. */
export interface Sizes {
  before: number;
  after: number;
}

/** What one job last found: a reading for the index, or a scan for snapshots. */
interface JobState {
  heldBack?: Streak;
  /** Of the last run that was not held back. */
  fileDates?: Record<string, number>;
}

interface Acceptance extends Sizes {
  fileDates: Record<string, number>;
}

/** What a run would end with. */
export interface Findings {
  directory: string;
  /** Against each thing that the run would overwrite. */
  sizes: Sizes[];
  /** The `Last-Modified` of each sitemap. */
  fileDates: Record<string, number>;
  /** The sitemaps no longer list a page that they did. */
  lacksListed: boolean;
}

export interface OutageOptions {
  key: SiteKey;
  start: string;
  /** Runs with the same job are compared with each other. */
  job: string;
  allowsShrink?: boolean;
}

/**
 * How many different pages there were among `earlier`, and how many there would be now. One that the run did not meet
 * counts only if it `wasSought`.
 */
export function sizesOf<Page extends { url: string; likeness?: number }>(
  earlier: Page[],
  log: OutcomeLog,
  isInScope: UrlMatcher,
  wasSought: (page: Page) => boolean,
): Sizes {
  const [before, after] = [new Set<number>(), new Set(log.likenesses(isInScope))];
  for (const page of earlier) {
    const ending = log.endingOf(page.url);
    if (page.likeness === undefined || !(ending || wasSought(page))) continue;
    before.add(page.likeness);
    if (isUnread(ending)) after.add(page.likeness);
  }
  return { before: before.size, after: after.size };
}

function hasShrunk({ before, after }: Sizes): boolean {
  return (before >= LEAST_PAGES.HALF && 2 * after < before) || (before >= LEAST_PAGES.ANY && after <= 1);
}

/** With this run. A streak from the future was counted by a wrong clock. */
function extended(streak: Streak | undefined): Streak {
  return streak && streak.since <= Date.now()
    ? { since: streak.since, runs: streak.runs + 1 }
    : { since: Date.now(), runs: 1 };
}

function isWeekLong({ since, runs }: Streak): boolean {
  return Date.now() - since >= WEEK.ms && runs >= WEEK.runs;
}

export class Outages {
  readonly #store: Store;
  readonly #options: OutageOptions;
  readonly #notes: OutageNote[];
  readonly #blocked: Map<string, Streak>;
  /** Those that this run's end will make a week long. */
  readonly #weekLong: Set<string>;

  private constructor(store: Store, options: OutageOptions, notes: OutageNote[]) {
    this.#store = store;
    this.#options = options;
    this.#notes = notes;
    this.#blocked = new Map(
      notes.filter(({ kind }) => kind === "blocked").map(({ url, state }) => [url, state as Streak]),
    );
    this.#weekLong = new Set(this.#blocked.keys().filter((url) => isWeekLong(extended(this.#blocked.get(url)))));
  }

  static async recall(store: Store, options: OutageOptions, call: Call): Promise<Outages> {
    return new Outages(store, options, await store.read("outageNotes", options.key, call.signal));
  }

  get hasBlockedPages(): boolean {
    return this.#blocked.size > 0;
  }

  /** The pages that have been blocked for a week, while the start page was not. They are no longer waited for. */
  writtenOff(log: OutcomeLog): Set<string> {
    return new Set(this.#weekLong.values().filter((url) => this.isWrittenOff(url, log)));
  }

  isWrittenOff(url: string, log: OutcomeLog): boolean {
    return this.#weekLong.has(url) && log.endingOf(url)?.outcome === "blocked" && this.#isStartOk(log);
  }

  /** A start that is a sitemap is not asked for as a page. */
  #isStartOk(log: OutcomeLog): boolean {
    return (log.endingOf(this.#options.start)?.outcome ?? "ok") === "ok";
  }

  /**
   * Ends a run. Gives the warning that says why it is held back, if it is. `awaited` tells the pages that the answer
   * would lack if they were blocked.
   */
  async judge(
    findings: Findings,
    log: OutcomeLog,
    awaited: (url: string) => boolean,
    call: Call,
  ): Promise<string | undefined> {
    const { job, start, key, allowsShrink } = this.#options;
    const { directory, sizes, fileDates, lacksListed } = findings;
    const last = this.#stateOf<JobState>(job, start) ?? {};
    const accepted = this.#stateOf<Acceptance>("accepted", directory);
    // Another job has accepted as much, or more, and the site has not grown back since.
    const wasAccepted = ({ before, after }: Sizes): boolean =>
      accepted !== undefined && 2 * after >= accepted.after && before <= 2 * accepted.before;
    const shrink = sizes.find((each) => hasShrunk(each) && !wasAccepted(each));
    const isOlder = (file: string): boolean =>
      fileDates[file] < (last.fileDates?.[file] ?? 0) && fileDates[file] !== accepted?.fileDates[file];
    const olderFile = lacksListed ? Object.keys(fileDates).find(isOlder) : undefined;

    const streak = shrink || olderFile ? extended(last.heldBack) : undefined;
    const isHeldBack = streak && !allowsShrink && !isWeekLong(streak);
    const dates = { ...last.fileDates, ...fileDates };
    const state: JobState = isHeldBack ? { ...last, heldBack: streak } : { fileDates: dates };
    const notes = [...this.#blockedNotes(log, awaited), { kind: job, url: start, state }];
    if (streak && !isHeldBack)
      notes.push({ kind: "accepted", url: directory, state: { ...(shrink ?? sizes[0]), fileDates } });
    else if (accepted && sizes.some(({ after }) => hasShrunk({ before: after, after: accepted.after })))
      notes.push({ kind: "accepted", url: directory });
    await this.#store.write("keepOutageNotes", { ...key, notes }, call.signal);
    if (!isHeldBack) return undefined;
    const seen = shrink
      ? `${shortened(directory)} now gives ${counted(shrink.after, "different page")}, where it gave ${shrink.before}`
      : `${shortened(olderFile ?? "")} lacks pages that it listed, and is older than the copy that did`;
    return `The site seems to be down: ${seen}. Nothing was overwritten or removed. Try again later. If the pages are really gone, accept that with ${shrinkOverride()}; so does a week of the same result.`;
  }

  #stateOf<State>(kind: string, url: string): State | undefined {
    return this.#notes.find((note) => note.kind === kind && note.url === url)?.state as State | undefined;
  }

  #blockedNotes(log: OutcomeLog, awaited: (url: string) => boolean): OutageNote[] {
    const isBlocked = (url: string): boolean => this.#isStartOk(log) && log.endingOf(url)?.outcome === "blocked";
    const urls = new Set([...this.#blocked.keys(), ...log.blocked().filter(awaited)])
      .values()
      .filter((url) => log.endingOf(url));
    return [
      ...urls.map((url) => ({
        kind: "blocked",
        url,
        state: isBlocked(url) ? extended(this.#blocked.get(url)) : undefined,
      })),
    ];
  }
}

export function writtenOffWarning(urls: Set<string>): string[] {
  const [first] = urls;
  if (!first) return [];
  return [
    `${counted(urls.size, "page")}, such as ${shortened(first)}, ${urls.size > 1 ? "have" : "has"} been blocked for a week, and no longer ${urls.size > 1 ? "count" : "counts"}. ${exclusionAdvice(first)}`,
  ];
}
