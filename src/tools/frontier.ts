import * as z from "zod";
import type { FrontierEntry, FrontierRules } from "../answers/shapes.ts";
import { buildFrontier } from "../frontier/frontier.ts";
import { parseTarget } from "../net/target.ts";
import { filterRules, pagingArguments, siteUrl, withDefaults } from "./arguments.ts";
import { cautiously, MAX_LIMIT, Page, questionOf } from "./page.ts";
import { type Context, defineTool } from "./tool.ts";

const rulesSchema = z.strictObject({
  ...filterRules,
  max_urls: z.int().min(1).optional().describe("A cap over all pages."),
  order: z
    .enum(["sitemap", "newest", "priority"])
    .optional()
    .meta({ description: "newest and priority read the whole site, and give its best max_urls.", default: "sitemap" }),
});

function rulesToApply(given: z.output<typeof rulesSchema> | undefined, { services, call }: Context): FrontierRules {
  const rules: FrontierRules = { ...withDefaults(given, services), order: given?.order ?? "sitemap" };
  if (rules.order === "sitemap" || !call.hasDeadline || (rules.max_urls ?? Infinity) <= MAX_LIMIT) return rules;
  return { ...rules, max_urls: MAX_LIMIT };
}

export const buildCrawlFrontier = defineTool({
  name: "build_crawl_frontier",
  title: "Build a crawl frontier",
  description:
    "Lists a web site's page URLs, ready to crawl: from all its sitemaps, unique, filtered by rules and allowed by robots.txt. " +
    'Use it for every URL of a section (rules.include, with a pattern from outline_site) or for what is new (rules.order "newest" with max_urls, or modified_since). ' +
    "A site may have millions, so call outline_site first for its size, and use search_site to find pages on a topic. " +
    "Pass meta.pagination.next_cursor back until it is null.",
  command: { name: "frontier", summary: "List a site's unique, allowed page URLs", positionals: ["seed_url"] },
  input: z.strictObject({
    seed_url: siteUrl,
    rules: rulesSchema.optional().describe("Which URLs to keep, and in what order."),
    ...pagingArguments,
  }),
  output: () =>
    z.object({
      seed_url: z.string(),
      total_urls: z.int().describe("In this page."),
      sitemaps_processed: z.int(),
      rules_applied: z.object({}),
      skipped: z.object({}).describe("What this page passed over, by reason."),
      crawl_delay: z.number().optional(),
      frontier: z.array(
        z.object({ url: z.string(), source_sitemap: z.string(), last_modified: z.string().optional() }),
      ),
    }),

  async run(args, context) {
    const target = parseTarget(args.seed_url);
    const rules = rulesToApply(args.rules, context);
    const page = new Page<FrontierEntry>(questionOf("frontier", target, rules), args, context);
    const { coverage, hasMore, skipped, roots, passing } = await buildFrontier(context.services, context.call, {
      page,
      rules,
      plan: {
        target,
        refresh: args.refresh,
        level: "normalized",
        discovery: {},
        filesAhead: rules.order === "sitemap" ? cautiously(page.sink, rules.max_urls) : undefined,
      },
    });
    if (rules.max_urls !== args.rules?.max_urls && (args.rules?.max_urls !== undefined || passing > MAX_LIMIT)) {
      context.call.warn(
        `An ordered frontier holds at most the best ${MAX_LIMIT} URLs. Narrow it by rules, or use the command for more.`,
      );
    }
    const crawl_delay = roots.robots?.file.forAgent(rules.robots_agent).crawlDelay;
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
