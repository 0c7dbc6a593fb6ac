// Listing and forgetting stored pages.

import type { Database } from "bun:sqlite";
import type { Holding } from "./holdings.ts";
import { isUnder } from "./holdings.ts";
import { dropAddresses } from "./pages/addresses.ts";
import { expireRuns } from "./pages/runs.ts";
import { dropSite } from "./pages/sites.ts";
import { Words } from "./pages/words.ts";

interface SiteRow {
  id: number;
  origin: string;
  used_at: number;
}

function sitesOf(db: Database): SiteRow[] {
  return db.query<SiteRow, []>("SELECT id, origin, used_at FROM sites ORDER BY origin").all();
}

function holdingOf(db: Database, { id, origin, used_at }: SiteRow): Holding {
  // A text that a snapshot pins is counted with that.
  const select = `SELECT count(CASE WHEN page NOT NULL OR (leads_to IS NULL AND NOT is_plain) THEN 1 END),
      total(length(answer)) + total(length(terms) + length(passages)) + total(length(outside_terms))
        + total(CASE WHEN digest NOT IN (SELECT digest FROM pins) THEN length(bytes) END)
    FROM addresses LEFT JOIN page_passages ON page = id LEFT JOIN texts ON digest = text WHERE site = ?`;
  const [[count, bytes]] = db.query(select).values(id) as number[][];
  return { url: `${origin}/`, kind: "pages", count, bytes: bytes + new Words(db, id).bytes(), at: used_at };
}

function addressesUnder(db: Database, { id }: SiteRow, url: string): string[] {
  const stored = db.query("SELECT url FROM addresses WHERE site = ?").values(id).flat() as string[];
  return stored.filter((each) => isUnder(each, url));
}

function forgetIn(db: Database, site: SiteRow, url: string): number {
  if (isUnder(`${site.origin}/`, url)) {
    const { count } = holdingOf(db, site);
    dropSite(db, site.id);
    return count;
  }
  const urls = addressesUnder(db, site, url);
  if (urls.length === 0) return 0;
  const count = dropAddresses(db, { site: site.id, urls });
  expireRuns(db, site.id);
  new Words(db, site.id).compact();
  return count;
}

export function pageHoldings(db: Database): Holding[] {
  return sitesOf(db)
    .map((site) => holdingOf(db, site))
    .filter(({ count }) => count > 0);
}

export function forgetPages(db: Database, url: string): number {
  return sitesOf(db).reduce((count, site) => count + forgetIn(db, site, url), 0);
}

/** Forgets up to `most` addresses of each site, and says how many had a text. */
export function forgetSomePages(db: Database, url: string, most: number): number {
  return sitesOf(db).reduce((count, site) => {
    const urls = addressesUnder(db, site, url).slice(0, most);
    return urls.length > 0 ? count + dropAddresses(db, { site: site.id, urls }) : count;
  }, 0);
}
