// One thread's hold on the store's database. The file is opened by SQLite alone: closing any other handle to it would
// drop the locks of the whole process.

import { Database } from "bun:sqlite";
import { chmodSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MIB } from "../base/limits.ts";
import { checkpointIfDue, flushLog, takeOverCheckpoints } from "./checkpoints.ts";
import { FILE_NAME, kindOf, type StoreOptions } from "./faults.ts";
import { migrate, SCHEMA_VERSION, versionOf } from "./schema.ts";
import { giveBackRoom, keepWithinLimit, usedBytes } from "./size-limit.ts";

/** How long another process may keep us waiting. */
const LOCK_WAIT_MS = 60_000;
const RETRY_MS = 10;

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
    takeOverCheckpoints(db);
    const version = versionOf(db);
    if (version === 0) {
      // SQLite gives the files beside it the same mode.
      if (path !== ":memory:") chmodSync(path, 0o600);
      useWriteAheadLog(db);
    }
    if (version < SCHEMA_VERSION) {
      migrate(db);
      checkpointIfDue(db);
    }
    db.run("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = FAST");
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
    let hasShrunk = false;
    const withinLimit = (): Result => {
      const before = usedBytes(db);
      const result = work(db);
      // A full-text table holds new terms in memory until a savepoint or the commit, and they take room too.
      db.run("SAVEPOINT terms; RELEASE terms");
      keepWithinLimit(db, this.#options.limitMb * MIB, before);
      hasShrunk = usedBytes(db) < before;
      return result;
    };
    const result = db.transaction(() => this.#checked(db, withinLimit)).immediate();
    if (hasShrunk) giveBackRoom(db);
    checkpointIfDue(db);
    return result;
  }

  flush(): void {
    flushLog(this.#database({ mayCreate: true }));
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
