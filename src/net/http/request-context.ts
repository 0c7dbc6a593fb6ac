import type { Call } from "../../base/call.ts";
import type { HttpClient } from "../client.ts";
import type { Chain } from "../redirects.ts";
import type { Scheduler } from "../scheduler.ts";
import { addHeader, type SiteHeaders } from "../site-headers.ts";
import { authorizationFor, type Credentials } from "../target.ts";
import type { Cache, CachedResponse, Download, FreshnessPolicy } from "./cache.ts";

/** The long-lived services that a request needs. */
export interface HttpServices {
  client: HttpClient;
  cache: Cache;
  /** A separate cache, because commands and library calls cache robots.txt and nothing else. */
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

/** What all of one call's requests to a site share: credentials, and how fresh a cached copy must be. */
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

  /** Downloads one URL through the cache, without following a redirect. With a `chain`, it sends and stores cookies. */
  async download<T>(download: Download<T> & { accept: string; chain?: Chain }): Promise<CachedResponse<T>> {
    const { url, accept, chain } = download;
    const hasCookie = chain !== undefined && chain.cookieFor(url) !== "";
    // A cookie may have been granted for the headers sent at the start of its chain, so those are part of the key too.
    const ownHeaders = (hasCookie ? [url, chain.start] : [url]).map((address) => this.headersFor(address));
    const key = `${chain?.keyOf(url) ?? url} ${JSON.stringify(ownHeaders)}`;
    const headers = { accept, ...this.headersFor(url, chain) };
    // The cached copy may have been the response to a different cookie.
    const freshness = hasCookie ? { ...this.#options.freshness, revalidate: true } : this.#options.freshness;
    const cache = download.kind === "robots" ? this.services.robotsCache : this.services.cache;
    const copy = await cache.get(download, { call: this.call, freshness, headers, key });
    chain?.takeCookies(url, copy.headers);
    return copy;
  }

  /** The caller's own headers, credentials and cookies for this URL. */
  headersFor(url: string, chain?: Chain): Record<string, string> {
    const headers = this.services.headers.for(url);
    const authorization = authorizationFor(url, this.#options.credentials);
    if (authorization) headers.authorization = authorization;
    const cookie = chain?.cookieFor(url);
    if (cookie) addHeader(headers, "cookie", cookie);
    return headers;
  }

  /** Records that the answer depends on this copy. */
  use({ confirmedAt, freshUntil }: Pick<CachedResponse<unknown>, "confirmedAt" | "freshUntil">): void {
    this.call.noteFreshness(confirmedAt, freshUntil);
    this.freshUntil = Math.min(this.freshUntil, freshUntil);
  }
}
