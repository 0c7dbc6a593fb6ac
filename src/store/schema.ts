import type { Database } from "bun:sqlite";
import { StoreFault } from "./faults.ts";
import { VERSION_1 } from "./migrations/version-1.ts";
import { toVersion2 } from "./migrations/version-2.ts";

/** "SCOU", in the file's header, so that another program's database is never taken for a store. */
const APPLICATION_ID = 0x53434f55;

/** Step N brings a store from version N to N + 1. A released step is never edited: a change is a new step. */
const MIGRATIONS: ((db: Database) => unknown)[] = [(db) => db.run(VERSION_1), toVersion2];

export const SCHEMA_VERSION: number = MIGRATIONS.length;

/** 0 for an empty file. Throws for a database that this program must not touch. */
export function versionOf(db: Database): number {
  const [[version, application, tables]] = db
    .query("SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, pragma_application_id")
    .values() as number[][];
  if (application !== APPLICATION_ID && (tables > 0 || version > 0)) throw new StoreFault("foreign");
  if (version > SCHEMA_VERSION) throw new StoreFault("later_version");
  return version;
}

/** All steps or none. The version is read under the lock, since another process may be doing the same. */
export function migrate(db: Database): void {
  db.transaction(() => {
    for (const step of MIGRATIONS.slice(versionOf(db))) step(db);
    db.run(`PRAGMA user_version = ${SCHEMA_VERSION}`);
  }).immediate();
}
