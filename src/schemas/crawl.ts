// The arguments of every tool that may follow links.
import * as z from "zod";

export const DEFAULT_MAX_PAGES = 5000;
export const MAX_PAGES = 200_000;

export const maxPages = z
  .int()
  .min(1)
  .max(
    MAX_PAGES,
    `the limit is ${MAX_PAGES} pages. A larger crawl belongs to Scrapy-Redis or Crawlee, which the command frontier can feed`,
  )
  .optional()
  .meta({ description: "Pages to request at most.", default: DEFAULT_MAX_PAGES });

const mode = z.enum(["auto", "always", "never"]);

export type CrawlMode = z.infer<typeof mode>;

/** For the tools that read pages' text. */
export const crawlForText = mode
  .optional()
  .meta({ description: "Follow links. never: read only listed pages.", default: "always" });

export const allowShrink = z.boolean().optional().describe("Accept as news what seems to be an outage.");

export const crawlArguments = {
  crawl: mode.optional().meta({ description: "Follow links. auto: where no sitemap lists pages.", default: "auto" }),
  max_pages: maxPages,
};

/** Fills in the defaults, so that passing a default gives the same cursor and cache key as leaving it out. */
export function crawlingOf(args: { crawl?: CrawlMode; max_pages?: number }): { crawl: CrawlMode; maxPages: number } {
  return { crawl: args.crawl ?? "auto", maxPages: args.max_pages ?? DEFAULT_MAX_PAGES };
}
