import { ScoutError } from "../base/errors.ts";
import { PATIENCE_MS } from "../base/limits.ts";
import { sleep } from "../base/waiting.ts";
import type { Dialer } from "./dial.ts";
import type { WireResponse } from "./exchange.ts";
import { isBrokenOff, isPassingStatus, rateLimited } from "./failures.ts";
import type { Host } from "./host.ts";
import { retryAfterMs } from "./http-time.ts";
import { mayBeLarge, type Room, readMetered } from "./metered-body.ts";
import { redirectOf } from "./redirects.ts";
import { bodyOf, failureOf, type SiteResponse } from "./response.ts";
import type { Scheduler } from "./scheduler.ts";

export type { SiteResponse };

const RETRIES = 2;
const FIRST_BACKOFF_MS = 250;
/** For a 429 that names no time. */
const FIRST_PAUSE_MS = 1000;

export interface ClientOptions {
  userAgent: string;
  concurrency: number;
  /** A wait that would end later than this after the first try is not begun: the request fails as rate-limited. */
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
  /** Whether `read` is to get a failure with this status too. */
  readsFailure?(status: number): boolean;
}

type Read<T> = (response: SiteResponse) => Promise<T>;

/** Makes one hop of a request: when the scheduler lets it, and again after a passing failure. */
export class HttpClient {
  readonly #scheduler: Scheduler;
  readonly #dialer: Dialer;
  readonly #options: ClientOptions;
  readonly #usualHeaders: Record<string, string>;

  constructor(dialer: Dialer, scheduler: Scheduler, options: ClientOptions) {
    this.#dialer = dialer;
    this.#scheduler = scheduler;
    this.#options = options;
    // Some sites refuse a client that names no language. Any will do, so that a site answers in its own.
    this.#usualHeaders = { "user-agent": options.userAgent, "accept-encoding": "gzip", "accept-language": "*" };
  }

  /** `read` runs while the connection is held, and runs again if the body breaks off under it. */
  async get<T>(address: string, options: RequestOptions, read: Read<T>): Promise<T> {
    const url = new URL(address);
    const { concurrency, maxWaitMs, onWait } = this.#options;
    const { signal, delayMs } = options;
    const isPatient = Boolean(delayMs) && options.maxWaitMs === Infinity;
    const waitUntil = Date.now() + (isPatient ? PATIENCE_MS : Math.min(maxWaitMs, options.maxWaitMs ?? maxWaitMs));
    const terms = { signal, concurrency, delayMs, waitUntil, isPatient, onWait };
    for (let attempt = 0; ; attempt++) {
      const host = this.#scheduler.host(url.host);
      try {
        return await host.send(terms, () => this.#try(url, host, options, attempt, read));
      } catch (error) {
        if (attempt === RETRIES || !isWorthRetrying(error)) throw error;
        const askedMs = (error.details.retry_after ?? 0) * 1000;
        if (askedMs > Math.max(waitUntil - Date.now(), 0)) throw rateLimited(url.host, askedMs, error.details.status);
        if (askedMs > 0) onWait?.(url.host, askedMs);
        // After a 429 the whole host is paused, and that is the wait.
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

  /** Holds back the next requests to a URL's host for as long as it asked, and announces that. */
  pause(address: string, waitMs: number): void {
    const { host } = new URL(address);
    this.#options.onWait?.(host, waitMs);
    this.#scheduler.host(host).pause(waitMs);
  }

  async #try<T>(url: URL, host: Host, options: RequestOptions, attempt: number, read: Read<T>): Promise<T> {
    const sent = { ...this.#usualHeaders, ...options.headers };
    const answer = await this.#dialer.request(url, { headers: sent, body: options.body }, options.signal);
    try {
      const { status, headers, isUnframed } = answer;
      const redirect = redirectOf(status, headers, url);
      const isUnchanged = status === 304 && ("if-none-match" in sent || "if-modified-since" in sent);
      const failure = redirect || isUnchanged ? undefined : failureOf(answer, url);
      if (failure?.details.reason === "blocked") throw failure;
      if (status === 429) throw this.#throttle(answer, url, host, attempt);
      host.answered();
      const askedMs = isPassingStatus(status) && retryAfterMs(headers);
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
  // A worker that dies takes other files with it. Only the file that killed it will fail again.
  return isBrokenOff(error) || reason === "worker_died" || (isPassingStatus(status) && reason !== "blocked");
}
