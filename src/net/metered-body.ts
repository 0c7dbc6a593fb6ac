// Makes a large body wait for room in memory. Meanwhile the site's bytes stay in the connection's buffers.

import type { Chunks } from "../base/bytes/chunks.ts";
import { MIB } from "../base/limits.ts";
import type { ByteBudget, Holder, Lease } from "./budget.ts";

/** Smaller bodies never wait: the limit on calls bounds them. */
export const SMALL_BYTES = 64 * 1024;
/** The assumed size of a body without a known length: about that of a full sitemap. */
const UNKNOWN_BYTES = 12 * MIB;
const USUAL_COMPRESSION = 10;
const GZIP_START = 0x1f;

export interface Room {
  holder: Holder;
  /** What the holder has set aside for this body already. */
  reservedBytes?: number;
}

export function mayBeLarge(headers: Headers): boolean {
  return Number(headers.get("content-length") ?? SMALL_BYTES) >= SMALL_BYTES;
}

/** Estimates a body's size after decompression. */
function expectedBytes(arrived: number, declared: number, isPacked: boolean): number {
  const known = Math.max(arrived, declared) * (isPacked ? USUAL_COMPRESSION : 1);
  return isPacked || !declared ? Math.max(known, UNKNOWN_BYTES) : known;
}

/** Holds the memory until `read` has finished. */
export async function readMetered<T>(
  { body, headers }: { body: Chunks; headers: Headers },
  { budget, holder, reservedBytes = 0, signal }: Room & { budget: ByteBudget; signal: AbortSignal },
  read: (body: Chunks) => Promise<T>,
): Promise<T> {
  const declared = Number(headers.get("content-length"));
  let lease: Promise<Lease> | undefined;
  let isOver = false;
  async function* chunks(): Chunks {
    let arrived = 0;
    let isPacked = headers.has("content-encoding");
    for await (const chunk of body) {
      isPacked ||= arrived === 0 && chunk[0] === GZIP_START;
      arrived += chunk.length;
      if (arrived >= SMALL_BYTES && !isOver) {
        const bytes = Math.max(expectedBytes(arrived, declared, isPacked) - reservedBytes, 0);
        lease ??= bytes > 0 ? budget.take(bytes, holder, signal) : Promise.resolve(budget.hold(0, holder));
        (await lease).resize(bytes);
      }
      yield chunk;
    }
  }
  try {
    return await read(chunks());
  } finally {
    isOver = true;
    // A reader may give up while the body still waits for its room.
    lease?.then(({ release }) => release()).catch(() => {});
  }
}
