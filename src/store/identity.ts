import type { Database } from "bun:sqlite";
import { scryptSync } from "node:crypto";
import { LRUCache } from "lru-cache";

const DIGEST_BYTES = 16;

const digests = new LRUCache<string, string>({ max: 1000 });

/** Salted and slow, since passwords are short enough to be guessed from a plain hash by whoever gets the file. */
export function identityOf(db: Database, secret: string): string {
  if (!secret) return "";
  const { salt } = db.query("SELECT salt FROM store").get() as { salt: string };
  const digest = digests.get(salt + secret) ?? scryptSync(secret, salt, DIGEST_BYTES).toString("hex");
  digests.set(salt + secret, digest);
  return digest;
}
