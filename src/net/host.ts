import { crawlDelayed, rateLimited } from "./failures.ts";

/** Answers without a 429 after which a host may have one more request in flight again. */
const SUCCESSES_PER_STEP = 10;
/** Without this limit, one absurd Retry-After would shut a server out of a host until it restarts. */
const MAX_PAUSE_MS = 60 * 60_000;
const REMEMBERED_MS = 60_000;

/** What one request asks of its host's queue. Callers in one process may have different settings. */
export interface QueueTerms {
  signal: AbortSignal;
  /** It is sent only while the host has fewer requests than this in flight. */
  concurrency: number;
  /** For a page: how long to wait after the last page. Other files do not wait. */
  delayMs?: number;
  /** If the site's pause or delay would hold it beyond this moment, it is refused at once. */
  waitUntil: number;
  /** A page with no deadline. It lets other pages have their turns first, and does not mind a long queue. */
  isPatient?: boolean;
  /** Told how long it will wait for its turn. */
  onWait?: (host: string, waitMs: number) => void;
}

interface Waiter {
  terms: QueueTerms;
  admit(): void;
  refuse(reason: unknown): void;
}

/**
 * Politeness towards one host. A request needs a permit, the end of any pause, and its turn under Crawl-delay. It gets
 * all three in the instant in which it is sent, so none goes stale while it waits, and one that leaves has taken none.
 */
export class Host {
  readonly #name: string;
  readonly #queue = new Set<Waiter>();
  #inFlight = 0;
  /** The most requests in flight that the host has shown it will bear. */
  #tolerated = Number.POSITIVE_INFINITY;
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
  async send<T>(terms: QueueTerms, request: () => Promise<T>): Promise<T> {
    terms.signal.throwIfAborted();
    if (this.#queue.size === 0 && this.#hasPermit(terms) && this.#dueAt(terms) <= Date.now()) this.#start(terms);
    else await this.#queueUp(terms);
    try {
      return await request();
    } finally {
      this.#inFlight--;
      this.#dispatch();
    }
  }

  /** A 429: every request pauses, and fewer go at once from then on. */
  throttled(pauseMs: number, concurrency: number): void {
    if (this.pauseMs === 0) this.#tolerated = Math.ceil(Math.min(this.#tolerated, concurrency) / 2);
    this.#successes = 0;
    this.pause(pauseMs);
  }

  pause(pauseMs: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + Math.min(pauseMs, MAX_PAUSE_MS));
    for (const { terms, refuse } of this.#queue) {
      if (this.#pausedUntil > terms.waitUntil) refuse(rateLimited(this.#name, this.pauseMs));
    }
    this.#dispatch();
  }

  answered(): void {
    if (++this.#successes % SUCCESSES_PER_STEP === 0) this.#tolerated++;
  }

  #hasPermit({ concurrency }: QueueTerms): boolean {
    return this.#inFlight < Math.min(concurrency, this.#tolerated);
  }

  #dueAt({ delayMs }: QueueTerms): number {
    return delayMs ? Math.max(this.#pausedUntil, this.#lastPageAt + delayMs) : this.#pausedUntil;
  }

  #start({ delayMs }: QueueTerms): void {
    this.#inFlight++;
    if (delayMs === undefined) return;
    this.#lastPageAt = Date.now();
    this.#lastDelayMs = delayMs;
  }

  /** Refuses a wait that the site asks for and the caller cannot afford, and announces any other. */
  #foresee(terms: QueueTerms): void {
    const { delayMs, waitUntil, isPatient, onWait } = terms;
    const now = Date.now();
    if (this.#pausedUntil > Math.max(waitUntil, now)) throw rateLimited(this.#name, this.pauseMs);
    if (!delayMs) return;
    const nextTurnAt = Math.max(this.#dueAt(terms), now);
    let turnAt = nextTurnAt;
    for (const { terms: ahead } of this.#queue) if (isPatient || !ahead.isPatient) turnAt += ahead.delayMs ?? 0;
    if ((isPatient ? nextTurnAt : turnAt) > Math.max(waitUntil, now))
      throw crawlDelayed(this.#name, delayMs, turnAt - now);
    if (turnAt > now) onWait?.(this.#name, turnAt - now);
  }

  #queueUp(terms: QueueTerms): Promise<void> {
    this.#foresee(terms);
    const { signal } = terms;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const leave = (): void => {
      this.#queue.delete(waiter);
      signal.removeEventListener("abort", cancel);
    };
    const waiter: Waiter = {
      terms,
      admit: () => {
        leave();
        this.#start(terms);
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
      terms.delayMs && !terms.isPatient ? [...this.#queue].filter((other) => other.terms.isPatient) : [];
    for (const other of overtaken) this.#queue.delete(other);
    for (const next of [waiter, ...overtaken]) this.#queue.add(next);
    this.#dispatch();
    return promise;
  }

  /** In order of arrival, except that a page whose turn has not come holds up nothing. */
  #dispatch(): void {
    clearTimeout(this.#timer);
    let wakeAt = Number.POSITIVE_INFINITY;
    for (const { terms, admit, refuse } of this.#queue) {
      const dueAt = this.#dueAt(terms);
      if (terms.signal.aborted) refuse(terms.signal.reason);
      else if (!this.#hasPermit(terms)) break;
      else if (dueAt <= Date.now()) admit();
      else wakeAt = Math.min(wakeAt, dueAt);
    }
    if (Number.isFinite(wakeAt)) this.#timer = setTimeout(() => this.#dispatch(), wakeAt - Date.now());
  }
}
