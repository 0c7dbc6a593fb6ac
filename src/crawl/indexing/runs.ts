import type { IndexingRun } from "./run.ts";

/** Past this many, the oldest that nobody waits for is stopped. What it has read stays stored. */
const MOST_AT_ONCE = 8;

/** The runs that are under way in this process. */
export class IndexingRuns {
  readonly #runs = new Set<IndexingRun>();

  find(serves: (run: IndexingRun) => boolean): IndexingRun | undefined {
    return this.#runs.values().find((run) => !run.hasEnded && serves(run));
  }

  add(run: IndexingRun): IndexingRun {
    if (this.#runs.size >= MOST_AT_ONCE) this.stop(this.find(({ waiting }) => waiting.size === 0));
    this.#runs.add(run);
    run.ended.then(() => this.#runs.delete(run));
    return run;
  }

  stop(run: IndexingRun | undefined): void {
    if (run && this.#runs.delete(run)) run.cancel();
  }

  close(): void {
    for (const run of this.#runs) this.stop(run);
  }
}
