// What a site's sitemaps, feeds and llms.txt list.

import type { Call } from "../base/call.ts";
import { originOf } from "../base/urls.ts";
import { SearchIndex } from "../search/search-index.ts";
import { SitemapUrls } from "../sources/sitemaps/urls.ts";
import type { ListedBatch, Listing } from "../store/pages/types.ts";
import { UrlFilter } from "../urls/filter.ts";
import type { UrlMatcher } from "../urls/patterns.ts";
import { Scope } from "../urls/scope.ts";
import type { IndexingServices } from "./needs.ts";
import type { SiteRequest } from "./request.ts";

function batchOf(
  urls: readonly string[],
  titles: readonly string[],
  kept: number[],
  isSitemap: boolean,
): ListedBatch[] {
  if (kept.length === 0) return [];
  const lines = (values: readonly string[]): string => kept.map((row) => values[row].replaceAll("\n", " ")).join("\n");
  return [{ urls: lines(urls), titles: lines(titles), count: kept.length, isSitemap }];
}

/** Its warnings are those that the call has had. */
export async function readListing(
  services: IndexingServices,
  call: Call,
  { target, refresh }: SiteRequest,
): Promise<Listing> {
  const source = new SitemapUrls(services, { target, refresh, withLlmsTxt: true, allowsAbsence: true });
  const rules = { respect_robots: !services.ignoreRobots, robots_agent: services.userAgent };
  const filter = new UrlFilter(source, rules);
  const batches: ListedBatch[] = [];
  for await (const batch of source.batches(call)) {
    const { kept } = await filter.judge(batch, call);
    batches.push(...batchOf(batch.urls, batch.column("title"), kept, batch.foundBy === "sitemap"));
  }
  const isOneFile = (await source.walker.roots(call)).list[0]?.from === "input";
  const listing = {
    listedAt: Date.now(),
    coverage: source.coverage(),
    warnings: [...call.warnings],
    batches,
    isOneFile,
  };
  return isOneFile ? narrowedTo(`${originOf(target.url)}/`, listing, call) : listing;
}

export function countOf({ batches }: Listing): number {
  return batches.reduce((sum, { count }) => sum + count, 0);
}

export function urlsOf(batches: ListedBatch[]): string[] {
  return batches.flatMap(({ urls }) => urls.split("\n"));
}

/** The first URL that lies below the directory, if any does. */
export function firstBelow(directory: string, batches: ListedBatch[]): string[] {
  const scope = new Scope(directory);
  const urls = batches.values().flatMap((batch) => batch.urls.split("\n"));
  return urls
    .filter((url) => scope.hasBelow(url))
    .take(1)
    .toArray();
}

/** The listing with only so many of its first URLs. */
export function openingOf(listing: Listing, count: number): Listing {
  const urls = listing.batches
    .values()
    .flatMap((batch) => batch.urls.split("\n", count))
    .take(count)
    .toArray();
  return {
    ...listing,
    batches: batchOf(
      urls,
      urls.map(() => ""),
      [...urls.keys()],
      true,
    ),
  };
}

export async function filtered(listing: Listing, isKept: UrlMatcher, call: Call): Promise<Listing> {
  const batches: ListedBatch[] = [];
  for (const batch of listing.batches) {
    const urls = batch.urls.split("\n");
    const kept = [...urls.keys()].filter((row) => isKept(urls[row]));
    batches.push(
      ...(kept.length === urls.length ? [batch] : batchOf(urls, batch.titles.split("\n"), kept, batch.isSitemap)),
    );
    await call.giveWay();
  }
  return { ...listing, batches };
}

export async function narrowedTo(directory: string, listing: Listing, call: Call): Promise<Listing> {
  const scope = new Scope(directory);
  return { ...(await filtered(listing, (url) => scope.has(url), call)), directory };
}

export async function searchIndexOf({ batches }: Listing, call: Call): Promise<SearchIndex> {
  const index = new SearchIndex();
  for (const { urls, titles, count } of batches) {
    index.add({ urls: urls.split("\n"), titles: titles.split("\n"), dates: new Array(count).fill("") });
    await call.giveWay();
  }
  return index;
}
