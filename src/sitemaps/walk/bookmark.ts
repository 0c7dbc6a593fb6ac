// A bookmark is all that another process needs to resume a walk. It is encoded as a position, for a cursor.
import { shortHash } from "../../base/hash-set.ts";
import { MAX_INDEX_DEPTH } from "../../base/limits.ts";
import type { Position } from "../../urls/source.ts";
import type { RowMark } from "./stack.ts";

/** At most this many files are remembered individually, so that a cursor stays short. */
const MAX_REMEMBERED = 12;

const NUMBERS = [
  /** When this pass over the site began. A copy that was fresh then is accepted for the whole pass. */
  "startedAt",
  /** For how long after that all the copies used so far stay fresh. */
  "freshMs",
  /** When the oldest copy was confirmed, and the latest modification time that the site gave for any of them. */
  "oldestCopyAt",
  "latestChangeAt",
  /** Counts of files: read in this pass, failed in any pass, and truncated in any pass. */
  "read",
  "failed",
  "cut",
  /** The size and digest of the set of visited files. A process checks its own set against them. */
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
  /** A sitemap has been found, so the later stages of the search are skipped. */
  "hasFound",
  /** A file other than a feed or an llms.txt was read. */
  "hasSitemap",
  /** The site may have changed between the copies that this pass used. */
  "mayBeMixed",
  /** The next pass must revalidate copies, however fresh they seem. */
  "distrustsCache",
  /** The site changed, and no further pass will make up for what was lost or repeated. */
  "isInexact",
  /** The walk began without robots.txt, and has warned about it. */
  "lacksRobots",
] as const;

/** A file that failed or was truncated, with how many of its rows were returned. */
interface FlawedFile {
  hash: number;
  rows: number;
}

export type Bookmark = Record<(typeof NUMBERS)[number], number> &
  Record<(typeof FLAGS)[number], boolean> & {
    /** The current row in each open list, from the roots through the indexes into a file. */
    marks: RowMark[];
    /** Short hashes of the visited files that named other files or redirected. Only these need reopening to resume. */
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

/** Without `rows`, removes the file from the list, because it has been read whole after all. */
export function noteFlawed(bookmark: Bookmark, url: string, rows?: number): void {
  if (!knowsAllFlawed(bookmark)) return;
  const hash = shortHash(url);
  bookmark.flawed = bookmark.flawed.filter((file) => file.hash !== hash);
  if (rows !== undefined) bookmark.flawed.push({ hash, rows });
}

/** How many rows were returned, if this file failed or was truncated. */
export function rowsOfFlawed({ flawed }: Bookmark, url: string): number | undefined {
  return flawed.length > 0 ? flawed.find(({ hash }) => hash === shortHash(url))?.rows : undefined;
}

export function knowsAllFlawed({ flawed }: Bookmark): boolean {
  return flawed.length <= MAX_REMEMBERED;
}
