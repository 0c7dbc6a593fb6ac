// Page text in the store: a cache of what sites answered, with an index of its passages.

import type { Database } from "bun:sqlite";
import { addressesOlderThan, addressHashes, dropAddresses, findAddress, updateAddresses } from "./pages/addresses.ts";
import { countPages, pagesAt, urlsInScope } from "./pages/contents.ts";
import { findPageList, findRun, keepPageList, keepRun } from "./pages/runs.ts";
import { searchPages } from "./pages/search.ts";
import { dropLeastRecent, dropSite, markUsed, openSite } from "./pages/sites.ts";
import { TABLES } from "./pages/tables.ts";
import { Words } from "./pages/words.ts";
import { type Holding, isUnder, type StorePart } from "./part.ts";

interface SiteRow {
  id: number;
  origin: string;
  used_at: number;
}

function sitesOf(db: Database): SiteRow[] {
  return db.query<SiteRow, []>("SELECT id, origin, used_at FROM sites ORDER BY origin").all();
}

function holdingOf(db: Database, { id, origin, used_at }: SiteRow): Holding {
  const select = `SELECT count(page), total(length(answer)) + total(length(document)) + total(length(terms) + length(passages))
    FROM addresses LEFT JOIN documents ON address = id LEFT JOIN page_passages ON page = id WHERE site = ?`;
  const [[count, bytes]] = db.query(select).values(id) as number[][];
  return { url: `${origin}/`, kind: "pages", count, bytes: bytes + new Words(db, id).bytes(), at: used_at };
}

function forgetIn(db: Database, site: SiteRow, url: string): number {
  if (isUnder(`${site.origin}/`, url)) {
    const { count } = holdingOf(db, site);
    dropSite(db, site.id);
    return count;
  }
  const stored = addressesOlderThan(db, { site: site.id, moment: Number.MAX_SAFE_INTEGER });
  const urls = stored.filter((address) => isUnder(address, url));
  if (urls.length === 0) return 0;
  const count = dropAddresses(db, { site: site.id, urls });
  db.query("DELETE FROM listings WHERE site = ?").run(site.id);
  new Words(db, site.id).compact();
  return count;
}

export const PAGES: StorePart = {
  tables: TABLES,
  holdings: (db) =>
    sitesOf(db)
      .map((site) => holdingOf(db, site))
      .filter(({ count }) => count > 0),
  forget: (db, url) => sitesOf(db).reduce((count, site) => count + forgetIn(db, site, url), 0),
  dropLeastRecent,
};

export const PAGE_READS = {
  addressHashes,
  addressesOlderThan,
  countPages,
  findAddress,
  findPageList,
  findRun,
  pagesAt,
  searchPages,
  urlsInScope,
};

export const PAGE_WRITES = { dropAddresses, keepPageList, keepRun, markUsed, openSite, updateAddresses };
