// How long a conversion may take, and which pages have already taken too long.

import { LRUCache } from "lru-cache";
import { ScoutError } from "../base/errors.ts";
import { MIB } from "../base/limits.ts";
import { optionOn } from "../base/message.ts";
import type { JobOptions } from "../base/workers/pool.ts";
import { classify } from "./media-type.ts";
import type { PageSource } from "./types.ts";

const USUAL_MS = 30_000;
/** A large PDF may have thousands of pages. It gets the usual time for each MiB, up to this many times. */
const MOST_FOR_PDF = 20;
const REMEMBERED = { max: 1000, ttl: 10 * 60_000 };

export function isPdf(source: PageSource): boolean {
  return classify({ ...source, bytes: source.bytes.subarray(0, 1024) }).kind === "pdf";
}

/** A PDF has no raw form. Any other page is quick to give so. */
function keyOf(source: PageSource): string {
  return `${Bun.hash(source.bytes)} ${source.form === "raw" && !isPdf(source)}`;
}

function tooSlow(source: PageSource, ms: number): ScoutError {
  const remedy = isPdf(source) ? "Read it with another program." : `Ask for it with ${optionOn("raw")}.`;
  const message = `Converting the page took longer than the limit of ${ms / 1000} s. ${remedy}`;
  return new ScoutError("TIMEOUT", message, { reason: "conversion" });
}

export class TimeLimits {
  readonly #passed = new LRUCache<string, ScoutError>(REMEMBERED);

  /** Throws at once for a body that has lately passed its limit, so that each further call does not begin it again. */
  refuseIfPassed(source: PageSource): void {
    const earlier = this.#passed.size > 0 && this.#passed.get(keyOf(source));
    if (earlier) throw earlier;
  }

  for(source: PageSource): NonNullable<JobOptions["timeLimit"]> {
    this.refuseIfPassed(source);
    const size = Math.ceil(source.bytes.length / MIB);
    const ms = USUAL_MS * (size > 1 && isPdf(source) ? Math.min(size, MOST_FOR_PDF) : 1);
    const error = (): ScoutError => {
      const failure = tooSlow(source, ms);
      this.#passed.set(keyOf(source), failure);
      return failure;
    };
    return { ms, error };
  }
}
