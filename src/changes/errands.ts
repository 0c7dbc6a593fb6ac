import type { Call } from "../base/call.ts";

/** Work on a list, a few at a time. What is under way at a deadline goes on, and the next call takes it up. */
export class Errands<Item> {
  readonly #waiting: Item[];
  readonly #running = new Set<Promise<void>>();
  readonly #atOnce: number;
  readonly #work: (item: Item, call: Call) => Promise<void>;

  constructor(items: Item[], atOnce: number, work: (item: Item, call: Call) => Promise<void>) {
    this.#waiting = items.toReversed();
    this.#atOnce = atOnce;
    this.#work = work;
  }

  get pending(): number {
    return this.#waiting.length + this.#running.size;
  }

  /** An errand that throws ends the call, and is tried again by the next. */
  async run(call: Call): Promise<void> {
    let failure: { error: unknown } | undefined;
    while (this.pending > 0) {
      await call.giveWay();
      while (!failure && this.#waiting.length > 0 && this.#running.size < this.#atOnce) {
        const item = this.#waiting.pop() as Item;
        const errand = this.#work(item, call)
          .catch((error) => {
            failure ??= { error };
            this.#waiting.push(item);
          })
          .finally(() => this.#running.delete(errand));
        this.#running.add(errand);
      }
      if (this.#running.size > 0) await call.wait(Promise.race(this.#running));
      if (failure) throw failure.error;
    }
  }
}
