import { crawlDelayed, rateLimited } from "./failures.ts";

/** After this many responses without a 429, a host may have one more request in flight. */
const SUCCESSES_PER_STEP = 10;
/** Without this limit, one absurd Retry-After would shut a server out of a host until it restarts. */
const MAX_PAUSE_MS = 60 * 60_000;
const REMEMBERED_MS = 60_000;

/** The options of one request in a host's queue. Callers in one process may have different settings. */
export interface QueueOptions {
  signal: AbortSignal;
  /** The request is sent only while the host has fewer than this many in flight. */
  concurrency: number;
  /** For a page: how long to wait after the last page. Other files do not wait. */
  delayMs?: number;
  /** The request fails at once if a pause or Crawl-delay would hold it past this time. */
  waitUntil: number;
  /** The page has no deadline, so other pages go ahead of it and a long queue does not make it fail. */
  isBackground?: boolean;
  /** Called with the expected wait under Crawl-delay. */
  onWait?: (host: string, waitMs: number) => void;
}

interface Waiter {
  options: QueueOptions;
  admit(): void;
  refuse(reason: unknown): void;
}

/**
 * The queue of requests to one host. A request needs a free permit, the end of any pause, and its turn under
 * Crawl-delay. It takes all three at the moment that it is sent, so a waiting or cancelled request holds none of them.
 */
export class Host {
  readonly #name: string;
  readonly #queue = new Set<Waiter>();
  #inFlight = 0;
  /** The limit on requests in flight. A 429 halves it, and successes raise it again. */
  #maxInFlight = Number.POSITIVE_INFINITY;
  #successes = 0;
  #pausedUntil = 0;
  #lastPageAt = Number.NEGATIVE_INFINITY;
  #lastDelayMs = 0;
  #timer: Timer | undefined;

  constructor(name: string) {
    this.#name = name;
  }

  /** Milliseconds until the host may be asked again. */
  get pauseMs(): number {
    return Math.max(this.#pausedUntil - Date.now(), 0);
  }

  get isForgettable(): boolean {
    const quietFrom = Math.max(this.#pausedUntil, this.#lastPageAt + this.#lastDelayMs);
    return this.#inFlight === 0 && this.#queue.size === 0 && quietFrom + REMEMBERED_MS < Date.now();
  }

  /** Runs a request as soon as it is polite to. */
  async send<T>(options: QueueOptions, request: () => Promise<T>): Promise<T> {
    options.signal.throwIfAborted();
    if (this.#queue.size === 0 && this.#hasPermit(options) && this.#dueAt(options) <= Date.now()) this.#start(options);
    else await this.#enqueue(options);
    try {
      return await request();
    } finally {
      this.#inFlight--;
      this.#dispatch();
    }
  }

  /** Handles a 429: all requests pause, and fewer are sent at once afterwards. */
  throttled(pauseMs: number, concurrency: number): void {
    if (this.pauseMs === 0) this.#maxInFlight = Math.ceil(Math.min(this.#maxInFlight, concurrency) / 2);
    this.#successes = 0;
    this.pause(pauseMs);
  }

  pause(pauseMs: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + Math.min(pauseMs, MAX_PAUSE_MS));
    for (const { options, refuse } of this.#queue) {
      if (this.#pausedUntil > options.waitUntil) refuse(rateLimited(this.#name, this.pauseMs));
    }
    this.#dispatch();
  }

  answered(): void {
    if (++this.#successes % SUCCESSES_PER_STEP === 0) this.#maxInFlight++;
  }

  #hasPermit({ concurrency }: QueueOptions): boolean {
    return this.#inFlight < Math.min(concurrency, this.#maxInFlight);
  }

  #dueAt({ delayMs }: QueueOptions): number {
    return delayMs ? Math.max(this.#pausedUntil, this.#lastPageAt + delayMs) : this.#pausedUntil;
  }

  #start({ delayMs }: QueueOptions): void {
    this.#inFlight++;
    if (delayMs === undefined) return;
    this.#lastPageAt = Date.now();
    this.#lastDelayMs = delayMs;
  }

  /** Throws if the site asks for a longer wait than the caller allows, and otherwise reports the wait. */
  #checkWait(options: QueueOptions): void {
    const { delayMs, waitUntil, isBackground, onWait } = options;
    const now = Date.now();
    if (this.#pausedUntil > Math.max(waitUntil, now)) throw rateLimited(this.#name, this.pauseMs);
    if (!delayMs) return;
    const nextTurnAt = Math.max(this.#dueAt(options), now);
    let turnAt = nextTurnAt;
    for (const { options: ahead } of this.#queue) if (isBackground || !ahead.isBackground) turnAt += ahead.delayMs ?? 0;
    if ((isBackground ? nextTurnAt : turnAt) > Math.max(waitUntil, now))
      throw crawlDelayed(this.#name, delayMs, turnAt - now);
    if (turnAt > now) onWait?.(this.#name, turnAt - now);
  }

  #enqueue(options: QueueOptions): Promise<void> {
    this.#checkWait(options);
    const { signal } = options;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const leave = (): void => {
      this.#queue.delete(waiter);
      signal.removeEventListener("abort", cancel);
    };
    const waiter: Waiter = {
      options,
      admit: () => {
        leave();
        this.#start(options);
        resolve();
      },
      refuse: (reason) => {
        leave();
        reject(reason);
      },
    };
    const cancel = (): void => {
      waiter.refuse(signal.reason);
      this.#dispatch();
    };
    signal.addEventListener("abort", cancel);
    const overtaken =
      options.delayMs && !options.isBackground ? [...this.#queue].filter((other) => other.options.isBackground) : [];
    for (const other of overtaken) this.#queue.delete(other);
    for (const next of [waiter, ...overtaken]) this.#queue.add(next);
    this.#dispatch();
    return promise;
  }

  /** Starts requests in order of arrival. A page that is waiting for Crawl-delay does not hold up those behind it. */
  #dispatch(): void {
    clearTimeout(this.#timer);
    let wakeAt = Number.POSITIVE_INFINITY;
    for (const { options, admit, refuse } of this.#queue) {
      const dueAt = this.#dueAt(options);
      if (options.signal.aborted) refuse(options.signal.reason);
      else if (!this.#hasPermit(options)) break;
      else if (dueAt <= Date.now()) admit();
      else wakeAt = Math.min(wakeAt, dueAt);
    }
    if (Number.isFinite(wakeAt)) this.#timer = setTimeout(() => this.#dispatch(), wakeAt - Date.now());
  }
}
