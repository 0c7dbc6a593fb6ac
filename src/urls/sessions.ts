import { LRUCache } from "lru-cache";
import type { Call } from "../base/call.ts";
import type { ByteBudget } from "../net/budget.ts";

const IDLE_MS = 30 * 60_000;
/** Most sessions were abandoned or finished on another replica, so their number is limited as well as their size. */
const MAX_SESSIONS = 128;

export interface Session {
  readonly bytes: number;
}

/**
 * The state that one call keeps for the next, bounded in bytes. Losing a session costs time, never correctness. The
 * newest is kept whatever its size; otherwise a very large site could never be finished.
 */
export class Sessions {
  readonly #kept: LRUCache<string, Session>;
  readonly #budget: ByteBudget | undefined;
  readonly #maxBytes: number;
  readonly #inUse = new Map<string, Promise<void>>();

  /** A session that is in use counts against `budget`. */
  constructor(maxBytes: number, budget?: ByteBudget) {
    this.#budget = budget;
    this.#maxBytes = maxBytes;
    this.#kept = new LRUCache({ max: MAX_SESSIONS, maxSize: Math.max(maxBytes, 1), ttl: IDLE_MS, ttlAutopurge: true });
  }

  /** Only a server has room to keep sessions. */
  get isServer(): boolean {
    return this.#maxBytes > 0;
  }

  get keptBytes(): number {
    return this.#kept.calculatedSize;
  }

  /** Lends a session to one call at a time. `open` receives the kept session, if any, and returns the one to use. */
  async use<S extends Session, T>(
    key: string,
    call: Call,
    open: (kept: S | undefined) => S,
    work: (session: S) => Promise<T>,
  ): Promise<T> {
    for (let busy = this.#inUse.get(key); busy; busy = this.#inUse.get(key)) await call.wait(busy);
    const session = open(this.#kept.get(key) as S | undefined);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#inUse.set(key, promise);
    this.#kept.delete(key);
    try {
      const run = (): Promise<T> => work(session);
      return await (this.#budget?.counting(() => session.bytes, run) ?? run());
    } finally {
      const size = Math.min(Math.ceil(session.bytes) + key.length, this.#maxBytes * 0.75);
      if (size > 0) this.#kept.set(key, session, { size: Math.ceil(size) });
      this.#inUse.delete(key);
      resolve();
    }
  }

  drop(key: string): void {
    this.#kept.delete(key);
  }
}
