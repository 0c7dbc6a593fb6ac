// A page of a crawl frontier, in the order of the sitemaps or ranked.

import type { FrontierEntry } from "../answers/frontier.ts";
import type { Coverage } from "../answers/meta.ts";
import type { FrontierRules } from "../answers/rules.ts";
import type { Call } from "../base/call.ts";
import { shortHash } from "../base/hash-set.ts";
import { counted } from "../base/words.ts";
import type { SiteServices, WalkPlan } from "../sources/sitemaps/plan.ts";
import { findNear } from "../sources/sitemaps/position.ts";
import type { Roots } from "../sources/sitemaps/roots.ts";
import { refuseWithoutRobots, UrlFilter, VerdictCounts } from "../urls/filter.ts";
import { type PageToFill, pageThrough, type Run } from "../urls/paging.ts";
import { batchOf } from "../urls/sink.ts";
import { survey } from "../urls/survey.ts";
import { selectionOf } from "./entries.ts";
import { newestFirst, Ranking } from "./ranking.ts";
import { interestUnder } from "./rules.ts";

const RANKED_BATCH = 2048;

export interface FrontierRequest {
  page: PageToFill<FrontierEntry>;
  plan: WalkPlan;
  rules: FrontierRules;
}

export interface FrontierPage {
  coverage: Coverage;
  hasMore: boolean;
  skipped: Record<string, number>;
  unchecked: number;
  /** How many URLs passed the rules, in what has been read. */
  passing: number;
  roots: Roots;
}

async function inSitemapOrder(services: SiteServices, call: Call, request: FrontierRequest): Promise<FrontierPage> {
  const { page, plan, rules } = request;
  const filter = new UrlFilter(rules);
  const counts = new VerdictCounts();
  const { walk, coverage, hasMore } = await pageThrough(services, call, {
    page,
    cap: rules.max_urls,
    plan: { ...plan, removesDuplicates: true },
    async select(event, walk) {
      if (event.kind !== "rows") return undefined;
      const judged = await filter.judge(event, walk);
      const settle = (taken: number): void => {
        const seen = walk.memory.urls;
        seen.truncate(seen.size - (judged.kept.length - taken));
        counts.add(judged, judged.kept[taken]);
      };
      return { ...selectionOf(judged), settle };
    },
  });
  return {
    coverage,
    hasMore,
    skipped: counts.skipped,
    unchecked: counts.of("unchecked"),
    passing: page.run.returned,
    roots: await walk.roots(),
  };
}

/** Where a cursor's page begins. Its position is one step: the count returned and the hash of the last URL. */
function startIn(best: FrontierEntry[], run: Run, call: Call): number {
  const [step] = run.bookmark.position;
  if (!step || shortHash(best[step.row - 1]?.url ?? "") === step.before) return step?.row ?? 0;
  call.warn(
    "The ranking changed between pages. Paging goes on after the last entry returned; start again without the cursor for an exact list.",
  );
  const last = findNear({ length: best.length, version: 0, urlAt: (row) => best[row].url }, step.before, step.row - 1);
  return last < 0 ? step.row : last + 1;
}

async function ranked(
  services: SiteServices,
  call: Call,
  request: FrontierRequest,
  order: "newest" | "priority",
): Promise<FrontierPage> {
  const { plan, rules } = request;
  const { key, run, sink } = request.page;
  const isFirstPage = run.bookmark.position.length === 0;
  const { surveyor, coverage, isFinished, roots, startedAt } = await survey(services, call, {
    key,
    plan: { ...plan, order: order === "newest" ? newestFirst : undefined },
    create: () => new Ranking(new UrlFilter(rules), order, rules.max_urls ?? Infinity),
    pinnedSince: isFirstPage ? undefined : run.bookmark.startedAt,
  });
  // What the ranking passed over belongs to no page in particular, so the first one counts it.
  const answer = {
    coverage,
    roots,
    skipped: (isFirstPage ? surveyor.counts : new VerdictCounts()).skipped,
    unchecked: 0,
    passing: surveyor.counts.of("allowed") + surveyor.counts.of("unchecked"),
  };
  // Part of a ranking is no base for paging: a first page shows the best so far, and a later one waits for the whole.
  if (!isFinished && !isFirstPage) return { ...answer, hasMore: true };
  const best = surveyor.best;
  let row = startIn(best, run, call);
  while (row < best.length && sink.room > 0) {
    const entries = best.slice(row, row + Math.min(RANKED_BATCH, sink.room));
    const taken = await sink.take(batchOf(entries), entries.length);
    answer.unchecked += entries.slice(0, taken).filter(({ robots }) => robots).length;
    run.returned += taken;
    row += taken;
  }
  if (isFirstPage) run.bookmark.startedAt = startedAt;
  run.bookmark.position = [{ row, version: 0, before: shortHash(best[row - 1]?.url ?? ""), at: 0 }];
  return { ...answer, hasMore: isFinished && row < best.length };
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
    return "The frontier is empty: the index dates its files before modified_since. Turn trust_index_dates off to read them.";
  return "The frontier is empty: the sitemaps that were read list no URLs.";
}

export async function buildFrontier(services: SiteServices, call: Call, given: FrontierRequest): Promise<FrontierPage> {
  const { page, rules } = given;
  const checkRoots = ({ robots }: Roots): void => {
    if (rules.respect_robots && robots?.isUnavailable) refuseWithoutRobots(robots);
  };
  const request = { ...given, plan: { ...given.plan, interestIn: interestUnder(rules), checkRoots } };
  const answer = await (rules.order === "sitemap"
    ? inSitemapOrder(services, call, request)
    : ranked(services, call, request, rules.order));
  if (answer.unchecked > 0) {
    call.warn(
      `robots.txt was not checked for ${counted(answer.unchecked, "URL")} on hosts that served no sitemap. Each carries "robots": "unchecked"; the rule same_site drops other sites.`,
    );
  }
  if (page.run.returned === 0 && !answer.hasMore && answer.coverage.sitemaps_read > 0)
    call.warn(explainEmpty(answer.skipped, rules));
  return answer;
}
