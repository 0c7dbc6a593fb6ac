import type { Database } from "bun:sqlite";
import { StoreFault } from "./faults.ts";
import type { StorePart } from "./part.ts";

function pragma(db: Database, name: string): number {
  return db.query(`PRAGMA ${name}`).values()[0][0] as number;
}

export function usedBytes(db: Database): number {
  return (pragma(db, "page_count") - pragma(db, "freelist_count")) * pragma(db, "page_size");
}

/** Ends a write. One that takes no more room always passes, so that a store over its limit can be made smaller. */
export function keepWithinLimit(db: Database, parts: StorePart[], limitBytes: number, bytesBefore: number): void {
  while (usedBytes(db) > limitBytes && parts.some((part) => part.dropLeastRecent?.(db)));
  const bytes = usedBytes(db);
  if (bytes > limitBytes && bytes > bytesBefore) throw new StoreFault("over_limit");
  // Each step of this statement gives one free page back to the disk.
  if (bytes < bytesBefore) db.query("PRAGMA incremental_vacuum").all();
}
