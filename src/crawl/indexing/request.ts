import type { Target } from "../../net/target.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { PageRules, PageScope } from "../../store/pages/types.ts";

/** For this long, what is stored serves with no request. */
export const FRESH_MS = 24 * 60 * 60_000;

export interface SiteRequest {
  target: Target;
  rules?: PageRules;
  maxPages: number;
  /** Whatever is stored is checked with the site first. */
  refresh?: boolean;
  /** When links are followed. By default always. */
  crawl?: "auto" | "always" | "never";
  /** The likeliest pages for it are read first, and of a site with more than `maxPages`, only those. */
  question?: string;
  /** How long to wait for the run. By default a third of the call's deadline. */
  patienceMs?: number;
}

export interface StoredSite {
  scope: PageScope;
  coverage: Coverage;
  /** Pages that gave no verdict. What was stored of them is still there. */
  failed: string[];
}

/** What chooses among the pages under the directory, as text; "" if nothing does. */
export function choiceOf({ rules: { include = [], exclude = [] } = {}, crawl = "always" }: SiteRequest): string {
  return include.length + exclude.length === 0 && crawl === "always" ? "" : JSON.stringify([include, exclude, crawl]);
}
