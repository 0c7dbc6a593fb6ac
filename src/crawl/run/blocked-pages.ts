// The pages that earlier runs found blocked. After a week they are written off, and no answer waits for them.

import { counted } from "../../base/counted.ts";
import { shortened } from "../../base/urls.ts";
import type { OutageNote } from "../../store/outage-notes.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { OutcomeLog } from "../page/outcome-log.ts";
import { extended, isWeekLong, type Streak } from "./streak.ts";
import { exclusionAdvice } from "./tally.ts";

const KIND = "blocked";

export class BlockedPages {
  /** These have been blocked for a week, if the present run finds them blocked too. */
  readonly weekLong: ReadonlySet<string>;
  readonly #start: string;
  readonly #streaks: Map<string, Streak>;

  constructor(start: string, notes: OutageNote[]) {
    this.#start = start;
    this.#streaks = new Map(notes.filter(({ kind }) => kind === KIND).map(({ url, state }) => [url, state as Streak]));
    this.weekLong = new Set(this.#streaks.keys().filter((url) => isWeekLong(extended(this.#streaks.get(url)))));
  }

  get isEmpty(): boolean {
    return this.#streaks.size === 0;
  }

  writtenOff(log: OutcomeLog): Set<string> {
    return new Set(this.weekLong.values().filter((url) => this.isWrittenOff(url, log)));
  }

  isWrittenOff(url: string, log: OutcomeLog): boolean {
    return this.weekLong.has(url) && this.#isBlocked(url, log);
  }

  /** Extends or ends the streak of each page that the run asked for. Only a page that `isAwaited` begins one. */
  notesAfter(log: OutcomeLog, isAwaited: UrlMatcher): OutageNote[] {
    const urls = [...new Set([...this.#streaks.keys(), ...log.blocked().filter(isAwaited)])];
    return urls
      .filter((url) => log.endingOf(url))
      .map((url) => ({
        kind: KIND,
        url,
        state: this.#isBlocked(url, log) ? extended(this.#streaks.get(url)) : undefined,
      }));
  }

  /** A refusal counts only while the start page works. A start that is a sitemap is not asked for as a page. */
  #isBlocked(url: string, log: OutcomeLog): boolean {
    return log.endingOf(url)?.outcome === "blocked" && (log.endingOf(this.#start)?.outcome ?? "ok") === "ok";
  }
}

export function writtenOffWarning(urls: Set<string>): string[] {
  const [first] = urls;
  if (!first) return [];
  const fate =
    urls.size > 1
      ? "have been blocked for a week, and no longer count"
      : "has been blocked for a week, and no longer counts";
  return [`${counted(urls.size, "page")}, such as ${shortened(first)}, ${fate}. ${exclusionAdvice(first)}`];
}
