// A row of a list, written so that it can be found again after the list has changed.
import { shortHash } from "../../base/hash-set.ts";
import type { RowList } from "./lists.ts";

export interface RowMark {
  row: number;
  version: number;
  /** Short hashes of the location before the row and of the row's own; 0 where there is none. */
  before: number;
  at: number;
}

function hashAt(list: RowList, row: number): number {
  return row >= 0 && row < list.length ? shortHash(list.urlAt(row)) : 0;
}

export function markAt(list: RowList, row: number): RowMark {
  return { row, version: list.version, before: hashAt(list, row - 1), at: hashAt(list, row) };
}

/** The row with this hash that is nearest to where it was, or -1. */
function findNear(list: RowList, hash: number, origin: number): number {
  const start = Math.min(origin, list.length - 1);
  for (let distance = 0; hash !== 0 && distance < list.length; distance++) {
    if (hashAt(list, start + distance) === hash) return start + distance;
    if (hashAt(list, start - distance) === hash) return start - distance;
  }
  return -1;
}

/** The row to go on from, or -1 if both its neighbours are gone. `isInside`: the walk was in the row's own file. */
export function rowOf(mark: RowMark, list: RowList, isInside: boolean): number {
  if (list.version === mark.version) return Math.min(mark.row, list.length);
  const own = findNear(list, mark.at, mark.row);
  if (isInside && own >= 0) return own;
  const previous = findNear(list, mark.before, mark.row - 1);
  return previous >= 0 || mark.row === 0 ? previous + 1 : own;
}
