// A run over a list of addresses, in the list's order and following no link.

import type { Call } from "../../base/call.ts";
import type { PageReader } from "../page/reader.ts";
import type { Redirection, Step } from "../page/record.ts";
import { sizeOfStep, wasPutOff } from "../page/record.ts";
import { TaskPool } from "./task-pool.ts";

/** For each request under way, this many are queued, so that one slow answer does not leave the others idle. */
const READ_AHEAD = 8;

export interface ListPlan<Content> {
  reader: PageReader<Content>;
  /** Each is taken from the list only shortly before it is requested. */
  urls: Iterable<string> | AsyncIterable<string>;
  atOnce: number;
  /** By default every redirect is followed. */
  follows?(redirection: Redirection): boolean;
  /** An address whose turn lies past the deadline fails. Otherwise it ends the call, and the next call asks for it. */
  givesUp?: boolean;
}

export class ListRun<Content = unknown> {
  readonly #plan: ListPlan<Content>;
  readonly #urls: Iterator<string> | AsyncIterator<string>;
  readonly #pool = new TaskPool<string, Step<Content>>((url, call) => this.#read(url, call), sizeOfStep);
  #hasTakenAll = false;

  constructor(plan: ListPlan<Content>) {
    const { urls, atOnce } = plan;
    this.#plan = plan;
    this.#urls = Symbol.asyncIterator in urls ? urls[Symbol.asyncIterator]() : urls[Symbol.iterator]();
    this.#pool.atOnce = atOnce;
  }

  /** Each address, and where it ended. After a `break` or an error, another call goes on from there. */
  async *steps(call: Call): AsyncGenerator<{ asked: string; step: Step<Content> }> {
    try {
      while (true) {
        while (!this.#hasTakenAll && this.#pool.length < READ_AHEAD * this.#plan.atOnce) {
          const { done, value } = await this.#urls.next();
          if (done) this.#hasTakenAll = true;
          else this.#pool.add(value);
        }
        if (this.#pool.length === 0) return;
        await call.giveWay();
        const { task, result } = await this.#pool.next(call);
        call.reportPage(this.#pool.length);
        yield { asked: task, step: result };
      }
    } finally {
      this.#pool.pause();
    }
  }

  /** For a caller whose reader keeps all that it needs. */
  async finish(call: Call): Promise<void> {
    for await (const _ of this.steps(call));
  }

  async #read(url: string, call: Call): Promise<Step<Content>> {
    const { reader, follows = () => true, givesUp } = this.#plan;
    const step = await reader.readWhile(url, call, follows);
    if ("outcome" in step && wasPutOff(step) && call.hasDeadline && !givesUp) throw step.error;
    return step;
  }
}
