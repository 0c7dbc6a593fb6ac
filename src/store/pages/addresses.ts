import type { Database } from "bun:sqlite";
import { packed, unpacked } from "../../base/bytes/zstd.ts";
import { documentOf, fingerprintOf } from "../../content/document.ts";
import { TERMS_VERSION } from "../../rank/passages/terms.ts";
import type { TrackedSite } from "../snapshots/records.ts";
import { pinText, siteIdOf } from "../snapshots/records.ts";
import { findText, putText } from "../texts.ts";
import { index, unindex } from "./indexer.ts";
import type { AddressUpdate, StoredAddress, StoredAnswer } from "./rows.ts";
import { hashOfUrl } from "./rows.ts";
import { forgetRuns } from "./runs.ts";
import { beginWriting, revise } from "./sites.ts";

/** In one transaction, which keeps other writers waiting. */
const REINDEXED_AT_ONCE = 200;

interface AddressRow {
  id: number;
  checked_at: number;
  answer: Uint8Array;
  text: number | null;
  name: string | null;
}

function rowOf(db: Database, site: number, url: string): AddressRow | null {
  const select = `SELECT id, checked_at, answer, text, pages.url AS name FROM addresses LEFT JOIN pages ON address = id
    WHERE addresses.site = ? AND addresses.url = ?`;
  return db.query<AddressRow, [number, string]>(select).get(site, url);
}

export function findAddress(db: Database, { site, url }: { site: number; url: string }): StoredAddress | undefined {
  const row = rowOf(db, site, url);
  if (!row) return undefined;
  const text = findText(db, row.text);
  const fingerprint = text && (text.fingerprint ?? fingerprintOf(documentOf(text)));
  return { checkedAt: row.checked_at, answer: unpacked(row.answer), text, fingerprint, name: row.name ?? undefined };
}

export function addressHashes(db: Database, site: number): Int32Array {
  return Int32Array.from(db.query("SELECT url FROM addresses WHERE site = ?").values(site), ([url]) =>
    hashOfUrl(url as string),
  );
}

function outsideProseOf(answer: StoredAnswer): string[] | undefined {
  return answer.kind === "page" ? answer.outsideProse : undefined;
}

function setName(
  db: Database,
  site: number,
  { id, text, answer }: Pick<AddressRow, "id" | "text" | "answer">,
  name: string | null,
): void {
  unindex(db, site, id);
  const stored = name === null ? undefined : findText(db, text);
  if (name === null || !stored || stored.isPlain) return;
  const holders = db.query("SELECT address FROM pages WHERE site = ? AND url = ?").values(site, name);
  for (const [holder] of holders) unindex(db, site, holder as number);
  index(db, { site, page: id, url: name }, documentOf(stored), outsideProseOf(unpacked(answer)));
  db.query("UPDATE addresses SET leads_to = nullif(?, url) WHERE id = ?").run(name, id);
}

/** A page keeps its name. Tells whether this is new text that the index lacks. */
function putAnswer(db: Database, site: number, url: string, stored: StoredAddress): boolean {
  const [before, { checkedAt, answer, text, fingerprint }] = [rowOf(db, site, url), stored];
  const leadsTo = answer.kind === "redirect" ? answer.to : answer.kind === "page" ? answer.canonical : undefined;
  const [digest, packedAnswer] = [text?.digest ?? null, packed(answer)];
  if (text) putText(db, text, fingerprint);
  const upsert = `INSERT INTO addresses (site, url, checked_at, leads_to, answer, text) VALUES (?1, ?2, ?3, nullif(?4, ?2), ?5, ?6)
    ON CONFLICT (site, url) DO UPDATE SET checked_at = ?3, leads_to = nullif(?4, ?2), answer = ?5, text = ?6`;
  db.query(upsert).run(
    site,
    url,
    checkedAt,
    before?.name && text ? before.name : (leadsTo ?? null),
    packedAnswer,
    digest,
  );
  const hasOtherProse =
    before?.name && !Bun.deepEquals(outsideProseOf(unpacked(before.answer)), outsideProseOf(answer));
  if (digest === (before?.text ?? null) && !hasOtherProse) return false;
  const isPage = text !== undefined && answer.kind === "page" && !answer.isAsset;
  if (before?.name)
    setName(db, site, { id: before.id, text: digest, answer: packedAnswer }, isPage ? before.name : null);
  return isPage && !before?.name;
}

export interface AddressUpdates {
  site: number;
  updates: AddressUpdate[];
  /** The history that the texts are read for, if they are not read for the index. */
  tracked?: TrackedSite;
}

export function updateAddresses(db: Database, { site, updates, tracked }: AddressUpdates): void {
  beginWriting(db, site);
  const history = tracked && siteIdOf(db, tracked);
  for (const { url, ...update } of updates) {
    if ("isDue" in update) {
      db.query("UPDATE addresses SET checked_at = 0 WHERE site = ? AND url = ?").run(site, url);
    } else if ("name" in update) {
      const row = rowOf(db, site, url);
      if (row && row.name !== update.name) setName(db, site, row, update.name);
    } else {
      // The next question then goes through the site again, and finds the page stored.
      if (putAnswer(db, site, url, update) && history) forgetRuns(db, site);
      if (history && update.text) pinText(db, history, update.text.digest);
    }
  }
  revise(db, site);
}

/** Indexes some of the pages anew that an earlier release indexed, from their stored text. Tells whether it found any. */
export function reindexSome(db: Database, site: number): boolean {
  beginWriting(db, site);
  const select = `SELECT id, answer, text, pages.url AS name FROM pages JOIN addresses ON address = id
    WHERE pages.site = ? AND terms_version < ${TERMS_VERSION} LIMIT ${REINDEXED_AT_ONCE}`;
  const rows = db.query<AddressRow, [number]>(select).all(site);
  for (const row of rows) setName(db, site, row, row.name);
  revise(db, site);
  return rows.length > 0;
}

export function addressesOlderThan(db: Database, { site, moment }: { site: number; moment: number }): string[] {
  const select = "SELECT url FROM addresses WHERE site = ? AND checked_at < ?";
  return db.query(select).values(site, moment).flat() as string[];
}

/** The reports of the site's runs go too, since they may rest on these pages. Says how many had a text. */
export function dropAddresses(db: Database, { site, urls }: { site: number; urls: string[] }): number {
  const rows = urls.flatMap((url) => rowOf(db, site, url) ?? []);
  for (const { id } of rows) {
    unindex(db, site, id);
    db.query("DELETE FROM addresses WHERE id = ?").run(id);
  }
  db.query("DELETE FROM readings WHERE site = ?").run(site);
  revise(db, site);
  return rows.filter(({ text }) => text !== null).length;
}
