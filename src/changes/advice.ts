// What an answer must say besides its changes.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { option } from "../base/message.ts";
import { NAME } from "../base/product.ts";
import { shortened } from "../base/urls.ts";
import type { SnapshotFacts, TrackedSite } from "../store/snapshots/records.ts";
import { FOUND } from "../store/snapshots/table.ts";
import type { Earlier } from "./absences.ts";
import type { Comparison } from "./compare.ts";
import type { Restored } from "./history.ts";
import { DAYS_UNTIL_DEAD, deadFilesOf } from "./lost-files.ts";
import type { Settled } from "./settle.ts";
import type { SiteScan } from "./site-scan.ts";

const USE_CONTENT = `Compare the pages' text with ${option("content")}.`;
/** On a site with fewer pages, all dates may move together by chance. */
const LEAST_MOVED_TOGETHER = 3;

type Advice = (string | false | undefined)[];

function haveMovedTogether({ changed, unchanged, after }: Comparison): boolean {
  const { moments } = after.table;
  return (
    unchanged === 0 &&
    changed.length >= LEAST_MOVED_TOGETHER &&
    changed.every((id) => moments[id] === moments[changed[0]])
  );
}

/** `hasStamp` is true if either side has one. */
export function adviceOnDates({ met, undated }: Settled, hasStamp: boolean, comparison?: Comparison): Advice {
  const withoutDates =
    undated === met ? "The site gives no dates" : `${undated} of the site's ${counted(met, "URL")} lack a date`;
  return [
    undated > 0 && `${withoutDates}, so an edit there does not show. ${USE_CONTENT}`,
    hasStamp &&
      `Nearly all URLs have one date, likely that of a build, which does not count as a change. ${USE_CONTENT}`,
    comparison &&
      haveMovedTogether(comparison) &&
      `Every URL has the same new date, which may be only that of a build. ${USE_CONTENT}`,
  ];
}

export function adviceOnText({ withoutText }: Comparison): Advice {
  return [
    withoutText > 0 &&
      `Dates were compared for ${counted(withoutText, "page")} whose text is known on one side or on neither.`,
  ];
}

export function adviceOnScope({ met, outside }: Settled, directory: string | undefined): Advice {
  if (!directory || outside === 0 || (met > 0 && new URL(directory).pathname !== "/")) return [];
  const which = `${counted(outside, "listed URL")}, for lying outside ${shortened(directory)}`;
  return [`Left out ${which}. To track those, give the sitemap's own URL.`];
}

function gapInBaseline(before: SnapshotFacts, after: SnapshotFacts): string | undefined {
  if (!before.isWhole || deadFilesOf(before.missingSince).some((file) => !(file in after.missingSince)))
    return "was incomplete";
  if (!after.followsLinks) return undefined;
  if (!before.followsLinks) return "did not follow links";
  return before.excluded.some((pattern) => !after.excluded.includes(pattern))
    ? "followed no excluded links"
    : undefined;
}

export function adviceOnBaseline(
  { facts: before, table }: Earlier,
  after: SnapshotFacts,
  comparison: Comparison,
): Advice {
  const gap = comparison.added.length > 0 && gapInBaseline(before, after);
  const lostLinks = before.followsLinks && !after.followsLinks && table.found.includes(FOUND.link);
  const isOtherReader =
    before.hasText &&
    after.hasText &&
    (before.version !== after.version || comparison.hasOldConversions) &&
    comparison.changed.length > 0;
  return [
    gap && `The baseline ${gap}, so added URLs may be old.`,
    after.hasText &&
      !before.hasText &&
      `The baseline has no text, so dates were compared. The next call with ${option("content")} compares text.`,
    lostLinks &&
      `The pages that the baseline found only by links were not compared. Set ${option("crawl")} to "always" for those.`,
    isOtherReader && "An earlier version read the baseline's text, so a page may differ only in how it was converted.",
  ];
}

export function warnOfCarriedUrls(scan: SiteScan, { carried }: Settled, start: string, call: Call): void {
  if (scan.absences.hasLostSitemaps) {
    const forget = `${NAME} store forget ${shortened(start)}`;
    call.markIncomplete(
      `The sitemap of the last snapshot is missing, and no other was found. If it is gone for good, start anew with "${forget}".`,
    );
  }
  if (carried.count === 0) return;
  const [hidden] = scan.absences.lostFiles?.hiddenRoots ?? [];
  if (hidden) call.warn(`The sitemap ${shortened(hidden)} was not reached, since it or robots.txt failed or refused.`);
  const awaitsFile =
    !scan.absences.hasLostSitemaps && Object.values(scan.absences.lostFiles?.missingSince ?? {}).some(Boolean);
  const orLater = awaitsFile ? `, or once what it lacks has been missing for ${DAYS_UNTIL_DEAD} days` : "";
  const which = `${counted(carried.count, "known URL")}, such as ${shortened(carried.first ?? "")},`;
  call.markIncomplete(
    `Carried over ${which} that could not be confirmed. Any that are gone show as removed once the site is read whole${orLater}.`,
  );
}

export function firstSnapshotWarning({ table, facts, name }: Restored, { url, identity }: TrackedSite): string {
  const job = name ? ` under the name ${JSON.stringify(name)}` : "";
  const caller = identity ? " with these credentials and headers" : "";
  return `This is the first snapshot of ${shortened(facts.directory ?? url)}${job}${caller}, with ${counted(table.count(), "URL")}. The next call tells what has changed since.`;
}
