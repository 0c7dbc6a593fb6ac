// One site's snapshots: finding, restoring and storing them.

import type { Call } from "../base/call.ts";
import { momentOf } from "../base/dates/moments.ts";
import { ScoutError } from "../base/errors.ts";
import { option } from "../base/message.ts";
import { shortened } from "../base/urls.ts";
import { asStoreError } from "../store/faults.ts";
import { applyBlock, blocksOf, type SnapshotBlock } from "../store/snapshots/blocks.ts";
import type { Snapshot, SnapshotQuery, TrackedSite } from "../store/snapshots/records.ts";
import { SnapshotTable, type UrlNumbers } from "../store/snapshots/table.ts";
import type { Store } from "../store/store.ts";
import { isSnapshotId, newSnapshotId } from "./snapshot-id.ts";

/** A snapshot is stored whole once restoring it would read this many times its own entries. */
const MAX_CHAIN_FACTOR = 4;
const MIN_CHAIN_ROWS = 1000;

export interface Restored extends Snapshot {
  table: SnapshotTable;
}

function badSince(problem: string): ScoutError {
  return new ScoutError("INVALID_INPUT", `${option("since")}: ${problem}`, { reason: "bad_argument" });
}

export class History {
  readonly site: TrackedSite;
  readonly #store: Store;

  constructor(store: Store, site: TrackedSite) {
    this.#store = store;
    this.site = site;
  }

  find(query: Omit<SnapshotQuery, "site">, call: Call): Promise<Snapshot | undefined> {
    return this.#store.read("findSnapshot", { ...query, site: this.site }, call.signal);
  }

  /** A `since` that matches no snapshot is an error, since another baseline would miss changes or repeat them. */
  async baseline(name: string, since: string | undefined, call: Call): Promise<Snapshot | undefined> {
    if (since === undefined) return this.find({ deliveredAs: name }, call);
    const query = isSnapshotId(since)
      ? { id: since }
      : { deliveredAs: name, atOrBefore: momentOf(since, call.startedAt) };
    const snapshot = await this.find(query, call);
    const first = snapshot ?? (await this.find({ deliveredAs: name, wantsFirst: true }, call));
    if (snapshot || (!first && !query.id)) return snapshot;
    const problem = query.id ? `there is no snapshot ${since} of` : "no snapshot is that old for";
    const earliest = first
      ? `The earliest is ${first.id}, of ${new Date(first.takenAt).toISOString()}. Give that, or leave`
      : "Check the URL and the store, or leave";
    throw badSince(`${problem} ${shortened(this.site.url)}. ${earliest} this out.`);
  }

  deliveredBefore({ id }: Snapshot, call: Call): Promise<Snapshot[]> {
    return this.#store.read("deliveredBefore", id, call.signal);
  }

  /** Those that were stored under a name since `baseline`, whose runs may have given some of their records. */
  undeliveredReceipts(name: string, baseline: Snapshot | undefined, call: Call): Promise<Snapshot[]> {
    return this.#store.read("undeliveredReceipts", { site: this.site, name, after: baseline?.id }, call.signal);
  }

  /** With `ancestor`, which stays as it is, only what came since needs to be read. */
  async restore(snapshot: Snapshot, numbers: UrlNumbers, call: Call, ancestor?: Restored): Promise<Restored> {
    if (snapshot.id === ancestor?.id) return ancestor;
    const chain = await this.#store.read("snapshotBlocks", { id: snapshot.id, after: ancestor?.id }, call.signal);
    if (!chain)
      throw new ScoutError("INVALID_INPUT", `The snapshot ${snapshot.id} has just been forgotten. Call again.`);
    const table = chain.continues && ancestor ? ancestor.table.copy() : new SnapshotTable(numbers);
    for (const bytes of chain.blocks) {
      try {
        applyBlock(table, bytes);
      } catch (error) {
        throw asStoreError(error, this.#store);
      }
      await call.giveWay();
    }
    return { ...snapshot, table };
  }

  /** It is no baseline until it has been delivered. */
  async add(
    fresh: Pick<Restored, "name" | "facts" | "table">,
    parent: Restored | undefined,
    call: Call,
    takenAt: number,
  ): Promise<Restored> {
    const { table, ...labels } = fresh;
    const id = newSnapshotId();
    const urls = table.count();
    const base = parent && parent.chainRows < MAX_CHAIN_FACTOR * Math.max(urls, MIN_CHAIN_ROWS) ? parent : undefined;
    const blocks: SnapshotBlock[] = [];
    for (const block of blocksOf(table, base?.table)) {
      blocks.push(block);
      await call.giveWay();
    }
    const chainRows = blocks.reduce((sum, { rows }) => sum + rows, 1 + (base?.chainRows ?? 0));
    const snapshot = { ...labels, id, takenAt, storedAt: Date.now(), chainRows };
    const isStored = await this.#store.write(
      "putSnapshot",
      { ...snapshot, site: this.site, parent: base?.id, urls, blocks },
      call.signal,
    );
    return isStored ? { ...snapshot, table } : this.add(fresh, undefined, call, takenAt);
  }

  deliver(id: string, call: Call): Promise<void> {
    return this.#store.write("deliverSnapshot", id, call.signal);
  }

  /** Frees the texts of a scan that stored no snapshot. */
  async dropLooseTexts(call: Call): Promise<void> {
    await this.#store.write("dropLoosePins", { site: this.site, before: Date.now() + 1 }, call.signal);
  }
}
