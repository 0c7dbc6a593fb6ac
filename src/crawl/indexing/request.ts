import type { PageConverter } from "../../content/converter.ts";
import type { Target } from "../../net/target.ts";
import type { CrawlMode } from "../../schemas/crawl.ts";
import type { SitemapServices } from "../../sitemaps/walk/plan.ts";
import type { PageRules } from "../../urls/scope.ts";
import type { Sessions } from "../../urls/sessions.ts";
import type { StoreServices } from "../page/stored-pages.ts";

/** The long-lived parts that reading a site's text needs. */
export interface TextServices extends SitemapServices, StoreServices {
  converter: PageConverter;
  sessions: Sessions;
}

export interface SiteRequest {
  target: Target;
  rules?: PageRules;
  maxPages: number;
  /** Whatever is stored is checked with the site first. */
  refresh?: boolean;
  /** When links are followed. By default always. */
  crawl?: CrawlMode;
  /** The likeliest pages for it are read first, and of a site with more than `maxPages`, only those. */
  question?: string;
  /** Further words that choose those pages. */
  terms?: string[];
  /** How long to wait for the run. By default a third of the call's deadline. */
  patienceMs?: number;
}

/** What chooses among the pages under the directory, or has them all rendered, as text; "" if nothing does. */
export function choiceOf(request: SiteRequest, services?: Pick<TextServices, "render">): string {
  const { rules: { include = [], exclude = [] } = {}, crawl = "always" } = request;
  const pages =
    include.length + exclude.length === 0 && crawl === "always" ? "" : JSON.stringify([include, exclude, crawl]);
  return services?.render === "always" ? `${pages} rendered` : pages;
}
