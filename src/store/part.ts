// What the store asks of each kind of thing that it keeps.

import type { Database } from "bun:sqlite";

/** One line of the store's listing. */
export interface Holding {
  url: string;
  kind: "pages" | "snapshot";
  /** Of pages, or of a snapshot's URLs. */
  count: number;
  bytes: number;
  /** When the pages were last used, or the snapshot was taken. */
  at: number;
  snapshot?: { id: string; name: string; hasText: boolean; isDelivered: boolean };
}

export interface StorePart {
  /** Its tables in version 1 of the schema. */
  tables: string;
  holdings(db: Database): Holding[];
  /** Drops what is kept for this URL, whoever read it, and says how many pages or snapshots that was. */
  forget(db: Database, url: string, before?: number): number;
  /** Only a cache has this. False if nothing is left to drop. */
  dropLeastRecent?(db: Database): boolean;
}

/** By whole segments, and with or without a final slash: /docs holds /docs/a, but not /docs-old. */
export function isUnder(url: string, directory: string): boolean {
  const stem = directory.replace(/\/$/, "");
  return url === stem || url.startsWith(`${stem}/`);
}
