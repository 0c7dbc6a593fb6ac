// The lists that the walk is inside, from the roots down, with its row in each.

import { shortHash } from "../../base/hash-set.ts";
import type { Child, RowList, Sitemap } from "./lists.ts";

/** A row of a list, written so that it can be found again after the list has changed. */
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

/**
 * The row to resume from, or -1 if it and the row before are both gone. `isInside` means the walk was in the row's
 * file.
 */
export function rowOf(mark: RowMark, list: RowList, isInside: boolean): number {
  if (list.version === mark.version) return Math.min(mark.row, list.length);
  const own = findNear(list, mark.at, mark.row);
  if (isInside && own >= 0) return own;
  const previous = findNear(list, mark.before, mark.row - 1);
  return previous >= 0 || mark.row === 0 ? previous + 1 : own;
}

export interface OpenList {
  list: RowList;
  /** The next row to take. In an outer list, the row of the file that is open below it. */
  row: number;
  /** Absent for the roots. */
  listedAs?: Child;
  wantsRows: boolean;
}

export class ListStack {
  /** A sitemap has been found, which ends the search for roots. */
  hasFound: boolean;
  #lists: OpenList[];

  constructor(roots: RowList, hasFound: boolean) {
    this.#lists = [{ list: roots, row: 0, wantsRows: false }];
    this.hasFound = hasFound;
  }

  get lists(): readonly OpenList[] {
    return this.#lists;
  }

  get innermost(): OpenList {
    return this.#lists[this.#lists.length - 1];
  }

  get sitemaps(): Sitemap[] {
    return this.#lists.flatMap(({ list }) => list.sitemap ?? []);
  }

  enter(list: RowList, listedAs: Child, wantsRows: boolean): void {
    // If no rows are wanted, skip to the first child, so that no position lies in a file that was only partly
    // downloaded.
    this.#lists.push({ list, listedAs, wantsRows, row: wantsRows ? 0 : list.nextChildRow(0) });
    this.hasFound ||= !listedAs.isExtra;
  }

  /** The stack as it would be with the innermost list at `row`, and without the lists that are then finished. */
  #unfinished(row: number): OpenList[] {
    let depth = this.#lists.length - 1;
    for (; depth > 0 && row >= this.#lists[depth].list.length; depth--) row = this.#lists[depth - 1].row + 1;
    return [...this.#lists.slice(0, depth), { ...this.#lists[depth], row }];
  }

  /** Closes the finished lists, and returns the one to continue in, if any. */
  advance(): OpenList | undefined {
    this.#lists = this.#unfinished(this.innermost.row);
    const { list, row } = this.innermost;
    const startsStage = row > 0 && row < list.length && list.stageAt(row) !== list.stageAt(row - 1);
    return row >= list.length || (startsStage && this.hasFound) ? undefined : this.innermost;
  }

  marks(innermostRow = this.innermost.row): RowMark[] {
    return this.#unfinished(innermostRow).map(({ list, row }) => markAt(list, row));
  }

  /** Declared files that have yet to be opened. */
  get pending(): number {
    const inner = this.innermost;
    return this.#lists.reduce((sum, open) => sum + open.list.declaredFrom(open.row + (open === inner ? 0 : 1)), 0);
  }

  /** Whether the next step opens a file, and a declared file is still pending. */
  get isBeforeDeclaredFile(): boolean {
    const { list, row } = this.#unfinished(this.innermost.row).pop() as OpenList;
    return this.pending > 0 && list.nextChildRow(row) === row;
  }
}
