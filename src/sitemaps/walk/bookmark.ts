// All that another process needs to carry on a walk, and its form as a position.
import { shortHash } from "../../base/hash-set.ts";
import { MAX_INDEX_DEPTH } from "../../base/limits.ts";
import type { Position } from "../../urls/source.ts";
import type { RowMark } from "./stack.ts";

/** Beyond this many, files are no longer remembered one by one, so that a cursor stays short. */
const MAX_REMEMBERED = 12;

const NUMBERS = [
  /** When this pass over the site began. Copies that were fresh then serve all of it. */
  "startedAt",
  /** For how long from then the copies that it has used all stay fresh. */
  "freshMs",
  /** When the oldest of them was confirmed, and the latest time at which the site says that one changed. */
  "oldestCopyAt",
  "latestChangeAt",
  /** Files: read in this pass; failed in any pass; and read only in part, in any pass. */
  "read",
  "failed",
  "cut",
  /** The size and digest of the set of visited files, by which a process knows whether its own set is the right one. */
  "visited",
  "visitedDigest",
  /** The sum of the versions of the files used. Two passes with equal sums saw the same site. */
  "versionSum",
  /** How many passes came before this one, and what the last of them found. */
  "pass",
  "earlierRead",
  "earlierVersionSum",
] as const;

const FLAGS = [
  /** A root has been read, so the later stages of the search are left out. */
  "hasFound",
  /** A file that is no feed or llms.txt was read. */
  "hasSitemap",
  /** This pass's copies may stem from different states of the site. */
  "mayBeMixed",
  /** The next pass must revalidate copies, however fresh they seem. */
  "distrustsCache",
  /** The site changed, and no further pass will make up for what was lost or repeated. */
  "isInexact",
  /** The walk began without robots.txt, and has said so. */
  "lacksRobots",
] as const;

/** A file that failed or was cut short, with how many of its rows were given out. */
interface FlawedFile {
  hash: number;
  rows: number;
}

export type Bookmark = Record<(typeof NUMBERS)[number], number> &
  Record<(typeof FLAGS)[number], boolean> & {
    /** From the roots through the indexes into a file. */
    marks: RowMark[];
    /** Short hashes of the files passed that named other files or redirected. */
    forks: number[];
    flawed: FlawedFile[];
  };

export function positionOf(bookmark: Bookmark): Position {
  const { forks, flawed, marks } = bookmark;
  return [
    FLAGS.reduce((bits, flag, i) => bits + (bookmark[flag] ? 2 ** i : 0), 0),
    ...NUMBERS.map((name) => bookmark[name]),
    ...[forks.length, ...forks],
    ...[flawed.length, ...flawed.flatMap(({ hash, rows }) => [hash, rows])],
    ...[marks.length, ...marks.flatMap(({ row, version, before, at }) => [row, version, before, at])],
  ];
}

export function bookmarkAt(position: Position): Bookmark {
  const numbers = position.values();
  const next = (): number => numbers.next().value ?? 0;
  const listOf = <T>(most: number, read: () => T): T[] => Array.from({ length: Math.min(next(), most) }, read);
  const bits = next();
  return {
    ...Object.fromEntries(FLAGS.map((flag, i) => [flag, (bits & (1 << i)) !== 0])),
    ...Object.fromEntries(NUMBERS.map((name) => [name, next()])),
    forks: listOf(MAX_REMEMBERED + 1, next),
    flawed: listOf(MAX_REMEMBERED + 1, () => ({ hash: next(), rows: next() })),
    marks: listOf(MAX_INDEX_DEPTH + 2, () => ({ row: next(), version: next(), before: next(), at: next() })),
  } as Bookmark;
}

export function newBookmark(startedAt: number): Bookmark {
  return { ...bookmarkAt([]), startedAt };
}

export function noteFork({ forks }: Bookmark, url: string): void {
  if (forks.length <= MAX_REMEMBERED && !forks.includes(shortHash(url))) forks.push(shortHash(url));
}

export function mayBeFork({ forks }: Bookmark, url: string): boolean {
  return forks.length > MAX_REMEMBERED || forks.includes(shortHash(url));
}

/** Without `rows`, the file has been read whole after all. */
export function noteFlawed(bookmark: Bookmark, url: string, rows?: number): void {
  if (!knowsAllFlawed(bookmark)) return;
  const hash = shortHash(url);
  bookmark.flawed = bookmark.flawed.filter((file) => file.hash !== hash);
  if (rows !== undefined) bookmark.flawed.push({ hash, rows });
}

/** How many rows were given out, if this file failed or was cut short. */
export function rowsOfFlawed({ flawed }: Bookmark, url: string): number | undefined {
  return flawed.length > 0 ? flawed.find(({ hash }) => hash === shortHash(url))?.rows : undefined;
}

export function knowsAllFlawed({ flawed }: Bookmark): boolean {
  return flawed.length <= MAX_REMEMBERED;
}
