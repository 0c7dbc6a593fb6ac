// The store as release 0.2.0 made it. Never edit this: a change is a new step.

/** Each site also has a full-text table of its own, named `words_` and its id. */
export const VERSION_1 = `
  PRAGMA application_id = 1396920149;
  CREATE TABLE store (salt TEXT NOT NULL);
  INSERT INTO store VALUES (lower(hex(randomblob(16))));
  -- What one kind of caller has read from one origin. Ids are never used again.
  CREATE TABLE sites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    origin TEXT NOT NULL,
    identity TEXT NOT NULL,
    used_at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    UNIQUE (origin, identity)
  );
  -- The last answer from each address: a page, a redirect, or that it is gone.
  CREATE TABLE addresses (
    id INTEGER PRIMARY KEY,
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    url TEXT NOT NULL,
    checked_at INTEGER NOT NULL,
    leads_to TEXT,
    answer BLOB NOT NULL,
    UNIQUE (site, url)
  );
  CREATE TABLE documents (
    address INTEGER PRIMARY KEY REFERENCES addresses ON DELETE CASCADE,
    document BLOB NOT NULL
  );
  -- The documents that are indexed: one for all the addresses that fold into a URL.
  CREATE TABLE pages (
    address INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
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
  CREATE TABLE page_passages (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    terms BLOB NOT NULL,
    passages BLOB NOT NULL
  );
  -- Links from a page's own text, with the terms of their labels. A target is a hash of the site and the address.
  CREATE TABLE page_links (
    target INTEGER NOT NULL,
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    label BLOB NOT NULL,
    PRIMARY KEY (target, page)
  ) WITHOUT ROWID;
  CREATE INDEX page_links_by_page ON page_links (page);
  -- What the sitemaps list under the directory of a URL.
  CREATE TABLE listings (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    start TEXT NOT NULL,
    listed_at INTEGER NOT NULL,
    listing BLOB NOT NULL,
    PRIMARY KEY (site, start)
  );
  -- How each reading that came to its end went.
  CREATE TABLE readings (
    site INTEGER NOT NULL REFERENCES sites ON DELETE CASCADE,
    start TEXT NOT NULL,
    choice TEXT NOT NULL,
    report TEXT NOT NULL,
    reached BLOB NOT NULL,
    PRIMARY KEY (site, start, choice)
  );
  CREATE TABLE tracked_sites (id INTEGER PRIMARY KEY, url TEXT NOT NULL, identity TEXT NOT NULL);
  CREATE UNIQUE INDEX tracked_sites_by_url ON tracked_sites (rtrim(url, '/'), identity);
  CREATE TABLE snapshots (
    id TEXT NOT NULL UNIQUE,
    site INTEGER NOT NULL REFERENCES tracked_sites ON DELETE CASCADE,
    name TEXT NOT NULL,
    taken_at INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    is_delivered INTEGER NOT NULL DEFAULT 0,
    parent TEXT,
    chain_rows INTEGER NOT NULL,
    urls INTEGER NOT NULL,
    facts TEXT NOT NULL
  );
  CREATE INDEX snapshots_by_site ON snapshots (site, taken_at);
  CREATE TABLE snapshot_blocks (
    snapshot TEXT NOT NULL REFERENCES snapshots (id) ON DELETE CASCADE,
    place INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (snapshot, place)
  );
  CREATE TABLE snapshot_texts (
    site INTEGER NOT NULL REFERENCES tracked_sites ON DELETE CASCADE,
    digest INTEGER NOT NULL,
    snapshot TEXT,
    stored_at INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (site, digest)
  );
  CREATE INDEX snapshot_texts_by_snapshot ON snapshot_texts (snapshot);
  CREATE TABLE snapshot_pages (
    site INTEGER NOT NULL,
    url TEXT NOT NULL,
    digest INTEGER NOT NULL,
    validators TEXT NOT NULL,
    outline BLOB NOT NULL,
    PRIMARY KEY (site, url),
    FOREIGN KEY (site, digest) REFERENCES snapshot_texts ON DELETE CASCADE
  );
  CREATE INDEX snapshot_pages_by_text ON snapshot_pages (site, digest);`;
