/** Bytes that count against a budget until they are released. */
export interface Lease {
  /** Never waits: the bytes are in memory already. */
  resize(bytes: number): void;
  /** May be called more than once. */
  release(): void;
}

interface Waiter {
  bytes: number;
  rank: number;
  admit(): void;
}

/**
 * Bounds the bytes that work holds, by making new work wait. Work that was admitted never waits here again, and some
 * is always admitted whatever its size. So nothing deadlocks, and a lone job is not slowed.
 */
export class ByteBudget {
  readonly #maxBytes: number;
  readonly #waiters: Waiter[] = [];
  #bytes = 0;
  /** The leases from `take`, which end by themselves. */
  #running = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Waits for room. The lowest rank goes first, and among equals the first to ask. */
  async take(bytes: number, signal?: AbortSignal, rank = 0): Promise<Lease> {
    signal?.throwIfAborted();
    if (this.#waiters.length === 0 && this.#admits(bytes)) return this.#lease(bytes, true);
    const { promise, resolve, reject } = Promise.withResolvers<Lease>();
    const waiter = { bytes, rank, admit: (): void => resolve(this.#lease(bytes, true)) };
    const leave = (): void => {
      const place = this.#waiters.indexOf(waiter);
      if (place >= 0) this.#waiters.splice(place, 1);
      reject(signal?.reason);
      this.#admitWaiters();
    };
    this.#waiters.splice(this.#waiters.findLastIndex((other) => other.rank <= rank) + 1, 0, waiter);
    signal?.addEventListener("abort", leave);
    this.#admitWaiters();
    return promise.finally(() => signal?.removeEventListener("abort", leave));
  }

  /** Room for what can be done without, if it is free now and nobody waits for it. */
  takeSpare(bytes: number): Lease | undefined {
    return this.#waiters.length === 0 && this.#bytes + bytes <= this.#maxBytes ? this.hold(bytes) : undefined;
  }

  /** Counts what is in memory already. Its holder may be waiting in `take`, so its end is never waited for. */
  hold(bytes: number): Lease {
    return this.#lease(bytes, false);
  }

  #admits(bytes: number): boolean {
    return this.#running === 0 || this.#bytes + bytes <= this.#maxBytes;
  }

  #admitWaiters(): void {
    while (this.#waiters.length > 0 && this.#admits(this.#waiters[0].bytes)) this.#waiters.shift()?.admit();
  }

  #lease(initialBytes: number, isRunning: boolean): Lease {
    let held: number | undefined = initialBytes;
    this.#bytes += held;
    if (isRunning) this.#running++;
    const resize = (bytes: number): void => {
      if (held === undefined) return;
      this.#bytes += bytes - held;
      held = bytes;
      this.#admitWaiters();
    };
    const release = (): void => {
      if (held !== undefined && isRunning) this.#running--;
      resize(0);
      held = undefined;
    };
    return { resize, release };
  }
}
