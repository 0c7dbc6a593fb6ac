// A survey reads all of a source for one answer. If the deadline interrupts it, the next call resumes it.

import type { Call } from "../base/call.ts";
import { ScoutError } from "../base/errors.ts";
import { sizeAsJson } from "../base/limits.ts";
import type { Coverage } from "../schemas/meta.ts";
import { asInterruption, consume, shortfallOf } from "./consume.ts";
import { MAX_MISSING_PER_PAGE } from "./paging.ts";
import type { Sessions } from "./sessions.ts";
import type { Batch, Position, Source } from "./source.ts";

/** The limit on the names of missing files in a server's answer, which has no next page to hold more. */
const MAX_MISSING_BYTES = 8000;

/** Gathers something from all of a source. */
export interface Surveyor<Rows extends Batch> {
  readonly source: Source<Rows>;
  /** Rough memory held, besides the source's. */
  readonly bytes: number;
  /** Work before the first batch. */
  begin?(call: Call): Promise<void>;
  /** Do any waiting before changing state, because a batch that is interrupted by the deadline comes again. */
  take(batch: Rows, call: Call): Promise<void> | void;
  /** Work after the last batch. If the deadline interrupts it, the next call runs it again. */
  finish?(call: Call): Promise<void> | void;
}

export interface SurveyRequest<S> {
  /** Identifies the arguments. Calls with the same key share one survey. */
  key: string;
  /** The caller wants cached copies revalidated, so a survey that did not do so cannot be reused. */
  refresh?: boolean;
  create(): S;
  /** A finished survey that began at this time or later is reused at any age. */
  pinnedSince?: number;
}

export interface Surveyed<S> {
  surveyor: S;
  coverage: Coverage;
  /** False if the deadline or throttling stopped the reading. */
  isFinished: boolean;
  startedAt: number;
}

class Survey<S extends Surveyor<Batch>> {
  readonly warnings = new Set<string>();
  retrievedAt = Infinity;
  freshUntil = Infinity;
  result: Surveyed<S> | undefined;
  readonly #surveyor: S;
  readonly #startedAt: number;
  readonly #isRevalidated: boolean;
  readonly #missing: string[] = [];
  readonly #maxMissingBytes: number;
  #position: Position | undefined;
  #hasAdvanced = false;
  #hasReadAll = false;
  #isIncomplete = false;

  constructor(request: SurveyRequest<S>, startedAt: number, isServer: boolean) {
    this.#maxMissingBytes = isServer ? MAX_MISSING_BYTES : Infinity;
    this.#surveyor = request.create();
    this.#startedAt = startedAt;
    this.#isRevalidated = request.refresh ?? false;
  }

  get bytes(): number {
    return this.#surveyor.bytes + (this.#surveyor.source.bytes ?? 0);
  }

  isReusable({ refresh, pinnedSince = Infinity }: SurveyRequest<S>, now: number): boolean {
    if (!this.result?.isFinished) return this.#isRevalidated || !refresh;
    if (this.#startedAt >= pinnedSince) return true;
    const { complete, missing, sitemaps_failed, pages_failed = 0, pages_left = 0 } = this.result.coverage;
    // A failure is worth retrying, but a new survey would only meet the same cap or trap.
    const isOnlyCapped = pages_left > 0 && !missing && sitemaps_failed + pages_failed === 0;
    return !refresh && (complete || isOnlyCapped) && now < this.freshUntil;
  }

  /** Returns the error that interrupted the reading, if any. */
  async #read(call: Call): Promise<ScoutError | undefined> {
    const surveyor = this.#surveyor;
    if (!this.#hasReadAll) {
      if (!this.#position) await surveyor.begin?.(call);
      const take = async (batch: Batch): Promise<undefined> => void (await surveyor.take(batch, call));
      const stop = await consume(surveyor.source.batches(call, this.#position), this.#position, take);
      const { missing = [] } = surveyor.source.coverage();
      for (const url of missing.slice(0, MAX_MISSING_PER_PAGE - this.#missing.length))
        if (sizeAsJson(this.#missing) < this.#maxMissingBytes) this.#missing.push(url);
      this.#position = stop.position;
      this.#hasAdvanced ||= stop.hasAdvanced;
      this.#hasReadAll = stop.isDone;
      if (stop.interruption) return stop.interruption;
    }
    await surveyor.finish?.(call);
    return undefined;
  }

  async resume(call: Call): Promise<Surveyed<S>> {
    const interruption = await this.#read(call).catch(asInterruption);
    for (const warning of call.warnings) this.warnings.add(warning);
    this.retrievedAt = Math.min(this.retrievedAt, call.retrievedAt);
    this.freshUntil = Math.min(this.freshUntil, call.freshUntil);
    this.#isIncomplete ||= call.isIncomplete;
    if (interruption && !this.#hasAdvanced) throw interruption;
    const read = this.#surveyor.source.coverage();
    const remedy = call.hasDeadline ? "call again with the same arguments to carry on" : "try again later";
    if (interruption) call.warn(`${shortfallOf(interruption, read)} This answer is partial: ${remedy}.`);
    // A survey of many calls would otherwise be stale the moment that it is finished.
    else this.freshUntil += call.startedAt - this.#startedAt;
    const missing = this.#missing.length > 0 && { missing: this.#missing };
    const coverage = { ...read, ...missing, complete: read.complete && !interruption && !this.#isIncomplete };
    return { surveyor: this.#surveyor, coverage, isFinished: !interruption, startedAt: this.#startedAt };
  }
}

export async function survey<S extends Surveyor<Batch>>(
  sessions: Sessions,
  call: Call,
  request: SurveyRequest<S>,
): Promise<Surveyed<S>> {
  try {
    return await sessions.use<Survey<S>, Surveyed<S>>(
      request.key,
      call,
      (kept) =>
        kept?.isReusable(request, call.startedAt) ? kept : new Survey<S>(request, call.startedAt, sessions.isServer),
      async (current) => {
        for (const warning of current.warnings) call.warn(warning);
        call.noteFreshness(current.retrievedAt, current.freshUntil);
        if (!current.result?.isFinished) current.result = await current.resume(call);
        call.missingBytes = sizeAsJson(current.result.coverage.missing ?? []);
        return current.result;
      },
    );
  } catch (error) {
    // After a real failure the next call starts afresh, since the site may have been mended.
    const { reason } = ScoutError.from(error).details;
    if (reason !== "deadline" && reason !== "cancelled") sessions.drop(request.key);
    throw error;
  }
}
