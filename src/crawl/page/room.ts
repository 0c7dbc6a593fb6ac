// The room in memory that one page has, from its download until its text is on the way to the store.

import type { Call } from "../../base/call.ts";
import { MAX_PAGE_BYTES, MIB } from "../../base/limits.ts";
import type { Holder, Lease } from "../../net/budget.ts";
import { SMALL_BYTES } from "../../net/metered-body.ts";
import type { Scheduler } from "../../net/scheduler.ts";

const LARGE_PAGE_BYTES = 2 * MIB;

/** Each page is a holder of its own, since a call that passes a full budget would do so with all its pages at once. */
export class PageRoom implements Holder, Disposable {
  readonly startedAt: number;
  readonly #scheduler: Scheduler;
  readonly #call: Call;
  #lease: Lease | undefined;
  #isLarge = false;
  #isGivenUp = false;

  constructor(scheduler: Scheduler, call: Call) {
    // Reading in the background goes after all who wait for an answer.
    this.startedAt = call.hasDeadline ? call.startedAt : Infinity;
    this.#scheduler = scheduler;
    this.#call = call;
  }

  /** Waits until a body of which so much is known may go on. `declaredBytes` is 0 where its size is not known. */
  async admit(arrivedBytes: number, declaredBytes: number): Promise<void> {
    const bytes = Math.max(arrivedBytes, declaredBytes);
    const isLarge = bytes > LARGE_PAGE_BYTES;
    if (bytes < SMALL_BYTES || this.#isGivenUp || (this.#lease && (this.#isLarge || !isLarge))) return;
    const { files, largePages } = this.#scheduler;
    const [budget, mostBytes] = isLarge ? [largePages, MAX_PAGE_BYTES] : [files, LARGE_PAGE_BYTES];
    // A download that other calls share goes on when this one is cancelled.
    const lease = await budget.take(declaredBytes || mostBytes, this, this.#call.signal).catch(() => undefined);
    this.#lease?.release();
    this.#lease = lease;
    this.#isLarge = isLarge;
    if (!lease || this.#isGivenUp) this[Symbol.dispose]();
  }

  /** The whole body has come. */
  settle(bytes: number): void {
    this.#lease?.resize(bytes);
  }

  [Symbol.dispose](): void {
    this.#isGivenUp = true;
    this.#lease?.release();
  }
}
