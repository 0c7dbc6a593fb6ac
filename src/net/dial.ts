// One request on the wire, directly or through a proxy. The only file that calls `fetch`.

import { ScoutError } from "../base/errors.ts";
import { MAX_MILLISECONDS } from "../base/limits.ts";
import { abortable } from "../base/waiting.ts";
import type { Chunks } from "../bytes/chunks.ts";
import { isName } from "./addresses.ts";
import { codeOf, connectionFailure, proxyFailure, silence, slowLookup, trickle } from "./failures.ts";
import type { AddressGuard } from "./guard.ts";
import type { Proxies } from "./proxies.ts";

/** A whole download may take this many time-outs. */
const WHOLE_DOWNLOAD = 10;
const PROXY_REFUSAL = "refused the credentials, or wants some (HTTP 407)";

export interface Answer {
  status: number;
  headers: Headers;
  /** As sent: not decompressed. */
  body: Chunks;
  /** Drops whatever of the body is unread. */
  close(): void;
}

type Route = Pick<BunFetchRequestInit, "proxy" | "tls">;

export class Dialer {
  readonly #guard: AddressGuard;
  readonly #proxies: Proxies;
  readonly #timeoutMs: number;

  constructor(guard: AddressGuard, proxies: Proxies, timeoutMs: number) {
    this.#guard = guard;
    this.#proxies = proxies;
    this.#timeoutMs = timeoutMs;
  }

  async request(url: URL, headers: Record<string, string>, signal: AbortSignal): Promise<Answer> {
    const proxies = this.#proxies.routesFor(url);
    if (proxies.length === 0) return this.#direct(url, headers, signal);
    await abortable(this.#guard.checkForProxy(url), signal);
    return this.#proxied(url, headers, signal, proxies);
  }

  #addressesOf(url: URL, signal: AbortSignal): Promise<string[]> {
    const late = Promise.withResolvers<never>();
    const timer = setTimeout(() => late.reject(slowLookup(url, this.#timeoutMs)), this.#timeoutMs);
    return abortable(Promise.race([this.#guard.addressesOf(url), late.promise]), signal).finally(() =>
      clearTimeout(timer),
    );
  }

  async #direct(url: URL, headers: Record<string, string>, signal: AbortSignal): Promise<Answer> {
    const isNamed = isName(url.hostname);
    const route: Route = { proxy: false, tls: isNamed ? { serverName: url.hostname.replace(/\.$/, "") } : undefined };
    let failure: ScoutError | undefined;
    for (const address of await this.#addressesOf(url, signal)) {
      const dialled = new URL(url);
      dialled.hostname = address.includes(":") ? `[${address}]` : address;
      try {
        return await this.#send(url, dialled, { ...headers, host: url.host }, route, signal);
      } catch (error) {
        const cause = connectionFailure(error, url);
        if (cause.details.reason !== "connection_refused" && cause.details.reason !== "connection") throw cause;
        failure ??= cause;
      }
    }
    throw failure;
  }

  async #proxied(url: URL, headers: Record<string, string>, signal: AbortSignal, proxies: URL[]): Promise<Answer> {
    let failure: ScoutError | undefined;
    for (const proxy of proxies) {
      try {
        const route = { proxy: { url: proxy.href, respectNoProxy: false } };
        const answer = await this.#send(url, url, headers, route, signal);
        if (answer.status !== 407) return answer;
        answer.close();
        failure = proxyFailure(proxy, PROXY_REFUSAL);
      } catch (error) {
        signal.throwIfAborted();
        failure = failureThrough(proxy, error, url);
        if (failure.details.reason === "tls") throw failure;
      }
      this.#proxies.rest(proxy);
    }
    throw failure;
  }

  async #send(url: URL, dialled: URL, headers: HeadersInit, route: Route, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const timeoutMs = this.#timeoutMs;
    const wholeMs = Math.min(WHOLE_DOWNLOAD * timeoutMs, MAX_MILLISECONDS);
    const request = new AbortController();
    const cancel = (): void => request.abort(signal.reason);
    const wholeTimer = setTimeout(() => request.abort(trickle(url, wholeMs)), wholeMs);
    signal.addEventListener("abort", cancel);
    const close = (): void => {
      clearTimeout(wholeTimer);
      signal.removeEventListener("abort", cancel);
      request.abort();
    };
    /** The time-out runs only while we wait for the site, not while a slow reader keeps us. */
    const inTime = <T>(arrival: Promise<T>): Promise<T> => {
      const timer = setTimeout(() => request.abort(silence(url, timeoutMs)), timeoutMs);
      return abortable(arrival, request.signal).finally(() => clearTimeout(timer));
    };
    async function* read(stream: ReadableStream<Uint8Array> | null): AsyncGenerator<Uint8Array> {
      const reader = stream?.getReader();
      while (reader) {
        const { done, value } = await inTime(reader.read()).catch((error: unknown) => {
          throw connectionFailure(error, url);
        });
        if (done) return;
        if (value.length > 0) yield value;
      }
    }
    try {
      const options = {
        headers,
        redirect: "manual",
        decompress: false,
        timeout: false,
        signal: request.signal,
      } as const;
      const response = await inTime(fetch(dialled, { ...options, ...route }));
      return { status: response.status, headers: response.headers, body: read(response.body), close };
    } catch (error) {
      close();
      throw error;
    }
  }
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
  // Silence or a reset may be the proxy's doing as well as the site's.
  return new ScoutError(failure.code, `Through the proxy ${proxy.host}: ${failure.message}`, failure.details);
}
