import type { Database } from "bun:sqlite";
import { packed, unpacked } from "../../base/bytes/zstd.ts";
import { DAY } from "../../base/dates/calendar.ts";
import { documentOf, fingerprintOf, likenessOfDocument } from "../../content/document.ts";
import { TERMS_VERSION } from "../../rank/passages/terms.ts";
import type { TrackedSite } from "../snapshots/records.ts";
import { pinText, siteIdOf } from "../snapshots/records.ts";
import { findText, likenessesOf, putText } from "../texts.ts";
import { index, unindex } from "./indexer.ts";
import type { AddressUpdate, KnownAddress, StoredAddress, StoredAnswer, StoredPageAnswer } from "./rows.ts";
import { hashOfUrl } from "./rows.ts";
import { expireReports, expireRuns } from "./runs.ts";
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
  if (text) text.likeness ??= likenessOfDocument(documentOf(text), url);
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
function putAnswer(db: Database, site: number, url: string, before: AddressRow | null, stored: StoredAddress): boolean {
  const { checkedAt, answer, text, fingerprint } = stored;
  const leadsTo = answer.kind === "redirect" ? answer.to : answer.kind === "page" ? answer.canonical : undefined;
  const digest = text?.digest ?? null;
  const packedAnswer = packed(answer);
  if (text) putText(db, text, fingerprint);
  // An upsert may fire triggers, so SQLite would write out the full-text table's pending terms before each.
  const put = before
    ? "UPDATE addresses SET checked_at = ?3, leads_to = nullif(?4, ?2), answer = ?5, text = ?6 WHERE site = ?1 AND url = ?2"
    : "INSERT INTO addresses (site, url, checked_at, leads_to, answer, text) VALUES (?1, ?2, ?3, nullif(?4, ?2), ?5, ?6)";
  db.query(put).run(site, url, checkedAt, before?.name && text ? before.name : (leadsTo ?? null), packedAnswer, digest);
  const hasOtherProse =
    before?.name && !Bun.deepEquals(outsideProseOf(unpacked(before.answer)), outsideProseOf(answer));
  if (digest === (before?.text ?? null) && !hasOtherProse) return false;
  const isPage = text !== undefined && answer.kind === "page" && !answer.isAsset;
  if (before?.name)
    setName(db, site, { id: before.id, text: digest, answer: packedAnswer }, isPage ? before.name : null);
  return isPage && !before?.name;
}

export interface RunInStore {
  site: number;
  /** Tells its staged changes from those of a run beside it. */
  run: string;
  /** The history that the texts are read for, if they are not read for the index. */
  tracked?: TrackedSite;
}

