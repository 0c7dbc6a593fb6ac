// Runs tasks side by side, and hands out their results in the order in which they were added.
import type { Call } from "../../base/call.ts";
import { MIB } from "../../base/limits.ts";

/** No more tasks are begun while the results that wait are larger than this. */
const MAX_WAITING_BYTES = 4 * MIB;

interface Slot<Task, Result> {
  task: Task;
  /** The call that it was begun for, and its end. */
  run?: { call: Call; ended: Promise<void> };
  end?: { result: Result } | { error: unknown };
  bytes: number;
}

/** Tasks that are under way at a call's deadline go on, and the next call takes their results. */
export class TaskPool<Task, Result> {
  atOnce = 1;
  /** Of the results that wait. */
  bytes = 0;
  readonly #work: (task: Task, call: Call) => Promise<Result>;
  readonly #sizeOf: (result: Result) => number;
  readonly #slots: Slot<Task, Result>[] = [];
  #running = 0;
  /** The call that is being served. Without one, nothing more is begun. */
  #call: Call | undefined;

  constructor(work: (task: Task, call: Call) => Promise<Result>, sizeOf: (result: Result) => number) {
    this.#work = work;
    this.#sizeOf = sizeOf;
  }

  get length(): number {
    return this.#slots.length;
  }

  some(test: (task: Task) => boolean): boolean {
    return this.#slots.some(({ task }) => test(task));
  }

  /** The tasks that have their results, and wait for an older one. */
  waiting(): { task: Task; result: Result }[] {
    return this.#slots.flatMap(({ task, end }) => (end && "result" in end ? { task, result: end.result } : []));
  }

  add(task: Task): void {
    this.#slots.push({ task, run: undefined, end: undefined, bytes: 0 });
  }

  pause(): void {
    this.#call = undefined;
  }

  /** The oldest task with its result. A task that throws ends its own call, and is run again for the next. */
  async next(call: Call): Promise<{ task: Task; result: Result }> {
    const slot = this.#slots[0];
    this.#call = call;
    while (true) {
      const run = slot.run ?? this.#begin(slot, call);
      this.#beginMore();
      if (!slot.end) await call.wait(run.ended);
      const end = slot.end as NonNullable<typeof slot.end>;
      if ("result" in end) {
        this.#slots.shift();
        this.bytes -= slot.bytes;
        return { task: slot.task, result: end.result };
      }
      slot.run = slot.end = undefined;
      if (run.call === call) throw end.error;
    }
  }

  #beginMore(): void {
    for (const slot of this.#slots) {
      const isFull = this.#running >= this.atOnce || this.bytes > MAX_WAITING_BYTES;
      if (isFull || !this.#call || this.#call.signal.aborted) return;
      if (!slot.run) this.#begin(slot, this.#call);
    }
  }

  #begin(slot: Slot<Task, Result>, call: Call): NonNullable<typeof slot.run> {
    const finish = (end: NonNullable<typeof slot.end>): void => {
      slot.end = end;
      slot.bytes = "result" in end ? this.#sizeOf(end.result) : 0;
      this.bytes += slot.bytes;
      this.#running--;
      this.#beginMore();
    };
    this.#running++;
    const ended = this.#work(slot.task, call).then(
      (result) => finish({ result }),
      (error) => finish({ error }),
    );
    slot.run = { call, ended };
    return slot.run;
  }
}
