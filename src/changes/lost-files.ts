// The sitemap files that a scan could not read, and whether a known URL may be in one of them.

import { DAY } from "../base/dates/calendar.ts";
import type { SnapshotFacts } from "../store/snapshots/records.ts";
import type { Discovery } from "./discovery.ts";

/** A file that has been missing at every scan for this long will not come back. */
export const DAYS_UNTIL_DEAD = 7;
/** Stands in `missingSince` for a file that will not come back. */
const DEAD = 0;

type MissingSince = SnapshotFacts["missingSince"];

export function deadFilesOf(missingSince: MissingSince): string[] {
  return Object.keys(missingSince).filter((url) => missingSince[url] === DEAD);
}

export class LostFiles {
  /** Outermost sitemaps of the last snapshot that were not reached, because a file that may name them failed. */
  readonly hiddenRoots: string[];
  readonly missingSince: MissingSince;
  /** Each file that was not read is dead, so it lists nothing. */
  readonly areAllDead: boolean;

  /** A file that is missing from the first snapshot on is dead at once: no known URL can depend on it. */
  constructor(discovery: Discovery, earlier: SnapshotFacts | undefined, now: number) {
    const { failedFiles, failedCandidates, roots } = discovery;
    const isUnread = (url: string): boolean => !roots.has(url) && !failedFiles.has(url);
    this.hiddenRoots = earlier && failedCandidates.size > 0 ? earlier.roots.filter(isUnread) : [];
    const missing = [
      ...failedFiles.keys().filter((url) => failedFiles.get(url)?.isMiss),
      // Some hosts answer 403 for whatever they lack.
      ...this.hiddenRoots.filter(
        (url) => !failedCandidates.has(url) || failedCandidates.get(url)?.details.status === 403,
      ),
    ];
    const sinceOf = (url: string): number => {
      const since = earlier ? (earlier.missingSince[url] ?? now) : DEAD;
      return now - since >= DAYS_UNTIL_DEAD * DAY ? DEAD : since;
    };
    this.missingSince = Object.fromEntries(missing.map((url) => [url, sinceOf(url)]));
    const { complete, sitemaps_failed } = discovery.source.sitemaps.coverage();
    const lacksOnlyFiles = complete || (sitemaps_failed > 0 && sitemaps_failed === failedFiles.size);
    this.areAllDead =
      lacksOnlyFiles && deadFilesOf(this.missingSince).length === failedFiles.size + this.hiddenRoots.length;
  }
}
