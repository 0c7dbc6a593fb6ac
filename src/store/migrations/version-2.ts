// One table of page text, for addresses and snapshots alike. Once released, never edit this: a change is a new step.

import type { Database } from "bun:sqlite";
import { packed, unpacked } from "../../base/bytes/zstd.ts";

const TABLES = `
  -- Each version of a page's main content, for as long as an address or a snapshot needs it.
  CREATE TABLE texts (
    digest INTEGER NOT NULL UNIQUE,
    fingerprint INTEGER,
    likeness INTEGER,
    is_plain INTEGER NOT NULL DEFAULT 0,
    bytes BLOB NOT NULL
  );
  -- Documents had no digest. Any number of their own will do, since texts are compared by what they say.
  INSERT INTO texts SELECT -address, NULL, NULL, 0, document FROM documents;
  INSERT OR IGNORE INTO texts SELECT digest, NULL, NULL, 1, bytes FROM snapshot_texts;
  ALTER TABLE addresses ADD COLUMN text INTEGER;
  ALTER TABLE addresses ADD COLUMN is_listed INTEGER NOT NULL DEFAULT 0;
  UPDATE addresses SET text = -id WHERE id IN (SELECT address FROM documents);
  CREATE INDEX addresses_by_text ON addresses (text);
  DROP TABLE documents;

  -- The texts that a site's history keeps. One that is read for a snapshot has none until that is stored.
  CREATE TABLE pins (
    site INTEGER NOT NULL REFERENCES tracked_sites ON DELETE CASCADE,
    digest INTEGER NOT NULL,
    snapshot TEXT,
    stored_at INTEGER NOT NULL,
    PRIMARY KEY (digest, site)
  ) WITHOUT ROWID;
  INSERT INTO pins SELECT site, digest, snapshot, stored_at FROM snapshot_texts;
  CREATE INDEX pins_by_snapshot ON pins (snapshot);
  DROP TABLE snapshot_texts;

  -- What a run would overwrite or remove. It waits here until the run is judged.
  CREATE TABLE staged (
    run TEXT NOT NULL,
    address INTEGER NOT NULL REFERENCES addresses ON DELETE CASCADE,
    staged_at INTEGER NOT NULL,
    text INTEGER,
    change BLOB NOT NULL
  );
  CREATE INDEX staged_by_address ON staged (address, run);
  CREATE INDEX staged_by_text ON staged (text);

  -- Since when a page has been blocked or a site has been small, as JSON. It outlasts the pages, which are only a cache.
  CREATE TABLE outages (
    origin TEXT NOT NULL,
    identity TEXT NOT NULL,
    kind TEXT NOT NULL,
    url TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (origin, identity, kind, url)
  ) WITHOUT ROWID;

  CREATE VIEW unused_texts AS SELECT digest FROM texts
    WHERE NOT EXISTS (SELECT 1 FROM addresses WHERE text = digest)
      AND NOT EXISTS (SELECT 1 FROM staged WHERE text = digest)
      AND NOT EXISTS (SELECT 1 FROM pins WHERE pins.digest = texts.digest);
  ${[
    ["address_dropped", "DELETE ON addresses", "text"],
    ["text_replaced", "UPDATE OF text ON addresses", "text"],
    ["change_settled", "DELETE ON staged", "text"],
    ["pin_dropped", "DELETE ON pins", "digest"],
  ]
    .map(
      ([name, event, column]) => `CREATE TRIGGER ${name} AFTER ${event} BEGIN
        DELETE FROM texts WHERE digest = (SELECT digest FROM unused_texts WHERE digest = old.${column});
      END;`,
    )
    .join("\n")}

  -- The directories whose links have all been followed, and when that began.
  CREATE TABLE crawls (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    start TEXT NOT NULL,
    directory TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    PRIMARY KEY (site, start)
  );`;

