// Storing and finding snapshots.

import type { Database } from "bun:sqlite";
import type { Coverage } from "../../schemas/meta.ts";
import type { PageRules } from "../../urls/scope.ts";
import type { SnapshotBlock } from "./blocks.ts";

/** A URL as callers with the same credentials see it. Its snapshots, under whatever names, form one history. */
export interface TrackedSite {
  url: string;
  identity: string;
}

/** The span of the dates that a build gave to nearly every URL. */
export interface Stamp {
  from: number;
  to: number;
}

/** How a snapshot was read. */
export interface SnapshotFacts {
  /** What it covers, like https://example.com/docs/. Absent where that is all that one sitemap lists. */
  directory?: string;
  coverage: Coverage;
  /** It, or one before it, saw every URL. */
  isWhole: boolean;
  hasText: boolean;
  /** As it was asked for. */
  crawl: "auto" | "always" | "never";
  followsLinks: boolean;
  /** Patterns that kept links from being followed. */
  excluded: string[];
  /** The patterns that chose which of its changes were shown, if any did. */
  rules?: PageRules;
  /** The outermost sitemap files that its URLs come from. */
  roots: string[];
  /** Since when each sitemap file has been missing, or 0 for one that no longer holds removals back. */
  missingSince: Record<string, number>;
  stamp?: Stamp;
  /** The pages that are apart from their canonical ones only for their text. Absent where that was not looked at. */
  variants?: string[];
  /** It is no scan, but what `pages --changed` has given its reader. */
  receipt?: { chunkSize?: number };
  /** The release that took it. Another may read a page's text differently. */
  version: string;
}

export interface Snapshot {
  id: string;
  name: string;
  takenAt: number;
  storedAt: number;
  /** How many entries must be read to restore it, its ancestors' included. */
  chainRows: number;
  facts: SnapshotFacts;
}

/** Selects a site's id, given `url` and `identity`. `/docs` and `/docs/` are one site. */
const SITE_ID = "(SELECT id FROM tracked_sites WHERE rtrim(url, '/') = rtrim($url, '/') AND identity = $identity)";

export function siteIdOf(db: Database, site: TrackedSite): number {
  db.query("INSERT OR IGNORE INTO tracked_sites (url, identity) VALUES ($url, $identity)").run({ ...site });
  return db.query(`SELECT ${SITE_ID}`).values({ ...site })[0][0] as number;
}

const IS_RECEIPT = "json_extract(facts, '$.receipt') NOT NULL";

/** Only a name finds a receipt. */
export interface SnapshotQuery {
  site: TrackedSite;
  id?: string;
  /** Only one whose changes reached the caller can be the baseline under a name. */
  deliveredAs?: string;
  atOrBefore?: number;
  /** Otherwise the last that fits. */
  wantsFirst?: boolean;
}

function snapshotsWhere(db: Database, condition: string, values: Record<string, string | number | null>): Snapshot[] {
  const select = `SELECT id, name, taken_at AS takenAt, stored_at AS storedAt, chain_rows AS chainRows, facts FROM snapshots WHERE ${condition}`;
  return (db.query(select).all(values) as (Snapshot & { facts: string })[]).map((row) => ({
    ...row,
    facts: JSON.parse(row.facts),
  }));
}

/**
 * Of two runs that overlapped, the one that began later counts. But one that is dated after the last to be stored was
 * made under a wrong clock.
 */
export function findSnapshot(db: Database, query: SnapshotQuery): Snapshot | undefined {
  const { site, id = null, deliveredAs = null, atOrBefore = null, wantsFirst } = query;
  const fits = `site = ${SITE_ID} AND ($id IS NULL OR id = $id) AND ($atOrBefore IS NULL OR taken_at <= $atOrBefore)
    AND (($deliveredAs IS NULL AND NOT (${IS_RECEIPT})) OR (name = $deliveredAs AND is_delivered))`;
  const choice = wantsFirst
    ? "ORDER BY taken_at, rowid"
    : `AND stored_at <= (SELECT stored_at FROM snapshots WHERE ${fits} ORDER BY rowid DESC LIMIT 1) ORDER BY taken_at DESC, rowid DESC`;
  return snapshotsWhere(db, `${fits} ${choice} LIMIT 1`, { ...site, id, deliveredAs, atOrBefore })[0];
}

