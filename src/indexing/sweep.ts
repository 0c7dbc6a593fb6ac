// After a reading, drops the stored pages that it did not meet again.

import type { Call } from "../base/call.ts";
import type { Crawl } from "../sources/links/crawl.ts";
import { matcherOf } from "../store/pages/scope.ts";
import type { ReadingReport } from "../store/pages/types.ts";
import type { Store } from "../store/store.ts";
import { FRESH_MS, type SiteRequest } from "./request.ts";

const DROPPED_AT_ONCE = 200;

interface Swept {
  site: number;
  request: SiteRequest;
  report: ReadingReport;
  since: number;
  crawl: Pick<Crawl, "judge">;
}

/** Behind a failure or a cap there may be pages that are still there, so those keep what is stored of them. */
export async function sweep(store: Store, call: Call, { site, request, report, since, crawl }: Swept): Promise<void> {
  const { directory, coverage } = report;
  const isInScope = matcherOf({ directory, rules: request.rules ?? {} });
  const keptSince = coverage.complete
    ? since
    : coverage.sitemaps_failed + report.failed.length > 0
      ? 0
      : Date.now() - FRESH_MS;
  const unmet = await store.read("addressesOlderThan", { site, moment: since }, call.signal);
  const urls = unmet
    .filter(({ url, checkedAt }) => isInScope(url) && (checkedAt < keptSince || crawl.judge(url).refusal === "robots"))
    .map(({ url }) => url);
  for (let from = 0; from < urls.length; from += DROPPED_AT_ONCE) {
    await store.write("dropAddresses", { site, urls: urls.slice(from, from + DROPPED_AT_ONCE) }, call.signal);
  }
}
