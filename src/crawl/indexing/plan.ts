// Decides which of a site's pages a run takes, from what its sitemaps list.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import type { PageText } from "../../content/document.ts";
import type { SearchIndex } from "../../rank/urls/search-index.ts";
import { MAX_PAGES } from "../../schemas/crawl.ts";
import { SitemapUrls } from "../../sitemaps/walk/urls.ts";
import type { PageList } from "../../store/pages/rows.ts";
import { compileRules, matcherOf, Scope } from "../../urls/scope.ts";
import type { FetcherOptions } from "../page/http-fetcher.ts";
import { sharingWith } from "../page/http-fetcher.ts";
import type { PageReader } from "../page/reader.ts";
import type { Priority } from "../run/link-queue.ts";
import { SiteRun } from "../run/site-run.ts";
import { likeliest, priorityFor } from "./likelihood.ts";
import {
  countOf,
  filtered,
  listedUrls,
  listsBelow,
  narrowedTo,
  openingOf,
  readPageList,
  searchIndexOf,
} from "./page-list.ts";
import type { SiteRequest, TextServices } from "./request.ts";
import { choiceOf } from "./request.ts";

/** Of a site with more than `max_pages`, so many are read for each question. */
const LIKELIEST_PAGES = 200;
/** Requests beyond the host's limit, for the pages that are being converted. */
export const CONVERTING_AT_ONCE = 6;

export interface IndexingPlan {
  run: SiteRun<PageText>;
  pageList: PageList;
  followsLinks: boolean;
  /** Set where the sitemaps alone list more than may be read. */
  excess?: { left: number; warning?: string };
}

export interface Planning {
  services: TextServices;
  call: Call;
  request: SiteRequest;
  /** The site's number in the store. Without it, the store is neither read nor written. */
  site?: number;
  since: number;
  /** For a staging server: where to request an address of the site that it stands for. */
  reroute?(url: string): string;
  readerWith(options: FetcherOptions): PageReader<PageText>;
}

/** What a server keeps of a huge site from one question to the next. */
class HugeSite {
  pageList?: PageList;
  index?: SearchIndex;

  get bytes(): number {
    return this.index?.bytes ?? 0;
  }
}

function runFor(
  { services, request, readerWith, reroute }: Planning,
  pageList: PageList,
  options: FetcherOptions = {},
): SiteRun<PageText> {
  return new SiteRun({
    start: request.target.url,
    reader: readerWith(options),
    maxPages: request.maxPages,
    atOnce: services.concurrency + CONVERTING_AT_ONCE,
    directory: pageList.directory,
    addressOf: reroute,
    isListedBelow: (scope) => listsBelow(scope, pageList.batches),
  });
}

/** A run that has settled its directory, and what the sitemaps list under that. */
async function open(planning: Planning): Promise<Pick<IndexingPlan, "run" | "pageList">> {
  const { services, call, request, site, since, reroute } = planning;
  const [{ store }, { target, refresh }] = [services, request];
  const key = site === undefined ? undefined : { site, start: target.url };
  const stored = key && (await store.read("findPageList", { ...key, since }, call.signal));
  const source = new SitemapUrls(services, { target, refresh, withLlmsTxt: true, allowsAbsence: true, reroute });
  const whole = stored ?? (await readPageList(source, services, call, target, reroute));
  const run = runFor(planning, whole, stored ? {} : sharingWith(source.walker));
  const { directory } = await run.scope(call);
  const pageList = whole.directory ? whole : await narrowedTo(directory, whole, call);
  // The directory is settled only by a start page that loads.
  const lasting = run.startPage?.outcome === "failed" || run.startPage?.outcome === "blocked" ? whole : pageList;
  if (key && lasting !== stored && pageList.coverage.complete)
    await store.write("keepPageList", { ...key, pageList: lasting }, call.signal);
  return { run, pageList };
}

function followsLinks({ crawl = "always" }: SiteRequest, { directory = "", batches, isOneFile }: PageList): boolean {
  if (isOneFile || crawl !== "auto") return !isOneFile && crawl === "always";
  return !listsBelow(
    new Scope(directory),
    batches.filter(({ isSitemap }) => isSitemap),
  );
}

function planForLikeliest(
  run: SiteRun<PageText>,
  pageList: PageList,
  index: SearchIndex,
  request: SiteRequest,
): IndexingPlan {
  const { question = "", maxPages } = request;
  const count = Math.min(LIKELIEST_PAGES, maxPages);
  run.choose({ maxPages: count, followsLinks: false });
  // The start page is one of them.
  run.add(likeliest(count - 1, question, index, pageList));
  const remedy = index.size > MAX_PAGES ? "" : `, or raise ${option("max_pages")} to ${index.size}`;
  const warning =
    `The sitemaps list ${counted(index.size, "page")} under ${pageList.directory}, more than ${option("max_pages")} (${maxPages}), so only the ` +
    `${count} likeliest for each question are read. Narrow url to a directory or by ${option("rules.include")}${remedy}.`;
  return { run, pageList, followsLinks: false, excess: { left: index.size - count, warning } };
}

async function planWith(planning: Planning, hugeSite: HugeSite): Promise<IndexingPlan> {
  const { call, request } = planning;
  const { rules = {}, maxPages, question } = request;
  if (question && hugeSite.pageList && hugeSite.index)
    return planForLikeliest(runFor(planning, hugeSite.pageList), hugeSite.pageList, hugeSite.index, request);
  const { run, pageList: whole } = await open(planning);
  const [isHuge, directory] = [countOf(whole) > maxPages, whole.directory as string];
  const pageList = isHuge && choiceOf(request) ? await filtered(whole, matcherOf({ directory, rules }), call) : whole;
  const isTooLong = countOf(pageList) > maxPages;
  if (question && isTooLong) {
    const index = await searchIndexOf(pageList, call);
    const opening = openingOf(pageList, LIKELIEST_PAGES);
    if (pageList.coverage.complete) Object.assign(hugeSite, { pageList: opening, index });
    return planForLikeliest(run, opening, index, request);
  }
  const { include, exclude } = compileRules(rules);
  const plan = {
    run,
    pageList,
    followsLinks: followsLinks(request, whole),
    excess: isTooLong ? { left: 0 } : undefined,
  };
  run.choose({
    include,
    // On a huge site, pages that are read only for their links would use up the cap.
    exclude: isHuge && include ? (url: string) => !include(url) || exclude?.(url) === true : exclude,
    priority: priorityIn(pageList, request),
    followsLinks: plan.followsLinks,
  });
  run.add(listedUrls(pageList.batches));
  return plan;
}

/** What the rules include comes before all else. */
export function priorityIn(pageList: PageList, { question = "", rules = {} }: SiteRequest): Priority | undefined {
  const { include } = compileRules(rules);
  const priority = question ? priorityFor(question, pageList) : undefined;
  return include ? (url, label) => (include(url) ? 1000 : 0) + (priority?.(url, label) ?? 0) : priority;
}

export function planIndexing(planning: Planning): Promise<IndexingPlan> {
  const { services, call, request, site, since } = planning;
  const key = JSON.stringify(["listed pages", site, request.target.url, choiceOf(request), request.maxPages]);
  const resume = (kept: HugeSite | undefined): HugeSite =>
    kept?.pageList && kept.pageList.listedAt >= since ? kept : new HugeSite();
  return services.sessions.use(key, call, resume, (hugeSite) => planWith(planning, hugeSite));
}
