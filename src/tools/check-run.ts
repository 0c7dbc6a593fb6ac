// Requests the URLs of a sitemap or list, several at a time, and gives their records in order.
import type { CheckAnswer, CheckedUrl } from "../answers/check.ts";
import { type Trace, trace } from "../audit/pages/trace.ts";
import { counted } from "../base/counted.ts";
import { safeLine } from "../base/safe-text.ts";
import { originOf, siteOf } from "../base/urls.ts";
import { PageDownloader } from "../http/pages.ts";
import { Visit } from "../http/visit.ts";
import { parseTarget, type Target } from "../net/target.ts";
import { usageError } from "../settings.ts";
import { mayBeHtml } from "../sources/links/loader.ts";
import { LocalFiles } from "../sources/sitemaps/local-files.ts";
import { type SitemapUrlOptions, SitemapUrls } from "../sources/sitemaps/urls.ts";
import type { Sink } from "../urls/sink.ts";
import type { CheckArguments } from "./check.ts";
import type { Context, Result } from "./tool.ts";

/** Times the concurrency, so that one slow answer does not leave the others idle. */
const READ_AHEAD = 8;

/** Like `404 https://a.test/old -> https://a.test/new (301)`. */
function lineOf({ url, redirects, final_url, final_status, noindex, canonical, error }: CheckedUrl): string {
  const route = redirects.length > 0 ? ` -> ${final_url} (${redirects.map(({ status }) => status).join(", ")})` : "";
  const notes = [
    (final_status ?? 0) < 400 && error,
    noindex && "noindex",
    canonical && canonical !== final_url && canonical !== url && `canonical ${canonical}`,
  ];
  const remarks = notes.filter(Boolean).join("; ");
  return `${safeLine(`${final_status ?? "---"} ${url}${route}${remarks && ` [${remarks}]`}`)}\n`;
}

function downloaderFor(
  target: Target,
  against: Target | undefined,
  listedSites: Set<string>,
  { services, call }: Context,
): PageDownloader {
  // A redirect to the listed host is meant for the server that will take its place.
  const reroute = (url: string): string =>
    against && listedSites.has(siteOf(originOf(url))) ? originOf(against.url) + url.slice(originOf(url).length) : url;
  const { credentials } = against ?? target;
  const visit = new Visit(services, call, {
    credentials,
    reroute,
    freshness: { since: call.startedAt, revalidate: false },
  });
  return new PageDownloader(visit, { prefers: "html", obeysRobots: !services.ignoreRobots, wantsBody: mayBeHtml });
}

export async function runCheck(args: CheckArguments, context: Context): Promise<Result<CheckAnswer>> {
  const { services, call, localFile, otherFiles } = context;
  if (otherFiles?.against) throw usageError("--against takes an origin like https://new.example.com, not a file.");
  const target: Target = localFile === undefined ? parseTarget(args.url) : { url: localFile };
  const files: SitemapUrlOptions["files"] =
    localFile === undefined ? undefined : (visit, site) => new LocalFiles(localFile, visit, "normalized", site);
  const source = new SitemapUrls(services, { target, files });
  const listedSites = new Set<string>();
  const downloader = downloaderFor(target, args.against ? parseTarget(args.against) : undefined, listedSites, context);
  const sink = context.sink as Sink<CheckedUrl> | undefined;
  const data: CheckAnswer = { summary: { urls: 0, redirected: 0, failed: 0, unchecked: 0 }, results: [] };
  const { summary } = data;
  const underWay: Promise<Trace>[] = [];
  const reasons = new Set<string | undefined>();

  async function deliverFirst(): Promise<void> {
    const { record, ending } = await (underWay.shift() as Promise<Trace>);
    summary.urls++;
    if (record.redirects.length > 0) summary.redirected++;
    if (ending !== "loaded") summary[ending]++;
    if (ending === "unchecked") reasons.add(record.error);
    call.report({ pagesRead: summary.urls });
    if (sink) await sink.take({ length: 1, entries: () => [record], lines: () => lineOf(record) }, 1);
    else data.results.push(record);
  }

  for await (const { urls } of source.batches(call)) {
    for (const url of urls) {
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
  return { data, source: target.url, coverage: source.coverage() };
}
