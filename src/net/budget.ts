/** How many holders may pass a full budget, so that one large job does not hold up all others. */
const MAX_EXEMPT = 2;
/** A process that uses more than this share of a core is probably not stalled, so it is given longer. */
const BUSY_SHARE = 0.1;
const STALL_FACTOR_WHEN_BUSY = 10;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The owner of a lease: a call, or one of its pages. */
export interface Holder {
  readonly startedAt: number;
}

/** Bytes that count against a budget until they are released. */
export interface Lease extends Disposable {
  /** Never waits: the bytes are in memory already. */
  resize(bytes: number): void;
  /** May be called more than once. */
  release(): void;
}

interface BudgetOptions {
  /**
   * An exempt holder may depend on a waiter, which has its host's permit or is reading its file. To break that
   * deadlock, one more holder is exempted when no lease has changed for this long.
   */
  stallMs?: number;
  /** While this returns true, the holders are making progress even though no lease changes. */
  isAtWork?(): boolean;
  /** If this is 0, no holder may ask for more than the whole budget, or ask again while it holds a lease. */
  maxExempt?: number;
}

interface Waiter {
  bytes: number;
  holder: Holder;
  admit(): void;
}

/**
 * Limits memory by making work wait for room. When the budget is full, the oldest holders are exempt from it until they
 * have released everything. So they finish and make room, and a lone holder never waits.
 */
export class ByteBudget {
  readonly #maxBytes: number;
  readonly #options: BudgetOptions;
  /** Sorted with the oldest holder first. */
  readonly #waiters: Waiter[] = [];
  readonly #leaseCounts = new Map<Holder, number>();
  readonly #exempt = new Set<Holder>();
  readonly #gauges = new Set<() => number>();
  #leasedBytes = 0;
  #stallTimer: Timer | undefined;
  #changedAt = 0;

  constructor(maxBytes: number, options: BudgetOptions = {}) {
    this.#maxBytes = maxBytes;
    this.#options = options;
  }

  get leasedBytes(): number {
    return this.#leasedBytes;
  }

  async take(bytes: number, holder: Holder, signal?: AbortSignal): Promise<Lease> {
    signal?.throwIfAborted();
    const spare = this.#exempt.has(holder) ? this.hold(bytes, holder) : this.takeSpare(bytes, holder);
    if (spare) return spare;
    const { promise, resolve, reject } = Promise.withResolvers<Lease>();
    const waiter = { bytes, holder, admit: (): void => resolve(this.hold(bytes, holder)) };
    const leave = (): void => {
      const place = this.#waiters.indexOf(waiter);
      if (place >= 0) this.#waiters.splice(place, 1);
      reject(signal?.reason);
      this.#admitWaiters();
    };
    const place = this.#waiters.findLastIndex((other) => other.holder.startedAt <= holder.startedAt) + 1;
    this.#waiters.splice(place, 0, waiter);
    signal?.addEventListener("abort", leave);
    this.#admitWaiters();
    return promise.finally(() => signal?.removeEventListener("abort", leave));
  }

  /** Takes room for optional work, but only if it is free now and nobody is waiting. */
  takeSpare(bytes: number, holder: Holder): Lease | undefined {
    return this.#waiters.length === 0 && this.#fits(bytes) ? this.hold(bytes, holder) : undefined;
  }

  /** Counts bytes that are already in memory, without waiting. */
  hold(initialBytes: number, holder: Holder): Lease {
    let held: number | undefined = initialBytes;
    this.#leasedBytes += held;
    this.#changedAt = performance.now();
    this.#leaseCounts.set(holder, (this.#leaseCounts.get(holder) ?? 0) + 1);
    const resize = (bytes: number): void => {
      if (held === undefined) return;
      this.#leasedBytes += bytes - held;
      held = bytes;
      this.#changedAt = performance.now();
      this.#admitWaiters();
    };
    const release = (): void => {
      if (held !== undefined) this.#endLeaseOf(holder);
      resize(0);
      held = undefined;
    };
    return { resize, release, [Symbol.dispose]: release };
  }

  /** Counts the bytes that `gauge` reports against the budget while `work` runs. */
  async counting<T>(gauge: () => number, work: () => Promise<T>): Promise<T> {
    this.#gauges.add(gauge);
    try {
      return await work();
    } finally {
      this.#gauges.delete(gauge);
      this.#admitWaiters();
    }
  }

  #endLeaseOf(holder: Holder): void {
    const count = (this.#leaseCounts.get(holder) ?? 0) - 1;
    this.#leaseCounts.set(holder, count);
    if (count > 0) return;
    this.#leaseCounts.delete(holder);
    this.#exempt.delete(holder);
  }

  #fits(bytes: number): boolean {
    let total = this.#leasedBytes + bytes;
    for (const gauge of this.#gauges) total += gauge();
    return total <= this.#maxBytes;
  }

  #admitWaiters(): void {
    const { stallMs, maxExempt = MAX_EXEMPT } = this.#options;
    while (this.#waiters.length > 0) {
      if (this.#fits(this.#waiters[0].bytes)) this.#waiters.shift()?.admit();
      else if (this.#exempt.size < maxExempt) this.#exemptOldest();
      else break;
    }
    if (this.#waiters.length === 0) {
      clearTimeout(this.#stallTimer);
      this.#stallTimer = undefined;
    } else if (stallMs !== undefined) {
      this.#stallTimer ??= this.#watchForStall(stallMs);
    }
  }

  #exemptOldest(): void {
    const [{ holder }] = this.#waiters;
    this.#exempt.add(holder);
    for (const waiter of this.#waiters.filter((each) => each.holder === holder)) {
      this.#waiters.splice(this.#waiters.indexOf(waiter), 1);
      waiter.admit();
    }
  }

  #watchForStall(stallMs: number): Timer {
    const usedBefore = processorMs();
    return setTimeout(() => {
      this.#stallTimer = undefined;
      if (this.#options.isAtWork?.()) this.#changedAt = performance.now();
      const isBusy = processorMs() - usedBefore > BUSY_SHARE * stallMs;
      if (performance.now() - this.#changedAt >= stallMs * (isBusy ? STALL_FACTOR_WHEN_BUSY : 1)) this.#exemptOldest();
      this.#admitWaiters();
    }, stallMs);
  }
}
