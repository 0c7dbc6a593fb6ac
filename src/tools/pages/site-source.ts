// The pages of a live site, by the plan that `save` follows.

import type { Call } from "../../base/call.ts";
import { originRewriter, shortened } from "../../base/urls.ts";
import { listedUrls } from "../../crawl/indexing/page-list.ts";
import { type IndexingPlan, planIndexing } from "../../crawl/indexing/plan.ts";
import { BrowserFetcher } from "../../crawl/page/browser-fetcher.ts";
import type { FetcherOptions } from "../../crawl/page/http-fetcher.ts";
import { withPages } from "../../crawl/run/tally.ts";
import { DEFAULT_MAX_PAGES } from "../../schemas/crawl.ts";
import type { PageEntry } from "../../schemas/pages.ts";
import { matcherOf } from "../../urls/scope.ts";
import type { Services } from "../services.ts";
import { type PagesRequest, placeOf, type RecordSource, readerOf } from "./source.ts";

function listingsOf({ pageList, run }: IndexingPlan): Map<string, PageEntry["found_by"]> {
  const listings = new Map<string, PageEntry["found_by"]>();
  for (const batch of pageList.batches)
    for (const url of listedUrls([batch]))
      listings.getOrInsert(run.judge(url).url, batch.isSitemap ? "sitemap" : "feed");
  return listings;
}

export async function siteSource(request: PagesRequest, services: Services, call: Call): Promise<RecordSource> {
  const { target, rules, crawl, maxPages = DEFAULT_MAX_PAGES, standsFor } = request;
  const reroute = standsFor === undefined ? undefined : originRewriter(standsFor, target.url);
  const shown = standsFor === undefined ? (url: string): string => url : originRewriter(target.url, standsFor);
  const readerWith = (options: FetcherOptions): ReturnType<typeof readerOf> =>
    readerOf(new BrowserFetcher(services, { credentials: target.credentials, reroute, ...options }), services);
  const plan = await planIndexing({
    services,
    call,
    request: { target, rules, crawl, maxPages, refresh: true },
    since: call.startedAt,
    reroute,
    readerWith,
  });
  const { run, pageList } = plan;
  const directory = pageList.directory as string;
  const isWanted = matcherOf({ directory, rules });
  let hasPage = false;

  return {
    start: target.url,
    shown,
    nameOf: (link) => run.judge(link).url,

    async *steps(call) {
      let listings: ReturnType<typeof listingsOf> | undefined;
      for await (const step of run.steps(call)) {
        if ("to" in step) {
          yield step;
          continue;
        }
        const { page, asked, name } = step;
        if (page.outcome === "ok" && !page.isPage) continue;
        const url = page.outcome === "ok" ? name : placeOf(step.url, asked, page);
        if (page.outcome === "ok" && url !== step.url)
          yield { url: step.url, to: url ?? page.facts.signals.canonicals[0] };
        if (url === undefined) continue;
        listings ??= listingsOf(plan);
        hasPage ||= page.outcome === "ok" && isWanted(url);
        yield {
          url,
          asked,
          page,
          foundBy: listings.get(url) ?? listings.get(asked) ?? "link",
          isLeftOut: !isWanted(url),
        };
      }
    },

    finish(call) {
      for (const warning of run.warnings()) call.warn(warning);
      if (!hasPage)
        call.markIncomplete(`No page was found under ${shortened(directory)}. Check the URL and the rules.`);
      return withPages(pageList.coverage, run.counts());
    },
  };
}
