// Opens the walk's next file, with a few more downloading ahead, and waits out a site's throttling.
import { ScoutError } from "../../base/errors.ts";
import { MAX_INDEX_DEPTH, MIB, PATIENCE_MS } from "../../base/limits.ts";
import type { Visit } from "../../http/visit.ts";
import { type FileSource, failed, type Outcome } from "./files.ts";
import type { Child, RowList } from "./lists.ts";
import type { FileSet } from "./memory.ts";
import type { Interest } from "./plan.ts";

const LARGE_FILE = 2 * MIB;

export class Opener {
  readonly #visit: Visit;
  readonly #files: FileSource;
  readonly #visited: FileSet;
  readonly #ahead = new Map<string, Promise<Outcome>>();
  #lastProgressAt = Date.now();
  #lastSize = Number.POSITIVE_INFINITY;

  constructor(visit: Visit, files: FileSource, visited: FileSet) {
    this.#visit = visit;
    this.#files = files;
    this.#visited = visited;
  }

  #start(child: Child, interest: Interest): Promise<Outcome> {
    return this.#files.open(child.url, {
      typeOnly: interest === "type",
      isGuess: child.certainty !== "declared",
      isKnown: (url) => this.#visited.hasFile(url),
    });
  }

  /** Starts the files from `row` on: no more than keep the host busy and, guesses aside, at most `wanted`. */
  startAhead(list: RowList, row: number, wanted: number, interestIn: (child: Child) => Interest): void {
    const { concurrency } = this.#visit.services;
    let [slots, declared] = [this.#lastSize > LARGE_FILE ? concurrency : 2 * concurrency, wanted];
    for (let next = row; slots-- > 0; next = list.nextChildRow(next + 1)) {
      if (next >= list.length || list.stageAt(next) !== list.stageAt(row)) return;
      const child = list.childAt(next);
      if (child.certainty !== "guess" && declared-- <= 0) return;
      const interest = this.#ahead.has(child.url) || this.#visited.hasFile(child.url) ? "nothing" : interestIn(child);
      if (interest !== "nothing") this.#ahead.set(child.url, this.#start(child, interest));
    }
  }

  /**
   * The file, or why it failed. Throws if the call must stop: at its deadline, or at a throttled file that `mustWait`
   * for, and that the site will not serve in time.
   */
  async open(child: Child, interest: Interest, depth: number, mustWait: boolean): Promise<Outcome> {
    const { call, services } = this.#visit;
    if (depth > MAX_INDEX_DEPTH + 1) {
      const message = `Indexes are nested deeper than the limit of ${MAX_INDEX_DEPTH}. List this file by itself.`;
      return failed(child.url, new ScoutError("UPSTREAM_ERROR", message, { reason: "too_deep" }));
    }
    for (let isFirstTry = true; ; isFirstTry = false) {
      const opening = this.#ahead.get(child.url) ?? this.#start(child, interest);
      this.#ahead.delete(child.url);
      const outcome = await call.wait(opening);
      if (outcome.kind !== "failed") {
        this.#lastProgressAt = Date.now();
        this.#lastSize = outcome.kind === "file" && !outcome.file.isIndex ? outcome.file.size : this.#lastSize;
        this.#files.release(outcome.url);
        return outcome;
      }
      const { error } = outcome;
      if (error.code !== "RATE_LIMITED" || !mustWait) return outcome;
      // The refusal of a file that was started ahead may be long past. The client knows if the pause still holds.
      if (isFirstTry && error.details.status === 429) continue;
      const waitMs = (error.details.retry_after ?? 1) * 1000;
      if (waitMs > call.remainingMs) throw error;
      if (!call.isMcp && Date.now() + waitMs > this.#lastProgressAt + PATIENCE_MS) return outcome;
      await call.wait(services.client.sitOut(child.url, waitMs, call.signal));
    }
  }

  /** Lets go of a file that was started ahead, and has been reached another way since. */
  forget(child: Child): void {
    this.#ahead.delete(child.url);
  }
}
