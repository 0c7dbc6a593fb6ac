// Keeps the store within its limit, and within its disk.

import type { Database } from "bun:sqlite";
import { statfsSync, statSync } from "node:fs";
import { DAY } from "../base/dates/calendar.ts";
import { checkpointIfDue, MAX_LOG_BYTES } from "./checkpoints.ts";
import { StoreFault } from "./faults.ts";
import { dropLeastRecent } from "./pages/sites.ts";
import { dropLoosePins } from "./snapshots/records.ts";

/** Removing is a write too, which goes through the log. So the store leaves this much of its disk free. */
const SPARE_BYTES = 2 * MAX_LOG_BYTES;
/** About a megabyte. */
const PAGES_GIVEN_BACK_AT_ONCE = 256;

function pragma(db: Database, name: string): number {
  return db.query(`PRAGMA ${name}`).values()[0][0] as number;
}

export function usedBytes(db: Database): number {
  return (pragma(db, "page_count") - pragma(db, "freelist_count")) * pragma(db, "page_size");
}

/** Whether the file can take what is in the log, and leave room to remove things again. */
function fitsOnDisk(db: Database, bytes: number): boolean {
  const { blocks, bavail, bsize } = statfsSync(db.filename);
  const growth = Math.max(0, bytes - statSync(db.filename).size);
  // Some file systems tell no size.
  return blocks === 0 || bavail * bsize >= growth + Math.min(bytes, SPARE_BYTES);
}

/** Ends a write. One that takes no more room always passes, so that a store over its limit can be made smaller. */
export function keepWithinLimit(db: Database, limitBytes: number, bytesBefore: number): void {
  // Younger pins may belong to a scan that is still going on.
  const makeRoom = (): boolean => dropLeastRecent(db) || dropLoosePins(db, { before: Date.now() - DAY }) > 0;
  while (usedBytes(db) > limitBytes && makeRoom());
  const bytes = usedBytes(db);
  if (bytes <= bytesBefore) return;
  if (bytes > limitBytes) throw new StoreFault("over_limit");
  if (!fitsOnDisk(db, bytes)) throw new StoreFault("disk_full");
}

/** Shrinks the file by its free pages. That moves others through the log, so it goes in steps that a full disk can take. */
export function giveBackRoom(db: Database): void {
  const step = db.transaction(() => db.query(`PRAGMA incremental_vacuum(${PAGES_GIVEN_BACK_AT_ONCE})`).all());
  for (let free = pragma(db, "freelist_count"); free > 0; free -= PAGES_GIVEN_BACK_AT_ONCE) {
    checkpointIfDue(db);
    step.immediate();
  }
}
