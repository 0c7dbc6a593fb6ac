// Listing and forgetting snapshots.

import type { Database } from "bun:sqlite";
import type { Holding } from "./holdings.ts";
import { meantBy } from "./holdings.ts";
import { applyBlock, blocksOf, columnsOf } from "./snapshots/blocks.ts";
import { claimTexts, dropLoosePins, putBlocks, snapshotBlocks } from "./snapshots/records.ts";
import { SnapshotTable, UrlNumbers } from "./snapshots/table.ts";

interface SnapshotRow extends Omit<Holding, "kind" | "snapshot"> {
  id: string;
  name: string;
  isDelivered: number;
  facts: string;
}

/** A scan that was cut off leaves texts that no snapshot names. Those that an address has too are counted with that. */
function looseTexts(db: Database): Holding[] {
  const select = `SELECT url, 'pages' AS kind, sum(digest NOT IN (SELECT text FROM addresses WHERE text NOT NULL)) AS count,
      total(length(bytes)) AS bytes, max(stored_at) AS at
    FROM pins JOIN texts USING (digest) JOIN tracked_sites ON site = id WHERE snapshot IS NULL GROUP BY site`;
  return db.query(select).all() as Holding[];
}

export function snapshotHoldings(db: Database): Holding[] {
  const rows = db
    .query(
      `SELECT url, snapshots.id, name, taken_at AS at, is_delivered AS isDelivered, urls AS count, facts,
         length(facts) + (SELECT total(length(bytes)) FROM snapshot_blocks WHERE snapshot = snapshots.id)
           + (SELECT total(length(bytes)) FROM pins JOIN texts USING (digest) WHERE snapshot = snapshots.id) AS bytes
       FROM snapshots JOIN tracked_sites ON site = tracked_sites.id ORDER BY taken_at, snapshots.rowid`,
    )
    .all() as SnapshotRow[];
  const snapshots = rows.map(
    ({ id, name, isDelivered, facts, ...holding }): Holding => ({
      ...holding,
      kind: "snapshot",
      snapshot: { id, name, hasText: JSON.parse(facts).hasText, isDelivered: isDelivered > 0 },
    }),
  );
  return [...looseTexts(db), ...snapshots];
}

function idsOf<Id>(db: Database, sql: string, ...values: (string | number)[]): Id[] {
  return db
    .query(sql)
    .values(...values)
    .flat() as Id[];
}

/** Rewrites a snapshot with all its entries, so that it needs no parent. */
function standAlone(db: Database, site: number, id: string): void {
  const table = new SnapshotTable(new UrlNumbers());
  for (const bytes of snapshotBlocks(db, { id })?.blocks ?? []) applyBlock(table, bytes);
  db.query("DELETE FROM snapshot_blocks WHERE snapshot = ?").run(id);
  db.query("UPDATE snapshots SET parent = NULL, chain_rows = urls WHERE id = ?").run(id);
  putBlocks(db, site, id, blocksOf(table, undefined));
}

/** Hands the texts of forgotten snapshots to the remaining ones that name them, and drops the others. */
function passTextsOn(db: Database, site: number): void {
  const orphaned = "site = ? AND snapshot IS NOT NULL AND snapshot NOT IN (SELECT id FROM snapshots)";
  if (db.query(`UPDATE pins SET snapshot = NULL, stored_at = 0 WHERE ${orphaned}`).run(site).changes === 0) return;
  for (const id of idsOf<string>(db, "SELECT id FROM snapshots WHERE site = ? ORDER BY taken_at", site)) {
    for (const bytes of idsOf<Uint8Array>(db, "SELECT bytes FROM snapshot_blocks WHERE snapshot = ?", id))
      claimTexts(db, site, id, columnsOf(bytes).texts.filter(Boolean));
  }
  dropLoosePins(db, { before: 1 });
}

function forgetOfSite(db: Database, site: number, before: number): number {
  const older = "SELECT id FROM snapshots WHERE site = ?1 AND taken_at < ?2";
  const count = idsOf(db, older, site, before).length;
  const children = `SELECT id FROM snapshots WHERE site = ?1 AND taken_at >= ?2 AND parent IN (${older})`;
  for (const id of idsOf<string>(db, children, site, before)) standAlone(db, site, id);
  db.query(`DELETE FROM snapshots WHERE id IN (${older})`).run(site, before);
  db.query("DELETE FROM tracked_sites WHERE id = ?1 AND id NOT IN (SELECT site FROM snapshots)").run(site);
  passTextsOn(db, site);
  return count;
}

function sitesMeantBy(db: Database, url: string): number[] {
  const sites = db.query<{ id: number; url: string }, []>("SELECT id, url FROM tracked_sites").all();
  const meant = meantBy(
    url,
    sites.map((site) => site.url),
  );
  return sites.filter((site) => meant.includes(site.url)).map(({ id }) => id);
}

export function forgetSnapshots(db: Database, url: string, before: number = Number.MAX_SAFE_INTEGER): number {
  return sitesMeantBy(db, url).reduce((count, site) => count + forgetOfSite(db, site, before), 0);
}

/** Forgets up to `most` texts of each history. Its snapshots can then tell that those pages changed, but not how. */
export function forgetSomeTexts(db: Database, url: string, most: number): number {
  const drop = db.query(
    "DELETE FROM pins WHERE site = ?1 AND digest IN (SELECT digest FROM pins WHERE site = ?1 LIMIT ?2)",
  );
  return sitesMeantBy(db, url).reduce((count, site) => count + drop.run(site, most).changes, 0);
}
