// Chooses the way to a site: one of its addresses that the guard permits, or a proxy.
import { LRUCache } from "lru-cache";
import { ScoutError } from "../base/errors.ts";
import { abortable } from "../base/waiting.ts";
import { isName, isPublicAddress } from "./addresses.ts";
import { type Outgoing, type Route, WireRequest, type WireResponse } from "./exchange.ts";
import { codeOf, connectionFailure, proxyFailure, slowLookup } from "./failures.ts";
import type { AddressGuard } from "./guard.ts";
import type { Proxies } from "./proxies.ts";

/**
 * How long to wait before also trying the next address. It doubles each time, so that a slow site gets few extra
 * requests.
 */
const FIRST_FALLBACK_MS = 500;

interface Attempt {
  /** Rejects with a `ScoutError`. */
  answer: Promise<WireResponse>;
  close(): void;
}

/** Whether another address of the same name may do better. */
function isUnreachable({ details: { reason } }: ScoutError): boolean {
  return reason === "connection_refused" || reason === "connection" || reason === "no_answer";
}

/**
 * Tries a name's addresses in order, and begins the next as soon as one fails or stays silent for a short while.
 * https://www.rfc-editor.org/rfc/rfc8305#section-5
 */
function firstAnswer(
  addresses: readonly string[],
  attempt: (address: string) => Attempt,
): Promise<{ address: string; answer: WireResponse }> {
  const { promise, resolve, reject } = Promise.withResolvers<{ address: string; answer: WireResponse }>();
  const running = new Set<Attempt>();
  const untried = [...addresses];
  let firstFailure: ScoutError | undefined;
  let timer: Timer | undefined;

  function stopAll(): void {
    clearTimeout(timer);
    untried.length = 0;
    for (const other of running) other.close();
  }

  function beginNext(): void {
    clearTimeout(timer);
    const address = untried.shift();
    if (address === undefined) return;
    timer = setTimeout(beginNext, FIRST_FALLBACK_MS * 2 ** running.size);
    const current = attempt(address);
    running.add(current);
    current.answer.then(
      (answer) => {
        running.delete(current);
        resolve({ address, answer });
        stopAll();
      },
      (failure: ScoutError) => {
        running.delete(current);
        firstFailure ??= failure;
        if (isUnreachable(failure) && running.size + untried.length > 0) return beginNext();
        reject(isUnreachable(failure) ? firstFailure : failure);
        stopAll();
      },
    );
  }

  beginNext();
  return promise;
}

const PROXY_REFUSAL = "refused the credentials, or wants some (HTTP 407)";
const LOOKUP_LIFETIME_MS = 30_000;
const MAX_DESTINATIONS = 1000;
/** Set explicitly, so that NODE_TLS_REJECT_UNAUTHORIZED cannot turn verification off. */
const VERIFIED = { rejectUnauthorized: true };

/** What is known of an origin, so that its next request needs no look-up. */
interface Destination {
  addresses: string[];
  expiresAt: number;
  route: Route;
  /** The address that answered last. */
  lastWorking?: string;
}

export class Dialer {
  readonly #guard: AddressGuard;
  readonly #proxies: Proxies;
  readonly #timeoutMs: number;
  readonly #destinations = new LRUCache<string, Destination>({ max: MAX_DESTINATIONS });

  constructor(guard: AddressGuard, proxies: Proxies, timeoutMs: number) {
    this.#guard = guard;
    this.#proxies = proxies;
    this.#timeoutMs = timeoutMs;
  }

  request(url: URL, outgoing: Outgoing, signal: AbortSignal): Promise<WireResponse> {
    const proxies = this.#proxies.routesFor(url);
    return proxies.length === 0 ? this.#direct(url, outgoing, signal) : this.#proxied(url, outgoing, signal, proxies);
  }

  /** Throws if the guard would refuse a request, without making one. */
  checkAddress(url: URL, signal: AbortSignal): Promise<void> {
    const isDirect = this.#proxies.routesFor(url).length === 0;
    return this.#withLookupTimeout(isDirect ? this.#guard.check(url) : this.#guard.checkForProxy(url), url, signal);
  }

