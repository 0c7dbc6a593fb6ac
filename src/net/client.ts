import { ScoutError } from "../base/errors.ts";
import { sleep } from "../base/waiting.ts";
import type { Chunks } from "../bytes/chunks.ts";
import type { Dialer } from "./dial.ts";
import { httpFailure, isPassingStatus, rateLimited, retryAfterMs } from "./failures.ts";
import type { Hosts } from "./hosts.ts";
import { redirectOf } from "./redirects.ts";
import { authorizationFor, type Credentials } from "./target.ts";

const RETRIES = 2;
const FIRST_BACKOFF_MS = 250;
/** For a 429 that names no time. */
const FIRST_PAUSE_MS = 1000;

export interface ClientOptions {
  userAgent: string;
  /** A wait that would end later than this after the first try is not begun: the request fails as rate-limited. */
  maxWaitMs: number;
  onWait?: (host: string, waitMs: number) => void;
}

export interface RequestOptions {
  signal: AbortSignal;
  credentials?: Credentials;
  headers?: Record<string, string>;
  /** Runs before each try. */
  prepare?(signal: AbortSignal): Promise<void>;
}

/** A success, a 304 or a redirect. Any other answer is thrown. */
export interface SiteResponse {
  status: number;
  headers: Headers;
  body: Chunks;
  redirect?: string;
  /** A reset while the body is read will not be retried. */
  isLastTry: boolean;
}

/** Makes one hop of a request: within the host's limit, and again after a passing failure. */
export class HttpClient {
  readonly hosts: Hosts;
  readonly #dialer: Dialer;
  readonly #options: ClientOptions;

  constructor(dialer: Dialer, hosts: Hosts, options: ClientOptions) {
    this.#dialer = dialer;
    this.hosts = hosts;
    this.#options = options;
  }

  /** `read` runs while the connection is held, and runs again if the connection is reset under it. */
  async get<T>(address: string, options: RequestOptions, read: (response: SiteResponse) => Promise<T>): Promise<T> {
    const url = new URL(address);
    const waitUntil = Date.now() + this.#options.maxWaitMs;
    for (let attempt = 0; ; attempt++) {
      await options.prepare?.(options.signal);
      try {
        return await this.hosts.admit(url.host, options.signal, waitUntil, () =>
          this.#try(url, options, attempt, read),
        );
      } catch (error) {
        if (attempt === RETRIES || !isWorthRetrying(error)) throw error;
        const askedMs = (error.details.retry_after ?? 0) * 1000;
        if (askedMs > Math.max(waitUntil - Date.now(), 0)) throw rateLimited(url.host, askedMs, error.details.status);
        if (askedMs > 0) this.#options.onWait?.(url.host, askedMs);
        // After a 429 the whole host is paused, and that is the wait.
        const backoffMs = FIRST_BACKOFF_MS * 2 ** attempt * (0.75 + Math.random() / 2);
        if (error.code !== "RATE_LIMITED") await sleep(Math.max(askedMs, backoffMs), options.signal);
      }
    }
  }

  /** Waits for a page request's turn under the host's Crawl-delay. */
  async keepDelay(address: string, delayMs: number, maxWaitMs: number, signal: AbortSignal): Promise<void> {
    const waitMs = this.hosts.bookPage(new URL(address).host, delayMs, maxWaitMs);
    if (waitMs > 0) await this.sitOut(address, waitMs, signal);
  }

  /** A wait that the site asked for, announced. */
  sitOut(address: string, waitMs: number, signal: AbortSignal): Promise<void> {
    this.#options.onWait?.(new URL(address).host, waitMs);
    return sleep(waitMs, signal);
  }

  async #try<T>(
    url: URL,
    options: RequestOptions,
    attempt: number,
    read: (response: SiteResponse) => Promise<T>,
  ): Promise<T> {
    const authorization = authorizationFor(url.href, options.credentials);
    const sent = { "user-agent": this.#options.userAgent, "accept-encoding": "gzip", ...options.headers };
    const answer = await this.#dialer.request(url, authorization ? { ...sent, authorization } : sent, options.signal);
    try {
      const { status, headers, body } = answer;
      const askedMs = retryAfterMs(headers.get("retry-after"));
      if (status === 429) {
        const pauseMs = Math.max(askedMs ?? FIRST_PAUSE_MS * 2 ** attempt, FIRST_BACKOFF_MS);
        this.hosts.throttled(url.host, pauseMs);
        throw rateLimited(url.host, pauseMs, status);
      }
      this.hosts.answered(url.host);
      const redirect = redirectOf(status, headers, url);
      const isUnchanged = status === 304 && ("if-none-match" in sent || "if-modified-since" in sent);
      if (status < 300 || redirect || isUnchanged) {
        return await read({ status, headers, body, redirect, isLastTry: attempt === RETRIES });
      }
      const failure = httpFailure(status, url);
      if (askedMs && isPassingStatus(status)) failure.details.retry_after = Math.ceil(askedMs / 1000);
      throw failure;
    } finally {
      answer.close();
    }
  }
}

function isWorthRetrying(error: unknown): error is ScoutError {
  if (!(error instanceof ScoutError)) return false;
  const { reason, status } = error.details;
  // Other files were on the same thread as the one that killed it. That one fails again; they do not.
  return reason === "connection_reset" || reason === "worker_died" || isPassingStatus(status);
}
