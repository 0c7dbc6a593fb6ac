import { ScoutError } from "../base/errors.ts";
import { MAX_THROTTLED_MS } from "../base/limits.ts";
import { sleep } from "../base/waiting.ts";
import type { Dialer } from "./dial.ts";
import type { WireResponse } from "./exchange.ts";
import { isCutOff, isTransientStatus, rateLimited } from "./failures.ts";
import type { Host } from "./host.ts";
import { retryAfterMs } from "./http-time.ts";
import { mayBeLarge, type Room, readMetered } from "./metered-body.ts";
import { redirectOf } from "./redirects.ts";
import { bodyOf, failureOf, type SiteResponse } from "./response.ts";
import type { Scheduler } from "./scheduler.ts";

export type { SiteResponse };

const RETRIES = 2;
const FIRST_BACKOFF_MS = 250;
/** The pause after a 429 without Retry-After. */
const FIRST_PAUSE_MS = 1000;

export interface ClientOptions {
  userAgent: string;
  concurrency: number;
  /** A request fails as rate-limited at once if its wait would end more than this long after its first attempt. */
  maxWaitMs: number;
  onWait?: (host: string, waitMs: number) => void;
}

/** A large body waits for room in memory if it has a `holder`. */
export interface RequestOptions extends Partial<Room> {
  signal: AbortSignal;
  /** With names in lower case. */
  headers?: Record<string, string>;
  /** Makes it a POST. It may be sent more than once, so it must change nothing. */
  body?: string;
  /** Given only for pages: each try waits this long after the host's last page. */
  delayMs?: number;
  /** Shortens the client's own `maxWaitMs`. Infinity marks work that has no deadline. */
  maxWaitMs?: number;
  /** Whether a failure with this status is passed to `read` instead of being thrown. */
  readsFailure?(status: number): boolean;
}

type Read<T> = (response: SiteResponse) => Promise<T>;

/** Sends one request when the scheduler allows it, and retries after a transient failure. It follows no redirects. */
export class HttpClient {
  readonly #scheduler: Scheduler;
  readonly #dialer: Dialer;
  readonly #options: ClientOptions;
  readonly #defaultHeaders: Record<string, string>;

  constructor(dialer: Dialer, scheduler: Scheduler, options: ClientOptions) {
    this.#dialer = dialer;
    this.#scheduler = scheduler;
    this.#options = options;
    // Some sites refuse a client that names no language. Any will do, so that a site answers in its own.
    this.#defaultHeaders = { "user-agent": options.userAgent, "accept-encoding": "gzip", "accept-language": "*" };
  }

  /** `read` runs while the connection is open. If the body is cut off, the request is retried and `read` runs again. */
  async get<T>(address: string, options: RequestOptions, read: Read<T>): Promise<T> {
    const url = new URL(address);
    const { concurrency, maxWaitMs, onWait } = this.#options;
    const { signal, delayMs } = options;
    const isBackground = Boolean(delayMs) && options.maxWaitMs === Infinity;
    const waitUntil =
      Date.now() + (isBackground ? MAX_THROTTLED_MS : Math.min(maxWaitMs, options.maxWaitMs ?? maxWaitMs));
    const queueOptions = { signal, concurrency, delayMs, waitUntil, isBackground, onWait };
    for (let attempt = 0; ; attempt++) {
      const host = this.#scheduler.host(url.host);
      try {
        return await host.send(queueOptions, () => this.#attempt(url, host, options, attempt, read));
      } catch (error) {
        if (attempt === RETRIES || !isWorthRetrying(error)) throw error;
        const askedMs = (error.details.retry_after ?? 0) * 1000;
        if (askedMs > Math.max(waitUntil - Date.now(), 0)) throw rateLimited(url.host, askedMs, error.details.status);
        if (askedMs > 0) onWait?.(url.host, askedMs);
        // A 429 pauses the whole host, so the next attempt already waits in the host's queue.
        const backoffMs = FIRST_BACKOFF_MS * 2 ** attempt * (0.75 + Math.random() / 2);
        if (error.code !== "RATE_LIMITED") await sleep(Math.max(askedMs, backoffMs), signal);
      }
    }
  }

  /** Throws as a request would if the address guard refuses the URL, but makes none. */
  checkAddress(address: string, signal: AbortSignal): Promise<void> {
    return this.#dialer.checkAddress(new URL(address), signal);
  }

  /** Whether the site is reached at a private address. */
  isPrivate(address: string, signal: AbortSignal): Promise<boolean> {
    return this.#dialer.isPrivate(new URL(address), signal);
  }

  /** Pauses all requests to a URL's host, and reports the wait. */
  pause(address: string, waitMs: number): void {
    const { host } = new URL(address);
    this.#options.onWait?.(host, waitMs);
    this.#scheduler.host(host).pause(waitMs);
  }

  async #attempt<T>(url: URL, host: Host, options: RequestOptions, attempt: number, read: Read<T>): Promise<T> {
    const sent = { ...this.#defaultHeaders, ...options.headers };
    const answer = await this.#dialer.request(url, { headers: sent, body: options.body }, options.signal);
    try {
      const { status, headers, isUnframed } = answer;
      const redirect = redirectOf(status, headers, url);
      const isUnchanged = status === 304 && ("if-none-match" in sent || "if-modified-since" in sent);
      const failure = redirect || isUnchanged ? undefined : failureOf(answer, url);
      if (failure?.details.reason === "blocked") throw failure;
      if (status === 429) throw this.#throttle(answer, url, host, attempt);
      host.answered();
      const askedMs = isTransientStatus(status) && retryAfterMs(headers);
      if (failure && askedMs) failure.details.retry_after = Math.ceil(askedMs / 1000);
      if (failure && !options.readsFailure?.(status)) throw failure;
      const body = bodyOf(answer, url);
      const isSmall = !mayBeLarge(headers);
      const arrivedBody = isSmall && body === answer.body ? answer.arrivedBody : undefined;
      const response = {
        status,
        headers,
        body,
        arrivedBody,
        redirect,
        failure,
        isUnframed,
        isLastTry: attempt === RETRIES,
      };
      const { holder, reservedBytes, signal } = options;
      if (isSmall || !holder) return await read(response);
      const room = { budget: this.#scheduler.files, holder, reservedBytes, signal };
      return await readMetered(response, room, (metered) => read({ ...response, body: metered }));
    } finally {
      answer.close();
    }
  }

  #throttle({ status, headers }: WireResponse, url: URL, host: Host, attempt: number): ScoutError {
    const pauseMs = Math.max(retryAfterMs(headers) ?? FIRST_PAUSE_MS * 2 ** attempt, FIRST_BACKOFF_MS);
    host.throttled(pauseMs, this.#options.concurrency);
    return rateLimited(url.host, pauseMs, status);
  }
}

function isWorthRetrying(error: unknown): error is ScoutError {
  if (!(error instanceof ScoutError)) return false;
  const { reason, status } = error.details;
  // A worker that dies fails all the files that it was reading. Only the one that killed it will fail again.
  return isCutOff(error) || reason === "worker_died" || (isTransientStatus(status) && reason !== "blocked");
}
