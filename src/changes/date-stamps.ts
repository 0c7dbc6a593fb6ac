// Tells the dates that a build has stamped on nearly every URL from those that say when a page changed.

import { HOUR, MINUTE } from "../base/dates/calendar.ts";
import { areUniform, isNearlyAll } from "../base/dates/dates.ts";
import type { Stamp } from "../store/snapshots/records.ts";
import { type SnapshotTable, STAMPED } from "../store/snapshots/table.ts";

const SAMPLE_SIZE = 101;
/** On a small site, at least this many dates must have moved together to count as a stamp. */
const LEAST_ON_SMALL_SITE = 5;

export interface Dated {
  table: SnapshotTable;
  facts: { stamp?: Stamp };
}

function isWithin(moment: number, stamp: Stamp | undefined): boolean {
  return stamp !== undefined && moment >= stamp.from && moment <= stamp.to;
}

/** Whether a URL that was dated before has another date now. */
function hasMoved(moment: number, before: Dated, id: number): boolean {
  const earlier = before.table.moments[id];
  if (!Number.isFinite(moment) || Number.isNaN(earlier)) return false;
  return earlier === STAMPED ? !isWithin(moment, before.facts.stamp) : earlier !== moment;
}

function datedIn({ found, moments }: SnapshotTable): Float64Array {
  const dated = new Float64Array(found.length);
  let count = 0;
  for (let id = 0; id < found.length; id++) if (found[id] && Number.isFinite(moments[id])) dated[count++] = moments[id];
  return dated.subarray(0, count);
}

/** If nearly all dates lie close together, the median of a sample lies among them. */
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
  return count >= LEAST_ON_SMALL_SITE && isNearlyAll(count, moments.length) ? span : undefined;
}

function spanOfMinute(moments: Float64Array): Stamp | undefined {
  const median = medianOf(moments);
  return spanWithin(moments, median - MINUTE, median + MINUTE);
}

/** Whether nearly all URLs that had a date have another now. With `onlyStamped`, only those that were stamped count. */
export function haveNearlyAllMoved(now: SnapshotTable, before: Dated, onlyStamped: boolean): boolean {
  let moved = 0;
  let count = 0;
  for (let id = 0; id < now.found.length; id++) {
    const earlier = before.table.found[id] ? before.table.moments[id] : Number.NaN;
    if (!now.found[id] || !Number.isFinite(now.moments[id])) continue;
    if (onlyStamped ? earlier !== STAMPED : Number.isNaN(earlier)) continue;
    count++;
    if (hasMoved(now.moments[id], before, id)) moved++;
  }
  return count > 0 && isNearlyAll(moved, count);
}

/** A slow build, or that of a small site, shows only in that the dates have all moved since the last one. */
export function findStamp(now: SnapshotTable, before: Dated | undefined, isPartial: boolean): Stamp | undefined {
  const moments = datedIn(now);
  const areEnough = areUniform(moments.length, moments.length);
  if (isPartial && !areEnough) return undefined;
  const earlier = before?.facts.stamp;
  const quick = spanOfMinute(moments);
  if (earlier && spanWithin(moments, earlier.from, earlier.to)) return earlier;
  if (quick && areEnough) return quick;
  if (!before || !haveNearlyAllMoved(now, before, false)) return undefined;
  if (!areEnough) return (earlier ?? spanOfMinute(datedIn(before.table))) && quick;
  const median = medianOf(moments);
  return spanWithin(moments, median - HOUR, median + HOUR);
}

/** Sorts the URLs that two states share by what their dates did, and tells which of them have changed. */
export class DateChanges {
  readonly #before: Dated;
  readonly #after: Dated;
  /** Of the URLs that were stamped, and of those that had a date of their own. */
  readonly #counts = { stamped: 0, own: 0 };
  readonly #redated: number[] = [];
  readonly #leftStamp: number[] = [];
  readonly #joinedStamp: number[] = [];

  constructor(before: Dated, after: Dated) {
    this.#before = before;
    this.#after = after;
  }

  note(earlierId: number, id: number): void {
    const earlier = this.#before.table.moments[earlierId];
    const moment = this.#after.table.moments[id];
    if (Number.isNaN(earlier)) return;
    this.#counts[earlier === STAMPED ? "stamped" : "own"]++;
    if (hasMoved(moment, this.#before, earlierId)) (earlier === STAMPED ? this.#leftStamp : this.#redated).push(id);
    else if (moment === STAMPED && earlier !== STAMPED && !isWithin(earlier, this.#after.facts.stamp))
      this.#joinedStamp.push(id);
  }

  /**
   * A URL that leaves a stamp or joins one, as on the day of a large import, was edited. If all do, the site has only
   * begun to date its pages otherwise. Those that were not read may have joined it too.
   */
  changed(hasReadAll: boolean): number[] {
    const { stamped, own } = this.#counts;
    const haveAllLeft = !this.#after.facts.stamp && isNearlyAll(this.#leftStamp.length, stamped);
    const haveAllJoined = !hasReadAll || isNearlyAll(this.#joinedStamp.length, own);
    return this.#redated.concat(haveAllLeft ? [] : this.#leftStamp, haveAllJoined ? [] : this.#joinedStamp);
  }
}

export function markStamped({ moments }: SnapshotTable, stamp: Stamp): void {
  for (let id = 0; id < moments.length; id++) if (isWithin(moments[id], stamp)) moments[id] = STAMPED;
}
