import type { Database } from "bun:sqlite";
import { ScoutError } from "../../base/errors.ts";
import { Words } from "./words.ts";

export interface SiteKey {
  origin: string;
  /** Callers who differ in it share nothing. */
  identity: string;
}

/** The site that the running job writes to. A job is synchronous, so the mark lasts as long as its transaction. */
let siteInWriting: number | undefined;

export function findSite(db: Database, { origin, identity }: SiteKey): number | undefined {
  const select = db.query<{ id: number }, [string, string]>("SELECT id FROM sites WHERE origin = ? AND identity = ?");
  return select.get(origin, identity)?.id;
}

export function openSite(db: Database, key: SiteKey): number {
  let site = findSite(db, key);
  if (site === undefined) {
    const insert = db.query("INSERT INTO sites (origin, identity, used_at, revision) VALUES (?, ?, 0, 0)");
    site = Number(insert.run(key.origin, key.identity).lastInsertRowid);
    new Words(db, site).create();
  }
  beginWriting(db, site);
  return site;
}

/** Says whether the site is still there. */
export function markUsed(db: Database, site: number): boolean {
  return db.query("UPDATE sites SET used_at = ? WHERE id = ?").run(Date.now(), site).changes > 0;
}

export function isLastUsed(db: Database, site: number): boolean {
  return db.query<{ id: number }, []>("SELECT id FROM sites ORDER BY used_at DESC LIMIT 1").get()?.id === site;
}

export function siteDropped(): ScoutError {
  const message = "The site's pages were dropped from the store meanwhile, on request or to make room. Ask again.";
  return new ScoutError("INTERNAL_ERROR", message, { reason: "store" });
}

export function beginWriting(db: Database, site: number): void {
  if (!markUsed(db, site)) throw siteDropped();
  siteInWriting = site;
  queueMicrotask(() => {
    siteInWriting = undefined;
  });
}

/** Tells readers in every process that what they remember of the site's pages is out of date. */
export function revise(db: Database, site: number): void {
  db.query("UPDATE sites SET revision = random() >> 12 WHERE id = ?").run(site);
}

export function dropSite(db: Database, site: number): void {
  new Words(db, site).drop();
  db.query("DELETE FROM sites WHERE id = ?").run(site);
}

export function dropLeastRecent(db: Database): boolean {
  const select = db.query<{ id: number }, [number]>("SELECT id FROM sites WHERE id != ? ORDER BY used_at LIMIT 1");
  const oldest = select.get(siteInWriting ?? 0);
  if (oldest) dropSite(db, oldest.id);
  return oldest !== null;
}
