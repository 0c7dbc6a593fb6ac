// Writes what addresses answered to the store in batches, while reading goes on.

import type { AddressUpdates } from "../../store/pages/addresses.ts";
import type { AddressUpdate } from "../../store/pages/rows.ts";
import type { Store } from "../../store/store.ts";

/** A batch is one transaction: short enough to let other processes in, and long enough to index fast. */
const BATCH_BYTES = 120_000;
const BYTES_FOR_A_ROW = 100;
/** What a killed process loses at most, on a slow site. */
const BATCH_MS = 250;
const MOST_BATCHES_UNWRITTEN = 4;

function isNaming(update: AddressUpdate): boolean {
  return "name" in update && update.name !== null;
}

export class UpdateQueue {
  /** Pages that have been named and are not in the index. */
  unindexed = 0;
  readonly #write: (updates: AddressUpdate[]) => Promise<void>;
  /** One that failed stays, so that whoever comes next is told. */
  readonly #writes = new Set<Promise<void>>();
  #batch: AddressUpdate[] = [];
  #bytes = 0;
  #timer: Timer | undefined;
  #hasFailed = false;

  constructor(store: Store, { site, tracked }: Omit<AddressUpdates, "updates">) {
    // What has been read is worth keeping, even if its call is cancelled.
    const { signal } = new AbortController();
    this.#write = (updates) => store.write("updateAddresses", { site, tracked, updates }, signal);
  }

  /** Waits while the store is behind, and throws once it has failed. */
  async add(update: AddressUpdate): Promise<void> {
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
    clearTimeout(this.#timer);
    [this.#batch, this.#bytes, this.#timer] = [[], 0, undefined];
    if (batch.length === 0 || this.#hasFailed) return;
    const write = this.#write(batch);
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
