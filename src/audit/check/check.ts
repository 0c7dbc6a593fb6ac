// Requests the URLs of a sitemap or list, several at a time, and gives their records in order.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { originOf, siteOf } from "../../base/urls.ts";
import { mayBeHtml } from "../../crawl/links/loader.ts";
import { PageDownloader } from "../../net/http/pages.ts";
import { RequestContext } from "../../net/http/request-context.ts";
import type { Target } from "../../net/target.ts";
import type { CheckAnswer, CheckedUrl } from "../../schemas/check.ts";
import type { Coverage } from "../../schemas/meta.ts";
import { valuesOf } from "../../sitemaps/parse/column.ts";
import { type SitemapFile, urlsOf } from "../../sitemaps/parse/file.ts";
import { LocalFiles } from "../../sitemaps/walk/local-files.ts";
import type { SitemapServices } from "../../sitemaps/walk/plan.ts";
import { type SitemapUrlOptions, SitemapUrls } from "../../sitemaps/walk/urls.ts";
import { type Trace, trace } from "./trace.ts";

/** Times the concurrency, so that one slow answer does not leave the others idle. */
const READ_AHEAD = 8;
const ADDRESS_LIKE = /^(?:\/|https?:|[\w-]+(?:\/\S*|\.[a-z]\S+)$)/i;

export interface CheckRequest {
  target: Target;
  isLocal: boolean;
  /** The origin on which each path is requested instead. */
  against: Target | undefined;
  take(record: CheckedUrl): unknown;
}

function downloaderFor(
  { target, against }: CheckRequest,
  listedSites: Set<string>,
  services: SitemapServices,
  call: Call,
): PageDownloader {
  // A redirect to the listed host is meant for the server that will take its place.
  const reroute = (url: string): string =>
    against && listedSites.has(siteOf(originOf(url))) ? originOf(against.url) + url.slice(originOf(url).length) : url;
  const { credentials } = against ?? target;
  const context = new RequestContext(services, call, {
    credentials,
    reroute,
    freshness: { since: call.startedAt, revalidate: false },
  });
  return new PageDownloader(context, { prefers: "html", obeysRobots: !services.ignoreRobots, wantsBody: mayBeHtml });
}

/** Such as bare paths. A list's title or header is no loss. */
function leavesOutAddresses({ locFaults, strayLines }: SitemapFile): boolean {
  return [locFaults.unusable, strayLines].some(
    (left) =>
      left && (left.count > left.examples.length || left.examples.some(({ written }) => ADDRESS_LIKE.test(written))),
  );
}

export async function checkAll(
  request: CheckRequest,
  services: SitemapServices,
  call: Call,
): Promise<{ summary: CheckAnswer["summary"]; coverage: Coverage }> {
  const { target, isLocal } = request;
  const files: SitemapUrlOptions["files"] = isLocal
    ? (context, site) => new LocalFiles(target.url, context, "normalized", site)
    : undefined;
  const source = new SitemapUrls(services, { target, files });
  const listedSites = new Set<string>();
  const downloader = downloaderFor(request, listedSites, services, call);
  const summary = { urls: 0, redirected: 0, failed: 0, unchecked: 0 };
  const underWay: Promise<Trace>[] = [];
  let leftInFile = 0;
  const reasons = new Set<string | undefined>();

  async function deliverFirst(): Promise<void> {
    const { record, ending } = await (underWay.shift() as Promise<Trace>);
    summary.urls++;
    if (record.redirects.length > 0) summary.redirected++;
    if (ending !== "loaded") summary[ending]++;
    if (ending === "unchecked") reasons.add(record.error);
    call.reportPage(underWay.length + leftInFile);
    await request.take(record);
  }

  for await (const step of source.walker.batches(call)) {
    if (step.kind === "file" && leavesOutAddresses(step.file)) {
      call.markIncomplete("Some entries were not checked. Write each as a full URL, like https://example.com/page.");
    }
    if (step.kind !== "rows") continue;
    const urls = urlsOf(step.file);
    leftInFile = (urls?.ends.length ?? step.to) - step.from;
    for (const url of valuesOf(urls, step.from, step.to)) {
      leftInFile--;
      listedSites.add(siteOf(originOf(url)));
      const traced = trace(url, downloader);
      // A cancellation rejects them all, and only the first is awaited.
      traced.catch(() => undefined);
      if (underWay.push(traced) >= READ_AHEAD * services.concurrency) await deliverFirst();
    }
  }
  while (underWay.length > 0) await deliverFirst();
  if (summary.unchecked > 0)
    call.markIncomplete(`${counted(summary.unchecked, "URL")} got no verdict. ${[...reasons].join(". ")}.`);
  if (summary.urls === 0) call.markIncomplete("No URL was found to check. Give a sitemap, or a list of full URLs.");
  return { summary, coverage: source.coverage() };
}
