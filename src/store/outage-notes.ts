// What runs remember of a site's outages and blocked pages, from one run to the next.

import type { Database } from "bun:sqlite";
import { isUnder } from "./holdings.ts";
import { beginWriting, findSite, type SiteKey } from "./pages/sites.ts";

export interface OutageNote {
  kind: string;
  url: string;
  /** Without it, the note is removed. */
  state?: unknown;
}

export function outageNotes(db: Database, key: SiteKey): OutageNote[] {
  const select = "SELECT kind, url, state FROM outages WHERE origin = $origin AND identity = $identity";
  const rows = db.query(select).all({ ...key }) as (OutageNote & { state: string })[];
  return rows.map((row) => ({ ...row, state: JSON.parse(row.state) }));
}

export function keepOutageNotes(db: Database, { origin, identity, notes }: SiteKey & { notes: OutageNote[] }): void {
  const site = findSite(db, { origin, identity });
  // At the store's limit, a site's notes must not push out its own pages.
  if (site !== undefined) beginWriting(db, site);
  for (const { kind, url, state } of notes) {
    const key = [origin, identity, kind, url];
    if (state) db.query("REPLACE INTO outages VALUES (?, ?, ?, ?, ?)").run(...key, JSON.stringify(state));
    else db.query("DELETE FROM outages WHERE origin = ? AND identity = ? AND kind = ? AND url = ?").run(...key);
  }
}

export function forgetOutages(db: Database, url: string): void {
  for (const [noted] of db.query("SELECT DISTINCT url FROM outages").values() as string[][])
    if (isUnder(noted, url)) db.query("DELETE FROM outages WHERE url = ?").run(noted);
}
