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
import { AcceptedShrinks, type FileDates } from "./accepted-shrinks.ts";
import { BlockedPages } from "./blocked-pages.ts";
import { type EarlierTexts, noticeFailure, SharedTexts } from "./shared-texts.ts";
import { hasShrunk, type SiteCount, type Sizes } from "./sizes.ts";
import { extended, isWeekLong, type Streak } from "./streak.ts";

/** What a run would end with. */
export interface Findings {
  directory: string;
  /** One for each thing that the run would overwrite, such as the index and a saved copy. */
  sizes: SiteCount[];
  fileDates: FileDates;
  /** The sitemaps no longer list a page that they did. */
  lacksListed: boolean;
  earlierTexts: EarlierTexts;
}

export interface Verdict {
  /** If the run is held back, the warning that says why. */
  heldBack?: string;
  /** Otherwise, the pages that gave a notice in place of their text. The log now has them as `failed`. */
  withNotice: string[];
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
  /** When a job with the same rules last read the pages and was not held back, and how many it found. */
  lastUp: { at: number; size: number };
}

type Places = Record<keyof Notes, Omit<OutageNote, "state">>;

function placesOf({ start, destination, rules, readsText, mode }: OutageOptions, directory: string): Places {
  const patterns = JSON.stringify([rules.include ?? [], rules.exclude ?? []]);
  return {
    heldBack: { kind: `held back ${destination} ${readsText} ${mode} ${patterns}`, url: start },
    fileDates: { kind: `file dates ${destination}`, url: start },
    lastUp: { kind: `last up ${patterns}`, url: directory },
  };
}

/** A sitemap that has gone back in time and lost pages, as when a CDN serves an old copy. */
function olderFileIn(
  { fileDates, lacksListed }: Findings,
  notes: Partial<Notes>,
  accepted: AcceptedShrinks,
): string | undefined {
  const isOlder = (file: string): boolean =>
    fileDates[file] < (notes.fileDates?.[file] ?? 0) && !accepted.hasFileDate(file, fileDates[file]);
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
  readonly sharedTexts: SharedTexts;
  readonly #store: Store;
  readonly #options: OutageOptions;
  readonly #stored: OutageNote[];

  private constructor(store: Store, options: OutageOptions, stored: OutageNote[]) {
    this.blocked = new BlockedPages(options.start, stored);
    this.sharedTexts = new SharedTexts(options.start, stored);
    this.#store = store;
    this.#options = options;
    this.#stored = stored;
  }

  static async recall(store: Store, options: OutageOptions, call: Call): Promise<Outages> {
    return new Outages(store, options, await store.read("outageNotes", options.key, call.signal));
  }

  /** Ends a run. `isAwaited` tells the pages that the answer would lack if they were blocked. */
  async judge(findings: Findings, log: OutcomeLog, isAwaited: UrlMatcher, call: Call): Promise<Verdict> {
    const { allowsShrink = false } = this.#options;
    const { directory, sizes, fileDates } = findings;
    const places = placesOf(this.#options, directory);
    const notes = this.#notesAt(places);
    const accepted = new AcceptedShrinks(directory, this.#stored);
    const shrink = sizes.find((count) => hasShrunk(count) && !accepted.covers(count));
    const olderFile = olderFileIn(findings, notes, accepted);
    const streak = shrink || olderFile ? streakAfter(shrink, notes) : undefined;
    const keep = (updates: Partial<Notes>, others: OutageNote[] = []): Promise<void> => {
      const own = Object.entries(updates).map(([name, state]) => ({ ...places[name as keyof Notes], state }));
      const changed = [...own, ...others, ...this.blocked.notesAfter(log, isAwaited)];
      return this.#store.write("keepOutageNotes", { ...this.#options.key, notes: changed }, call.signal);
    };
    if (streak && !allowsShrink && !isWeekLong(streak)) {
      await keep({ heldBack: streak });
      return { heldBack: downWarning(directory, shrink, olderFile), withNotice: [] };
    }

    const withNotice = this.sharedTexts.find(findings.earlierTexts, log);
    // A smaller site is accepted with the texts that it has.
    const acceptsTexts = allowsShrink || sizes.some(hasShrunk);
    await keep(this.#notesAfterNews(findings, notes), [
      ...accepted.notesAfterGrowth(sizes),
      ...(streak ? [accepted.noteOfWhole(shrink ?? sizes[0], fileDates)] : []),
      ...(streak || allowsShrink ? accepted.notesOfParts(sizes) : []),
      ...this.sharedTexts.notesAfter(withNotice, acceptsTexts, log),
    ]);
    if (acceptsTexts) return { withNotice: [] };
    const failure = noticeFailure();
    for (const url of withNotice) log.overrule(url, failure);
    return { withNotice };
  }

  #notesAt(places: Places): Partial<Notes> {
    const stateAt = ({ kind, url }: OutageNote): unknown =>
      this.#stored.find((note) => note.kind === kind && note.url === url)?.state;
    return Object.fromEntries(Object.entries(places).map(([name, place]) => [name, stateAt(place)]));
  }

  /** The notes that change after a run that is not held back. One that is set to `undefined` is removed. */
  #notesAfterNews({ sizes, fileDates }: Findings, notes: Partial<Notes>): Partial<Notes> {
    const size = Math.min(...sizes.map(({ after }) => after));
    return {
      heldBack: undefined,
      fileDates: { ...notes.fileDates, ...fileDates },
      // A list of URLs does not show whether their pages are up.
      ...(this.#options.readsText && { lastUp: { at: Date.now(), size } }),
    };
  }
}
