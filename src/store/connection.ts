// One thread's hold on the store's database. The file is opened by SQLite alone: closing any other handle to it would
// drop the locks of the whole process.

import { Database } from "bun:sqlite";
import { chmodSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MIB } from "../base/limits.ts";
import { FILE_NAME, kindOf, type StoreOptions } from "./faults.ts";
import { keepWithinLimit, usedBytes } from "./jobs.ts";
import { migrate, SCHEMA_VERSION, versionOf } from "./schema.ts";

/** How long another process may keep us waiting. */
const LOCK_WAIT_MS = 60_000;
const FLUSH_WAIT_MS = 200;
const RETRY_MS = 10;
/** The write-ahead log is cut back to this, so that one large write does not hold on to the disk. */
const LOG_BYTES = MIB;

type Work<Result> = (db: Database) => Result;

/** SQLite does not wait for the lock that changing the journal takes, and two first uses may meet there. */
function useWriteAheadLog(db: Database): void {
  for (const giveUpAt = Date.now() + LOCK_WAIT_MS; ; Bun.sleepSync(RETRY_MS)) {
    try {
      db.run("PRAGMA auto_vacuum = INCREMENTAL");
      db.run("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (kindOf(error) !== "busy" || Date.now() > giveUpAt) throw error;
    }
  }
}

function open(path: string): Database {
  const db = new Database(path, { create: true, strict: true });
  try {
    db.run(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    const version = versionOf(db);
    if (version === 0) {
      // SQLite gives the files beside it the same mode.
      if (path !== ":memory:") chmodSync(path, 0o600);
      useWriteAheadLog(db);
    }
    if (version < SCHEMA_VERSION) migrate(db);
    db.run(
      `PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST; PRAGMA journal_size_limit = ${LOG_BYTES}`,
    );
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export class Connection {
  readonly #options: StoreOptions;
  readonly #path: string;
  #held?: { db: Database; inode: number | undefined };

  constructor(options: StoreOptions) {
    this.#options = options;
    this.#path = join(options.folder, FILE_NAME);
  }

  read<Result>(work: Work<Result>): Result {
    const db = this.#database({ mayCreate: false });
    return db.transaction(() => this.#checked(db, work)).deferred();
  }

  /** For those who promise to write nothing, and so must not migrate. Undefined unless the store is up to date. */
  peek<Result>(work: Work<Result>): Result | undefined {
    if (!this.#held) {
      using db = new Database(this.#path, { readonly: true });
      if (versionOf(db) < SCHEMA_VERSION) return undefined;
    }
    return this.read(work);
  }

  write<Result>(work: Work<Result>): Result {
    const db = this.#database({ mayCreate: true });
    const withinLimit = (): Result => {
      const before = usedBytes(db);
      const result = work(db);
      keepWithinLimit(db, this.#options.limitMb * MIB, before);
      return result;
    };
    return db.transaction(() => this.#checked(db, withinLimit)).immediate();
  }

  /** Moves the log into the file itself and onto the disk, unless another process is in the way. */
  flush(): void {
    const db = this.#database({ mayCreate: true });
    db.run(`PRAGMA busy_timeout = ${FLUSH_WAIT_MS}`);
    try {
      db.run("PRAGMA wal_checkpoint(TRUNCATE)");
    } catch (error) {
      // What is in the log is stored all the same.
      if (kindOf(error) !== "disk_full") throw error;
    } finally {
      db.run(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    }
  }

  close(): void {
    this.#held?.db.close();
    this.#held = undefined;
  }

  /** A later version may have migrated the store since it was opened. */
  #checked<Result>(db: Database, work: Work<Result>): Result {
    versionOf(db);
    return work(db);
  }

  /** A store that is not there reads as an empty one. One that was moved away under a running server is let go. */
  #database({ mayCreate }: { mayCreate: boolean }): Database {
    const inode = this.#inode();
    const isOnDisk = inode !== undefined || mayCreate;
    if (this.#held && this.#held.inode === inode && (inode !== undefined || !mayCreate)) return this.#held.db;
    this.close();
    if (isOnDisk) mkdirSync(this.#options.folder, { recursive: true, mode: 0o700 });
    const db = open(isOnDisk ? this.#path : ":memory:");
    this.#held = { db, inode: isOnDisk ? this.#inode() : undefined };
    return db;
  }

  #inode(): number | undefined {
    return statSync(this.#path, { throwIfNoEntry: false })?.ino;
  }
}
