import { originOf } from "../../base/urls.ts";
import type { PageConverter } from "../../content/converter.ts";
import type { Target } from "../../net/target.ts";
import type { CrawlMode } from "../../schemas/crawl.ts";
import type { SitemapServices } from "../../sitemaps/walk/plan.ts";
import type { KnownAddress, PageScope } from "../../store/pages/rows.ts";
import type { PageRules } from "../../urls/scope.ts";
import type { Sessions } from "../../urls/sessions.ts";
import type { StoreServices } from "../page/stored-pages.ts";
import type { Interest } from "./likelihood.ts";

/** The long-lived parts that reading a site's text needs. */
export interface TextServices extends SitemapServices, StoreServices {
  converter: PageConverter;
  sessions: Sessions;
}

export type KnownPage = Required<Pick<KnownAddress, "url" | "likeness" | "isListed">>;

export interface SiteRequest {
  target: Target;
  rules?: PageRules;
  maxPages: number;
  /** Whatever is stored is checked with the site first. */
  refresh?: boolean;
  /** When links are followed. By default always. */
  crawl?: CrawlMode;
  /** A result with far fewer pages than the last is taken for news. */
  allowsShrink?: boolean;
  /** The pages that a saved copy has from earlier runs. */
  savedPages?: KnownPage[];
  /** The likeliest pages for it are read first, and of a site with more than `maxPages`, only those. */
  question?: string;
  /** Further words that choose those pages. */
  terms?: string[];
  /** Whether what is stored answers the question well. With it, a call may end before the run does. */
  hasAnswer?(scope: PageScope): Promise<boolean>;
  /** How long to wait for the run. By default a third of the call's deadline. */
  patienceMs?: number;
}

/** A key for the rules, the crawl mode and rendering, which decide what a run stores. It is "" for the defaults. */
export function choiceOf(request: SiteRequest, services?: Pick<TextServices, "render">): string {
  const { rules: { include = [], exclude = [] } = {}, crawl = "always" } = request;
  const pages =
    include.length + exclude.length === 0 && crawl === "always" ? "" : JSON.stringify([include, exclude, crawl]);
  return services?.render === "always" ? `${pages} rendered` : pages;
}

export function interestOf({ question = "", terms, rules }: SiteRequest): Interest {
  return { question, terms, rules };
}

/** Equal for requests that have the same likeliest pages. */
export function topicOf({ question = "", terms = [] }: Pick<SiteRequest, "question" | "terms">): string {
  return [question, ...terms].join("\n");
}

/** What the store calls a run's start. For a question a page stands for its manual, so its runs are kept apart. */
export function startKeyOf({ target: { url }, question }: SiteRequest): string {
  return question && url !== `${originOf(url)}/` ? `${url} as a manual` : url;
}
