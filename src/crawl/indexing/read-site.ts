// Makes sure that the store has the pages under a URL. Unless they are fresh, it starts a run or joins one.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { originOf } from "../../base/urls.ts";
import { callerSecret } from "../../net/site-headers.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { PageScope, RunReport } from "../../store/pages/rows.ts";
import { siteKeyOf } from "../page/stored-pages.ts";
import { Indexing } from "./indexing.ts";
import type { TextServices } from "./request.ts";
import { choiceOf, type SiteRequest, startKeyOf } from "./request.ts";
import { waitFor } from "./waiting.ts";

/** Past this many, the oldest that nobody waits for is stopped. What it has read stays stored. */
const MOST_AT_ONCE = 8;
/** A site that is read in this time gives a whole answer at the first call. */
const EARLIEST_ANSWER_MS = 2000;

/** The runs that are under way in this process. */
export class Indexings {
  readonly earliestAnswerMs: number;
  readonly #runs = new Set<Indexing>();

  constructor(earliestAnswerMs = EARLIEST_ANSWER_MS) {
    this.earliestAnswerMs = earliestAnswerMs;
  }

  find(serves: (run: Indexing) => boolean): Indexing | undefined {
    return this.#runs.values().find((run) => !run.hasEnded && serves(run));
  }

  add(run: Indexing): Indexing {
    if (this.#runs.size >= MOST_AT_ONCE) this.stop(this.find(({ waiting }) => waiting.size === 0));
    this.#runs.add(run);
    run.ended.then(() => this.#runs.delete(run));
    return run;
  }

  stop(run: Indexing | undefined): void {
    if (run && this.#runs.delete(run)) run.cancel();
  }

  close(): void {
    for (const run of this.#runs) this.stop(run);
  }
}

export interface StoredSite {
  scope: PageScope;
  coverage: Coverage;
  /** The run that read it, unless the store's report of an earlier one served. */
  indexing?: Indexing;
}

export interface ReadSiteServices extends TextServices {
  indexings: Indexings;
}

function serves({ request: own }: Indexing, request: SiteRequest): boolean {
  const isAsFresh = (own.refresh === true || !request.refresh) && !own.allowsShrink === !request.allowsShrink;
  const isSame = own.target.url === request.target.url && choiceOf(own) === choiceOf(request);
  return isSame && isAsFresh && own.maxPages >= request.maxPages && !own.question === !request.question;
}

function stands({ standsUntil, maxPages, coverage }: RunReport, request: SiteRequest): boolean {
  return !request.refresh && standsUntil > Date.now() && (maxPages >= request.maxPages || coverage.pages_left === 0);
}

/** A cancelled call stops the run, unless another waits for it too. */
async function join(run: Indexing, { indexings }: ReadSiteServices, call: Call, request: SiteRequest): Promise<void> {
  run.waiting.set(call, request);
  run.prioritize();
  try {
    await waitFor(run, request, call, indexings.earliestAnswerMs);
    run.hasAnswered ||= !run.isForAnother(request);
  } finally {
    run.waiting.delete(call);
    if (call.signal.aborted && run.waiting.size === 0) indexings.stop(run);
  }
}

async function answerFrom(
  services: ReadSiteServices,
  call: Call,
  site: number,
  request: SiteRequest,
  report: RunReport,
): Promise<StoredSite> {
  const { directory, coverage } = report;
  if (originOf(directory) !== originOf(request.target.url))
    await call.wait(services.client.checkAddress(directory, call.signal));
  for (const warning of report.warnings) call.warn(warning);
  if (coverage.pages_pending) {
    call.warn(
      `Reading goes on, with at least ${counted(coverage.pages_pending, "page")} to come. Call again in a while for an answer from all.`,
    );
  }
  for (const url of report.rendered ?? []) call.rendered.add(url);
  call.noteFreshness(report.confirmedAt);
  return { scope: { site, directory, rules: request.rules ?? {} }, coverage };
}

/** A site that cannot be read is an error, unless pages of it are stored. */
async function answerFromRun(
  services: ReadSiteServices,
  call: Call,
  run: Indexing,
  request: SiteRequest,
): Promise<StoredSite> {
  const { error, firstFailure, hasEnded } = run;
  if (error && (error.details.reason === "store" || error.details.reason === "private_address")) throw error;
  const stored = await answerFrom(services, call, run.site, request, run.report());
  const failure = error ?? (hasEnded && stored.coverage.pages_read === 0 ? firstFailure : undefined);
  if (failure && (await call.wait(services.store.read("countPages", stored.scope, call.signal))) === 0) throw failure;
  if (error) call.warn(`Reading stopped early, so the answer rests on the pages that are stored. ${error.marked}`);
  return { ...stored, indexing: run };
}

export async function readSite(services: ReadSiteServices, call: Call, request: SiteRequest): Promise<StoredSite> {
  const { client, store, indexings } = services;
  const start = request.target.url;
  await call.wait(client.checkAddress(start, call.signal));
  const secret = callerSecret(request.target, services.headers);
  const key = siteKeyOf(
    services,
    request.target,
    secret && (await call.wait(store.write("identityOf", secret, call.signal))),
  );
  const known = await call.wait(
    store.read(
      "findRun",
      { ...key, url: start, start: startKeyOf(request), choice: choiceOf(request, services), now: Date.now() },
      call.signal,
    ),
  );
  const runningAt = (site: number | undefined): Indexing | undefined =>
    indexings.find((run) => run.site === site && serves(run, request) && !run.isForAnother(request));
  let run = runningAt(known?.site);
  if (!run && known?.report && stands(known.report, request))
    return answerFrom(services, call, known.site, request, known.report);
  const site = run?.site ?? (await call.wait(store.write("openSite", key, call.signal)));
  do {
    run = runningAt(site) ?? indexings.add(new Indexing(services, { site, key, report: known?.report }, request));
    await join(run, services, call, request);
  } while (run.isForAnother(request));
  return answerFromRun(services, call, run, request);
}
