// Removes a site from the store, also where the disk has no room to do that at once.

import type { Database } from "bun:sqlite";
import type { Connection } from "./connection.ts";
import { kindOf } from "./faults.ts";
import { forgetOutages } from "./outage-notes.ts";
import { forgetPages, forgetSomePages } from "./page-holdings.ts";
import { forgetSnapshots, forgetSomeTexts } from "./snapshot-holdings.ts";

const FIRST_STEP = 50;

interface Unwanted {
  url: string;
  /** Only the snapshots that were taken before this. */
  before?: number;
}

interface Forgotten {
  pages: number;
  snapshots: number;
}

/** Removes it for all callers, whatever their credentials. */
export function forget(db: Database, { url, before }: Unwanted): Forgotten {
  if (before === undefined) forgetOutages(db, url);
  return { pages: before === undefined ? forgetPages(db, url) : 0, snapshots: forgetSnapshots(db, url, before) };
}

/**
 * Uses one transaction if the disk has room for its log. Otherwise it first removes texts in growing steps, each of
 * which makes room for the next.
 */
export function forgetOnAnyDisk(connection: Connection, unwanted: Unwanted): Forgotten {
  const { url, before } = unwanted;
  let pages = 0;
  for (let most = FIRST_STEP; ; most *= 2) {
    connection.flush();
    try {
      const rest = connection.write((db) => forget(db, unwanted));
      return { ...rest, pages: pages + rest.pages };
    } catch (error) {
      if (kindOf(error) !== "disk_full" || before !== undefined) throw error;
      connection.flush();
      const [some, texts] = connection.write((db) => [forgetSomePages(db, url, most), forgetSomeTexts(db, url, most)]);
      if (some + texts === 0) throw error;
      pages += some;
    }
  }
}
