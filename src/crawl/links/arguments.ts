// The arguments of every tool that may follow links.

import * as z from "zod";
import { DEFAULT_MAX_PAGES, maxPages } from "./limits.ts";

const mode = z.enum(["auto", "always", "never"]);

export type CrawlMode = z.infer<typeof mode>;

export const crawlArguments = {
  crawl: mode.optional().meta({ description: "Follow links. auto: where no sitemap lists pages.", default: "auto" }),
  max_pages: maxPages,
};

/** With their defaults, so that to name a default asks the same question as to leave it out. */
export function crawlingOf(args: { crawl?: CrawlMode; max_pages?: number }): { crawl: CrawlMode; maxPages: number } {
  return { crawl: args.crawl ?? "auto", maxPages: args.max_pages ?? DEFAULT_MAX_PAGES };
}
