import type { Database } from "bun:sqlite";
import { packed, unpacked } from "../compression.ts";
import { hashOfUrl } from "./blobs.ts";
import { index, unindex } from "./indexer.ts";
import { beginWriting, revise, siteDropped } from "./sites.ts";
import type { AddressUpdate, PageDocument, StoredAddress } from "./types.ts";

interface AddressRow {
  id: number;
  checked_at: number;
  answer: Uint8Array;
  entry: string | null;
}

function rowOf(db: Database, site: number, url: string): AddressRow | null {
  const select = `SELECT id, checked_at, answer, pages.url AS entry FROM addresses LEFT JOIN pages ON address = id
    WHERE addresses.site = ? AND addresses.url = ?`;
  return db.query<AddressRow, [number, string]>(select).get(site, url);
}

export function documentOf(db: Database, address: number): PageDocument | undefined {
  const select = db.query<{ document: Uint8Array }, [number]>("SELECT document FROM documents WHERE address = ?");
  const row = select.get(address);
  return row ? unpacked(row.document) : undefined;
}

export function findAddress(db: Database, { site, url }: { site: number; url: string }): StoredAddress | undefined {
  const row = rowOf(db, site, url);
  if (!row) return undefined;
  const content = documentOf(db, row.id)?.content ?? "";
  return { checkedAt: row.checked_at, answer: unpacked(row.answer), entry: row.entry ?? undefined, content };
}

export function addressHashes(db: Database, site: number): Int32Array {
  return Int32Array.from(db.query("SELECT url FROM addresses WHERE site = ?").values(site), ([url]) =>
    hashOfUrl(url as string),
  );
}

function update(db: Database, site: number, { url, checkedAt: at, answer, document, entry }: AddressUpdate): void {
  const before = rowOf(db, site, url);
  // The document that was to be kept has been dropped meanwhile.
  if (!before && document === undefined) throw siteDropped();
  const checkedAt = at ?? before?.checked_at ?? 0;
  const leadsTo = answer.kind === "redirect" ? answer.to : answer.kind === "page" ? answer.canonical : undefined;
  const upsert = `INSERT INTO addresses (site, url, checked_at, leads_to, answer) VALUES (?1, ?2, ?3, ?4, ?5)
    ON CONFLICT (site, url) DO UPDATE SET checked_at = ?3, leads_to = ?4, answer = ?5`;
  const { lastInsertRowid } = db.query(upsert).run(site, url, checkedAt, leadsTo ?? null, packed(answer));
  const id = before?.id ?? Number(lastInsertRowid);
  if (document === undefined && (entry === undefined || entry === before?.entry)) return;
  unindex(db, site, id);
  if (document !== undefined) db.query("DELETE FROM documents WHERE address = ?").run(id);
  if (document) db.query("INSERT INTO documents VALUES (?, ?)").run(id, packed(document));
  const indexed = document ?? documentOf(db, id);
  if (entry === undefined || !indexed) return;
  const holder = db.query<{ address: number }, [number, string]>(
    "SELECT address FROM pages WHERE site = ? AND url = ?",
  );
  for (const { address } of holder.all(site, entry)) unindex(db, site, address);
  index(db, site, id, entry, indexed);
}

export function updateAddresses(db: Database, { site, updates }: { site: number; updates: AddressUpdate[] }): void {
  beginWriting(db, site);
  for (const each of updates) update(db, site, each);
  revise(db, site);
}

export function addressesOlderThan(db: Database, { site, moment }: { site: number; moment: number }): string[] {
  const select = "SELECT url FROM addresses WHERE site = ? AND checked_at < ?";
  return db.query(select).values(site, moment).flat() as string[];
}

/** The reports of the site's runs go too, since they may rest on these pages. Says how many indexed pages there were. */
export function dropAddresses(db: Database, { site, urls }: { site: number; urls: string[] }): number {
  const rows = urls.flatMap((url) => rowOf(db, site, url) ?? []);
  for (const { id } of rows) {
    unindex(db, site, id);
    db.query("DELETE FROM addresses WHERE id = ?").run(id);
  }
  db.query("DELETE FROM readings WHERE site = ?").run(site);
  revise(db, site);
  return rows.filter(({ entry }) => entry !== null).length;
}
