// Decides which of a site's pages a run takes, from what its sitemaps list.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import type { SearchIndex } from "../../rank/urls/search-index.ts";
import { compileRules, matcherOf } from "../../store/pages/scope.ts";
import type { PageList } from "../../store/pages/types.ts";
import { asDirectory } from "../../urls/scope.ts";
import { MAX_PAGES } from "../links/limits.ts";
import { scopeOf } from "../links/start-scope.ts";
import type { CrawledPage, CrawlPlan } from "../links/types.ts";
import { likeliest, priorityFor } from "./likelihood.ts";
import type { IndexingServices } from "./needs.ts";
import {
  countOf,
  filtered,
  firstBelow,
  narrowedTo,
  openingOf,
  readPageList,
  searchIndexOf,
  urlsOf,
} from "./page-list.ts";
import { choiceOf, type SiteRequest } from "./request.ts";

/** Of a site with more than `max_pages`, so many are read for each question. */
const LIKELIEST_PAGES = 200;

export interface RunPlan {
  pageList: PageList;
  crawl: Omit<CrawlPlan<unknown>, "loader" | "atOnce">;
  followsLinks: boolean;
  /** Set where the sitemaps alone list more than may be read. */
  excess?: { left: number; warning?: string };
}

export interface Planning {
  services: IndexingServices;
  call: Call;
  request: SiteRequest;
  site: number;
  since: number;
  /** Reads the start page, and says where it was found. */
  arrive(): Promise<{ url: string; page?: CrawledPage }>;
}

/** What a server keeps of a huge site from one question to the next. */
class HugeSite {
  pageList?: PageList;
  index?: SearchIndex;

  get bytes(): number {
    return this.index?.bytes ?? 0;
  }
}

/** The crawl finds the directory by itself, unless it takes the directory to know what to crawl. */
async function pageListFor({ services, call, request, site, since, arrive }: Planning): Promise<PageList> {
  const { store } = services;
  const start = request.target.url;
  const stored = await store.read("findPageList", { site, start, since }, call.signal);
  let pageList = stored ?? (await readPageList(services, call, request));
  if (!pageList.directory && (countOf(pageList) > request.maxPages || (request.crawl ?? "always") !== "always")) {
    const { url, page } = await arrive();
    const listed = firstBelow(asDirectory(url), pageList.batches);
    const { directory } = scopeOf({ directory: undefined, isDirectory: undefined, asked: start, url, page, listed });
    pageList = await narrowedTo(directory, pageList, call);
  }
  if (pageList !== stored && pageList.coverage.complete)
    await store.write("keepPageList", { site, start, pageList }, call.signal);
  return pageList;
}

function followsLinks({ crawl = "always" }: SiteRequest, { directory, batches, isOneFile }: PageList): boolean {
  if (isOneFile) return false;
  if (crawl !== "auto" || !directory) return crawl !== "never";
  return (
    firstBelow(
      directory,
      batches.filter(({ isSitemap }) => isSitemap),
    ).length === 0
  );
}

function planForLikeliest(
  pageList: PageList,
  index: SearchIndex,
  { target, question = "", maxPages }: SiteRequest,
): RunPlan {
  const count = Math.min(LIKELIEST_PAGES, maxPages);
  // The start page is one of them.
  const listed = likeliest(count - 1, question, index, pageList);
  const remedy = index.size > MAX_PAGES ? "" : `, or raise max_pages to ${index.size}`;
  const warning =
    `The sitemaps list ${counted(index.size, "page")} under ${pageList.directory}, more than max_pages (${maxPages}), so only the ` +
    `${count} likeliest for each question are read. Narrow url to a directory or by rules.include${remedy}.`;
  const crawl = { start: target.url, listed, maxPages: count, directory: pageList.directory };
  return { pageList, crawl, followsLinks: false, excess: { left: index.size - count, warning } };
}

async function planWith(planning: Planning, hugeSite: HugeSite): Promise<RunPlan> {
  const { call, request } = planning;
  const { target, rules = {}, maxPages, question } = request;
  if (question && hugeSite.pageList && hugeSite.index)
    return planForLikeliest(hugeSite.pageList, hugeSite.index, request);
  const whole = await pageListFor(planning);
  const { directory } = whole;
  const isHuge = directory !== undefined && countOf(whole) > maxPages;
  const pageList = isHuge && choiceOf(request) ? await filtered(whole, matcherOf({ directory, rules }), call) : whole;
  const isTooLong = isHuge && countOf(pageList) > maxPages;
  if (question && isTooLong) {
    const index = await searchIndexOf(pageList, call);
    const opening = openingOf(pageList, LIKELIEST_PAGES);
    if (pageList.coverage.complete) Object.assign(hugeSite, { pageList: opening, index });
    return planForLikeliest(opening, index, request);
  }
  const { include, exclude } = compileRules(rules);
  const crawl = {
    start: target.url,
    listed: urlsOf(pageList.batches).toArray(),
    maxPages,
    directory,
    include,
    // On a huge site, pages that are read only for their links would use up the cap.
    exclude: isHuge && include ? (url: string) => !include(url) || exclude?.(url) === true : exclude,
    priority: priorityIn(pageList, request),
  };
  return { pageList, crawl, followsLinks: followsLinks(request, whole), excess: isTooLong ? { left: 0 } : undefined };
}

/** What the rules include comes before all else. */
export function priorityIn(
  pageList: PageList,
  { question = "", rules = {} }: SiteRequest,
): CrawlPlan<unknown>["priority"] {
  const { include } = compileRules(rules);
  const priority = question ? priorityFor(question, pageList) : undefined;
  return include ? (url, label) => (include(url) ? 1000 : 0) + (priority?.(url, label) ?? 0) : priority;
}

export function planRun(planning: Planning): Promise<RunPlan> {
  const { services, call, request, site, since } = planning;
  const key = JSON.stringify(["listed pages", site, request.target.url, choiceOf(request), request.maxPages]);
  const open = (kept: HugeSite | undefined): HugeSite =>
    kept?.pageList && kept.pageList.listedAt >= since ? kept : new HugeSite();
  return services.sessions.use(key, call, open, (hugeSite) => planWith(planning, hugeSite));
}
