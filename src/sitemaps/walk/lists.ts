// The lists that the walk goes through, behind one interface: a site's roots, an index, and a file of pages.

import type { Call } from "../../base/call.ts";
import { shortHash } from "../../base/hash-set.ts";
import { MAX_SITEMAP_FILES } from "../../base/limits.ts";
import { countUpTo } from "../../base/sorted.ts";
import { addressOf } from "../../base/urls.ts";
import type { DiscoveredFrom } from "../../schemas/discover.ts";
import { valueAt, valuesOf } from "../parse/column.ts";
import type { SitemapFile } from "../parse/file.ts";
import type { Root, RootSearch } from "./roots.ts";

const RANKED_TOGETHER = 2048;

/** A file with its address after redirects. */
export interface Sitemap {
  url: string;
  file: SitemapFile;
}

/** A reference to a file that has not been opened yet. */
export interface Child {
  url: string;
  from: DiscoveredFrom;
  /**
   * A `declared` file must be a sitemap. A `guess` may not exist. A `suspect` is a page unless it turns out to be a
   * sitemap.
   */
  certainty: "declared" | "guess" | "suspect";
  /** The date that its index gives it. */
  lastmod?: string;
  parent?: Sitemap & { row: number };
  isExtra?: boolean;
}

/** Which rows of a list are followed, and in what order. */
export interface ListPlan extends Pick<RootSearch, "typesOnly"> {
  /** Return an index's own rows instead of following them. */
  staysInSeed?: boolean;
  /** Lower numbers are read first, within each list. */
  rank?(url: string, lastmod: string): number;
}

export interface RowList {
  /** Absent for the roots. */
  readonly sitemap?: Sitemap;
  readonly length: number;
  /** Equal for two lists of the same locations. */
  readonly version: number;
  urlAt(row: number): string;
  /** The first row from `row` on that names a file, or `length`. The rows before it are pages. */
  nextChildRow(row: number): number;
  childAt(row: number): Child;
  /** How many files are declared from `row` on. */
  declaredFrom(row: number): number;
  /** Among the roots, a later stage is tried only if the earlier ones found nothing. */
  stageAt(row: number): number;
}

function childOfRoot({ url, from, isExtra, isFeed }: Root): Child {
  return { url, from, isExtra, certainty: from === "standard_location" || isFeed ? "guess" : "declared" };
}

export function listOfRoots(given: Root[], { rank }: ListPlan): RowList {
  const rankOf = ({ url }: Root): number => rank?.(url, "") ?? 0;
  const roots = given.toSorted((a, b) => a.stage - b.stage || rankOf(a) - rankOf(b));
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

/** An index that is too long to be read in full is not sorted, since sorting would pause the process. */
async function rankedRows(file: SitemapFile, { rank }: ListPlan, call: Call): Promise<number[] | undefined> {
  if (!rank || file.rows > MAX_SITEMAP_FILES) return undefined;
  const ranks: number[] = [];
  for (let from = 0; from < file.rows; from += RANKED_TOGETHER) {
    await call.giveWay();
    const to = Math.min(from + RANKED_TOGETHER, file.rows);
    const dates = valuesOf(file.columns.lastmod, from, to);
    ranks.push(...valuesOf(file.columns.loc, from, to).map((url, i) => rank(url, dates[i])));
  }
  return [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
}

function listOfIndex(sitemap: Sitemap, order: number[] | undefined): RowList {
  const { rows, version, columns } = sitemap.file;
  return {
    sitemap,
    length: rows,
    version: order ? Bun.hash.crc32(Uint32Array.from(order), version) : version,
    urlAt: (row) => valueAt(columns.loc, order?.[row] ?? row),
    nextChildRow: (row) => row,
    childAt: (row) => childOfRow(sitemap, order?.[row] ?? row),
    stageAt: () => 0,
    declaredFrom: (row) => Math.max(rows - row, 0),
  };
}

function listOfPages(sitemap: Sitemap, childRows: number[]): RowList {
  const { rows, version, columns } = sitemap.file;
  return {
    sitemap,
    length: rows,
    version,
    urlAt: (row) => valueAt(columns.loc, row),
    nextChildRow: (row) => childRows[countUpTo(childRows, row - 1)] ?? rows,
    childAt: (row) => childOfRow(sitemap, row),
    stageAt: () => 0,
    declaredFrom: (row) => childRows.length - countUpTo(childRows, row - 1),
  };
}

export async function listOfFile(sitemap: Sitemap, plan: ListPlan, call: Call): Promise<RowList> {
  const { file } = sitemap;
  if (plan.staysInSeed) return listOfPages(sitemap, []);
  if (file.isIndex) return listOfIndex(sitemap, await rankedRows(file, plan, call));
  return listOfPages(sitemap, plan.typesOnly && file.format !== "sitemapindex" ? [] : file.nestedRows);
}
