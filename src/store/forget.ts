// Removes a site from the store, also where the disk has no room to do that at once.

import type { Database } from "bun:sqlite";
import type { Connection } from "./connection.ts";
import { kindOf } from "./faults.ts";
import { forgetOutages } from "./outages.ts";
import { forgetPages, forgetSomePages } from "./pages.ts";
import { forgetSnapshots, forgetSomeTexts } from "./snapshots.ts";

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

/** Whoever read it. */
export function forget(db: Database, { url, before }: Unwanted): Forgotten {
  if (before === undefined) forgetOutages(db, url);
  return { pages: before === undefined ? forgetPages(db, url) : 0, snapshots: forgetSnapshots(db, url, before) };
}

/** In one transaction if the disk can take its log. Until it can, texts go first, in steps that each make room for a larger. */
export function forgetOnAnyDisk(connection: Connection, unwanted: Unwanted): Forgotten {
  const { url, before } = unwanted;
  for (let [most, pages] = [FIRST_STEP, 0]; ; most *= 2) {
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
