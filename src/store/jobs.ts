// Every job that the store's threads can be given, and the bound on its size.

import type { Database } from "bun:sqlite";
import { scryptSync } from "node:crypto";
import { LRUCache } from "lru-cache";
import { DAY } from "../base/dates/calendar.ts";
import { StoreFault } from "./faults.ts";
import type { Holding } from "./holdings.ts";
import { addressesOlderThan, addressHashes, dropAddresses, findAddress, updateAddresses } from "./pages/addresses.ts";
import { countPages, pagesAt, urlsInScope } from "./pages/contents.ts";
import { findCrawl, findPageList, findRun, keepCrawl, keepPageList, keepRun } from "./pages/runs.ts";
import { searchPages } from "./pages/search.ts";
import { dropLeastRecent, markUsed, openSite } from "./pages/sites.ts";
import { forgetPages, pageHoldings } from "./pages.ts";
import { deliverSnapshot, dropLoosePins, findSnapshot, putSnapshot, snapshotBlocks } from "./snapshots/records.ts";
import { forgetSnapshots, snapshotHoldings } from "./snapshots.ts";
import { textsOf } from "./texts.ts";

const IDENTITY_BYTES = 16;
const identities = new LRUCache<string, string>({ max: 1000 });

/**
 * What stands in the store for a caller's credentials and headers. It is salted and slow, since passwords are short
 * enough to be guessed from a plain hash by whoever gets the file.
 */
function identityOf(db: Database, secret: string): string {
  if (!secret) return "";
  const { salt } = db.query("SELECT salt FROM store").get() as { salt: string };
  const identity = identities.get(salt + secret) ?? scryptSync(secret, salt, IDENTITY_BYTES).toString("hex");
  identities.set(salt + secret, identity);
  return identity;
}

export function usedBytes(db: Database): number {
  const pragma = (name: string): number => db.query(`PRAGMA ${name}`).values()[0][0] as number;
  return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
}

/** Ends a write. One that takes no more room always passes, so that a store over its limit can be made smaller. */
export function keepWithinLimit(db: Database, limitBytes: number, bytesBefore: number): void {
  // Younger pins may belong to a scan that is still going on.
  const makeRoom = (): boolean => dropLeastRecent(db) || dropLoosePins(db, { before: Date.now() - DAY }) > 0;
  while (usedBytes(db) > limitBytes && makeRoom());
  const bytes = usedBytes(db);
  if (bytes > limitBytes && bytes > bytesBefore) throw new StoreFault("over_limit");
  // Each step of this statement gives one free page back to the disk.
  if (bytes < bytesBefore) db.query("PRAGMA incremental_vacuum").all();
}

function contents(db: Database, _: undefined): { holdings: Holding[]; bytes: number } {
  return { holdings: [...pageHoldings(db), ...snapshotHoldings(db)], bytes: usedBytes(db) };
}

/** Whoever read it. With `before`, only the snapshots that were taken before it. */
function forget(db: Database, { url, before }: { url: string; before?: number }): { pages: number; snapshots: number } {
  return { pages: before === undefined ? forgetPages(db, url) : 0, snapshots: forgetSnapshots(db, url, before) };
}

export const READS = {
  addressHashes,
  addressesOlderThan,
  contents,
  countPages,
  findAddress,
  findCrawl,
  findPageList,
  findRun,
  findSnapshot,
  identityOf,
  pagesAt,
  searchPages,
  snapshotBlocks,
  textsOf,
  urlsInScope,
};

export const WRITES = {
  deliverSnapshot,
  dropAddresses,
  dropLoosePins,
  forget,
  identityOf,
  keepCrawl,
  keepPageList,
  keepRun,
  markUsed,
  openSite,
  putSnapshot,
  updateAddresses,
};