/** The snapshots that were delivered under the same name before this one, the latest first. */
export function deliveredBefore(db: Database, id: string): Snapshot[] {
  const condition = `(site, name) = (SELECT site, name FROM snapshots WHERE id = $id) AND is_delivered
    AND rowid < (SELECT rowid FROM snapshots WHERE id = $id) ORDER BY rowid DESC`;
  return snapshotsWhere(db, condition, { id });
}

export function undeliveredReceipts(
  db: Database,
  query: { site: TrackedSite; name: string; after?: string },
): Snapshot[] {
  const { site, name, after = null } = query;
  const condition = `site = ${SITE_ID} AND name = $name AND NOT is_delivered AND ${IS_RECEIPT}
    AND rowid > coalesce((SELECT rowid FROM snapshots WHERE id = $after), 0)`;
  return snapshotsWhere(db, condition, { ...site, name, after });
}

/** The blocks that restore a snapshot, in order. With `after`, only those that came since that ancestor, if it is one. */
export function snapshotBlocks(
  db: Database,
  { id, after }: { id: string; after?: string },
): { blocks: Uint8Array[]; continues: boolean } | undefined {
  const chain: string[] = [];
  let link: string | null = id;
  while (link !== null && link !== after) {
    const row = db.query("SELECT parent FROM snapshots WHERE id = ?").get(link) as { parent: string | null } | null;
    if (!row) return undefined;
    chain.push(link);
    link = row.parent;
  }
  const own = db.query("SELECT bytes FROM snapshot_blocks WHERE snapshot = ? ORDER BY place");
  return {
    blocks: chain.reverse().flatMap((each) => own.values(each).flat() as Uint8Array[]),
    continues: link !== null,
  };
}

export function putBlocks(db: Database, site: number, id: string, blocks: Iterable<SnapshotBlock>): void {
  let place = 0;
  for (const { bytes, texts } of blocks) {
    db.query("INSERT INTO snapshot_blocks VALUES (?, ?, ?)").run(id, place++, bytes);
    claimTexts(db, site, id, texts);
  }
}

/** A text is counted with the first snapshot that names it. One that none names can be dropped. */
export function claimTexts(db: Database, site: number, id: string, digests: number[]): void {
  const claim = db.query("UPDATE pins SET snapshot = ? WHERE site = ? AND digest = ? AND snapshot IS NULL");
  for (const digest of digests) claim.run(id, site, digest);
}

/** Keeps a text for a snapshot that is still to be stored, whatever becomes of its page meanwhile. */
export function pinText(db: Database, site: number, digest: number): void {
  db.query("INSERT OR IGNORE INTO pins VALUES (?, ?, NULL, ?)").run(site, digest, Date.now());
}

/** Lets go of the texts that were read for a snapshot that was never stored. Gives 0 if there were none. */
export function dropLoosePins(db: Database, { site, before }: { site?: TrackedSite; before: number }): number {
  const drop = "DELETE FROM pins WHERE snapshot IS NULL AND stored_at < $before";
  return db.query(site ? `${drop} AND site = ${SITE_ID}` : drop).run({ ...site, before }).changes;
}

export interface NewSnapshot extends Snapshot {
  site: TrackedSite;
  parent: string | undefined;
  urls: number;
  blocks: SnapshotBlock[];
}

/** False if the parent has been forgotten meanwhile. */
export function putSnapshot(db: Database, snapshot: NewSnapshot): boolean {
  const { id, name, takenAt, storedAt, parent = null, chainRows, urls, facts, blocks } = snapshot;
  if (parent && !findSnapshot(db, { site: snapshot.site, id: parent })) return false;
  const site = siteIdOf(db, snapshot.site);
  db.query(
    `INSERT INTO snapshots (id, site, name, taken_at, stored_at, parent, chain_rows, urls, facts)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  ).run(id, site, name, takenAt, storedAt, parent, chainRows, urls, JSON.stringify(facts));
  putBlocks(db, site, id, blocks);
  return true;
}

export function deliverSnapshot(db: Database, id: string): void {
  db.query("UPDATE snapshots SET is_delivered = 1 WHERE id = ?").run(id);
}
