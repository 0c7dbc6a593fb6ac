// Each version of a page's main content, by its digest. Triggers drop one that no address and no pin needs.

import type { Database } from "bun:sqlite";
import type { PageText } from "../content/document.ts";

export function putText(
  db: Database,
  { digest, bytes, isPlain = false }: PageText,
  fingerprint: number | undefined,
): void {
  db.query("INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?)").run(digest, fingerprint ?? null, isPlain, bytes);
}

export function findText(db: Database, digest: number | null): (PageText & { fingerprint?: number }) | undefined {
  const [row] = db.query("SELECT fingerprint, is_plain, bytes FROM texts WHERE digest = ?").values(digest);
  if (!row) return undefined;
  const [fingerprint, isPlain, bytes] = row as [number | null, number, Uint8Array];
  return { digest: digest as number, bytes, isPlain: isPlain > 0, fingerprint: fingerprint ?? undefined };
}

export function textsOf(db: Database, digests: number[]): (PageText | undefined)[] {
  return digests.map((digest) => findText(db, digest));
}
