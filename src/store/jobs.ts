// Every job that the store's threads can be given.

import type { Database } from "bun:sqlite";
import { scryptSync } from "node:crypto";
import { LRUCache } from "lru-cache";
import { forget } from "./forget.ts";
import type { Holding } from "./holdings.ts";
import { keepOutageNotes, outageNotes } from "./outage-notes.ts";
import { pageHoldings } from "./page-holdings.ts";
import {
  addressHashes,
  applyStaged,
  discardStaged,
  dropAddresses,
  findAddress,
  knownAddresses,
  reindexSome,
  stagedAddresses,
  updateAddresses,
} from "./pages/addresses.ts";
import { countPages, pagesAt, pageWarnings, urlsInScope } from "./pages/contents.ts";
import {
  earlierRuns,
  expireAddresses,
  findCrawl,
  findPageList,
  findRun,
  keepCrawl,
  keepPageList,
  keepRun,
} from "./pages/runs.ts";
import { searchPages } from "./pages/search.ts";
import { markUsed, openSite } from "./pages/sites.ts";
import { usedBytes } from "./size-limit.ts";
import { snapshotHoldings } from "./snapshot-holdings.ts";
import {
  deliveredBefore,
  deliverSnapshot,
  dropLoosePins,
  findSnapshot,
  putSnapshot,
  snapshotBlocks,
  undeliveredReceipts,
} from "./snapshots/records.ts";
import { likenessesOf, textsOf } from "./texts.ts";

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

function contents(db: Database, _: undefined): { holdings: Holding[]; bytes: number } {
  return { holdings: [...pageHoldings(db), ...snapshotHoldings(db)], bytes: usedBytes(db) };
}

export const READS = {
  addressHashes,
  contents,
  countPages,
  deliveredBefore,
  earlierRuns,
  findAddress,
  findCrawl,
  findPageList,
  findRun,
  findSnapshot,
  identityOf,
  knownAddresses,
  likenessesOf,
  outageNotes,
  pagesAt,
  pageWarnings,
  searchPages,
  snapshotBlocks,
  stagedAddresses,
  textsOf,
  undeliveredReceipts,
  urlsInScope,
};

export const WRITES = {
  applyStaged,
  deliverSnapshot,
  discardStaged,
  dropAddresses,
  dropLoosePins,
  expireAddresses,
  forget,
  identityOf,
  keepCrawl,
  keepOutageNotes,
  keepPageList,
  keepRun,
  markUsed,
  openSite,
  putSnapshot,
  reindexSome,
  updateAddresses,
};
