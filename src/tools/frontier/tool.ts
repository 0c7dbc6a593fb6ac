import * as z from "zod";
import { withCutOff } from "../../base/dates/moments.ts";
import { SiteSource } from "../../crawl/source/site.ts";
import { parseTarget } from "../../net/target.ts";
import { crawlArguments, crawlingOf } from "../../schemas/crawl.ts";
import { FrontierAnswer, type FrontierEntry } from "../../schemas/frontier.ts";
import { type FrontierRules, frontierRules } from "../../schemas/rules.ts";
import { pagingArguments, siteUrl, WITHOUT_PAGES, withDefaults } from "../arguments.ts";
import { MAX_LIMIT, questionOf, ResultPage } from "../result-page.ts";
import { type Context, defineTool, READS_THE_WEB } from "../tool.ts";
import { buildFrontier } from "./frontier.ts";

function rulesToApply(given: z.output<typeof frontierRules> | undefined, { services }: Context): FrontierRules {
  const rules: FrontierRules = { ...withDefaults(given, services), order: given?.order ?? "sitemap" };
  if (rules.order === "sitemap" || !services.isServer || (rules.max_urls ?? Infinity) <= MAX_LIMIT) return rules;
  return { ...rules, max_urls: MAX_LIMIT };
}

export const buildCrawlFrontier = defineTool({
  name: "build_crawl_frontier",
  title: "Build a crawl frontier",
  description:
    "Lists the page URLs of a web site or of a section, ready to crawl: unique, allowed by robots.txt, and from all its sitemaps or else its links. " +
    'For a section give rules.include; for the latest pages, rules.order "newest" with max_urls, or rules.modified_since. ' +
    "Pass meta.pagination.next_cursor back until it is null. " +
    "A site may have millions, so learn its size from outline_site first. " +
    "To find one page, use search_site instead.",
  annotations: READS_THE_WEB,
  command: {
    name: "frontier",
    summary: "List a site's unique, allowed page URLs",
    positionals: { seed_url: "URL" },
    takesSites: true,
    flagHelp: WITHOUT_PAGES,
    entries: {
      columns: () => ["url", "source_sitemap", "last_modified", "priority", "title", "robots", "found_by"],
      areCrawlable: true,
    },
  },
  input: z.strictObject({
    seed_url: siteUrl,
    rules: frontierRules.optional().describe("Which URLs to keep, and in what order."),
    ...crawlArguments,
    ...pagingArguments,
  }),
  output: FrontierAnswer,

  async run(args, context) {
    const target = parseTarget(args.seed_url);
    const crawling = crawlingOf(args);
    const asked = rulesToApply(args.rules, context);
    const page = new ResultPage<FrontierEntry>(questionOf("frontier", target, [asked, crawling]), args, context);
    const rules = withCutOff(asked, page.run.startedAt);
    const { services, call } = context;
    const { refresh } = args;
    const options = { target, rules, refresh, ...crawling, isExact: true, newestFirst: rules.order === "newest" };
    const openSource = (): SiteSource => new SiteSource(services, options);
    const request = { page, rules, refresh, openSource };
    const { coverage, hasMore, skipped, site, passing } = await buildFrontier(services.sessions, call, request);
    if (rules.max_urls !== args.rules?.max_urls) {
      const limit = `An ordered frontier holds at most the best ${MAX_LIMIT} URLs. Narrow it by rules, or use the command for more.`;
      if (passing > MAX_LIMIT && page.run.returned === MAX_LIMIT) call.markIncomplete(limit);
      else if (passing > MAX_LIMIT || args.rules?.max_urls !== undefined) call.warn(limit);
    }
    const crawl_delay = site.robots?.file.forAgent(rules.robots_agent).crawlDelay;
    const data = {
      seed_url: target.url,
      total_urls: page.count,
      sitemaps_processed: coverage.sitemaps_read,
      rules_applied: rules,
      skipped,
      ...(crawl_delay !== undefined && { crawl_delay }),
      ...(page.run.returned === rules.max_urls && { reached_max_urls: true }),
      frontier: page.entries,
    };
    return { data, source: target.url, coverage, nextCursor: page.cursorIf(hasMore) };
  },
});
