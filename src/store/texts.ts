// Each version of a page's main content, by its digest. Triggers drop one that nothing needs any more.

import type { Database } from "bun:sqlite";
import type { PageText } from "../content/document.ts";
import { documentOf, likenessOfDocument } from "../content/document.ts";

export function putText(db: Database, text: PageText, fingerprint: number | undefined): void {
  const { digest, likeness = null, isPlain = false, bytes } = text;
  db.query("INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?, ?)").run(
    digest,
    fingerprint ?? null,
    likeness,
    isPlain,
    bytes,
  );
}

export function findText(db: Database, digest: number | null): (PageText & { fingerprint?: number }) | undefined {
  const [row] = db.query("SELECT fingerprint, likeness, is_plain, bytes FROM texts WHERE digest = ?").values(digest);
  if (!row) return undefined;
  const [fingerprint, likeness, isPlain, bytes] = row as [number | null, number | null, number, Uint8Array];
  return {
    digest: digest as number,
    bytes,
    isPlain: isPlain > 0,
    fingerprint: fingerprint ?? undefined,
    likeness: likeness ?? undefined,
  };
}

export function textsOf(db: Database, digests: number[]): (PageText | undefined)[] {
  return digests.map((digest) => findText(db, digest));
}

/** A text of schema 1 has no stored likeness, so that is computed. A text that is no longer kept counts as unique. */
export function likenessesOf(db: Database, pages: { url: string; digest: number }[]): number[] {
  const select = db.query<{ likeness: number | null }, [number]>("SELECT likeness FROM texts WHERE digest = ?");
  return pages.map(({ url, digest }) => {
    const row = select.get(digest);
    return row ? (row.likeness ?? likenessOfDocument(documentOf(findText(db, digest) as PageText), url)) : digest;
  });
}
