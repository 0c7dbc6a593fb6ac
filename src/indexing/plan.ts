// Decides which of a site's pages a reading takes, from what its sitemaps list.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { MAX_PAGES } from "../sources/links/limits.ts";
import { scopeOf } from "../sources/links/start-scope.ts";
import type { CrawledPage, CrawlPlan } from "../sources/links/types.ts";
import { compileRules, matcherOf } from "../store/pages/scope.ts";
import type { Listing } from "../store/pages/types.ts";
import { asDirectory } from "../urls/scope.ts";
import { likeliest, priorityFor } from "./likelihood.ts";
import { countOf, filtered, firstBelow, narrowedTo, openingOf, readListing, searchIndexOf, urlsOf } from "./listing.ts";
import type { IndexingServices } from "./needs.ts";
import { choiceOf, type SiteRequest } from "./request.ts";

/** Of a site with more than `max_pages`, so many are read for each question. */
const LIKELIEST_PAGES = 200;

export interface Plan {
  listing: Listing;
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
class Choice {
  listing?: Listing;
  index?: SearchIndex;

  get bytes(): number {
    return this.index?.bytes ?? 0;
  }
}

/** The crawl finds the directory by itself, unless it takes the directory to know what to crawl. */
async function listingFor({ services, call, request, site, since, arrive }: Planning): Promise<Listing> {
  const { store } = services;
  const start = request.target.url;
  const stored = await store.read("findListing", { site, start, since }, call.signal);
  let listing = stored ?? (await readListing(services, call, request));
  if (!listing.directory && (countOf(listing) > request.maxPages || (request.crawl ?? "always") !== "always")) {
    const { url, page } = await arrive();
    const listed = firstBelow(asDirectory(url), listing.batches);
    const { directory } = scopeOf({ directory: undefined, isDirectory: undefined, asked: start, url, page, listed });
    listing = await narrowedTo(directory, listing, call);
  }
  if (listing !== stored && listing.coverage.complete)
    await store.write("keepListing", { site, start, listing }, call.signal);
  return listing;
}

function followsLinks({ crawl = "always" }: SiteRequest, { directory, batches, isOneFile }: Listing): boolean {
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
  listing: Listing,
  index: SearchIndex,
  { target, question = "", maxPages }: SiteRequest,
): Plan {
  const count = Math.min(LIKELIEST_PAGES, maxPages);
  // The start page is one of them.
  const listed = likeliest(count - 1, question, index, listing);
  const remedy = index.size > MAX_PAGES ? "" : `, or raise max_pages to ${index.size}`;
  const warning =
    `The sitemaps list ${counted(index.size, "page")} under ${listing.directory}, more than max_pages (${maxPages}), so only the ` +
    `${count} likeliest for each question are read. Narrow url to a directory or by rules.include${remedy}.`;
  const crawl = { start: target.url, listed, maxPages: count, directory: listing.directory };
  return { listing, crawl, followsLinks: false, excess: { left: index.size - count, warning } };
}

async function planWith(planning: Planning, choice: Choice): Promise<Plan> {
  const { call, request } = planning;
  const { target, rules = {}, maxPages, question } = request;
  if (question && choice.listing && choice.index) return planForLikeliest(choice.listing, choice.index, request);
  const whole = await listingFor(planning);
  const { directory } = whole;
  const isHuge = directory !== undefined && countOf(whole) > maxPages;
  const listing = isHuge && choiceOf(request) ? await filtered(whole, matcherOf({ directory, rules }), call) : whole;
  const isTooLong = isHuge && countOf(listing) > maxPages;
  if (question && isTooLong) {
    const index = await searchIndexOf(listing, call);
    const opening = openingOf(listing, LIKELIEST_PAGES);
    if (listing.coverage.complete) Object.assign(choice, { listing: opening, index });
    return planForLikeliest(opening, index, request);
  }
  const { include, exclude } = compileRules(rules);
  const crawl = {
    start: target.url,
    listed: urlsOf(listing.batches),
    maxPages,
    directory,
    include,
    // On a huge site, pages that are read only for their links would use up the cap.
    exclude: isHuge && include ? (url: string) => !include(url) || exclude?.(url) === true : exclude,
    priority: priorityIn(listing, request),
  };
  return { listing, crawl, followsLinks: followsLinks(request, whole), excess: isTooLong ? { left: 0 } : undefined };
}

/** What the rules include comes before all else. */
export function priorityIn(
  listing: Listing,
  { question = "", rules = {} }: SiteRequest,
): CrawlPlan<unknown>["priority"] {
  const { include } = compileRules(rules);
  const priority = question ? priorityFor(question, listing) : undefined;
  return include ? (url, label) => (include(url) ? 1000 : 0) + (priority?.(url, label) ?? 0) : priority;
}

export function planReading(planning: Planning): Promise<Plan> {
  const { services, call, request, site, since } = planning;
  const key = JSON.stringify(["listed pages", site, request.target.url, choiceOf(request), request.maxPages]);
  const open = (kept: Choice | undefined): Choice =>
    kept?.listing && kept.listing.listedAt >= since ? kept : new Choice();
  return services.sessions.use(key, call, open, (choice) => planWith(planning, choice));
}