function apply(
  db: Database,
  { site, tracked }: RunInStore,
  update: AddressUpdate,
  row = rowOf(db, site, update.url),
): void {
  const { url } = update;
  if ("isDue" in update) {
    db.query("UPDATE addresses SET checked_at = 0 WHERE site = ? AND url = ?").run(site, url);
  } else if ("name" in update) {
    if (row && row.name !== update.name) setName(db, site, row, update.name);
    db.query("UPDATE addresses SET is_listed = ?1 WHERE id = ?2 AND is_listed != ?1").run(
      update.isListed,
      row?.id ?? 0,
    );
  } else if (putAnswer(db, site, url, row, update) && tracked) {
    // The next question then goes through the site again, and finds the page stored.
    expireRuns(db, site);
  }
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

/** Whether an update would take a text from its address or from the index, or follows one that would. */
function mustWait(db: Database, { site, run }: RunInStore, row: AddressRow, update: AddressUpdate): boolean {
  if ("isDue" in update) return false;
  if (db.query("SELECT 1 FROM staged WHERE address = ? AND run = ?").get(row.id, run)) return true;
  if (!("name" in update)) return row.text !== null && row.text !== update.text?.digest;
  const holder = "SELECT 1 FROM pages WHERE site = ? AND url = ? AND address != ?";
  return row.name !== update.name && db.query(holder).get(site, update.name, row.id) !== null;
}

/** New pages are stored at once. Overwrites and removals are staged, since the site may be down. */
export function updateAddresses(db: Database, { updates, ...run }: RunInStore & { updates: AddressUpdate[] }): void {
  beginWriting(db, run.site);
  const history = run.tracked && siteIdOf(db, run.tracked);
  for (const update of updates) {
    const row = rowOf(db, run.site, update.url);
    const text = "text" in update ? update.text : undefined;
    if (row && mustWait(db, run, row, update)) {
      if (text) putText(db, text, (update as StoredAddress).fingerprint);
      const change = packed({ ...update, text: undefined });
      db.query("INSERT INTO staged VALUES (?, ?, ?, ?, ?)").run(
        run.run,
        row.id,
        Date.now(),
        text?.digest ?? null,
        change,
      );
    } else apply(db, run, update, row);
    if (history && text) pinText(db, history, text.digest);
  }
  revise(db, run.site);
}

/** In the order in which they were staged. */
export function stagedAddresses(db: Database, run: string): string[] {
  const select =
    "SELECT url FROM staged JOIN addresses ON id = address WHERE run = ? GROUP BY id ORDER BY min(staged.rowid)";
  return db.query(select).values(run).flat() as string[];
}

export function applyStaged(db: Database, { urls, ...run }: RunInStore & { urls: string[] }): void {
  beginWriting(db, run.site);
  for (const row of urls.flatMap((url) => rowOf(db, run.site, url) ?? [])) {
    const staged = db
      .query("SELECT text, change FROM staged WHERE address = ? AND run = ? ORDER BY rowid")
      .values(row.id, run.run);
    for (const [digest, change] of staged as [number | null, Uint8Array][]) {
      const update = unpacked<AddressUpdate>(change);
      // A run beside this one has asked for the page since.
      const isOutdated = "checkedAt" in update && update.checkedAt < row.checked_at && row.checked_at <= Date.now();
      if (!isOutdated) apply(db, run, "checkedAt" in update ? { ...update, text: findText(db, digest) } : update);
    }
    db.query("DELETE FROM staged WHERE address = ? AND run = ?").run(row.id, run.run);
  }
  revise(db, run.site);
}

/** Its pages are then due to be checked again, and so is all that was stored from `expiresSince` on. */
export function discardStaged(db: Database, { site, run, expiresSince }: RunInStore & { expiresSince?: number }): void {
  const due =
    "UPDATE addresses SET checked_at = 0 WHERE site = ? AND (checked_at >= ? OR id IN (SELECT address FROM staged WHERE run = ?))";
  if (db.query(due).run(site, expiresSince ?? null, run).changes > 0 || expiresSince !== undefined)
    expireRuns(db, site);
  // Runs that were killed leave theirs behind.
  db.query("DELETE FROM staged WHERE run = ? OR staged_at < ?").run(run, Date.now() - 7 * DAY);
}

export function knownAddresses(db: Database, site: number): KnownAddress[] {
  const select = `SELECT url, checked_at, is_listed, text, id IN (SELECT address FROM pages), answer FROM addresses WHERE site = ?`;
  return (db.query(select).values(site) as [string, number, number, number | null, number, Uint8Array][]).map(
    ([url, checkedAt, isListed, digest, isIndexed, answer]) => {
      const isPage = digest !== null && (isIndexed > 0 || !unpacked<StoredPageAnswer>(answer).isAsset);
      return {
        url,
        checkedAt,
        isListed: isListed > 0,
        likeness: isPage ? likenessesOf(db, [{ url, digest }])[0] : undefined,
      };
    },
  );
}

/** The reports of the site's runs no longer stand, since they may rest on these pages. Says how many had a text. */
export function dropAddresses(db: Database, { site, urls }: { site: number; urls: string[] }): number {
  const rows = urls.flatMap((url) => rowOf(db, site, url) ?? []);
  for (const { id } of rows) {
    unindex(db, site, id);
    db.query("DELETE FROM addresses WHERE id = ?").run(id);
  }
  expireReports(db, site);
  revise(db, site);
  return rows.filter(({ text }) => text !== null).length;
}
