// Moves SQLite's write-ahead log into the file itself.
//
// Before SQLite 3.51.3, which macOS lacks, a checkpoint that runs while another connection starts the log anew can
// corrupt the database: https://sqlite.org/wal.html#walresetbug. No checkpoint of SQLite's own rules that out. The
// automatic ones take no write lock, and the others go on without it when it is busy. So they are off, and ours runs on a
// second connection while the first holds that lock. The one at closing has the whole file to itself.

import { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { MIB } from "../base/limits.ts";
import { kindOf } from "./faults.ts";

/** A log of this size is moved into the file. */
export const MAX_LOG_BYTES = 4 * MIB;
/** It is then cut back to this, so that one large write does not hold on to the disk. */
const KEPT_LOG_BYTES = MIB;
/** How long a flush waits for those who still read what the log replaces. */
const READERS_WAIT_MS = 200;
const RETRY_MS = 10;

export function takeOverCheckpoints(db: Database): void {
  db.run(`PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = ${KEPT_LOG_BYTES}`);
}

/** Says whether all was moved. What stays in the log, as on a full disk, is stored all the same. */
function checkpoint(db: Database): boolean {
  const moveAll = (): boolean => {
    using second = new Database(db.filename, { readwrite: true });
    const [[isBusy, frames, moved]] = second.query("PRAGMA wal_checkpoint(PASSIVE)").values();
    return !isBusy && moved === frames;
  };
  try {
    return db.transaction(moveAll).immediate();
  } catch (error) {
    if (kindOf(error)) return false;
    throw error;
  }
}

export function checkpointIfDue(db: Database): void {
  if ((statSync(`${db.filename}-wal`, { throwIfNoEntry: false })?.size ?? 0) >= MAX_LOG_BYTES) checkpoint(db);
}

/** Puts all that was written onto the disk, and leaves none of it in the log, unless another process is in the way. */
export function flushLog(db: Database): void {
  for (const giveUpAt = Date.now() + READERS_WAIT_MS; !checkpoint(db); Bun.sleepSync(RETRY_MS)) {
    if (Date.now() > giveUpAt) return;
  }
  // The first write after a checkpoint cuts the log to its limit. This one changes nothing.
  const writeHeader = (): void =>
    void db.run(`PRAGMA user_version = ${db.query("PRAGMA user_version").values()[0][0]}`);
  db.run("PRAGMA journal_size_limit = 0");
  try {
    db.transaction(writeHeader).immediate();
  } catch (error) {
    if (!kindOf(error)) throw error;
  } finally {
    takeOverCheckpoints(db);
  }
}
