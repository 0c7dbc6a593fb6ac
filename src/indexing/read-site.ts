// Has the pages under a URL in the store: at once where it has them, and otherwise by a reading, new or under way.

import type { Call } from "../base/call.ts";
import { counted } from "../base/counted.ts";
import { originOf } from "../base/urls.ts";
import { callerSecret } from "../net/site-headers.ts";
import type { SiteKey } from "../store/pages/sites.ts";
import type { ReadingReport } from "../store/pages/types.ts";
import type { IndexingServices } from "./needs.ts";
import { hasFailures, Reading } from "./reading.ts";
import { choiceOf, type SiteRequest, type StoredSite } from "./request.ts";
import type { RunningReadings } from "./running.ts";

export interface ReadSiteServices extends IndexingServices {
  readings: RunningReadings;
}

/** Of the time to wait, this share is left for storing what has been read. */
const FLUSHING_SHARE = 0.1;

async function siteKeyOf(
  { store, headers, ignoreRobots }: ReadSiteServices,
  call: Call,
  { target }: SiteRequest,
): Promise<SiteKey> {
  const identity = await call.wait(store.identityOf(callerSecret(target, headers), call.signal));
  return { origin: originOf(target.url), identity: ignoreRobots ? `${identity} ignoring robots.txt` : identity };
}

function serves({ request: own }: Reading, request: SiteRequest): boolean {
  const isAsFresh = own.refresh === true || !request.refresh;
  const isSame = own.target.url === request.target.url && choiceOf(own) === choiceOf(request);
  return isSame && isAsFresh && own.maxPages >= request.maxPages && !own.question === !request.question;
}

function stands({ standsUntil, maxPages, coverage }: ReadingReport, request: SiteRequest): boolean {
  return !request.refresh && standsUntil > Date.now() && (maxPages >= request.maxPages || coverage.pages_left === 0);
}

async function until(moment: number, work: Promise<unknown>, call: Call): Promise<void> {
  const { promise: late, resolve } = Promise.withResolvers<void>();
  const timer = Number.isFinite(moment) ? setTimeout(resolve, Math.max(0, moment - Date.now())) : undefined;
  await call.wait(Promise.race([work, late])).finally(() => clearTimeout(timer));
}

/** A cancelled call stops the reading, unless another waits for it too. */
async function waitFor(
  reading: Reading,
  { readings }: ReadSiteServices,
  call: Call,
  request: SiteRequest,
): Promise<void> {
  const { patienceMs = call.deadlineMs / 3 } = request;
  reading.waiting.add(call);
  reading.favour(request);
  try {
    await until(call.startedAt + patienceMs * (1 - FLUSHING_SHARE), reading.ended, call);
    // The reading itself tells of a write that fails.
    if (!reading.hasEnded)
      await until(
        call.startedAt + patienceMs,
        reading.flush().catch(() => {}),
        call,
      );
  } finally {
    reading.waiting.delete(call);
    if (call.signal.aborted && reading.waiting.size === 0) readings.stop(reading);
  }
}

async function answerFrom(
  services: ReadSiteServices,
  call: Call,
  site: number,
  request: SiteRequest,
  report: ReadingReport,
): Promise<StoredSite> {
  const { directory, coverage, failed } = report;
  if (originOf(directory) !== originOf(request.target.url))
    await call.wait(services.client.checkAddress(directory, call.signal));
  for (const warning of report.warnings) call.warn(warning);
  if (coverage.pages_pending) {
    call.warn(
      `Reading goes on, with at least ${counted(coverage.pages_pending, "page")} to come. Call again in a while for an answer from all.`,
    );
  }
  call.used(report.confirmedAt);
  return { scope: { site, directory, rules: request.rules ?? {} }, coverage, failed };
}

/** A site that cannot be read is an error, unless pages of it are stored. */
async function answerFromReading(
  services: ReadSiteServices,
  call: Call,
  reading: Reading,
  request: SiteRequest,
): Promise<StoredSite> {
  const { error, firstFailure, hasEnded } = reading;
  if (error && (error.details.reason === "store" || error.details.reason === "private_address")) throw error;
  const stored = await answerFrom(services, call, reading.site, request, reading.report());
  const failure = error ?? (hasEnded && stored.coverage.pages_read === 0 ? firstFailure : undefined);
  if (failure && (await call.wait(services.store.read("countPages", stored.scope, call.signal))) === 0) throw failure;
  if (error) call.warn(`Reading stopped early, so the answer rests on the pages that are stored. ${error.message}`);
  return stored;
}

export async function readSite(services: ReadSiteServices, call: Call, request: SiteRequest): Promise<StoredSite> {
  const { client, store, readings } = services;
  const start = request.target.url;
  await call.wait(client.checkAddress(start, call.signal));
  const key = await siteKeyOf(services, call, request);
  const known = await call.wait(store.read("findReading", { ...key, start, choice: choiceOf(request) }, call.signal));
  const runningAt = (site: number | undefined): Reading | undefined =>
    readings.find((reading) => reading.site === site && serves(reading, request) && !reading.isForAnother(request));
  let reading = runningAt(known?.site);
  if (!reading && known?.report && stands(known.report, request))
    return answerFrom(services, call, known.site, request, known.report);
  const site = reading?.site ?? (await call.wait(store.write("openSite", key, call.signal)));
  const isRetry = known?.report !== undefined && hasFailures(known.report);
  do {
    reading = runningAt(site) ?? readings.add(new Reading(services, site, request, isRetry));
    await waitFor(reading, services, call, request);
  } while (reading.isForAnother(request));
  return answerFromReading(services, call, reading, request);
}