/** An indexed page now belongs to its address. SQLite changes a reference only by way of a new table. */
const PAGES = `
  CREATE TABLE new_pages (
    address INTEGER PRIMARY KEY REFERENCES addresses ON DELETE CASCADE,
    site INTEGER NOT NULL,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    is_html INTEGER NOT NULL,
    passage_count INTEGER NOT NULL,
    term_count INTEGER NOT NULL,
    prose_length INTEGER NOT NULL,
    code_share REAL NOT NULL,
    link_share REAL NOT NULL,
    UNIQUE (site, url)
  );
  INSERT INTO new_pages SELECT * FROM pages;
  DROP TABLE pages;
  ALTER TABLE new_pages RENAME TO pages;

  -- What the text of an indexed page lacks, for the few that lack something.
  CREATE TABLE page_warnings (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    warnings TEXT NOT NULL
  );`;

/** Words are read differently now. Pages keep their old terms, as version 0, until a question has them indexed anew. */
const INDEX = `
  ALTER TABLE pages ADD COLUMN terms_version INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE pages ADD COLUMN language TEXT NOT NULL DEFAULT 'en';
  -- Of the prose outside the main content, whose passages follow the others.
  ALTER TABLE page_passages ADD COLUMN outside_terms BLOB;`;

interface SnapshotPage {
  tracked: string;
  identity: string;
  url: string;
  digest: number;
  validators: string;
  outline: Uint8Array;
}

interface Outline {
  links: { url: string; isNofollow?: boolean }[];
  isNofollow?: boolean;
}

function siteFor(db: Database, { tracked, identity }: SnapshotPage): number {
  const { origin } = new URL(tracked);
  db.query(
    "INSERT INTO sites (origin, identity, used_at, revision) SELECT ?1, ?2, ?3, 0 WHERE NOT EXISTS (SELECT 1 FROM sites WHERE origin = ?1 AND identity = ?2)",
  ).run(origin, identity, Date.now());
  const [[site]] = db.query("SELECT id FROM sites WHERE origin = ? AND identity = ?").values(origin, identity);
  db.run(`CREATE VIRTUAL TABLE IF NOT EXISTS words_${site} USING fts5(names, text, content = '', tokenize = 'ascii')`);
  return site as number;
}

/** Snapshots kept validators of their own. They become addresses that are due to be checked. */
function adoptSnapshotPage(db: Database, page: SnapshotPage, site: number): void {
  const [held] = db.query("SELECT answer FROM addresses WHERE site = ? AND url = ?").values(site, page.url);
  if (held) {
    const { validators } = unpacked<{ validators?: unknown }>(held[0] as Uint8Array);
    if (Bun.deepEquals(validators, JSON.parse(page.validators))) return;
    // The two have seen different versions, and it is unknown which is the later.
    db.query("UPDATE addresses SET checked_at = 0 WHERE site = ? AND url = ?").run(site, page.url);
    db.query("DELETE FROM readings WHERE site = ?").run(site);
    return;
  }
  const { links, isNofollow, ...outline } = unpacked<Outline>(page.outline);
  const followed = links.flatMap((link) => (isNofollow || link.isNofollow ? [] : link.url)).join("\n");
  const answer = packed({ kind: "page", ...outline, links: followed, validators: JSON.parse(page.validators) });
  db.query("INSERT INTO addresses (site, url, checked_at, answer, text) VALUES (?, ?, 0, ?, ?)").run(
    site,
    page.url,
    answer,
    page.digest,
  );
}

export function toVersion2(db: Database): void {
  db.run(PAGES);
  db.run(INDEX);
  db.run(TABLES);
  const pages = db.query<SnapshotPage, []>(
    `SELECT tracked_sites.url AS tracked, identity, snapshot_pages.url, digest, validators, outline
     FROM snapshot_pages JOIN tracked_sites ON site = id`,
  );
  const sites = new Map<string, number>();
  for (const page of pages.all()) {
    const site = sites.getOrInsertComputed(`${page.tracked} ${page.identity}`, () => siteFor(db, page));
    adoptSnapshotPage(db, page, site);
  }
  db.run("DROP TABLE snapshot_pages");
}
