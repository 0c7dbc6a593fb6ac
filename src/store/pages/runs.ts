// A site's list of pages and the reports of its last runs, which let a question be answered with no request.

import type { Database } from "bun:sqlite";
import { packed, unpacked } from "../../base/bytes/zstd.ts";
import { manualOf } from "../../rank/manual.ts";
import { directoryOf, parentOf, Scope } from "../../urls/scope.ts";
import type { EarlierRuns, PageList, RunReport, StoredAnswer } from "./rows.ts";
import { bytesOf, hashOfUrl, numbersOf } from "./rows.ts";
import { beginWriting, findSite, type SiteKey } from "./sites.ts";

export interface RunKey {
  start: string;
  /** What chose among the pages, as text; "" if nothing did. */
  choice: string;
}

interface RunRow extends RunKey {
  report: string;
  id: number;
}

type At<Key> = Key & { site: number };

export function findPageList(
  db: Database,
  { site, start, since, now }: At<{ start: string; since: number; now: number }>,
): PageList | undefined {
  const select = "SELECT listing FROM listings WHERE site = ? AND start = ? AND listed_at BETWEEN ? AND ?";
  const row = db.query<{ listing: Uint8Array }, [number, string, number, number]>(select).get(site, start, since, now);
  return row ? unpacked(row.listing) : undefined;
}

export function keepPageList(db: Database, { site, start, pageList }: At<{ start: string; pageList: PageList }>): void {
  beginWriting(db, site);
  db.query("REPLACE INTO listings VALUES (?, ?, ?, ?)").run(site, start, pageList.listedAt, packed(pageList));
}

function linksOf(db: Database, site: number, url: string): string[] {
  const [row] = db.query("SELECT answer FROM addresses WHERE site = ? AND url = ?").values(site, url);
  const answer = row && unpacked<StoredAnswer>(row[0] as Uint8Array);
  return answer?.kind === "page" ? answer.links.split("\n").filter(Boolean) : [];
}

type RunQuery = RunKey & { url: string; now: number };

/** Another run's report, if that run was complete and covered all that a run from this `url` would. */
function borrowedReport(db: Database, { site, start, url, now }: At<RunQuery>, row: RunRow): RunReport | undefined {
  const report: RunReport = JSON.parse(row.report);
  if (!report.coverage.complete || !isStanding(report, now)) return undefined;
  const isSameDirectory = row.start === url && report.directory !== parentOf(url);
  if (row.start === start || isSameDirectory) return report;
  const [[reached]] = db.query("SELECT reached FROM readings WHERE rowid = ?").values(row.id);
  if (!numbersOf(reached as Uint8Array).includes(hashOfUrl(url))) return undefined;
  const pages = db.query("SELECT url FROM pages WHERE site = ?").values(site).flat() as string[];
  const own = directoryOf(url, pages);
  const directory = start === url ? own : manualOf(url, own, linksOf(db, site, url));
  return new Scope(report.directory).has(directory) ? { ...report, directory } : undefined;
}

/** The last report of this very run, or else of a complete one that went through its `url`. */
export function findRun(db: Database, key: SiteKey & RunQuery): At<{ report?: RunReport }> | undefined {
  const site = findSite(db, key);
  if (site === undefined) return undefined;
  const select = "SELECT rowid AS id, start, choice, report FROM readings WHERE site = ? AND choice IN (?, '')";
  const rows = db.query<RunRow, [number, string]>(select).all(site, key.choice);
  const own = rows.find(({ start, choice }) => start === key.start && choice === key.choice);
  const ownReport: RunReport | undefined = own && JSON.parse(own.report);
  if (ownReport && isStanding(ownReport, key.now)) return { site, report: ownReport };
  for (const row of rows) {
    const report = borrowedReport(db, { ...key, site }, row);
    if (report) return { site, report };
  }
  return { site, report: ownReport && { ...ownReport, standsUntil: 0 } };
}

function reachedFrom(db: Database, site: number, start: string): number[] {
  const rows = db.query("SELECT reached FROM readings WHERE site = ? AND start = ?").values(site, start);
  return rows.flatMap(([reached]) => [...numbersOf(reached as Uint8Array)]);
}

/** `starts` are the names that one start has in the store. */
export function earlierRuns(db: Database, { site, starts }: At<{ starts: string[] }>): EarlierRuns {
  const select = `SELECT start, json_extract(report, '$.directory') FROM readings WHERE site = ?
    UNION SELECT url, json_extract(facts, '$.directory') FROM snapshots JOIN tracked_sites ON site = tracked_sites.id
      WHERE snapshots.rowid IN (SELECT max(rowid) FROM snapshots GROUP BY site)`;
  const runs = db.query(select).values(site) as [string, string | null][];
  return {
    reached: new Set(starts.flatMap((start) => reachedFrom(db, site, start))),
    otherDirectories: runs.flatMap(([start, directory]) => (directory && !starts.includes(start) ? directory : [])),
  };
}

/** `reached` are the addresses that answered with a page. An incomplete run adds them to those of the last one. */
export function keepRun(
  db: Database,
  { site, start, choice, report, reached }: At<RunKey & { report: RunReport; reached: string[] }>,
): void {
  beginWriting(db, site);
  const earlier = report.coverage.complete ? [] : reachedFrom(db, site, start);
  const hashes = bytesOf(Int32Array.from(new Set(reached.map(hashOfUrl).concat(earlier))));
  db.query("REPLACE INTO readings VALUES (?, ?, ?, ?, ?)").run(site, start, choice, JSON.stringify(report), hashes);
}

/** The reports are kept, since they tell which directory each start stood for. */
export function expireReports(db: Database, site: number): void {
  db.query("UPDATE readings SET report = json_set(report, '$.standsUntil', 0) WHERE site = ?").run(site);
}

/** The next question reads the sitemaps and goes through the pages again. */
export function expireRuns(db: Database, site: number): void {
  expireReports(db, site);
  db.query("DELETE FROM listings WHERE site = ?").run(site);
}

/** The next question checks these addresses with the site again. */
export function expireAddresses(db: Database, { urls, ...key }: SiteKey & { urls: string[] }): void {
  const site = findSite(db, key);
  if (site === undefined) return;
  const expire = db.query("UPDATE addresses SET checked_at = 0 WHERE site = ? AND url = ?");
  const expired = urls.filter((url) => expire.run(site, url).changes > 0);
  if (expired.length > 0) expireRuns(db, site);
}

function isStanding({ confirmedAt, standsUntil }: RunReport, now: number): boolean {
  // After a clock was set back, what lies in the future would stay fresh for as long.
  return confirmedAt <= now && now < standsUntil;
}

/** Notes that every link under a directory has been followed. */
export function keepCrawl(db: Database, crawl: At<{ start: string; directory: string; startedAt: number }>): void {
  beginWriting(db, crawl.site);
  db.query("REPLACE INTO crawls VALUES ($site, $start, $directory, $startedAt)").run(crawl);
}

/** The site's id, if a whole crawl since that moment began at this URL or went over it. */
export function findCrawl(
  db: Database,
  { start, since, ...key }: SiteKey & { start: string; since: number },
): number | undefined {
  const site = findSite(db, key);
  const select = db.query("SELECT start, directory FROM crawls WHERE site = ? AND started_at BETWEEN ? AND ?");
  const crawls = select.values(site ?? 0, since, Date.now()) as [string, string][];
  return crawls.some(([own, directory]) => own === start || new Scope(directory).has(start)) ? site : undefined;
}
