// The lists that the walk goes through, behind one interface.

import type { DiscoveredFrom } from "../../answers/discover.ts";
import { shortHash } from "../../base/hash-set.ts";
import { addressOf } from "../../base/urls.ts";
import { valueAt } from "../../sitemap/column.ts";
import type { SitemapFile } from "../../sitemap/file.ts";
import type { Rows } from "./position.ts";
import type { Root } from "./roots.ts";

/** A file with its address after redirects. */
export interface Sitemap {
  url: string;
  file: SitemapFile;
}

/** A mention of a file that has yet to be opened. */
export interface Child {
  url: string;
  from: DiscoveredFrom;
  /** `declared` must be a sitemap. A `guess` may be nothing. A `suspect` is a page unless it proves a sitemap. */
  certainty: "declared" | "guess" | "suspect";
  /** The date that its index gives it. */
  lastmod?: string;
  parent?: Sitemap & { row: number };
  isExtra?: boolean;
}

export type ChildOrder = (child: Child) => number;

export interface Listing extends Rows {
  readonly sitemap?: Sitemap;
  /** The first row from `row` on that names a file, or `length`. The rows before it are pages. */
  nextChildRow(row: number): number;
  childAt(row: number): Child;
  /** How many files are declared from `row` on. */
  declaredFrom(row: number): number;
  stageAt(row: number): number;
}

function childOfRoot({ url, from, isExtra, isFeed }: Root): Child {
  return { url, from, isExtra, certainty: from === "standard_location" || isFeed ? "guess" : "declared" };
}

export function listingOfRoots(given: Root[], order: ChildOrder | undefined): Listing {
  const rank = (root: Root): number => order?.(childOfRoot(root)) ?? 0;
  const roots = given.toSorted((a, b) => a.stage - b.stage || rank(a) - rank(b));
  const declared = new Array<number>(roots.length);
  for (let row = roots.length - 1; row >= 0; row--) {
    const later = roots[row + 1]?.stage === roots[row].stage ? declared[row + 1] : 0;
    declared[row] = later + (childOfRoot(roots[row]).certainty === "guess" ? 0 : 1);
  }
  return {
    length: roots.length,
    version: shortHash(roots.map(({ url }) => url).join(" ")),
    urlAt: (row) => roots[row].url,
    nextChildRow: (row) => row,
    childAt: (row) => childOfRoot(roots[row]),
    stageAt: (row) => roots[row].stage,
    declaredFrom: (row) => (roots[row]?.stage === roots[Math.max(row - 1, 0)]?.stage ? (declared[row] ?? 0) : 0),
  };
}

function childOfRow(sitemap: Sitemap, row: number): Child {
  const { loc, lastmod, child } = sitemap.file.columns;
  return {
    url: addressOf(valueAt(loc, row)),
    from: "sitemap_index",
    certainty: valueAt(child, row) ? "declared" : "suspect",
    lastmod: valueAt(lastmod, row) || undefined,
    parent: { ...sitemap, row },
  };
}

export function listingOfIndex(sitemap: Sitemap, order: ChildOrder | undefined): Listing {
  const { rows, version, columns } = sitemap.file;
  const ranks = order && Array.from({ length: rows }, (_, row) => order(childOfRow(sitemap, row)));
  const ordered = ranks && [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
  return {
    sitemap,
    length: rows,
    version,
    urlAt: (row) => valueAt(columns.loc, ordered?.[row] ?? row),
    nextChildRow: (row) => row,
    childAt: (row) => childOfRow(sitemap, ordered?.[row] ?? row),
    stageAt: () => 0,
    declaredFrom: (row) => Math.max(rows - row, 0),
  };
}

/** Without `followsNested`, every row is a page. */
export function listingOfPages(sitemap: Sitemap, followsNested: boolean): Listing {
  const { rows, version, columns } = sitemap.file;
  const nested = followsNested ? sitemap.file.nestedRows : [];
  const nestedBefore = (row: number): number => {
    let [low, high] = [0, nested.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (nested[middle] < row) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return {
    sitemap,
    length: rows,
    version,
    urlAt: (row) => valueAt(columns.loc, row),
    nextChildRow: (row) => nested[nestedBefore(row)] ?? rows,
    childAt: (row) => childOfRow(sitemap, row),
    stageAt: () => 0,
    declaredFrom: (row) => nested.length - nestedBefore(row),
  };
}
