import type { Reading } from "./reading.ts";

/** Past this many, the oldest that nobody waits for is stopped. What it has read stays stored. */
const MOST_AT_ONCE = 8;

/** The readings that are under way in this process. */
export class RunningReadings {
  readonly #readings = new Set<Reading>();

  find(serves: (reading: Reading) => boolean): Reading | undefined {
    return this.#readings.values().find((reading) => !reading.hasEnded && serves(reading));
  }

  add(reading: Reading): Reading {
    if (this.#readings.size >= MOST_AT_ONCE) this.stop(this.find(({ waiting }) => waiting.size === 0));
    this.#readings.add(reading);
    reading.ended.then(() => this.#readings.delete(reading));
    return reading;
  }

  stop(reading: Reading | undefined): void {
    if (reading && this.#readings.delete(reading)) reading.cancel();
  }

  close(): void {
    for (const reading of this.#readings) this.stop(reading);
  }
}
