// Tells an outage from news, for every command that keeps what it reads. docs/outages.md gives the rules.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { shrinkOverride } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { OutageNote } from "../../store/outage-notes.ts";
import type { SiteKey } from "../../store/pages/sites.ts";
import type { Store } from "../../store/store.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { PageRules } from "../../urls/scope.ts";
import type { OutcomeLog } from "../page/outcome-log.ts";
import { BlockedPages } from "./blocked-pages.ts";
import { hasShrunk, type Sizes } from "./sizes.ts";
import { type EarlierTexts, StandIns, standInFailure } from "./stand-ins.ts";
import { extended, isWeekLong, type Streak } from "./streak.ts";

/** The `Last-Modified` of each sitemap. */
type FileDates = Record<string, number>;

/** What a run would end with. */
export interface Findings {
  directory: string;
  /** One for each thing that the run would overwrite, such as the index and a saved copy. */
  sizes: Sizes[];
  fileDates: FileDates;
  /** The sitemaps no longer list a page that they did. */
  lacksListed: boolean;
  earlierTexts: EarlierTexts;
}

export interface Verdict {
  /** If the run is held back, the warning that says why. */
  heldBack?: string;
  /** Otherwise, the pages that gave a notice in place of their text. The log now has them as `failed`. */
  standIns: string[];
}

export interface OutageOptions {
  key: SiteKey;
  start: string;
  /** What the run writes to. */
  destination: "index" | "snapshots";
  rules: PageRules;
  readsText: boolean;
  /** Whatever else makes two runs count different pages. */
  mode: string;
  allowsShrink?: boolean;
}

/** What runs remember of a site between them, by the name of each note. */
interface Notes {
  /** How long this job has been held back. */
  heldBack: Streak;
  /** As the last run that was not held back found them. */
  fileDates: FileDates;
  /** The last shrinking that any job took for news. */
  accepted: Sizes & { fileDates: FileDates };
  /** When a job with the same rules last read the pages and was not held back, and how many it found. */
  lastUp: { at: number; size: number };
}

type Places = Record<keyof Notes, Omit<OutageNote, "state">>;

function placesOf({ start, destination, rules, readsText, mode }: OutageOptions, directory: string): Places {
  const patterns = JSON.stringify([rules.include ?? [], rules.exclude ?? []]);
  return {
    heldBack: { kind: `held back ${destination} ${readsText} ${mode} ${patterns}`, url: start },
    fileDates: { kind: `file dates ${destination}`, url: start },
    accepted: { kind: "accepted", url: directory },
    lastUp: { kind: `last up ${patterns}`, url: directory },
  };
}

/** Whether this is the shrinking that another job has accepted, and not a later one. */
function wasAccepted({ before, after }: Sizes, accepted: Sizes | undefined): boolean {
  if (!accepted || before > 2 * accepted.before || !hasShrunk({ before, after: accepted.after })) return false;
  // A job that counted fewer before may not count the start page, as when no sitemap lists it.
  const left = before < accepted.before ? after + 1 : after;
  return 2 * left >= accepted.after && (left > 1 || accepted.after <= 1);
}

/** A sitemap that has gone back in time and lost pages, as when a CDN serves an old copy. */
function olderFileIn({ fileDates, lacksListed }: Findings, notes: Partial<Notes>): string | undefined {
  const isOlder = (file: string): boolean =>
    fileDates[file] < (notes.fileDates?.[file] ?? 0) && fileDates[file] !== notes.accepted?.fileDates[file];
  return lacksListed ? Object.keys(fileDates).find(isOlder) : undefined;
}

/** If another job has found the pages since this one was first held back, these are two outages. */
function streakAfter(shrink: Sizes | undefined, { heldBack, lastUp }: Partial<Notes>): Streak {
  const hasRecovered =
    shrink && heldBack && lastUp && lastUp.at > heldBack.since && !hasShrunk({ ...shrink, after: lastUp.size });
  return extended(hasRecovered ? undefined : heldBack);
}

