// What can go wrong with the store, and what to tell its user.

import { ScoutError } from "../base/errors.ts";
import { setting } from "../base/message.ts";
import { NAME } from "../base/product.ts";

export const FILE_NAME = "store.sqlite";

export interface StoreOptions {
  folder: string;
  limitMb: number;
}

type FaultKind = "busy" | "damaged" | "disk_full" | "foreign" | "later_version" | "over_limit" | "unwritable";

export class StoreFault extends Error {
  readonly kind: FaultKind;

  constructor(kind: FaultKind) {
    super(kind);
    this.kind = kind;
  }
}

/** By SQLite's code or the system's. The first that fits counts. */
const KINDS: [RegExp, FaultKind][] = [
  [/^(?:SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)/, "disk_full"],
  [/^(?:SQLITE_CORRUPT|SQLITE_NOTADB|ERR_ZSTD)/, "damaged"],
  [/^SQLITE_(?:BUSY|LOCKED|PROTOCOL)/, "busy"],
  [/^(?:SQLITE_(?:CANTOPEN|READONLY|IOERR|PERM)|E[A-Z]+$)/, "unwritable"],
];

export function kindOf(error: unknown): FaultKind | undefined {
  if (error instanceof StoreFault) return error.kind;
  const code = String((error as { code?: unknown } | undefined)?.code);
  return KINDS.find(([codes]) => codes.test(code))?.[1];
}

const ELSEWHERE = `name another folder with ${setting("store")} or SITEMAP_SCOUT_STORE`;
const FORGET = `remove old snapshots with "${NAME} store forget URL --before MOMENT"`;

function describe(kind: FaultKind, cause: string, limitMb: number): string {
  switch (kind) {
    case "busy":
      return "has been kept locked by another process. Try again when that has finished";
    case "damaged":
      return `is damaged (${cause}), and was left as it is. Restore it from a backup, move it away to start afresh, or ${ELSEWHERE}`;
    case "disk_full":
      return `is on a full disk. What it held is safe. Free some room, as "${NAME} store forget URL" does, or ${ELSEWHERE}`;
    case "foreign":
      return `holds another program's database, which was left as it is. Move that away, or ${ELSEWHERE}`;
    case "later_version":
      return `comes from a later version of ${NAME}, and was left as it is. Upgrade, or ${ELSEWHERE}`;
    case "over_limit":
      return `has reached its limit of ${limitMb} MB. Raise ${setting("store-limit")}, or ${FORGET}`;
    case "unwritable":
      return `cannot be written (${cause}). Check the folder's permissions and its disk, or ${ELSEWHERE}`;
  }
}

/** An error that is not about the store stays as it is. */
export function asStoreError(error: unknown, { folder, limitMb }: StoreOptions): unknown {
  const kind = kindOf(error);
  if (!kind) return error;
  const message = `The store in ${folder} ${describe(kind, (error as Error).message, limitMb)}.`;
  const reason = kind === "disk_full" || kind === "over_limit" ? "store_full" : "store";
  return new ScoutError("INTERNAL_ERROR", message, { reason, fault: kind, folder });
}
