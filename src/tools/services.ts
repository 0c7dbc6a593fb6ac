// Builds the long-lived parts, once for a server, a command or a call of the library.

import { LRUCache } from "lru-cache";
import { MAX_THROTTLED_MS, MIB } from "../base/limits.ts";
import { Shared } from "../base/shared.ts";
import { PageConverter } from "../content/converter.ts";
import type { BrowserSettings } from "../crawl/browser/launch.ts";
import { Indexings, type ReadSiteServices } from "../crawl/indexing/read-site.ts";
import { LazyRenderer } from "../crawl/page/browser-fetcher.ts";
import { HttpClient } from "../net/client.ts";
import { Dialer } from "../net/dial.ts";
import { AddressGuard, type GuardOptions } from "../net/guard.ts";
import { Cache } from "../net/http/cache.ts";
import { type Environment, Proxies } from "../net/proxies.ts";
import { Scheduler } from "../net/scheduler.ts";
import { SiteHeaders } from "../net/site-headers.ts";
import type { RenderMode } from "../schemas/fetch.ts";
import { SitemapReader } from "../sitemaps/parse/reader.ts";
import { Store, type StoreSettings } from "../store/store.ts";
import { Sessions } from "../urls/sessions.ts";

const CACHE_BYTES = 256 * MIB;
const SESSION_BYTES = 192 * MIB;
/** The limit for the cache and sessions together. The cache shrinks first, since a session costs more to lose. */
const KEPT_BYTES = 288 * MIB;
/** Work on pages may use this much for free. Anything more is taken from the cache's room. */
const SPARE_WORK_BYTES = 64 * MIB;
/** A server must stay under 900 MB, and a conversion takes a moment to stop. */
const CEILING_BYTES = 750 * MIB;

/** Library calls each have services of their own, but share the limits and the threads of their process. */
const SHARED_SCHEDULER = new Scheduler();
/** These two are never closed, so that the next call finds their threads running. Idle ones keep no program alive. */
const SHARED_READER = new SitemapReader();
const SHARED_CONVERTER = new PageConverter(SHARED_SCHEDULER);
const STORES = new Shared<Store>();
const RENDERERS = new Shared<LazyRenderer>();

/** One for each combination of the settings that affect whether a site may be asked, and what it answers. */
const ROBOTS_CACHES = new LRUCache<string, Cache>({ max: 8 });
const ROBOTS_BYTES = 4 * MIB;

export interface Settings extends GuardOptions, StoreSettings, BrowserSettings {
  timeoutMs: number;
  concurrency: number;
  userAgent: string;
  proxies: readonly URL[];
  ignoreRobots: boolean;
  headers?: SiteHeaders;
  render: RenderMode;
  /** For the proxy variables, and the PATH on which a browser is sought. */
  environment: Environment;
}

export interface Services extends ReadSiteServices {
  /** A server answers in pages of limited size, and keeps what it reads. */
  isServer: boolean;
  close(): void;
}

/** A server has a deadline and caches what it reads. A command or a library call has neither. */
export type Role =
  { deadlineMs: number; earliestAnswerMs?: number } | { onWait?: (host: string, waitMs: number) => void };

function sharedRobotsCache({ environment, headers, store, ...settings }: Settings, client: HttpClient): Cache {
  const proxyVariables = Object.entries(environment).filter(([name]) => /_proxy$/i.test(name));
  const key = JSON.stringify([settings, proxyVariables]);
  const cache = ROBOTS_CACHES.get(key) ?? new Cache(client, SHARED_SCHEDULER.files, ROBOTS_BYTES, () => ROBOTS_BYTES);
  ROBOTS_CACHES.set(key, cache);
  return cache;
}

export function createServices(settings: Settings, role: Role): Services {
  const { userAgent, concurrency, ignoreRobots } = settings;
  const isServer = "deadlineMs" in role;
  const proxies = new Proxies(settings.proxies, settings.environment);
  const waiting = isServer ? { maxWaitMs: role.deadlineMs } : { maxWaitMs: MAX_THROTTLED_MS, onWait: role.onWait };
  const scheduler = isServer ? new Scheduler(() => cache.trim()) : SHARED_SCHEDULER;
  const clientWith = (guard: GuardOptions): HttpClient => {
    const dialer = new Dialer(new AddressGuard(guard), proxies, settings.timeoutMs);
    return new HttpClient(dialer, scheduler, { userAgent, concurrency, ...waiting });
  };
  const client = clientWith(settings);
  const owner = isServer ? crypto.randomUUID() : "";
  const reader = isServer ? new SitemapReader() : SHARED_READER;
  const converter = isServer ? new PageConverter(scheduler, CEILING_BYTES) : SHARED_CONVERTER;
  const store = STORES.join(() => new Store(settings), JSON.stringify([owner, settings.store, settings.storeLimitMb]));
  const browserKey = JSON.stringify([owner, settings.browser, settings.noBrowserSandbox]);
  const renderer = RENDERERS.join(() => new LazyRenderer(settings), browserKey);
  const indexings = new Indexings(isServer ? role.earliestAnswerMs : undefined);
  const sessions = new Sessions(isServer ? SESSION_BYTES : 0, scheduler.files);
  const cacheRoom = (): number =>
    Math.min(CACHE_BYTES, KEPT_BYTES - sessions.keptBytes - Math.max(0, scheduler.workBytes - SPARE_WORK_BYTES));
  const cache: Cache = new Cache(client, scheduler.files, isServer ? CACHE_BYTES : 0, cacheRoom);
  return {
    isServer,
    client,
    publicClient: clientWith({ allowPrivate: false, allowedHosts: [] }),
    render: settings.render,
    renderer: renderer.part,
    scheduler,
    headers: settings.headers ?? SiteHeaders.NONE,
    cache,
    robotsCache: isServer ? cache : sharedRobotsCache(settings, client),
    sessions,
    reader,
    converter,
    store: store.part,
    indexings,
    userAgent,
    concurrency,
    ignoreRobots,
    close(): void {
      cache.close();
      if (isServer) {
        reader.close();
        converter.close();
      }
      store.leave();
      renderer.leave();
      indexings.close();
    },
  };
}