function downWarning(directory: string, shrink: Sizes | undefined, olderFile = ""): string {
  const seen = shrink
    ? `${shortened(directory)} now gives ${counted(shrink.after, "different page")}, where it gave ${shrink.before}`
    : `${shortened(olderFile)} lacks pages that it listed, and is older than the copy that did`;
  return `The site seems to be down: ${seen}. Nothing was overwritten or removed. Try again later. If the pages are really gone, accept that with ${shrinkOverride()}; so does a week of the same result.`;
}

export class Outages {
  readonly blocked: BlockedPages;
  readonly standIns: StandIns;
  readonly #store: Store;
  readonly #options: OutageOptions;
  readonly #stored: OutageNote[];

  private constructor(store: Store, options: OutageOptions, stored: OutageNote[]) {
    this.blocked = new BlockedPages(options.start, stored);
    this.standIns = new StandIns(options.start, stored);
    this.#store = store;
    this.#options = options;
    this.#stored = stored;
  }

  static async recall(store: Store, options: OutageOptions, call: Call): Promise<Outages> {
    return new Outages(store, options, await store.read("outageNotes", options.key, call.signal));
  }

  /** Ends a run. `isAwaited` tells the pages that the answer would lack if they were blocked. */
  async judge(findings: Findings, log: OutcomeLog, isAwaited: UrlMatcher, call: Call): Promise<Verdict> {
    const { key, allowsShrink } = this.#options;
    const places = placesOf(this.#options, findings.directory);
    const notes = this.#notesAt(places);
    const shrink = findings.sizes.find((sizes) => hasShrunk(sizes) && !wasAccepted(sizes, notes.accepted));
    const olderFile = olderFileIn(findings, notes);
    const streak = shrink || olderFile ? streakAfter(shrink, notes) : undefined;
    const isHeldBack = streak !== undefined && !allowsShrink && !isWeekLong(streak);

    const updates = isHeldBack ? { heldBack: streak } : this.#notesAfterNews(findings, notes);
    if (streak && !isHeldBack) updates.accepted = { ...(shrink ?? findings.sizes[0]), fileDates: findings.fileDates };
    const standIns = isHeldBack ? [] : this.standIns.find(findings.earlierTexts, log);
    // A smaller site is accepted with the texts that it has.
    const acceptsTexts = allowsShrink === true || findings.sizes.some(hasShrunk);
    const changed = [
      ...Object.entries(updates).map(([name, state]) => ({ ...places[name as keyof Notes], state })),
      ...this.blocked.notesAfter(log, isAwaited),
      ...(isHeldBack ? [] : this.standIns.notesAfter(standIns, acceptsTexts, log)),
    ];
    await this.#store.write("keepOutageNotes", { ...key, notes: changed }, call.signal);
    if (isHeldBack) return { heldBack: downWarning(findings.directory, shrink, olderFile), standIns: [] };
    if (acceptsTexts) return { standIns: [] };
    const failure = standInFailure();
    for (const url of standIns) log.overrule(url, failure);
    return { standIns };
  }

  #notesAt(places: Places): Partial<Notes> {
    const stateAt = ({ kind, url }: OutageNote): unknown =>
      this.#stored.find((note) => note.kind === kind && note.url === url)?.state;
    return Object.fromEntries(Object.entries(places).map(([name, place]) => [name, stateAt(place)]));
  }

  /** The notes that change after a run that is not held back. One that is set to `undefined` is removed. */
  #notesAfterNews({ sizes, fileDates }: Findings, notes: Partial<Notes>): Partial<Notes> {
    const { accepted } = notes;
    const hasGrownBack = accepted && sizes.some(({ after }) => hasShrunk({ before: after, after: accepted.after }));
    const size = Math.min(...sizes.map(({ after }) => after));
    return {
      heldBack: undefined,
      fileDates: { ...notes.fileDates, ...fileDates },
      ...(hasGrownBack && { accepted: undefined }),
      // A list of URLs does not show whether their pages are up.
      ...(this.#options.readsText && { lastUp: { at: Date.now(), size } }),
    };
  }
}
