import { LRUCache } from "lru-cache";
import { ScoutError } from "../base/errors.ts";
import { setting } from "../base/message.ts";
import { isInBlock, parseHostAndPort, portOf } from "./addresses.ts";

const COOLDOWN_MS = 30_000;
const MAX_DIRECT_ORIGINS = 1000;

export type Environment = Record<string, string | undefined>;

/** An HTTP proxy's URL, or `undefined` for any other kind. A bare `host:port` means http. */
export function parseProxy(text: string): URL | undefined {
  const url = URL.parse(text.includes("://") ? text.trim() : `http://${text.trim()}`);
  // An unescaped `/`, `?` or `#` in the password would make a host of the user name.
  if (!url || `${url.pathname}${url.search}${url.hash}`.includes("@")) return undefined;
  return url.protocol === "http:" || url.protocol === "https:" ? url : undefined;
}

function isExempt(url: URL, noProxy: string): boolean {
  return noProxy.split(/[\s,]+/).some((entry) => {
    if (entry === "*" || isInBlock(url.hostname, entry)) return true;
    const exempt = parseHostAndPort(entry.replace(/^\*?\./, ""));
    if (!exempt || (exempt.port ?? portOf(url)) !== portOf(url)) return false;
    const [host, domain] = [url, exempt].map(({ hostname }) => `.${hostname.replace(/\.$/, "")}`);
    return host.endsWith(domain);
  });
}

/** Chooses the proxies for a request: the configured pool in rotation, else the one that the environment names. */
export class Proxies {
  readonly #pool: readonly URL[];
  readonly #environment: Environment;
  readonly #cooldownUntil = new Map<string, number>();
  /** Cached, because reading the environment for each page would slow a crawl. */
  readonly #directOrigins = new LRUCache<string, true>({ max: MAX_DIRECT_ORIGINS });
  #turn = 0;

  constructor(pool: readonly URL[], environment: Environment) {
    this.#pool = pool;
    this.#environment = environment;
  }

  #variable(name: string): string | undefined {
    return this.#environment[name.toLowerCase()]?.trim() || this.#environment[name]?.trim() || undefined;
  }

  /** The proxies to try in order, with those that failed recently last. An empty list means a direct connection. */
  routesFor(url: URL): URL[] {
    if (this.#directOrigins.has(url.origin)) return [];
    const routes = this.#choose(url);
    if (routes.length === 0) this.#directOrigins.set(url.origin, true);
    return routes;
  }

  #choose(url: URL): URL[] {
    if (isExempt(url, this.#variable("NO_PROXY") ?? "")) return [];
    if (this.#pool.length === 0) return this.#fromEnvironment(url);
    const isCoolingDown = (proxy: URL): boolean => (this.#cooldownUntil.get(proxy.href) ?? 0) > Date.now();
    const healthy = this.#pool.filter((proxy) => !isCoolingDown(proxy));
    const first = this.#turn++ % (healthy.length || 1);
    return [...healthy.slice(first), ...healthy.slice(0, first), ...this.#pool.filter(isCoolingDown)];
  }

  /** Moves a proxy that has failed to the back of the rotation for a while. */
  markFailed(proxy: URL): void {
    this.#cooldownUntil.set(proxy.href, Date.now() + COOLDOWN_MS);
  }

  #fromEnvironment(url: URL): URL[] {
    const names = [url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY", "ALL_PROXY"];
    const set = names.filter((name) => this.#variable(name));
    const [usable] = set.flatMap((name) => parseProxy(this.#variable(name) ?? "") ?? []);
    if (usable) return [usable];
    if (set.length === 0) return [];
    const message = `${set[0]} names a SOCKS or malformed proxy. Only HTTP proxies work, and a proxy is never bypassed: give one with ${setting("proxy-url")}, or unset ${set[0]}.`;
    throw new ScoutError("UPSTREAM_ERROR", message, { reason: "proxy" });
  }
}
