// What a crawl is given, and what it hands out.

import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";

/** What a crawl must know of a page. A loader adds whatever its consumer wants. */
export interface CrawledPage {
  links: readonly { url: string; isNofollow?: boolean; label?: string }[];
  title?: string;
  canonical?: string;
  isNofollow?: boolean;
  needsScripts?: boolean;
  /** It answered with something that is no page, such as an image or a feed. */
  isAsset?: boolean;
  /** It is a login that a redirect led to. That is a page like another, unless it stands in for the start page. */
  loginWall?: ScoutError;
  /** Its size, which bounds how many pages are held ahead. */
  bytes?: number;
  /** The visible text, a block a line. Asked for only where a trap is possible. */
  text(): string;
}

export interface LoadedRedirect<Page> {
  redirect: string;
  status?: number;
  /** Requests the target as part of the same chain, with its cookies. */
  follow?(call: Call): Promise<Loaded<Page>>;
}

export type Loaded<Page> = { page: Page } | LoadedRedirect<Page>;

export interface PageLoader<Page> {
  /** One hop. Whatever it throws is that address's failure. */
  load(url: string, call: Call): Promise<Loaded<Page>>;
  /** An origin's robots.txt, if it is to be obeyed. */
  rulesOf?(origin: string, call: Call): Promise<AgentRules | undefined>;
}

/** Higher is read sooner. */
export type Priority = (url: string, label: string) => number;

export interface CrawlPlan<Page> {
  start: string;
  loader: PageLoader<Page>;
  /** A link and its redirects count as one. */
  maxPages: number;
  /** Loads under way at one time. It has no bearing on the order. */
  atOnce: number;
  /** Pages that sitemaps list. They help to settle the directory, and are never taken for a trap. */
  listed?: Iterable<string>;
  /** Like `https://example.com/docs/`. By default the directory of `start`. */
  directory?: string;
  /** A listed page is known to lie under `start`, which is therefore a directory. */
  isDirectory?: boolean;
  exclude?: UrlMatcher;
  /** What the caller asked for by name is no trap. */
  include?: UrlMatcher;
  priority?: Priority;
  followsNofollow?: boolean;
}

export type LinkRefusal = "outside" | "asset" | "action" | "excluded" | "robots";

export interface Judgement {
  /** What the crawl calls the address. */
  url: string;
  refusal?: LinkRefusal;
}

/** What became of one address. */
export type CrawlOutcome<Page> = {
  url: string;
  /** The page that linked to it; empty for the start and for a listed page. */
  from: string;
  /** The address before redirects. */
  asked: string;
} & (
  | {
      kind: "page";
      page: Page;
      /** `url`, or the canonical address that it folds into. Undefined if that came before, and for an asset. */
      entry: string | undefined;
    }
  | { kind: "redirect"; to: string; status?: number }
  | {
      kind: "failed";
      error: ScoutError;
      /** It is missing or forbidden, so the crawl lacks nothing that it could have had. */
      isGone: boolean;
    }
);

export interface PageCounts {
  read: number;
  failed: number;
  /** Still to be read. */
  pending: number;
  /** Past the cap, or in a trap. */
  left: number;
}
