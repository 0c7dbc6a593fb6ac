// A process that has not served a run's earlier pages reads their part of the source again, to learn what they gave.
import type { Call } from "../base/call.ts";
import { HashSet } from "../base/hash-set.ts";
import { consume, type Stop } from "./consume.ts";
import type { Run } from "./cursor.ts";
import type { Batch, Position, Source } from "./source.ts";

/** How many new URLs may have appeared before the returned ones, and the run still go on. */
const MAX_SHIFT = 10_000;

/** The URLs that must not come again. */
export class SeenUrls extends HashSet {
  /** Where the source stood when the set had this size. */
  checkpoint: { size: number; position?: Position } = { size: 0 };
}

/**
 * `same`: the set is exactly the run's. `shifted`: it also holds URLs that have since appeared before them, and the
 * run has been moved. `lost`: the source has changed so that the returned URLs cannot be told from the rest.
 */
export type CatchUp = "same" | "shifted" | "lost" | Required<Pick<Stop, "interruption" | "hasAdvanced">>;

/** Looks for the run's URLs as an unbroken stretch of the set, as that grows. */
class Stretch {
  end = 0;
  #digest = 0;
  readonly #seen: SeenUrls;
  readonly #wanted: Run["seen"];

  constructor(seen: SeenUrls, wanted: Run["seen"]) {
    [this.end, this.#digest] = [seen.size, seen.digest];
    this.#seen = seen;
    this.#wanted = wanted;
  }

  get isFound(): boolean {
    return this.end >= this.#wanted.size && this.#digest >>> 0 === this.#wanted.digest;
  }

  slide(): void {
    const [seen, { size }] = [this.#seen, this.#wanted];
    for (; !this.isFound && this.end < seen.size; this.end++) {
      this.#digest ^= seen.digestOf(this.end) ^ (this.end >= size ? seen.digestOf(this.end - size) : 0);
    }
  }
}

/** `markAsGiven` adds a batch's new URLs to the set, and gives their rows. */
export async function catchUp<Rows extends Batch>(
  run: Run,
  seen: SeenUrls,
  source: Source<Rows>,
  markAsGiven: (batch: Rows) => Promise<readonly number[]>,
  call: Call,
): Promise<CatchUp> {
  seen.truncate(run.seen.size);
  if (seen.size === run.seen.size && seen.digest === run.seen.digest) return "same";
  if (seen.checkpoint.size >= run.seen.size || seen.checkpoint.size > seen.size) seen.checkpoint = { size: 0 };
  seen.truncate(seen.checkpoint.size);

  const stretch = new Stretch(seen, run.seen);
  const from = seen.checkpoint.position;
  const batches = source.replay?.(call, from, run.position ?? []) ?? source.batches(call, from);
  const take = async (batch: Rows): Promise<number | undefined> => {
    const before = seen.size;
    const rows = await markAsGiven(batch);
    stretch.slide();
    seen.truncate(stretch.end);
    if (stretch.isFound) return rows[stretch.end - before - 1] + 1;
    return seen.size > run.seen.size + MAX_SHIFT ? batch.length : undefined;
  };
  const { position, interruption, hasAdvanced } = await call.withoutNotices(() => consume(batches, from, take));
  seen.checkpoint = { size: seen.size, position };
  if (interruption) return { interruption, hasAdvanced };
  if (!stretch.isFound) return "lost";
  if (seen.size === run.seen.size) return "same";
  Object.assign(run, { position, hasSkipped: true });
  return "shifted";
}
