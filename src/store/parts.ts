// Everything that the store keeps, and every job that its threads can be given.

import type { Database } from "bun:sqlite";
import { identityOf } from "./identity.ts";
import { PAGE_READS, PAGE_WRITES, PAGES } from "./pages.ts";
import type { Holding, StorePart } from "./part.ts";
import { usedBytes } from "./room.ts";
import { SNAPSHOT_READS, SNAPSHOT_WRITES, SNAPSHOTS } from "./snapshots.ts";

export const PARTS: StorePart[] = [PAGES, SNAPSHOTS];

function contents(db: Database, _: undefined): { holdings: Holding[]; bytes: number } {
  return { holdings: PARTS.flatMap((part) => part.holdings(db)), bytes: usedBytes(db) };
}

/** With `before`, only the snapshots that were taken before it. */
function forget(db: Database, { url, before }: { url: string; before?: number }): { pages: number; snapshots: number } {
  return { pages: before === undefined ? PAGES.forget(db, url) : 0, snapshots: SNAPSHOTS.forget(db, url, before) };
}

export const READS = { ...PAGE_READS, ...SNAPSHOT_READS, contents };

export const WRITES = { ...PAGE_WRITES, ...SNAPSHOT_WRITES, forget, identityOf };
