import type { AddressUpdate } from "../../store/pages/types.ts";
import type { Store } from "../../store/store.ts";
import type { CrawlOutcome } from "../links/types.ts";
import type { IndexedPage } from "./page-answer.ts";

/** A batch is one transaction: short enough to let other processes in, and long enough to index fast. */
const BATCH_CHARACTERS = 400_000;
const CHARACTERS_FOR_A_ROW = 500;
/** What a killed process loses at most, on a slow site. */
const BATCH_MS = 250;
const MOST_BATCHES_UNWRITTEN = 4;

/** What the store must be told of an address, if anything. */
export function updateFor(outcome: CrawlOutcome<IndexedPage>, isFromStore: boolean): AddressUpdate | undefined {
  const { url } = outcome;
  const checkedAt = isFromStore ? undefined : Date.now();
  if (outcome.kind === "page") {
    const { entry, page } = outcome;
    if (isFromStore && (entry === undefined || entry === page.entry)) return undefined;
    return { url, checkedAt, entry, answer: page.answer, document: page.document };
  }
  if (isFromStore) return undefined;
  if (outcome.kind === "redirect")
    return { url, checkedAt, answer: { kind: "redirect", to: outcome.to }, document: null };
  return outcome.isGone
    ? { url, checkedAt, answer: { kind: "gone", error: outcome.error.toRecord() }, document: null }
    : undefined;
}

/** Writes updates in batches, while reading goes on. */
export class UpdateQueue {
  readonly #write: (updates: AddressUpdate[]) => Promise<void>;
  /** One that failed stays, so that whoever comes next is told. */
  readonly #writes = new Set<Promise<void>>();
  #batch: AddressUpdate[] = [];
  #characters = 0;
  #timer: Timer | undefined;
  #hasFailed = false;
  /** Pages that have been read and are not in the store. */
  unwritten = 0;

  constructor(store: Store, site: number, signal: AbortSignal) {
    this.#write = (updates) => store.write("updateAddresses", { site, updates }, signal);
  }

  /** Waits while the store is behind, and throws once it has failed. */
  async add(update: AddressUpdate): Promise<void> {
    this.#batch.push(update);
    if (update.entry) this.unwritten++;
    this.#characters += CHARACTERS_FOR_A_ROW + (update.document?.content.length ?? 0);
    this.#timer ??= setTimeout(() => this.#send(), BATCH_MS).unref();
    if (this.#characters >= BATCH_CHARACTERS) this.#send();
    if (this.#hasFailed || this.#writes.size >= MOST_BATCHES_UNWRITTEN) await Promise.race(this.#writes);
  }

  async flush(): Promise<void> {
    this.#send();
    await Promise.all(this.#writes);
  }

  #send(): void {
    const batch = this.#batch;
    clearTimeout(this.#timer);
    [this.#batch, this.#characters, this.#timer] = [[], 0, undefined];
    if (batch.length === 0) return;
    const write = this.#write(batch);
    this.#writes.add(write);
    write.then(
      () => {
        this.#writes.delete(write);
        this.unwritten -= batch.filter(({ entry }) => entry).length;
      },
      () => {
        this.#hasFailed = true;
      },
    );
  }
}
