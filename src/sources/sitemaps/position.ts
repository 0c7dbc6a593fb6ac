// A place in the walk, written so that it can be found again in a site that has changed.
import { shortHash } from "../../base/hash-set.ts";

/** A row of one list. The rows of a position lead from the roots through the indexes into a file. */
export interface Step {
  row: number;
  version: number;
  /** Short hashes of the location before the row and of the row's own; 0 where there is none. */
  before: number;
  at: number;
}

export type Position = Step[];

/** Whatever has numbered locations: the roots, an index or a file of pages. */
export interface Rows {
  readonly length: number;
  readonly version: number;
  urlAt(row: number): string;
}

function hashAt(rows: Rows, row: number): number {
  return row >= 0 && row < rows.length ? shortHash(rows.urlAt(row)) : 0;
}

export function stepAt(rows: Rows, row: number): Step {
  return { row, version: rows.version, before: hashAt(rows, row - 1), at: hashAt(rows, row) };
}

/** The row with this hash that is nearest to where it was, or -1. */
export function findNear(rows: Rows, hash: number, origin: number): number {
  const start = Math.min(origin, rows.length - 1);
  for (let distance = 0; hash !== 0 && distance < rows.length; distance++) {
    if (hashAt(rows, start + distance) === hash) return start + distance;
    if (hashAt(rows, start - distance) === hash) return start - distance;
  }
  return -1;
}

export interface Relocation {
  row: number;
  /** `same`: the list is unchanged. `moved`: the place was found. `gone`: the file that we were in is not listed. */
  outcome: "same" | "moved" | "gone" | "lost";
}

/** `isInside`: the walk was inside the row's own file, and not just before it. */
export function relocate(rows: Rows, step: Step, isInside: boolean): Relocation {
  if (rows.version === step.version) return { row: Math.min(step.row, rows.length), outcome: "same" };
  const own = findNear(rows, step.at, step.row);
  if (isInside && own >= 0) return { row: own, outcome: "moved" };
  const previous = findNear(rows, step.before, step.row - 1);
  if (previous >= 0 || step.row === 0) return { row: previous + 1, outcome: isInside ? "gone" : "moved" };
  // With both neighbours gone, starting the list again may repeat entries, but cannot skip any.
  return own >= 0 ? { row: own, outcome: "moved" } : { row: 0, outcome: "lost" };
}

/** Negative if `a` comes first in the walk. */
export function compareRows(a: readonly { row: number }[], b: readonly { row: number }[]): number {
  for (let level = 0; level < Math.min(a.length, b.length); level++) {
    if (a[level].row !== b[level].row) return a[level].row - b[level].row;
  }
  return a.length - b.length;
}
