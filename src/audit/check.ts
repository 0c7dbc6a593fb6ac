// Requests the URLs of a sitemap or list, several at a time, and gives their records in order.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { ScoutError } from "../base/errors.ts";
import { originOf, siteOf, withoutCredentials } from "../base/urls.ts";
import { CatchAll } from "../crawl/page/catch-all.ts";
import { hasQuery, isHomePage } from "../crawl/page/home.ts";
import { HttpFetcher, sharingWith } from "../crawl/page/http-fetcher.ts";
import type { PageRecord } from "../crawl/page/record.ts";
import { isBotCheck } from "../crawl/page/record.ts";
import { addressesIn, openList } from "../crawl/run/given-list.ts";
import { ListRun } from "../crawl/run/list-run.ts";
import type { Target } from "../net/target.ts";
import type { CheckAnswer, CheckedUrl } from "../schemas/check.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { SitemapServices } from "../sitemaps/walk/plan.ts";
import { withoutFragment } from "../urls/names.ts";
import { causeOf } from "./checks/faults.ts";
import { excuseFor } from "./pages/answers.ts";
import { traitsOf } from "./pages/traits.ts";

const SENT_HOME = "It is sent to the home page";

export interface CheckRequest {
  target: Target;
  isLocal: boolean;
  /** The origin on which each path is requested instead. */
  against: Target | undefined;
  take(record: CheckedUrl): unknown;
}

function recordOf(url: string, page: PageRecord): CheckedUrl {
  const { outcome, error, facts, status = null } = page;
  const redirects = page.redirects.map((hop) => ({
    status: hop.status,
    url: withoutFragment(withoutCredentials(hop.url)),
  }));
  const route = {
    url,
    outcome,
    status: redirects[0]?.status ?? status,
    redirects,
    final_url: page.url,
    final_status: status,
  };
  if (error) return { ...route, error: (isUnchecked(page) && excuseFor(error, true)) || causeOf(error) };
  const { canonicals, title } = traitsOf(page);
  return { ...route, canonical: canonicals[0], noindex: facts.signals.noindexBy ? true : undefined, title };
}

/** A page that was once its own, and now leads to the home page or by way of it. A named part of that page will do. */
function isSentHome(asked: string, { redirects }: PageRecord): boolean {
  const isBareHome = (url: string): boolean => isHomePage(url) && !hasQuery(url);
  // `/?lang=de` is the home page, but `/?p=12` is another.
  const wasHome = isBareHome(asked.replace(/(?<=[?&])(?:hl|lang|language|locale)=[^&]*/i, ""));
  return !wasHome && redirects.some(({ url }) => isBareHome(url) && !/#./.test(url));
}

/** The page that an address ends at, unless the site only sent it home as it does any unknown one. */
function verdictOn(asked: string, page: PageRecord, catchAll: CatchAll): PageRecord {
  if (page.error || ![asked, ...page.redirects.map(({ url }) => url)].some((url) => catchAll.sendsHome(url)))
    return page;
  return {
    ...page,
    outcome: "missing",
    error: new ScoutError("UPSTREAM_ERROR", `${SENT_HOME}, as any unknown address is.`, { reason: "error_page" }),
  };
}

/** Our own limits or a bot check kept it from a verdict. Whatever else is not `ok` has failed. */
function isUnchecked(page: PageRecord): boolean {
  const { error, outcome, status } = page;
  if (!error || isBotCheck(page)) return error !== undefined;
  const hasAnswered = outcome === "blocked" || status !== undefined || error.details.reason === "cut_short";
  return !hasAnswered && excuseFor(error, true) !== undefined;
}

export async function checkAll(
  request: CheckRequest,
  services: SitemapServices,
  call: Call,
): Promise<{ summary: CheckAnswer["summary"]; coverage: Coverage }> {
  const { target, isLocal, against } = request;
  const source = openList(target, isLocal, services);
  const listedSites = new Set<string>();
  // A redirect to the listed host is meant for the server that will take its place.
  const reroute = (url: string): string =>
    against && listedSites.has(siteOf(originOf(url))) ? originOf(against.url) + url.slice(originOf(url).length) : url;
  const http = against ? { credentials: against.credentials, reroute } : sharingWith(source.walker);
  const catchAll = new CatchAll(new HttpFetcher(services, http));
  const { reader } = catchAll;
  const summary = { urls: 0, redirected: 0, failed: 0, unchecked: 0, noindex: 0 };
  const reasons = new Set<string | undefined>();

  async function* urls(): AsyncGenerator<string> {
    for await (const url of addressesIn(source, "checked", call)) {
      listedSites.add(siteOf(originOf(url)));
      yield url;
    }
  }

  for await (const { asked, step } of new ListRun({ reader, urls: urls(), atOnce: services.concurrency }).steps(call)) {
    const page = verdictOn(asked, step as PageRecord, catchAll);
    const record = recordOf(asked, page);
    if (against && !page.error && isSentHome(asked, page)) record.error = SENT_HOME;
    summary.urls++;
    if (record.noindex) summary.noindex++;
    if (record.redirects.length > 0) summary.redirected++;
    if (isUnchecked(page)) {
      summary.unchecked++;
      reasons.add(record.error);
    } else if (record.error) summary.failed++;
    await request.take(record);
  }
  if (summary.unchecked > 0)
    call.markIncomplete(`${counted(summary.unchecked, "URL")} got no verdict. ${[...reasons].join(". ")}.`);
  if (summary.urls === 0) call.markIncomplete("No URL was found to check. Give a sitemap, or a list of full URLs.");
  return { summary, coverage: source.coverage() };
}
