// What the package promises, and all that a consumer's compiler sees: our sources need not suit its settings.
// `api-typecheck.ts` has tsc hold these declarations to the code.
import type { Chunk, ErrorCode, Meta, PageEntry, SitemapEntry, Tools } from "./shapes.ts";

export type * from "./shapes.ts";

export interface ErrorDetails {
  /** Like `private_address`, `robots_disallowed`, `too_large` or `cut_short`. */
  reason?: string;
  /** The HTTP status that the site answered with. */
  status?: number;
  /** Seconds until the site is willing to answer again. */
  retry_after?: number;
  [name: string]: unknown;
}

export interface Options {
  /** Stops the work. The call then throws the signal's reason. */
  signal?: AbortSignal;
  /** Told of each warning as it arises, however many there are. */
  onWarning?: (warning: string) => void;
  /** The longest wait for a byte, 30000 by default. A whole download may take ten times that. */
  timeoutMs?: number;
  /** Requests in flight to one host, those of the process's other calls included. 5 by default. */
  concurrency?: number;
  /** Its first word, up to a slash, is the name that robots.txt is judged for. */
  userAgent?: string;
  /** Sent to the origin of the call's URL alone. A name written as `HOST[:PORT]=Name` goes to that host instead. */
  headers?: Readonly<Record<string, string>>;
  /** HTTP proxies, used in turn. Otherwise HTTP_PROXY and HTTPS_PROXY apply. NO_PROXY always does. */
  proxies?: readonly string[];
  /** Read pages and guess paths whatever robots.txt says. */
  ignoreRobots?: boolean;
  /** Permit every private and loopback address. */
  allowPrivate?: boolean;
  /** Permit these private hosts, each as `host` or `host:port`. */
  allowedHosts?: readonly string[];
  /** Which pages are read in a browser. Otherwise SITEMAP_SCOUT_RENDER, or `auto`: those whose text scripts draw. */
  render?: "auto" | "always" | "never";
  /** The path of that browser. Otherwise SITEMAP_SCOUT_BROWSER, or an installed Chrome, Edge or Chromium. */
  browser?: string;
  /** Run the browser without its sandbox, as root and containers may need. */
  noBrowserSandbox?: boolean;
  /** The folder for page text and snapshots. Otherwise SITEMAP_SCOUT_STORE, or the user's data folder. */
  store?: string;
  /** The most that the store may hold, 2048 by default. */
  storeLimitMb?: number;
}

export interface Failure {
  /** The sitemap file. */
  url: string;
  error: ScoutError;
}

export interface ListOptions extends Options {
  /** Add each entry's images, videos, news and hreflang alternates. */
  extensions?: boolean;
  /** Told of each file that failed or was cut short, and awaited. Without it, the first such file is an error. */
  onFailure?: (failure: Failure) => unknown;
}

export interface PageOptions extends Options {
  /** Give only the pages whose URL matches one of these patterns. */
  include?: readonly string[];
  exclude?: readonly string[];
  /** When links are followed, `always` by default. */
  crawl?: "auto" | "always" | "never";
  /** Pages to request at most, 5000 by default. */
  maxPages?: number;
  /** For a staging server: the production origin, under which its pages are given. */
  standsFor?: string;
  /** Give one record for each passage. */
  chunks?: boolean;
  /** The most characters in a chunk, 2000 by default. */
  chunkSize?: number;
  /** Give only what differs from the last such loop that ran to its end. It writes to the store. */
  changed?: boolean;
  /** With `changed`, gives this job a baseline of its own. */
  name?: string;
  /** With `changed`, accept a site that has shrunk to under half. */
  allowShrink?: boolean;
  /** Told after the last record, and awaited. `meta.coverage.complete` says whether any page is missing. */
  onEnd?: (meta: Meta) => unknown;
}

export type ToolName = keyof Tools;

export interface Answer<Name extends ToolName> {
  meta: Meta;
  data: Tools[Name]["data"];
}

/** Its message gives the cause, then what to do. */
export declare class ScoutError extends Error {
  override readonly name: "ScoutError";
  readonly code: ErrorCode;
  readonly details: ErrorDetails;
  constructor(code: ErrorCode, message: string, details?: ErrorDetails);
}

/** Every entry under a sitemap or an index, in document order, duplicates kept. */
export declare function listUrls(sitemapUrl: string, options?: ListOptions): Promise<SitemapEntry[]>;

/** The entries of `listUrls` as they come, reading only a few files ahead. Leaving the loop stops the downloads. */
export declare function streamUrls(sitemapUrl: string, options?: ListOptions): AsyncGenerator<SitemapEntry, void>;

/** One record for each page of a site, or with `chunks` for each passage. A slow loop holds the crawl back. */
export declare function streamPages(url: string, options: PageOptions & { chunks: true }): AsyncGenerator<Chunk, void>;
export declare function streamPages(
  url: string,
  options?: PageOptions & { chunks?: false },
): AsyncGenerator<PageEntry, void>;
export declare function streamPages(url: string, options?: PageOptions): AsyncGenerator<PageEntry | Chunk, void>;

/** Runs a tool with no deadline or page size. `meta.coverage` says whether anything is missing from it. */
export declare function callTool<Name extends ToolName>(
  name: Name,
  args: Tools[Name]["args"],
  options?: Options,
): Promise<Answer<Name>>;
