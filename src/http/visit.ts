import type { Call } from "../base/call.ts";
import type { HttpClient } from "../net/client.ts";
import type { Credentials } from "../net/target.ts";
import type { Cache, Copy, Download, Freshness } from "./cache.ts";

/** The long-lived parts that asking a site needs. */
export interface HttpServices {
  client: HttpClient;
  cache: Cache;
  userAgent: string;
  concurrency: number;
  ignoreRobots: boolean;
}

export interface VisitOptions {
  credentials?: Credentials;
  freshness: Freshness;
  /** Where to request a URL, if not at its own address. */
  reroute?: (url: string) => string;
}

/** One call's dealings with a site: its credentials, and how fresh its copies must be. */
export class Visit<Services extends HttpServices = HttpServices> {
  readonly services: Services;
  readonly call: Call;
  readonly reroute: (url: string) => string;
  /** Until when everything that was used stays fresh. */
  freshUntil = Number.POSITIVE_INFINITY;
  readonly #options: VisitOptions;

  constructor(services: Services, call: Call, options: VisitOptions) {
    this.services = services;
    this.call = call;
    this.reroute = options.reroute ?? ((url) => url);
    this.#options = options;
  }

  download<T>(download: Omit<Download<T>, "credentials" | "freshness" | "signal">): Promise<Copy<T>> {
    const { credentials, freshness } = this.#options;
    return this.services.cache.get({ ...download, credentials, freshness, signal: this.call.signal });
  }

  /** Notes that the answer rests on this copy. */
  use({ confirmedAt, freshUntil }: Pick<Copy<unknown>, "confirmedAt" | "freshUntil">): void {
    this.call.used(confirmedAt);
    this.freshUntil = Math.min(this.freshUntil, freshUntil);
  }
}
