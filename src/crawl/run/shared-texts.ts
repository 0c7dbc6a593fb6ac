// Pages that had different texts and now give the same one. That is a notice in their place, until it has lasted a day.

import { counted } from "../../base/counted.ts";
import { DAY } from "../../base/dates/calendar.ts";
import { ScoutError } from "../../base/errors.ts";
import { shrinkOverride } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { OutageNote } from "../../store/outage-notes.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { isUnread, type OutcomeLog } from "../page/outcome-log.ts";
import type { CountedPage } from "./sizes.ts";

const KIND = "shared text";
/** Two pages that become one have more likely been merged. */
const LEAST_REPLACED = 3;

/** The shared text that a page gave when it was last read. */
interface Sighting {
  likeness: number;
  /** 0 once it has been accepted. */
  since: number;
}

/** What a run's pages are compared with. */
export interface EarlierTexts {
  /** The pages of each thing that the run would overwrite, such as the index and a saved copy. */
  holdings: CountedPage[][];
  /** Whether a sitemap or a link still leads to the page. */
  isReached: UrlMatcher;
}

/** Of the text that the address itself gave. */
function likenessAt(url: string, log: OutcomeLog): number | undefined {
  const ending = log.endingOf(url);
  return ending?.error || ending?.movedTo ? undefined : ending?.likeness;
}

export class SharedTexts {
  readonly #start: string;
  readonly #sightings: Map<string, Sighting>;

  constructor(start: string, notes: OutageNote[]) {
    this.#start = start;
    this.#sightings = new Map(
      notes.filter(({ kind }) => kind === KIND).map(({ url, state }) => [url, state as Sighting]),
    );
  }

  /**
   * The likenesses of the texts that have taken the place of others. A site may give its start page, or one error page,
   * for all that it has removed. So only the other pages that it still leads to count.
   */
  newTexts(pages: CountedPage[], isReached: UrlMatcher, log: OutcomeLog): Set<number> {
    const texts = new Set<number>();
    for (const { url, likeness: before } of pages) {
      const now = likenessAt(url, log);
      if (before === undefined || now === undefined || now === before) continue;
      if (isReached(url) && !this.#isStart(url, log) && !this.#hasLasted(url, log)) texts.add(now);
    }
    return texts;
  }

  /** The addresses whose answers are not to be believed yet. */
  find({ holdings, isReached }: EarlierTexts, log: OutcomeLog): string[] {
    this.#followEdits(log);
    const isDoubted = (url: string): boolean => this.#sinceOf(url, log) !== undefined && !this.#hasLasted(url, log);
    const doubted = new Set(this.#sightings.keys().filter(isDoubted));
    const shared = new Set(doubted.values().map((url) => likenessAt(url, log)));
    for (const pages of holdings) for (const likeness of this.#newlyShared(pages, isReached, log)) shared.add(likeness);
    if (shared.size === 0) return [];
    // A page that has always had that text is what it seems.
    const hasKeptText = new Map<string, boolean>();
    for (const { url, likeness } of holdings.flat())
      if (likeness !== undefined && hasKeptText.get(url) !== false)
        hasKeptText.set(url, likeness === likenessAt(url, log));
    return log
      .pages()
      .map(({ url }) => url)
      .filter((url) => shared.has(likenessAt(url, log)) && !this.#hasLasted(url, log))
      .filter((url) => doubted.has(url) || !hasKeptText.get(url))
      .toArray();
  }

  /** Notes the pages that were `found`, and forgets those that now give something else. */
  notesAfter(found: string[], isAccepted: boolean, log: OutcomeLog): OutageNote[] {
    const states = new Map<string, Sighting | undefined>();
    for (const url of this.#sightings.keys()) {
      const ending = log.endingOf(url);
      if (ending && !isUnread(ending) && this.#sinceOf(url, log) === undefined) states.set(url, undefined);
    }
    for (const url of found) {
      const since = isAccepted ? 0 : (this.#sinceOf(url, log) ?? Date.now());
      states.set(url, { likeness: likenessAt(url, log) as number, since });
    }
    return Array.from(states, ([url, state]) => ({ kind: KIND, url, state }));
  }

  /** A shared text may read differently at each run, as with a weekday in it. Its day must not begin anew each time. */
  #followEdits(log: OutcomeLog): void {
    for (const [likeness, sharers] of Map.groupBy(this.#sightings, ([url]) => likenessAt(url, log)))
      if (likeness !== undefined && sharers.length >= LEAST_REPLACED)
        for (const [url, { since }] of sharers) this.#sightings.set(url, { likeness, since });
  }

  /** A text that several pages had already is the site's usual one for some purpose, such as an offer that has ended. */
  #newlyShared(pages: CountedPage[], isReached: UrlMatcher, log: OutcomeLog): number[] {
    const earlier = new Map(Array.from(this.newTexts(pages, isReached, log), (now) => [now, new Set<number>()]));
    if (earlier.size === 0) return [];
    for (const { url, likeness } of pages)
      if (likeness !== undefined && !this.#hasLasted(url, log)) earlier.get(likenessAt(url, log) ?? 0)?.add(likeness);
    const holders = Map.groupBy(pages, ({ likeness }) => likeness);
    const isUsual = (text: number): boolean => (holders.get(text)?.length ?? 0) >= LEAST_REPLACED;
    return [...earlier].flatMap(([now, before]) => (before.size >= LEAST_REPLACED && !isUsual(now) ? now : []));
  }

  #isStart(url: string, log: OutcomeLog): boolean {
    return url === this.#start || url === log.endingOf(this.#start)?.movedTo;
  }

  /** Since when the page has given the shared text that it gives now. A wrong clock may have dated that in the future. */
  #sinceOf(url: string, log: OutcomeLog): number | undefined {
    const sighting = this.#sightings.get(url);
    return sighting && sighting.likeness === likenessAt(url, log) ? Math.min(sighting.since, Date.now()) : undefined;
  }

  #hasLasted(url: string, log: OutcomeLog): boolean {
    const since = this.#sinceOf(url, log);
    return since !== undefined && Date.now() - since >= DAY;
  }
}

export function noticeFailure(): ScoutError {
  const message = "It now gives the same text as other pages, which may be a notice. Try again later.";
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "maintenance" });
}

export function noticeWarning(urls: string[]): string[] {
  if (urls.length === 0) return [];
  const seen =
    urls.length > 1
      ? `${counted(urls.length, "page")}, such as ${shortened(urls[0])}, now give the same text`
      : `${shortened(urls[0])} now gives the same text as other pages`;
  return [
    `${seen}, which may be the notice of an outage. No earlier text was overwritten with it. Try again later. If it is no notice, wait a day, or accept it now with ${shrinkOverride()}.`,
  ];
}
