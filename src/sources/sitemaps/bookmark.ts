import type { Position } from "./position.ts";

/** Beyond this many, files are no longer remembered one by one, so that a cursor stays short. */
export const MAX_REMEMBERED = 12;

/** All that another process needs to carry on a walk. Numbers only, so that it fits in a cursor. */
export interface Bookmark {
  position: Position;
  startedAt: number;
  read: number;
  failed: number;
  cut: number;
  /** 1 once a sitemap has been found, which ends the search for roots. */
  found: number;
  trail: number;
  /**
   * Short hashes of the files passed that named other files or redirected. Opening these again tells which files
   * were visited. If there are more than `MAX_REMEMBERED`, every file must be opened.
   */
  junctions: number[];
  /** Short hashes of the first few files that failed, whose URLs were therefore never returned. */
  missed: number[];
}

export function newBookmark(startedAt: number): Bookmark {
  return { position: [], startedAt, read: 0, failed: 0, cut: 0, found: 0, trail: 0, junctions: [], missed: [] };
}

export function remember(hashes: number[], hash: number): void {
  if (hashes.length <= MAX_REMEMBERED && !hashes.includes(hash)) hashes.push(hash);
}
