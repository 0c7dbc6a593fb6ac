// The shrinking that one job has taken for news, so that others do too. It is noted for each directory that shrank,
// since another job may cover more of the site, or less.

import { originOf, pathStartOf } from "../../base/urls.ts";
import type { OutageNote } from "../../store/outage-notes.ts";
import { asDirectory } from "../../urls/scope.ts";
import { hasShrunk, type SiteCount, type Sizes } from "./sizes.ts";

const KIND = "accepted";
/** Every run reads these notes, so of the directories below a job's own, only the largest get one. */
const MOST_DIRECTORIES = 200;

/** The `Last-Modified` of each sitemap. */
export type FileDates = Record<string, number>;

type Accepted = Sizes & { fileDates: FileDates };

/** Whether this is the shrinking that another job has accepted, and not a later one. */
function wasAccepted({ before, after }: Sizes, accepted: Sizes | undefined): boolean {
  if (!accepted || before > 2 * accepted.before || !hasShrunk({ before, after: accepted.after })) return false;
  // A job that counted fewer before may not count the start page, as when no sitemap lists it.
  const left = before < accepted.before ? after + 1 : after;
  return 2 * left >= accepted.after && (left > 1 || accepted.after <= 1);
}

function isBelow(directory: string, outer: string): boolean {
  return directory !== outer && directory.startsWith(outer);
}

/** The directories on `origin` that a page's path lies in, from the root to the path itself. */
function directoriesOf(url: string, origin: string): string[] {
  const path = asDirectory(url).slice(pathStartOf(url));
  return Array.from(path.matchAll(/\//g), ({ index }) => origin + path.slice(0, index + 1));
}

/** Those below `outer` that had more than their own page. */
function directoriesIn(count: SiteCount, outer: string): Set<string> {
  const directories = new Set<string>();
  for (const { url } of count.pages("before"))
    for (const directory of directoriesOf(url, originOf(outer)).slice(0, -1))
      if (isBelow(directory, outer)) directories.add(directory);
  return directories;
}

/** The directories must be of one origin. */
function sizesByDirectory(count: SiteCount, directories: Set<string>): Map<string, Sizes> {
  const sizes = new Map<string, Sizes>();
  const [first] = directories;
  if (!first) return sizes;
  for (const side of ["before", "after"] as const) {
    const seen = new Set<string>();
    for (const { url, likeness } of count.pages(side)) {
      for (const directory of directoriesOf(url, originOf(first))) {
        if (!directories.has(directory) || seen.has(`${likeness} ${directory}`)) continue;
        if (likeness !== undefined) seen.add(`${likeness} ${directory}`);
        sizes.getOrInsert(directory, { before: 0, after: 0 })[side]++;
      }
    }
  }
  return sizes;
}

function noteOf(directory: string, state: Accepted | undefined): OutageNote {
  return { kind: KIND, url: directory, state };
}

/** As a run over one directory sees them. */
export class AcceptedShrinks {
  readonly #directory: string;
  readonly #accepted: Map<string, Accepted>;
  /** The directories below the run's own that have a note. */
  readonly #inner: Set<string>;

  constructor(directory: string, notes: OutageNote[]) {
    this.#directory = directory;
    this.#accepted = new Map(
      notes.filter(({ kind }) => kind === KIND).map(({ url, state }) => [url, state as Accepted]),
    );
    this.#inner = new Set(this.#accepted.keys().filter((url) => isBelow(url, directory)));
  }

  /** Whether it was accepted as a whole, or is no shrinking without the directories in it that were. */
  covers(count: SiteCount): boolean {
    if (wasAccepted(count, this.#accepted.get(this.#directory))) return true;
    const parts = [...sizesByDirectory(count, this.#inner)].filter(([url, sizes]) =>
      wasAccepted(sizes, this.#accepted.get(url)),
    );
    const outermost = parts.filter(([url]) => !parts.some(([outer]) => isBelow(url, outer)));
    const lost = outermost.reduce((sum, [, { before, after }]) => sum + before - after, 0);
    return !hasShrunk({ before: count.before - lost, after: count.after });
  }

  hasFileDate(file: string, date: number): boolean {
    return this.#accepted.values().some(({ fileDates }) => fileDates[file] === date);
  }

  /** Removes the note of each directory that has grown back, so that its next outage is held back again. */
  notesAfterGrowth(counts: SiteCount[]): OutageNote[] {
    const sizes = counts.flatMap((count): [string, Sizes][] => [
      [this.#directory, count],
      ...(count.after > count.before ? sizesByDirectory(count, this.#inner) : []),
    ]);
    return sizes.flatMap(([url, { after }]) => {
      const accepted = this.#accepted.get(url);
      return accepted && hasShrunk({ before: after, after: accepted.after }) ? noteOf(url, undefined) : [];
    });
  }

  /** For a run that would have been held back. */
  noteOfWhole({ before, after }: Sizes, fileDates: FileDates): OutageNote {
    return noteOf(this.#directory, { before, after, fileDates });
  }

  /** For the directories that have shrunk below the run's own, whether or not that has. */
  notesOfParts(counts: SiteCount[]): OutageNote[] {
    const shrunk = new Map<string, Sizes>();
    for (const count of counts)
      for (const [url, sizes] of sizesByDirectory(count, directoriesIn(count, this.#directory)))
        if (hasShrunk(sizes)) shrunk.getOrInsert(url, sizes);
    return [...shrunk]
      .sort(([, a], [, b]) => b.before - a.before)
      .slice(0, MOST_DIRECTORIES)
      .map(([url, sizes]) => noteOf(url, { ...sizes, fileDates: {} }));
  }
}
