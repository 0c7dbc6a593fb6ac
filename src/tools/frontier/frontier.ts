// A page of a crawl frontier, in the order of its source or ranked.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { option, turnOff } from "../../base/message.ts";
import { pathStartOf, shortened } from "../../base/urls.ts";
import type { FrontierEntry } from "../../schemas/frontier.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { FrontierRules } from "../../schemas/rules.ts";
import { SeenUrls } from "../../urls/catch-up.ts";
import { UrlFilter } from "../../urls/filter.ts";
import { type PageToFill, pageThrough } from "../../urls/paging.ts";
import type { Sessions } from "../../urls/sessions.ts";
import type { Site, UrlBatch, UrlSource } from "../../urls/source.ts";
import { survey } from "../../urls/survey.ts";
import { VerdictCounts } from "../../urls/verdicts.ts";
import { type RankedBatch, Ranking, rankedSource, selectRanked } from "./ranking.ts";
import { selectionOf } from "./selection.ts";

interface FrontierRequest {
  page: PageToFill<FrontierEntry>;
  rules: FrontierRules;
  refresh?: boolean;
  /** Called once for each run, in each process that serves it. */
  openSource(): UrlSource;
}

interface FrontierPage {
  coverage: Coverage;
  hasMore: boolean;
  skipped: Record<string, number>;
  /** The entries that robots.txt was not checked for. */
  unchecked: number;
  /** How many URLs passed the rules, in what has been read. */
  passing: number;
  /** Whether entries have started to lie outside the seed's path. */
  hasLeftPath: boolean;
  site: Site;
}

function isOutside(url: string, { path }: Site): boolean {
  return !`${url}/`.startsWith(path, pathStartOf(url));
}

async function inSourceOrder(sessions: Sessions, call: Call, request: FrontierRequest): Promise<FrontierPage> {
  const { page, rules } = request;
  const counts = new VerdictCounts();
  const isFirstPage = !page.run.position;
  let hasLeftPath = false;
  const { listing, coverage, hasMore, isDone } = await pageThrough(sessions, call, {
    page,
    cap: rules.max_urls,
    async open() {
      const source = request.openSource();
      const filter = new UrlFilter(source, rules);
      if (isFirstPage) await filter.checkRobots(call);
      return { source, filter, seen: filter.seen, isWithinPath: true };
    },
    async select(batch: UrlBatch, kept) {
      const site = await kept.source.site(call);
      const judged = await kept.filter.judge(batch, call);
      const leavesPath =
        kept.isWithinPath && site.path !== "/" && judged.kept.some((row) => isOutside(batch.urls[row], site));
      if (leavesPath) kept.isWithinPath = false;
      const onTaken = (end: number): void => {
        counts.add(judged, end);
        hasLeftPath ||= leavesPath;
      };
      return { ...selectionOf(judged), onTaken };
    },
  });
  listing.filter.advise(counts, isDone, call);
  const unchecked = counts.of("unchecked");
  const passing = page.run.returned;
  const site = await listing.source.site(call);
  return { coverage, hasMore, skipped: counts.skipped, unchecked, passing, hasLeftPath, site };
}

async function ranked(sessions: Sessions, call: Call, request: FrontierRequest): Promise<FrontierPage> {
  const { page, rules, refresh } = request;
  const isFirstPage = !page.run.position;
  const { surveyor, coverage, isFinished, startedAt } = await survey(sessions, call, {
    key: page.key,
    refresh,
    create: () => new Ranking(request.openSource(), rules),
    pinnedSince: isFirstPage ? undefined : page.run.startedAt,
  });
  const { counts, best } = surveyor;
  const site = await surveyor.source.site(call);
  const answer = {
    coverage,
    site,
    // What the ranking skipped belongs to no particular page, so it is counted on the first.
    skipped: (isFirstPage ? counts : new VerdictCounts()).skipped,
    unchecked: 0,
    passing: counts.of("allowed") + counts.of("unchecked"),
    hasLeftPath: isFirstPage && site.path !== "/" && best.ids.some((id) => isOutside(best.candidates.urlAt(id), site)),
  };
  // An unfinished ranking cannot be paged. A first page shows the best so far, and a later one waits for it to finish.
  if (!isFinished && !isFirstPage) return { ...answer, hasMore: true };
  // The ranking may be older than this call, so the cursor records its start for later pages to find it by.
  if (isFirstPage) page.run.startedAt = startedAt;
  const end = await pageThrough(sessions, call, {
    page,
    cap: rules.max_urls,
    open: () => ({ source: rankedSource(best, coverage), seen: new SeenUrls() }),
    select(batch: RankedBatch, { seen }) {
      const selection = selectRanked(batch, seen);
      const onTaken = (end: number): void => {
        answer.unchecked += selection.rows.filter(
          (row) => row < end && batch.candidates.isUnchecked(batch.ids[row]),
        ).length;
      };
      return { ...selection, onTaken };
    },
  });
  return { ...answer, coverage: end.coverage, hasMore: isFinished && end.hasMore };
}

function explainEmpty(skipped: Record<string, number>, rules: FrontierRules): string {
  const reasons = Object.entries(skipped).filter(([, count]) => count > 0);
  if (reasons.length > 0) {
    const counts = reasons.map(([reason, count]) => `${reason}: ${count}`).join(", ");
    return `The frontier is empty because every URL was skipped (${counts}). Loosen the rules; an outline of the site gives patterns that match.`;
  }
  if (rules.sitemaps?.length)
    return "The frontier is empty: no file with URLs matches the sitemaps rule. Discover the site's sitemaps to see their names.";
  if (rules.trust_index_dates && rules.modified_since)
    return `The frontier is empty: the index dates its files before ${option("modified_since")}. To read them, ${turnOff("rules.trust_index_dates")}.`;
  return "The frontier is empty: the sitemaps that were read list no URLs.";
}

export async function buildFrontier(sessions: Sessions, call: Call, request: FrontierRequest): Promise<FrontierPage> {
  const { page, rules } = request;
  const answer = await (rules.order === "sitemap" ? inSourceOrder : ranked)(sessions, call, request);
  if (answer.unchecked > 0) {
    call.warn(
      `robots.txt was not checked for ${counted(answer.unchecked, "URL")} on hosts that served no sitemap. Each carries "robots": "unchecked"; ${option("rules.same_site")} drops other sites.`,
    );
  }
  if (answer.hasLeftPath && !rules.include?.length) {
    const path = JSON.stringify(shortened(answer.site.path));
    call.warn(
      `This frontier is of the whole site, not only of ${path}. To keep to that part, give ${path} as ${option("include")}.`,
    );
  }
  const hasRead = answer.coverage.sitemaps_read > 0 || Object.values(answer.skipped).some(Boolean);
  if (page.run.returned === 0 && !answer.hasMore && hasRead) call.warn(explainEmpty(answer.skipped, rules));
  return answer;
}