  /** Judges the addresses that were dialled, if any, so that a changed DNS answer cannot affect the result. */
  async isPrivate(url: URL, signal: AbortSignal): Promise<boolean> {
    const dialled = this.#destinations.get(url.origin)?.addresses;
    const addresses =
      dialled ?? (await this.#withLookupTimeout(this.#guard.addressesOf(url), url, signal).catch(() => []));
    return addresses.length > 0 && !addresses.some((address) => isPublicAddress(address, isName(url.hostname)));
  }

  #withLookupTimeout<T>(lookup: Promise<T>, url: URL, signal: AbortSignal): Promise<T> {
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => late.reject(slowLookup(url, this.#timeoutMs)), this.#timeoutMs);
    return abortable(Promise.race([lookup, late.promise]), signal).finally(() => clearTimeout(timer));
  }

  async #lookUp(url: URL, signal: AbortSignal, earlier: Destination | undefined): Promise<Destination> {
    const addresses = await this.#withLookupTimeout(this.#guard.addressesOf(url), url, signal);
    const tls = isName(url.hostname) ? { ...VERIFIED, serverName: url.hostname.replace(/\.$/, "") } : VERIFIED;
    const destination: Destination = {
      addresses,
      expiresAt: Date.now() + LOOKUP_LIFETIME_MS,
      route: {
        proxy: false,
        tls: url.protocol === "https:" ? tls : undefined,
        watchesSocket: earlier?.route.watchesSocket,
      },
      lastWorking: addresses.find((address) => address === earlier?.lastWorking),
    };
    this.#destinations.set(url.origin, destination);
    return destination;
  }

  async #direct(url: URL, outgoing: Outgoing, signal: AbortSignal): Promise<WireResponse> {
    const known = this.#destinations.get(url.origin);
    const destination = known && known.expiresAt > Date.now() ? known : await this.#lookUp(url, signal, known);
    const withHost = { ...outgoing, headers: { ...outgoing.headers, host: url.host } };
    const answer = await this.#reach(destination, url, withHost, signal);
    if (!answer.isUnframed) return answer;
    // Switch this origin to the client that detects a truncated body. That costs at most one more request.
    destination.route.watchesSocket = true;
    if (answer.status >= 300) return answer;
    answer.close();
    return this.#reach(destination, url, withHost, signal);
  }

  async #reach(destination: Destination, url: URL, outgoing: Outgoing, signal: AbortSignal): Promise<WireResponse> {
    const { addresses, lastWorking, route } = destination;
    const attempt = (address: string): Attempt => {
      const exchange = new WireRequest(url, this.#timeoutMs, signal);
      const answer = exchange.send(withAddress(address, url), outgoing, route).catch((error: unknown) => {
        throw connectionFailure(error, url);
      });
      return { answer, close: exchange.close };
    };
    try {
      // An address that has answered before gets the full time-out, so that a slow page is not requested twice.
      if (lastWorking) return await attempt(lastWorking).answer;
    } catch (error) {
      if (!isUnreachable(error as ScoutError)) throw error;
      destination.lastWorking = undefined;
      destination.expiresAt = 0;
      if (addresses.length === 1) throw error;
    }
    const { address, answer } = await firstAnswer(
      addresses.filter((other) => other !== lastWorking),
      attempt,
    );
    destination.lastWorking = address;
    return answer;
  }

  async #proxied(url: URL, outgoing: Outgoing, signal: AbortSignal, proxies: URL[]): Promise<WireResponse> {
    await this.#withLookupTimeout(this.#guard.checkForProxy(url), url, signal);
    let failure: ScoutError | undefined;
    for (const proxy of proxies) {
      try {
        const route = { proxy: { url: proxy.href, respectNoProxy: false }, tls: VERIFIED };
        const answer = await new WireRequest(url, this.#timeoutMs, signal).send(url.href, outgoing, route);
        if (answer.status !== 407) return answer;
        answer.close();
        failure = proxyFailure(proxy, PROXY_REFUSAL);
      } catch (error) {
        signal.throwIfAborted();
        failure = failureThrough(proxy, error, url);
        if (failure.details.reason === "tls") throw failure;
      }
      this.#proxies.markFailed(proxy);
    }
    throw failure;
  }
}

/** The URL with an IP address for its host. */
function withAddress(address: string, { protocol, port, href, origin }: URL): string {
  const host = address.includes(":") ? `[${address}]` : address;
  return `${protocol}//${host}${port && `:${port}`}${href.slice(origin.length)}`;
}

function failureThrough(proxy: URL, error: unknown, url: URL): ScoutError {
  const code = codeOf(error);
  if (code === "ERR_PROXY_TUNNEL") {
    const { status } = error as { status: number };
    return proxyFailure(
      proxy,
      status === 407 ? PROXY_REFUSAL : `would not open a tunnel to ${url.host} (HTTP ${status})`,
    );
  }
  const failure = connectionFailure(error, url);
  const { reason } = failure.details;
  if (reason === "tls" && proxy.protocol === "https:") {
    const orTheSite = url.protocol === "https:" ? `, or ${url.host} behind it did` : "";
    return proxyFailure(proxy, `failed the TLS handshake${orTheSite} (${code})`);
  }
  if (reason === "connection" || reason === "connection_refused")
    return proxyFailure(proxy, `could not be reached (${code})`);
  // A time-out or a reset may come from either the proxy or the site, so the message names both.
  return new ScoutError(failure.code, `Through the proxy ${proxy.host}: ${failure.marked}`, failure.details);
}
