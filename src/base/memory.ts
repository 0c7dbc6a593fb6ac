// When garbage is collected. Left to itself, each thread lets hundreds of megabytes of dropped buffers and short-lived
// objects pile up, which adds half to the peak memory of a large job.

import { fullGC } from "bun:jsc";
import { MIB } from "./limits.ts";

/** A process that stays below this size is never paused. */
const SMALL_PROCESS_BYTES = 112 * MIB;
/** The size is that of the whole process, and most of its growth comes from the main thread. */
const GROWTH_BYTES = (Bun.isMainThread ? 8 : 24) * MIB;
/** Reading the resident size takes a system call. */
const CHECK_INTERVAL_MS = 2;
/** After a collection, work goes on for this many times as long, so that a large heap is not paused again and again. */
const WORK_PER_PAUSE = 2;

/** The main thread may be another program's, which a library must not pause. Workers are always our own. */
let mayCollect = !Bun.isMainThread;
/** The lowest resident size since the last collection. */
let lowestBytes = 0;
let nextCheckAt = 0;

/** For the executable, whose main thread is its own. */
export function allowCollection(): void {
  mayCollect = true;
}

/**
 * Collects this thread's garbage if the process has grown. Requests, unpacking, workers' jobs, output and `Call.giveWay`
 * all call it, so only a long loop that does none of these needs to. It is cheap enough to call for every batch.
 */
export function collectIfGrown(): void {
  const now = performance.now();
  if (!mayCollect || now < nextCheckAt) return;
  nextCheckAt = now + CHECK_INTERVAL_MS;
  const bytes = process.memoryUsage.rss();
  lowestBytes = Math.min(lowestBytes, bytes);
  if (bytes < Math.max(SMALL_PROCESS_BYTES, lowestBytes + GROWTH_BYTES)) return;
  fullGC();
  lowestBytes = process.memoryUsage.rss();
  nextCheckAt += (performance.now() - now) * (1 + WORK_PER_PAUSE);
}
