// Runs loads side by side, and hands out their results in the order in which they were asked for.

import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MIB } from "../../base/limits.ts";

/** A page that answers 429 in so many calls has failed, or the crawl could never pass it. */
const MAX_REFUSED_CALLS = 3;
/** No more loads are begun while the results that wait are larger than this. */
const MAX_WAITING_BYTES = 4 * MIB;

export function hasEndedWithItsCall({ details: { reason } }: ScoutError): boolean {
  return reason === "cancelled" || reason === "deadline";
}

interface Slot<Job, Result> {
  job: Job;
  /** The call that it was begun for, and its end. */
  run?: { call: Call; ended: Promise<void> };
  result?: Result | ScoutError;
  bytes: number;
  refusals: number;
}

export class OrderedLoads<Job, Result> {
  atOnce = 1;
  /** Of the results that wait. */
  bytes = 0;
  readonly #sizeOf: (result: Result) => number;
  readonly #load: (job: Job, call: Call) => Promise<Result>;
  readonly #slots: Slot<Job, Result>[] = [];
  #running = 0;
  /** The call that is being served. Without one, nothing more is begun. */
  #call: Call | undefined;

  constructor(load: (job: Job, call: Call) => Promise<Result>, sizeOf: (result: Result) => number) {
    this.#load = load;
    this.#sizeOf = sizeOf;
  }

  get length(): number {
    return this.#slots.length;
  }

  some(test: (job: Job) => boolean): boolean {
    return this.#slots.some(({ job }) => test(job));
  }

  /** The jobs that have their results, and wait for an older one. */
  waiting(): { job: Job; result: Result }[] {
    return this.#slots.flatMap(({ job, result }) =>
      result === undefined || result instanceof ScoutError ? [] : { job, result },
    );
  }

  add(job: Job): void {
    this.#slots.push({ job, run: undefined, result: undefined, bytes: 0, refusals: 0 });
  }

  /** Loads under way go on, and their results are kept. */
  pause(): void {
    this.#call = undefined;
  }

  /** The oldest job with its result. If this throws, the job stays for the next call. */
  async next(call: Call): Promise<{ job: Job; result: Result | ScoutError }> {
    const slot = this.#slots[0];
    this.#call = call;
    while (true) {
      if (!slot.run) this.#begin(slot, call);
      this.#beginMore();
      const run = slot.run as NonNullable<typeof slot.run>;
      if (slot.result === undefined) await call.wait(run.ended);
      const result = slot.result as Result | ScoutError;
      if (!(result instanceof ScoutError && this.#deservesAnotherTry(slot, result, run.call))) {
        this.#slots.shift();
        this.bytes -= slot.bytes;
        return { job: slot.job, result };
      }
      slot.run = slot.result = undefined;
      if (run.call === call) throw result;
    }
  }

  /** Whether the failure lies with the call's time, and not with the page. */
  #deservesAnotherTry(slot: Slot<Job, Result>, error: ScoutError, begunFor: Call): boolean {
    if (hasEndedWithItsCall(error)) return true;
    if (error.code !== "RATE_LIMITED") return false;
    const wasRequested = error.details.status !== undefined;
    return !wasRequested || (begunFor.hasDeadline && ++slot.refusals < MAX_REFUSED_CALLS);
  }

  #beginMore(): void {
    for (const slot of this.#slots) {
      const isFull = this.#running >= this.atOnce || this.bytes > MAX_WAITING_BYTES;
      if (isFull || !this.#call || this.#call.signal.aborted) return;
      if (!slot.run) this.#begin(slot, this.#call);
    }
  }

  #begin(slot: Slot<Job, Result>, call: Call): void {
    const end = (result: Result | ScoutError): void => {
      slot.result = result;
      slot.bytes = result instanceof ScoutError ? 0 : this.#sizeOf(result);
      this.bytes += slot.bytes;
      this.#running--;
      this.#beginMore();
    };
    this.#running++;
    slot.run = { call, ended: this.#load(slot.job, call).then(end, (error) => end(ScoutError.from(error))) };
  }
}
