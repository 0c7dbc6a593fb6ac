// What a site's sitemaps, feeds and llms.txt list.

import type { Call } from "../../base/call.ts";
import { originOf } from "../../base/urls.ts";
import type { HttpServices } from "../../net/http/request-context.ts";
import type { Target } from "../../net/target.ts";
import { SearchIndex } from "../../rank/urls/search-index.ts";
import type { SitemapUrls } from "../../sitemaps/walk/urls.ts";
import type { ListedBatch, PageList } from "../../store/pages/rows.ts";
import { UrlFilter } from "../../urls/filter.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import { Scope } from "../../urls/scope.ts";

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
export async function readPageList(
  source: SitemapUrls,
  services: HttpServices,
  call: Call,
  target: Target,
  reroute?: (url: string) => string,
): Promise<PageList> {
  const rules = { respect_robots: !services.ignoreRobots, robots_agent: services.userAgent };
  const filter = new UrlFilter(source, rules);
  const batches: ListedBatch[] = [];
  for await (const batch of source.batches(call)) {
    const { kept } = await filter.judge(batch, call);
    const urls = reroute ? batch.urls.map(reroute) : batch.urls;
    batches.push(...batchOf(urls, batch.column("title"), kept, batch.foundBy === "sitemap"));
  }
  const isOneFile = (await source.walker.roots(call)).list[0]?.from === "input";
  const pageList = {
    listedAt: Date.now(),
    coverage: source.coverage(),
    warnings: [...call.warnings],
    batches,
    isOneFile,
    fileDates: source.walker.outcomes.fileDates,
  };
  return isOneFile ? narrowedTo(`${originOf(target.url)}/`, pageList, call) : pageList;
}

export function countOf({ batches }: PageList): number {
  return batches.reduce((sum, { count }) => sum + count, 0);
}

export function listedUrls(batches: ListedBatch[]): IteratorObject<string> {
  return batches.values().flatMap(({ urls }) => urls.split("\n"));
}

export function listsBelow(scope: Scope, batches: ListedBatch[]): boolean {
  return listedUrls(batches).some((url) => scope.hasBelow(url));
}

/** The list with only so many of its first URLs. */
export function openingOf(pageList: PageList, count: number): PageList {
  const urls = listedUrls(pageList.batches).take(count).toArray();
  return { ...pageList, batches: [{ urls: urls.join("\n"), titles: "", count: urls.length, isSitemap: true }] };
}

export async function filtered(pageList: PageList, isKept: UrlMatcher, call: Call): Promise<PageList> {
  const batches: ListedBatch[] = [];
  for (const batch of pageList.batches) {
    const urls = batch.urls.split("\n");
    const kept = [...urls.keys()].filter((row) => isKept(urls[row]));
    batches.push(
      ...(kept.length === urls.length ? [batch] : batchOf(urls, batch.titles.split("\n"), kept, batch.isSitemap)),
    );
    await call.giveWay();
  }
  return { ...pageList, batches };
}

export async function narrowedTo(directory: string, pageList: PageList, call: Call): Promise<PageList> {
  const scope = new Scope(directory);
  return { ...(await filtered(pageList, (url) => scope.has(url), call)), directory };
}

export async function searchIndexOf({ batches }: PageList, call: Call): Promise<SearchIndex> {
  const index = new SearchIndex();
  for (const { urls, titles, count } of batches) {
    index.add({ urls: urls.split("\n"), titles: titles.split("\n"), dates: new Array(count).fill("") });
    await call.giveWay();
  }
  return index;
}
