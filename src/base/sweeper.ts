import { fullGC } from "bun:jsc";

/** The main thread may be another program's, which a library must not stop. Workers are always our own. */
let maySweep = !Bun.isMainThread;

/** For the executable, whose main thread is its own. */
export function allowSweeps(): void {
  maySweep = true;
}

/**
 * Collects garbage after each stint of work. Left to itself, each thread lets hundreds of megabytes of dropped
 * buffers and short-lived objects pile up, which doubles the peak memory of a large job.
 */
export class Sweeper {
  readonly #stint: number;
  #done = 0;

  constructor(stint: number) {
    this.#stint = stint;
  }

  did(work: number): void {
    this.#done += work;
    if (this.#done < this.#stint) return;
    this.#done = 0;
    if (maySweep) fullGC();
  }
}
