// How long a call waits for the run that reads its site.

import type { Call } from "../../base/call.ts";
import { sleep } from "../../base/waiting.ts";
import type { Indexing } from "./indexing.ts";
import type { Interest } from "./likelihood.ts";
import type { SiteRequest } from "./request.ts";
import { interestOf } from "./request.ts";

const LOOK_AT_RUN_MS = 25;
const SEARCH_AGAIN_MS = 500;
/** Of the time to wait, this share is left for storing what has been read. */
const FLUSHING_SHARE = 0.1;

async function until(moment: number, work: Promise<unknown>, call: Call): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>();
  const timer = Number.isFinite(moment) ? setTimeout(resolve, Math.max(0, moment - Date.now())) : undefined;
  await call.wait(Promise.race([work, late])).finally(() => clearTimeout(timer));
}

/** Each page that is read may link to likelier ones, so they are chosen anew until none is left. */
async function likeliestRead(run: Indexing, interest: Interest, signal: AbortSignal): Promise<void> {
  while (!run.plan?.run.hasBegun || !run.order?.isSettled) await sleep(LOOK_AT_RUN_MS, signal);
  if (run.isForAnother(interest)) return;
  for (let unread = run.order.unreadFor(interest); unread.length > 0; unread = run.order.unreadFor(interest)) {
    while (run.plan.run.unreadAmong(unread).length > 0) await sleep(LOOK_AT_RUN_MS, signal);
  }
}

/** The first question also waits for a passage that fits. A later one comes from a caller who knows that more is to come. */
async function answerable(run: Indexing, request: SiteRequest, earliest: number, signal: AbortSignal): Promise<void> {
  const isFirst = !run.hasAnswered;
  if (isFirst) await sleep(Math.max(0, earliest - Date.now()), signal);
  while (true) {
    await likeliestRead(run, interestOf(request), signal);
    if (!isFirst || run.isForAnother(request)) return;
    await run.flush();
    signal.throwIfAborted();
    if (await request.hasAnswer?.({ site: run.site, directory: run.report().directory, rules: request.rules ?? {} }))
      return;
    await sleep(SEARCH_AGAIN_MS, signal);
  }
}

/** Until the run ends, the question can be answered well, or the call's patience is over. */
export async function waitFor(run: Indexing, request: SiteRequest, call: Call, earliestMs: number): Promise<void> {
  const { patienceMs = call.deadlineMs / 3 } = request;
  const over = new AbortController();
  const ends = [run.ended];
  // Whoever asks for a refresh wants no page that is still unchecked. A write that fails ends the run, which tells of it.
  if (request.hasAnswer && !request.refresh)
    ends.push(answerable(run, request, call.startedAt + earliestMs, over.signal).catch(() => run.ended));
  await until(call.startedAt + patienceMs * (1 - FLUSHING_SHARE), Promise.race(ends), call).finally(() => over.abort());
  if (!run.hasEnded)
    await until(
      call.startedAt + patienceMs,
      run.flush().catch(() => {}),
      call,
    );
}
