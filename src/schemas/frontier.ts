import * as z from "zod";
import { FrontierRules } from "./rules.ts";

export const FrontierEntry = z.lazy(() =>
  z.object({
    url: z.string(),
    source_sitemap: z.string(),
    last_modified: z.string().optional(),
    priority: z.string().optional(),
    title: z.string().optional(),
    found_by: z.literal("link").optional().describe("No sitemap lists the URL: a page links to it."),
    robots: z
      .literal("unchecked")
      .optional()
      .describe("The URL is on a host that served no sitemap, so its robots.txt was not asked for."),
  }),
);
export type FrontierEntry = z.infer<typeof FrontierEntry>;

export const FrontierAnswer = z.lazy(() =>
  z.object({
    seed_url: z.string(),
    total_urls: z.int().describe("In this page."),
    sitemaps_processed: z.int(),
    rules_applied: FrontierRules,
    skipped: z.record(z.string(), z.int()).describe("What this page passed over, by reason."),
    crawl_delay: z.number().optional(),
    reached_max_urls: z.boolean().optional(),
    frontier: z.array(FrontierEntry),
  }),
);
