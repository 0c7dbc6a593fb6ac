// Rebuilds the set of URLs that a listing has returned, by reading the source again. A process needs this when it gets
// a cursor whose earlier pages it did not serve.
import type { Call } from "../base/call.ts";
import { HashSet } from "../base/hash-set.ts";
import { consume, type Stop } from "./consume.ts";
import type { ListingRun } from "./cursor.ts";
import type { Batch, Position, Source } from "./source.ts";

/** The listing can go on if at most this many new URLs have appeared before the returned ones. */
const MAX_SHIFT = 10_000;

/** The URLs that have been returned, and must not be repeated. */
export class SeenUrls extends HashSet {
  /** Where the source stood when the set had this size. */
  checkpoint: { size: number; position?: Position } = { size: 0 };
}

/**
 * `same`: the set matches the cursor. `shifted`: new URLs have appeared before the returned ones, so the position was
 * moved past them. `lost`: the source has changed so much that the returned URLs cannot be identified.
 */
export type CatchUp = "same" | "shifted" | "lost" | Required<Pick<Stop, "interruption" | "hasAdvanced">>;

/** A sliding window over the growing set, which looks for consecutive members with the cursor's size and digest. */
class SlidingWindow {
  end = 0;
  #digest = 0;
  readonly #seen: SeenUrls;
  readonly #wanted: ListingRun["seen"];

  constructor(seen: SeenUrls, wanted: ListingRun["seen"]) {
    this.end = seen.size;
    this.#digest = seen.digest;
    this.#seen = seen;
    this.#wanted = wanted;
  }

  get isFound(): boolean {
    return this.end >= this.#wanted.size && this.#digest >>> 0 === this.#wanted.digest;
  }

  slide(): void {
    const seen = this.#seen;
    const { size } = this.#wanted;
    for (; !this.isFound && this.end < seen.size; this.end++) {
      this.#digest ^= seen.digestOf(this.end) ^ (this.end >= size ? seen.digestOf(this.end - size) : 0);
    }
  }
}

/** `markAsGiven` adds a batch's new URLs to the set, and returns their rows. */
export async function catchUp<Rows extends Batch>(
  run: ListingRun,
  seen: SeenUrls,
  source: Source<Rows>,
  markAsGiven: (batch: Rows) => Promise<readonly number[]>,
  call: Call,
): Promise<CatchUp> {
  seen.truncate(run.seen.size);
  if (seen.size === run.seen.size && seen.digest === run.seen.digest) return "same";
  if (seen.checkpoint.size >= run.seen.size || seen.checkpoint.size > seen.size) seen.checkpoint = { size: 0 };
  seen.truncate(seen.checkpoint.size);

  const window = new SlidingWindow(seen, run.seen);
  const from = seen.checkpoint.position;
  const batches = source.replay?.(call, from, run.position ?? []) ?? source.batches(call, from);
  const take = async (batch: Rows): Promise<number | undefined> => {
    const before = seen.size;
    const rows = await markAsGiven(batch);
    window.slide();
    seen.truncate(window.end);
    if (window.isFound) return rows[window.end - before - 1] + 1;
    return seen.size > run.seen.size + MAX_SHIFT ? batch.length : undefined;
  };
  const { position, interruption, hasAdvanced } = await call.withoutNotices(() => consume(batches, from, take));
  seen.checkpoint = { size: seen.size, position };
  if (interruption) return { interruption, hasAdvanced };
  if (!window.isFound) return "lost";
  if (seen.size === run.seen.size) return "same";
  Object.assign(run, { position, hasSkipped: true });
  return "shifted";
}
