// The main text of a tracked site's pages, each version once, and what is needed to skip a page that has not changed.

import type { Database } from "bun:sqlite";
import type { PageValidators } from "../../net/http/pages.ts";
import { compressed, decompressed, packed, unpacked } from "../compression.ts";
import { SITE_ID, siteIdOf, type TrackedSite } from "./records.ts";

const TEXT_LEVEL = 3;

/** Lets a crawl go on from a page that the site does not send again. */
interface PageOutline {
  links: readonly { url: string; isNofollow?: boolean; label?: string }[];
  title?: string;
  canonical?: string;
  isNofollow?: boolean;
  needsScripts?: boolean;
  isAsset?: boolean;
}

export interface PageCopy {
  url: string;
  digest: number;
  text: string;
  validators?: PageValidators;
  outline: PageOutline;
}

export function putPageCopy(db: Database, { site, page }: { site: TrackedSite; page: PageCopy }): void {
  const id = siteIdOf(db, site);
  const { url, digest, text, validators, outline } = page;
  if (!db.query("SELECT 1 FROM snapshot_texts WHERE site = ? AND digest = ?").get(id, digest))
    db.query("INSERT INTO snapshot_texts VALUES (?, ?, NULL, ?, ?)").run(
      id,
      digest,
      Date.now(),
      compressed(text, TEXT_LEVEL),
    );
  db.query("DELETE FROM snapshot_pages WHERE site = ? AND url = ?").run(id, url);
  if (!validators) return;
  db.query("INSERT INTO snapshot_pages VALUES (?, ?, ?, ?, ?)").run(
    id,
    url,
    digest,
    JSON.stringify(validators),
    packed(outline),
  );
}

export function pageValidators(db: Database, site: TrackedSite): Map<string, PageValidators> {
  const rows = db.query(`SELECT url, validators FROM snapshot_pages WHERE site = ${SITE_ID}`).values({ ...site });
  return new Map(rows.map(([url, validators]) => [url as string, JSON.parse(validators as string)]));
}

export function findPageCopy(db: Database, { site, url }: { site: TrackedSite; url: string }): PageCopy | undefined {
  const row = db
    .query(
      `SELECT digest, outline, bytes FROM snapshot_pages JOIN snapshot_texts USING (site, digest) WHERE site = ${SITE_ID} AND url = $page`,
    )
    .get({ ...site, page: url }) as { digest: number; outline: Uint8Array; bytes: Uint8Array } | null;
  return row ? { url, digest: row.digest, text: decompressed(row.bytes), outline: unpacked(row.outline) } : undefined;
}

export function snapshotTexts(
  db: Database,
  { site, digests }: { site: TrackedSite; digests: number[] },
): (string | undefined)[] {
  const find = db.query<{ bytes: Uint8Array }, Record<string, string | number>>(
    `SELECT bytes FROM snapshot_texts WHERE site = ${SITE_ID} AND digest = $digest`,
  );
  return digests
    .map((digest) => find.get({ ...site, digest }))
    .map((row) => (row ? decompressed(row.bytes) : undefined));
}

/** Drops the texts that were read for a snapshot that was never stored. Gives how many. */
export function dropUnclaimedTexts(db: Database, { site, before }: { site?: TrackedSite; before: number }): number {
  const drop = "DELETE FROM snapshot_texts WHERE snapshot IS NULL AND stored_at < $before";
  return db.query(site ? `${drop} AND site = ${SITE_ID}` : drop).run({ ...site, before }).changes;
}
