// Sends small jobs to a worker several at a time. One at a time, the worker would wait for the main thread after each.

import { abortable } from "../waiting.ts";

export interface BatcherOptions<Job, Result> {
  /** Gives a result for each job, in their order. */
  run(jobs: Job[]): Promise<Result[]>;
  batchesAtOnce: number;
  jobsPerBatch: number;
}

interface Waiting<Job, Result> {
  job: Job;
  signal: AbortSignal;
  outcome: PromiseWithResolvers<Result>;
}

/** No job waits for company. A batch is whatever has gathered while the earlier ones ran. */
export class Batcher<Job, Result> {
  readonly #options: BatcherOptions<Job, Result>;
  readonly #waiting: Waiting<Job, Result>[] = [];
  #running = 0;

  constructor(options: BatcherOptions<Job, Result>) {
    this.#options = options;
  }

  /** Rejects if any job of its batch fails. A job that is cancelled before its batch begins is left out. */
  add(job: Job, signal: AbortSignal): Promise<Result> {
    const outcome = Promise.withResolvers<Result>();
    this.#waiting.push({ job, signal, outcome });
    if (this.#running < this.#options.batchesAtOnce) void this.#runAll();
    return abortable(outcome.promise, signal);
  }

  async #runAll(): Promise<void> {
    const { run, jobsPerBatch } = this.#options;
    this.#running++;
    while (this.#waiting.length > 0) {
      const batch = this.#waiting.splice(0, jobsPerBatch).filter(({ signal }) => !signal.aborted);
      try {
        const results = batch.length > 0 ? await run(batch.map(({ job }) => job)) : [];
        for (const [index, { outcome }] of batch.entries()) outcome.resolve(results[index]);
      } catch (error) {
        for (const { outcome } of batch) outcome.reject(error);
      }
    }
    this.#running--;
  }
}
