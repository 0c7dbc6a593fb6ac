import type { Call } from "../../base/call.ts";
import type { HttpClient } from "../client.ts";
import type { Chain } from "../redirects.ts";
import type { Scheduler } from "../scheduler.ts";
import { addHeader, type SiteHeaders } from "../site-headers.ts";
import { authorizationFor, type Credentials } from "../target.ts";
import type { Cache, CachedResponse, Download, FreshnessPolicy } from "./cache.ts";

/** The long-lived parts that asking a site needs. */
export interface HttpServices {
  client: HttpClient;
  cache: Cache;
  /** Commands and library calls keep no other download, but share each robots.txt while it is fresh. */
  robotsCache: Cache;
  scheduler: Scheduler;
  headers: SiteHeaders;
  userAgent: string;
  concurrency: number;
  ignoreRobots: boolean;
}

export interface ContextOptions {
  credentials?: Credentials;
  freshness: FreshnessPolicy;
  /** Where to request a URL, if not at its own address. */
  reroute?: (url: string) => string;
}

/** One call's dealings with a site: its credentials, and how fresh its copies must be. */
export class RequestContext<Services extends HttpServices = HttpServices> {
  readonly services: Services;
  readonly call: Call;
  readonly reroute: (url: string) => string;
  /** Until when everything that was used stays fresh. */
  freshUntil = Number.POSITIVE_INFINITY;
  readonly #options: ContextOptions;

  constructor(services: Services, call: Call, options: ContextOptions) {
    this.services = services;
    this.call = call;
    this.reroute = options.reroute ?? ((url) => url);
    this.#options = options;
  }

  /** One hop, through the cache. Given its `chain`, the hop sends and takes cookies. */
  async download<T>(download: Download<T> & { accept: string; chain?: Chain }): Promise<CachedResponse<T>> {
    const { url, accept, chain } = download;
    const hasCookie = chain !== undefined && chain.cookieFor(url) !== "";
    // A cookie may stand for what was shown at the start of its chain, on another origin.
    const shown = (hasCookie ? [url, chain.start] : [url]).map((address) => this.headersFor(address));
    const key = `${chain?.keyOf(url) ?? url} ${JSON.stringify(shown)}`;
    const headers = { accept, ...this.headersFor(url, chain) };
    // The cookie may be another than that which a copy was the answer to.
    const freshness = hasCookie ? { ...this.#options.freshness, revalidate: true } : this.#options.freshness;
    const copy = await this.services[download.kind === "robots" ? "robotsCache" : "cache"].get(download, {
      call: this.call,
      freshness,
      headers,
      key,
    });
    chain?.takeCookies(url, copy.headers);
    return copy;
  }

  /** What this caller shows to this URL's site alone. */
  headersFor(url: string, chain?: Chain): Record<string, string> {
    const headers = this.services.headers.for(url);
    const authorization = authorizationFor(url, this.#options.credentials);
    if (authorization) headers.authorization = authorization;
    const cookie = chain?.cookieFor(url);
    if (cookie) addHeader(headers, "cookie", cookie);
    return headers;
  }

  /** Notes that the answer rests on this copy. */
  use({ confirmedAt, freshUntil }: Pick<CachedResponse<unknown>, "confirmedAt" | "freshUntil">): void {
    this.call.used(confirmedAt, freshUntil);
    this.freshUntil = Math.min(this.freshUntil, freshUntil);
  }
}
