// Sets up the run that follows a site's links. It is loaded only for a site that needs one.

import type { Call } from "../../base/call.ts";
import type { Target } from "../../net/target.ts";
import { DEFAULT_MAX_PAGES } from "../../schemas/crawl.ts";
import type { SitemapSource } from "../../sitemaps/walk/source.ts";
import type { PageRules } from "../../urls/scope.ts";
import { compileRules, type Scope } from "../../urls/scope.ts";
import { BrowserFetcher } from "../page/browser-fetcher.ts";
import { LINKS } from "../page/details.ts";
import type { FetcherOptions } from "../page/http-fetcher.ts";
import { sharingWith } from "../page/http-fetcher.ts";
import { PageReader } from "../page/reader.ts";
import type { StoreServices } from "../page/stored-pages.ts";
import { storedCrawlOf } from "../page/stored-pages.ts";
import type { RunPlan } from "../run/site-run.ts";
import { SiteRun } from "../run/site-run.ts";

export interface LinksOptions extends Pick<RunPlan<unknown>, "awaits"> {
  target: Target;
  rules?: PageRules;
  refresh?: boolean;
  maxPages?: number;
  /** Like `https://example.com/docs/`. By default the directory of the URL. */
  directory?: string;
  /** For a caller that wants more of each page than its links. */
  readerWith?(options: FetcherOptions): PageReader;
  /** A whole crawl that the store has from the last day serves in place of a new one. */
  usesStore?: boolean;
}

export async function runOverLinks(
  services: StoreServices,
  options: LinksOptions & { sitemaps: SitemapSource; isListedBelow(scope: Scope): boolean },
  call: Call,
): Promise<SiteRun> {
  const { target, rules, refresh, directory, isListedBelow, awaits, sitemaps, readerWith, usesStore } = options;
  const http = sharingWith(sitemaps);
  const memory = usesStore && !refresh ? await call.wait(storedCrawlOf(services, target, call)) : undefined;
  // Through the cache, so that a frontier, an outline and a search share their downloads.
  const reader =
    readerWith?.(http) ??
    new PageReader<unknown>(new BrowserFetcher(services, { ...http, usesCache: true }), LINKS, { memory });
  const { maxPages = DEFAULT_MAX_PAGES } = options;
  return new SiteRun({
    start: target.url,
    reader,
    maxPages,
    directory,
    isListedBelow,
    awaits,
    atOnce: services.concurrency,
    ...compileRules(rules),
  });
}
