// Builds a site's present state from what a scan saw. Where it saw too little, the last snapshot fills the gaps.

import type { Call } from "../base/call.ts";
import type { Stamp } from "../store/snapshots/records.ts";
import { FOUND, type SnapshotTable, STAMPED } from "../store/snapshots/table.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import type { Earlier } from "./absences.ts";
import { findStamp, haveNearlyAllMoved, markStamped } from "./date-stamps.ts";
import { eachId } from "./each-id.ts";
import type { SiteScan } from "./site-scan.ts";

/** How many there are, and the first of them. */
export interface CarriedUrls {
  count: number;
  first?: string;
}

export interface Settled {
  table: SnapshotTable;
  stamp: Stamp | undefined;
  /** How many URLs sitemaps and links gave: in the directory, there without a date, and outside it. */
  met: number;
  undated: number;
  outside: number;
  /** Known URLs that pass the rules, were not met, and may still be there. */
  carried: CarriedUrls;
  /** The site seems to be down, so the table has every known page as it was. */
  isHeldBack?: boolean;
}

async function confine(scan: SiteScan, call: Call): Promise<Omit<Settled, "stamp" | "carried">> {
  const table = scan.discovery.seen.fit().copy();
  const covers = scan.discovery.covers();
  const counts = { met: 0, undated: 0, outside: 0 };
  await eachId(table, call, (id) => {
    if (!covers(table.numbers.urlOf(id))) {
      table.found[id] = FOUND.nowhere;
      counts.outside++;
    } else {
      counts.met++;
      if (Number.isNaN(table.moments[id])) counts.undated++;
    }
  });
  return { table, ...counts };
}

export async function settle(
  scan: SiteScan,
  earlier: Earlier | undefined,
  passes: UrlMatcher | undefined,
  call: Call,
  writtenOff: ReadonlySet<string> = new Set(),
): Promise<Settled> {
  const confined = await confine(scan, call);
  const now = confined.table;
  const old = earlier?.table.fit();
  const { discovery } = scan;
  for (const url of writtenOff) now.found[now.numbers.idOf(url)] = FOUND.nowhere;
  const isPartial = !scan.absences.hasReadSitemaps;
  const newStamp = findStamp(now, earlier, isPartial);
  // Too few dates were read to show a new stamp. If they are edits after all, the next whole scan tells.
  const defersDates = !newStamp && isPartial && earlier !== undefined && haveNearlyAllMoved(now, earlier, true);
  const stamp = newStamp ?? (isPartial ? earlier?.facts.stamp : undefined);
  if (stamp) markStamped(now, stamp);
  const carried: CarriedUrls = { count: 0 };
  if (!old) return { ...confined, stamp, carried };

  function fillGaps(id: number, old: SnapshotTable): void {
    now.texts[id] ||= old.texts[id];
    const moment = now.moments[id];
    const before = old.moments[id];
    // The file that failed may list the URL too, with its later date.
    const mayBeStale = isPartial && (before === STAMPED ? defersDates : moment < before);
    if (Number.isNaN(moment) || mayBeStale) now.takeDate(id, old);
    if (isPartial) now.found[id] = Math.max(now.found[id], old.found[id]);
  }

  const covers = scan.discovery.covers();
  const isRemoved = scan.absences.removal();
  const { followsLinks, oldestInFeed } = discovery;
  await eachId(old, call, (id) => {
    if (now.found[id]) return fillGaps(id, old);
    const url = old.numbers.urlOf(id);
    // A feed lists only the latest pages.
    const hasAgedOut = old.found[id] === FOUND.feed && old.moments[id] <= oldestInFeed && oldestInFeed < Infinity;
    if (!covers(url) || writtenOff.has(url)) return;
    if (isRemoved(id) && (followsLinks || !hasAgedOut)) return;
    now.takeEntry(id, old);
    const wasLookedFor = old.found[id] === FOUND.link ? followsLinks && scan.absences.seeks(url) : !hasAgedOut;
    if (!wasLookedFor || passes?.(url) === false) return;
    carried.count++;
    carried.first ??= url;
  });
  return { ...confined, stamp, carried };
}
