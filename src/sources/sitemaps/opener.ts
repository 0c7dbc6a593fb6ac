// Opens the walk's next file, with a few more downloading ahead, and waits out a site's throttling.
import { ScoutError } from "../../base/errors.ts";
import { MAX_INDEX_DEPTH, MIB, PATIENCE_MS } from "../../base/limits.ts";
import type { Visit } from "../../http/visit.ts";
import type { FileSource, Opened } from "./files.ts";
import type { Child, Listing } from "./listing.ts";
import type { WalkMemory } from "./memory.ts";

const LARGE_FILE = 2 * MIB;

/** How much of a file the consumer wants. A `glance` tells the type, and reads only an index whole. */
export type Interest = "read" | "glance" | "skip";

export class Opener {
  readonly #visit: Visit;
  readonly #files: FileSource;
  readonly #memory: WalkMemory;
  readonly #ahead = new Map<string, Promise<Opened>>();
  #lastProgressAt = Date.now();
  #lastSize = Number.POSITIVE_INFINITY;

  constructor(visit: Visit, files: FileSource, memory: WalkMemory) {
    this.#visit = visit;
    this.#files = files;
    this.#memory = memory;
  }

  #start(child: Child, interest: Interest): Promise<Opened> {
    const opening = this.#files.open(child.url, {
      glance: interest === "glance",
      isGuess: child.certainty !== "declared",
      isKnown: (url) => this.#memory.hasVisited(url),
    });
    // A file that was started ahead may never be waited for.
    opening.catch(() => {});
    return opening;
  }

  /** Starts the files from `row` on: no more than keep the host busy and, guesses aside, at most `wanted`. */
  startAhead(listing: Listing, row: number, wanted: number, interestIn: (child: Child) => Interest): void {
    const { concurrency } = this.#visit.services;
    let [slots, declared] = [this.#lastSize > LARGE_FILE ? concurrency : 2 * concurrency, wanted];
    for (let next = row; slots-- > 0; next = listing.nextChildRow(next + 1)) {
      if (next >= listing.length || listing.stageAt(next) !== listing.stageAt(row)) return;
      const child = listing.childAt(next);
      if (child.certainty !== "guess" && declared-- <= 0) return;
      const interest = this.#ahead.has(child.url) || this.#memory.hasVisited(child.url) ? "skip" : interestIn(child);
      if (interest !== "skip") this.#ahead.set(child.url, this.#start(child, interest));
    }
  }

  /**
   * The file, or why it failed. Throws if the call must stop: at its deadline, or at a throttled file that `mustWait`
   * for, and that the site will not serve in time.
   */
  async open(child: Child, interest: Interest, depth: number, mustWait: boolean): Promise<Opened | ScoutError> {
    const { call, services } = this.#visit;
    if (depth > MAX_INDEX_DEPTH + 1) {
      const message = `Indexes are nested deeper than the limit of ${MAX_INDEX_DEPTH}. List this file by itself.`;
      return new ScoutError("UPSTREAM_ERROR", message, { reason: "too_deep" });
    }
    for (let isFirstTry = true; ; isFirstTry = false) {
      const opening = this.#ahead.get(child.url) ?? this.#start(child, interest);
      this.#ahead.delete(child.url);
      const outcome = await call.wait(opening.catch(ScoutError.from));
      if (!(outcome instanceof ScoutError)) {
        this.#lastProgressAt = Date.now();
        this.#lastSize = outcome.file && !outcome.file.isIndex ? outcome.file.size : this.#lastSize;
        this.#files.release(outcome.url);
        return outcome;
      }
      if (outcome.code !== "RATE_LIMITED" || !mustWait) return outcome;
      // The refusal of a file that was started ahead may be long past. The client knows if the pause still holds.
      if (isFirstTry && outcome.details.status === 429) continue;
      const waitMs = (outcome.details.retry_after ?? 1) * 1000;
      if (waitMs > call.remainingMs) throw outcome;
      if (!call.isMcp && Date.now() + waitMs > this.#lastProgressAt + PATIENCE_MS) return outcome;
      await call.wait(services.client.sitOut(child.url, waitMs, call.signal));
    }
  }

  /** Lets go of a file that was started ahead, and has been reached another way since. */
  forget(child: Child): void {
    this.#ahead.delete(child.url);
  }
}
