// Reads a source's batches until the source ends, the consumer stops, or the call is interrupted.

import { isDeadline } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { ScoutError } from "../base/errors.ts";
import type { Coverage } from "../schemas/meta.ts";
import type { Batch, Position } from "./source.ts";

export interface Stop {
  /** Where the next call resumes. Absent if nothing has been taken yet. */
  position: Position | undefined;
  isDone: boolean;
  /** Whether calling again would start further on. */
  hasAdvanced: boolean;
  /** The deadline or rate limit that stopped the reading. */
  interruption?: ScoutError;
}

/** Returns the error if it is a deadline or a rate limit, which a later call can get past. Throws any other. */
export function asInterruption(error: unknown): ScoutError {
  if (isDeadline(error) || ScoutError.from(error).code === "RATE_LIMITED") return error as ScoutError;
  throw error;
}

/** `take` returns the row to stop at, or `undefined` to go on. If it throws, it must have kept nothing of the batch. */
export async function consume<Rows extends Batch>(
  batches: AsyncIterable<Rows>,
  from: Position | undefined,
  take: (batch: Rows) => Promise<number | undefined>,
): Promise<Stop> {
  const stop: Stop = { position: from, isDone: false, hasAdvanced: false };
  try {
    for await (const batch of batches) {
      const row = await take(batch);
      if (row !== 0 || batch.length === 0) stop.position = batch.positionAt(row ?? batch.length);
      stop.hasAdvanced ||= !batch.isPreliminary;
      if (row !== undefined) return stop;
    }
    return { ...stop, isDone: true };
  } catch (error) {
    return { ...stop, interruption: asInterruption(error) };
  }
}

/** The start of the warning that an interrupted answer carries. */
export function shortfallOf(interruption: ScoutError, { sitemaps_pending, pages_pending = 0 }: Coverage): string {
  const unread =
    sitemaps_pending > 0 ? counted(sitemaps_pending, "known sitemap file") : counted(pages_pending, "known page");
  const rest = sitemaps_pending + pages_pending > 0 ? `, with ${unread} still unread.` : ".";
  return isDeadline(interruption) ? `The deadline came${rest}` : `${interruption.marked} Reading stopped${rest}`;
}
