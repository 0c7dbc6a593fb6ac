// Writes what addresses answered to the store in batches, while reading goes on.
import { unpackedSize } from "../../base/bytes/zstd.ts";
import type { PageText } from "../../content/document.ts";
import type { Scheduler } from "../../net/scheduler.ts";
import type { RunInStore } from "../../store/pages/addresses.ts";
import type { AddressUpdate } from "../../store/pages/rows.ts";
import type { Store } from "../../store/store.ts";

/** A batch is one transaction: short enough to let other processes in, and long enough to index fast. */
const BATCH_BYTES = 120_000;
const BYTES_FOR_A_ROW = 100;
/** What a killed process loses at most, on a slow site. */
const BATCH_MS = 250;
const MOST_BATCHES_UNWRITTEN = 4;
/** About what the store's thread takes to index a text, for each of its bytes. */
const INDEXING_COST = 16;

function isNaming(update: AddressUpdate): boolean {
  return "name" in update && update.name !== null;
}

export class UpdateQueue {
  /** Pages that have been named and are not in the index. */
  unindexed = 0;
  readonly #write: (updates: AddressUpdate[], cost: number) => Promise<void>;
  /** A write that failed stays here, so that the next caller gets its error. */
  readonly #writes = new Set<Promise<void>>();
  #batch: AddressUpdate[] = [];
  #bytes = 0;
  /** What the costliest text in the batch takes to index. */
  #cost = 0;
  /** Settles once the latest batch has gone to the store. One that waits for room must not be overtaken. */
  #sent: Promise<unknown> = Promise.resolve();
  #timer: Timer | undefined;
  #hasFailed = false;

  constructor({ store, scheduler }: { store: Store; scheduler: Scheduler }, run: RunInStore) {
    // What has been read is worth keeping, even if its call is cancelled.
    const { signal } = new AbortController();
    this.#write = (updates, cost) => {
      const earlier = this.#sent;
      const sent = Promise.withResolvers<void>();
      const write = (): Promise<void> => {
        sent.resolve();
        return store.write("updateAddresses", { ...run, updates }, signal);
      };
      this.#sent = sent.promise;
      return earlier.then(() => scheduler.withRoomFor(cost, write));
    };
  }

  /** Waits while the store is behind, and throws once it has failed. `text` is what the update may have indexed. */
  async add(update: AddressUpdate, text?: PageText): Promise<void> {
    if (text) this.#cost = Math.max(this.#cost, INDEXING_COST * unpackedSize(text.bytes));
    this.#batch.push(update);
    if (isNaming(update)) this.unindexed++;
    this.#bytes += BYTES_FOR_A_ROW + (("text" in update && update.text?.bytes.length) || 0);
    this.#timer ??= setTimeout(() => this.#send(), BATCH_MS).unref();
    if (this.#bytes >= BATCH_BYTES) this.#send();
    if (this.#hasFailed) await this.flush();
    else if (this.#writes.size >= MOST_BATCHES_UNWRITTEN) await Promise.race(this.#writes);
  }

  async flush(): Promise<void> {
    this.#send();
    await Promise.all(this.#writes);
  }

  #send(): void {
    const batch = this.#batch;
    const cost = this.#cost;
    clearTimeout(this.#timer);
    this.#batch = [];
    this.#bytes = 0;
    this.#cost = 0;
    this.#timer = undefined;
    if (batch.length === 0 || this.#hasFailed) return;
    const write = this.#write(batch, cost);
    this.#writes.add(write);
    write.then(
      () => {
        this.#writes.delete(write);
        this.unindexed -= batch.filter(isNaming).length;
      },
      () => {
        this.#hasFailed = true;
      },
    );
  }
}
