import { askSite } from "./ask/tool.ts";
import { auditSitemaps } from "./audit.ts";
import { trackChanges } from "./changes.ts";
import { checkUrls } from "./check.ts";
import { discoverSitemaps } from "./discover.ts";
import { fetchPage } from "./fetch/tool.ts";
import { buildCrawlFrontier } from "./frontier/tool.ts";
import { listSitemapUrls } from "./list.ts";
import { outlineSite } from "./outline/tool.ts";
import { listPages } from "./pages/tool.ts";
import { saveSite } from "./save/tool.ts";
import { searchSite } from "./search/tool.ts";
import { forgetInStore, listStore } from "./store.ts";
import type { Command, Tool } from "./tool.ts";

/** Every tool, in the order in which a model should think of them, and then what only the shell can run. */
export const COMMANDS: readonly Command[] = [
  askSite,
  outlineSite,
  searchSite,
  fetchPage,
  buildCrawlFrontier,
  trackChanges,
  discoverSitemaps,
  listSitemapUrls,
  auditSitemaps,
  checkUrls,
  saveSite,
  listPages,
  listStore,
  forgetInStore,
];

export const TOOLS = COMMANDS.filter((record): record is Tool => "annotations" in record);
