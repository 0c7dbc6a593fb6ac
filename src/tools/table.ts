import { askSite } from "./ask.ts";
import { auditSitemaps } from "./audit.ts";
import { checkUrls } from "./check.ts";
import { discoverSitemaps } from "./discover.ts";
import { fetchPage } from "./fetch.ts";
import { buildCrawlFrontier } from "./frontier.ts";
import { listSitemapUrls } from "./list.ts";
import { outlineSite } from "./outline.ts";
import { searchSite } from "./search.ts";
import type { Command, Tool } from "./tool.ts";

/** Every tool, in the order in which a model should think of them, and then what only the shell can run. */
export const COMMANDS: readonly Command[] = [
  askSite,
  outlineSite,
  searchSite,
  fetchPage,
  buildCrawlFrontier,
  discoverSitemaps,
  listSitemapUrls,
  auditSitemaps,
  checkUrls,
];

export const TOOLS = COMMANDS.filter((record): record is Tool => "annotations" in record);
