// When garbage is collected. Left to itself, each thread lets hundreds of megabytes of dropped buffers and short-lived
// objects pile up, which adds half to the peak memory of a large job.

import { edenGC, fullGC } from "bun:jsc";
import { MIB } from "./limits.ts";

/** A process that stays below this size is never paused. */
const SMALL_PROCESS_BYTES = 112 * MIB;
/** The size is that of the whole process, and most of its growth comes from the main thread. */
const GROWTH_BYTES = (Bun.isMainThread ? 8 : 24) * MIB;
const MAX_GROWTH_BYTES = 32 * MIB;
/** Young garbage is cheap to find. The rest is looked for only once the heap has grown by this much without it. */
const OLD_GROWTH_BYTES = 16 * MIB;
/** From this size on, what is freed also goes back to the system at once, which takes longer. */
const LARGE_PROCESS_BYTES = (Bun.isMainThread ? 512 : 256) * MIB;
/** A thread with a smaller heap has little to give back, however large the process is. */
const SMALL_HEAP_BYTES = 32 * MIB;
/** Reading the resident size takes three system calls. */
const CHECK_INTERVAL_MS = 5;
/** After a collection, work goes on for this many times as long, so that a large heap is not paused again and again. */
const WORK_PER_PAUSE = 2;
const STEPS_PER_CHECK = 4096;
const STEPS_PER_SWEEP = 8 * STEPS_PER_CHECK;

/** The main thread may be another program's, which a library must not pause. Workers are always our own. */
let mayCollect = !Bun.isMainThread;
/** The lowest resident size since the last collection. */
let lowestBytes = 0;
/** The size of this thread's heap after its last full collection. */
let liveBytes = 0;
let nextCheckAt = 0;
let steps = 0;

/** For the executable, whose main thread is its own. */
export function allowCollection(): void {
  mayCollect = true;
}

/** A collection costs as much as the heap holds, so a job that builds up a large one gets longer steps between them. */
function allowedGrowth(): number {
  return Math.max(GROWTH_BYTES, Math.min((lowestBytes - SMALL_PROCESS_BYTES) / 4, MAX_GROWTH_BYTES));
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
  if (bytes < Math.max(SMALL_PROCESS_BYTES, lowestBytes + allowedGrowth())) return;
  const heapBytes = edenGC();
  if (bytes >= LARGE_PROCESS_BYTES && heapBytes >= SMALL_HEAP_BYTES) Bun.gc(true);
  else if (heapBytes > liveBytes + OLD_GROWTH_BYTES) liveBytes = fullGC();
  lowestBytes = process.memoryUsage.rss();
  nextCheckAt += (performance.now() - now) * (1 + WORK_PER_PAUSE);
}

/** For a loop over the tags, links or passages of a page, which may be millions. */
export function collectNowAndThen(): void {
  if (++steps % STEPS_PER_CHECK !== 0) return;
  // Such a loop makes garbage too fast for the pauses between full collections. Nearly all of it is young, and cheap to find.
  if (mayCollect && steps % STEPS_PER_SWEEP === 0 && process.memoryUsage.rss() >= LARGE_PROCESS_BYTES) edenGC();
  collectIfGrown();
}
