// Decides which of a site's pages a run takes, from what its sitemaps list.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option } from "../../base/message.ts";
import type { PageText } from "../../content/document.ts";
import type { OwnIndex } from "../../rank/own-index.ts";
import type { SearchIndex } from "../../rank/urls/search-index.ts";
import { MAX_PAGES } from "../../schemas/crawl.ts";
import { SitemapUrls } from "../../sitemaps/walk/urls.ts";
import type { PageList } from "../../store/pages/rows.ts";
import { compileRules, matcherOf, type PageRules, Scope } from "../../urls/scope.ts";
import type { FetcherOptions } from "../page/http-fetcher.ts";
import { sharingWith } from "../page/http-fetcher.ts";
import type { PageReader } from "../page/reader.ts";
import type { Priority } from "../run/link-queue.ts";
import { SiteRun } from "../run/site-run.ts";
import { likeliest, ownIndexOf, priorityFor } from "./likelihood.ts";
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
import { choiceOf, interestOf, startKeyOf } from "./request.ts";

/** Of a site with more than `max_pages`, so many are read for each question. */
const LIKELIEST_PAGES = 200;
/** Requests beyond the host's limit, for the pages that are being converted. */
export const CONVERTING_AT_ONCE = 24;

export interface IndexingPlan {
  run: SiteRun<PageText>;
  pageList: PageList;
  followsLinks: boolean;
  /** Set where the sitemaps alone list more than may be read. */
  excess?: { left: number; warning?: string };
  /** Of a huge site, the only pages that are read, best first. */
  likeliest?: string[];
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
  ownIndex?: OwnIndex;

  get bytes(): number {
    return (this.index?.bytes ?? 0) + (this.ownIndex?.bytes ?? 0);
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
    standsForManual: request.question !== undefined,
    isListedBelow: (scope) => listsBelow(scope, pageList.batches),
  });
}

/** A run that has settled its directory, and what the sitemaps list under that. */
async function open(planning: Planning): Promise<Pick<IndexingPlan, "run" | "pageList">> {
  const { services, call, request, site, since, reroute } = planning;
  const { store } = services;
  const { target, refresh } = request;
  const key = site === undefined ? undefined : { site, start: startKeyOf(request) };
  const stored = key && (await store.read("findPageList", { ...key, since, now: Date.now() }, call.signal));
  const source = new SitemapUrls(services, { target, refresh, withLlmsTxt: true, allowsAbsence: true, reroute });
  const whole = stored ?? (await readPageList(source, services, call, target, reroute));
  const run = runFor(planning, whole, stored ? {} : sharingWith(source.walker));
  const { directory } = await run.scope(call);
  const pageList = whole.directory ? whole : await narrowedTo(directory, whole, call);
  // A site that turns its start page away may be hiding its sitemaps too.
  const isUp = run.startPage?.outcome !== "failed" && run.startPage?.outcome !== "blocked";
  if (key && isUp && pageList !== stored && pageList.coverage.complete)
    await store.write("keepPageList", { ...key, pageList }, call.signal);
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
  indexes: { index: SearchIndex; ownIndex?: OwnIndex },
  request: SiteRequest,
): IndexingPlan {
  const { index } = indexes;
  const { maxPages } = request;
  const count = Math.min(LIKELIEST_PAGES, maxPages);
  run.choose({ maxPages: count, followsLinks: false });
  // The start page is one of them.
  const urls = likeliest(count - 1, interestOf(request), indexes, pageList);
  run.add(urls);
  const remedy = index.size > MAX_PAGES ? "" : `, or raise ${option("max_pages")} to ${index.size}`;
  const warning =
    `The sitemaps list ${counted(index.size, "page")} under ${pageList.directory}, more than ${option("max_pages")} (${maxPages}), so only the ` +
    `${count} likeliest for each question are read. Narrow url to a directory or by ${option("rules.include")}${remedy}.`;
  return { run, pageList, followsLinks: false, likeliest: urls, excess: { left: index.size - count, warning } };
}

async function planWith(planning: Planning, hugeSite: HugeSite): Promise<IndexingPlan> {
  const { call, request } = planning;
  const { rules = {}, maxPages, question } = request;
  const { pageList: kept, index, ownIndex } = hugeSite;
  if (question && kept && index) return planForLikeliest(runFor(planning, kept), kept, { index, ownIndex }, request);
  const { run, pageList: whole } = await open(planning);
  const isHuge = countOf(whole) > maxPages;
  const directory = whole.directory as string;
  const pageList = isHuge && choiceOf(request) ? await filtered(whole, matcherOf({ directory, rules }), call) : whole;
  const isTooLong = countOf(pageList) > maxPages;
  if (question && isTooLong) {
    const indexes = {
      index: await searchIndexOf(pageList, call),
      ownIndex: await ownIndexOf(run, directory, rules, call),
    };
    const opening = openingOf(pageList, LIKELIEST_PAGES);
    if (pageList.coverage.complete) Object.assign(hugeSite, { pageList: opening, ...indexes });
    return planForLikeliest(run, opening, indexes, request);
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
    priority: includedFirst(question ? priorityFor(interestOf(request), pageList) : undefined, rules),
    followsLinks: plan.followsLinks,
  });
  run.add(listedUrls(pageList.batches));
  return plan;
}

/** What the rules include comes before all else. */
export function includedFirst(priority: Priority | undefined, rules?: PageRules): Priority | undefined {
  const { include } = compileRules(rules);
  return include ? (url, label) => (include(url) ? 1000 : 0) + (priority?.(url, label) ?? 0) : priority;
}

export function planIndexing(planning: Planning): Promise<IndexingPlan> {
  const { services, call, request, site, since } = planning;
  const key = JSON.stringify(["listed pages", site, request.target.url, choiceOf(request), request.maxPages]);
  const resume = (kept: HugeSite | undefined): HugeSite =>
    kept?.pageList && kept.pageList.listedAt >= since ? kept : new HugeSite();
  return services.sessions.use(key, call, resume, (hugeSite) => planWith(planning, hugeSite));
}
