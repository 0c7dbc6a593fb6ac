// Tells the dates that a build has stamped on nearly every URL from those that say when a page changed.

import { HOUR, MINUTE } from "../dates/calendar.ts";
import { areUniform, isNearlyAll } from "../dates/dates.ts";
import type { Stamp } from "../store/snapshots/records.ts";
import { type Roster, STAMPED } from "../store/snapshots/roster.ts";

const SAMPLE_SIZE = 101;

export interface Dated {
  roster: Roster;
  facts: { stamp?: Stamp };
}

function isWithin(moment: number, stamp: Stamp | undefined): boolean {
  return stamp !== undefined && moment >= stamp.from && moment <= stamp.to;
}

/** Whether a URL that was dated before has another date now. */
export function hasMoved(moment: number, before: Dated, id: number): boolean {
  const earlier = before.roster.moments[id];
  if (!Number.isFinite(moment) || Number.isNaN(earlier)) return false;
  return earlier === STAMPED ? !isWithin(moment, before.facts.stamp) : earlier !== moment;
}

function datedIn({ found, moments }: Roster): Float64Array {
  const dated = new Float64Array(found.length);
  let count = 0;
  for (let id = 0; id < found.length; id++) if (found[id] && Number.isFinite(moments[id])) dated[count++] = moments[id];
  return dated.subarray(0, count);
}

/** Whatever nearly all dates share, the median of a sample shares too. */
function medianOf(moments: Float64Array): number {
  const at = (i: number): number => moments[Math.floor((i * moments.length) / SAMPLE_SIZE)];
  return Float64Array.from({ length: SAMPLE_SIZE }, (_, i) => at(i)).sort()[SAMPLE_SIZE >> 1];
}

/** The span of the dates within these bounds, if that is nearly all of them. */
function spanWithin(moments: Float64Array, from: number, to: number): Stamp | undefined {
  const span = { from: Infinity, to: -Infinity };
  let count = 0;
  for (const moment of moments) {
    if (moment < from || moment > to) continue;
    span.from = Math.min(span.from, moment);
    span.to = Math.max(span.to, moment);
    count++;
  }
  return areUniform(count, moments.length) ? span : undefined;
}

/** Of the URLs that both have dated, or of those of them that were stamped: whether nearly all have another date now. */
export function haveNearlyAllMoved(now: Roster, before: Dated, onlyStamped: boolean): boolean {
  let [moved, count] = [0, 0];
  for (let id = 0; id < now.found.length; id++) {
    const earlier = before.roster.found[id] ? before.roster.moments[id] : Number.NaN;
    if (!now.found[id] || !Number.isFinite(now.moments[id])) continue;
    if (onlyStamped ? earlier !== STAMPED : Number.isNaN(earlier)) continue;
    count++;
    if (hasMoved(now.moments[id], before, id)) moved++;
  }
  return count > 0 && isNearlyAll(moved, count);
}

/** A slow build stamps its URLs over many minutes. That shows only in that they have all moved since the last one. */
export function findStamp(now: Roster, before?: Dated): Stamp | undefined {
  const moments = datedIn(now);
  const [earlier, median] = [before?.facts.stamp, medianOf(moments)];
  if (earlier && spanWithin(moments, earlier.from, earlier.to)) return earlier;
  const quick = spanWithin(moments, median - MINUTE, median + MINUTE);
  if (quick || !before) return quick;
  const slow = spanWithin(moments, median - HOUR, median + HOUR);
  return slow && haveNearlyAllMoved(now, before, false) ? slow : undefined;
}

export function markStamped({ moments }: Roster, stamp: Stamp): void {
  for (let id = 0; id < moments.length; id++) if (isWithin(moments[id], stamp)) moments[id] = STAMPED;
}
