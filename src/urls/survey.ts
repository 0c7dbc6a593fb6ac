// Answers about a whole site. One that meets the deadline is kept, and the next call carries it on.

import type { Coverage } from "../answers/meta.ts";
import type { Call } from "../base/call.ts";
import { type Bookmark, newBookmark } from "../sources/sitemaps/bookmark.ts";
import { WalkMemory } from "../sources/sitemaps/memory.ts";
import type { SiteServices, WalkPlan } from "../sources/sitemaps/plan.ts";
import type { Roots } from "../sources/sitemaps/roots.ts";
import { Walk, type WalkEvent } from "../sources/sitemaps/walk.ts";
import { MAX_MISSING_PER_PAGE } from "./paging.ts";

export interface Surveyor {
  /** Rough memory held. */
  readonly bytes: number;
  /** If it waits for anything, it does so before it changes its state: at the deadline the rows come again. */
  take(event: WalkEvent, walk: Walk): Promise<void> | void;
  /** Work after the last file. If it meets the deadline, it is called again by the next call. */
  finish?(walk: Walk): Promise<void>;
}

export interface SurveyRequest<S extends Surveyor> {
  /** Names the question. Calls with one key share one survey. */
  key: string;
  plan: WalkPlan;
  create(): S;
  /** A finished survey that began at this time or later serves at any age. */
  pinnedSince?: number;
  /** The surveyor reports missing and failing sitemaps itself, so they are no error. */
  reportsFailures?: boolean;
}

export interface Surveyed<S> {
  surveyor: S;
  coverage: Coverage;
  /** False if the deadline or throttling stopped the reading. */
  isFinished: boolean;
  roots: Roots;
  startedAt: number;
}

class Survey<S extends Surveyor> {
  readonly memory = new WalkMemory();
  readonly bookmark: Bookmark;
  readonly surveyor: S;
  readonly isRevalidated: boolean;
  readonly warnings = new Set<string>();
  readonly missing: string[] = [];
  retrievedAt = Infinity;
  freshUntil = Infinity;
  hasAdvanced = false;
  result: Surveyed<S> | undefined;

  constructor(request: SurveyRequest<S>, startedAt: number) {
    this.bookmark = newBookmark(startedAt);
    this.surveyor = request.create();
    this.isRevalidated = request.plan.refresh ?? false;
  }

  get bytes(): number {
    return this.memory.bytes + this.surveyor.bytes;
  }

  serves({ plan, pinnedSince = Infinity }: SurveyRequest<S>, now: number): boolean {
    if (!this.result?.isFinished) return this.isRevalidated || !plan.refresh;
    if (this.bookmark.startedAt >= pinnedSince) return true;
    return !plan.refresh && this.result.coverage.complete && now < this.freshUntil;
  }

  async carryOn(services: SiteServices, call: Call, request: SurveyRequest<S>): Promise<Surveyed<S>> {
    const plan = { ...request.plan, refresh: this.isRevalidated };
    const walk = new Walk(services, call, plan, this.memory, this.bookmark);
    try {
      await walk.run(async (event) => {
        await this.surveyor.take(event, walk);
        return true;
      });
      if (walk.isDone && this.bookmark.read === 0 && !request.reportsFailures)
        walk.ledger.explainNothing(await walk.roots());
      if (walk.isDone) await this.surveyor.finish?.(walk).catch((error: unknown) => walk.interrupt(error));
    } finally {
      this.#keepAccountOf(walk);
    }
    if (walk.interruption && !this.hasAdvanced) throw walk.interruption;
    if (walk.interruption)
      call.warn(`${walk.shortfall} This answer is partial: call again with the same arguments to carry on.`);
    // A survey of many calls would otherwise be stale the moment that it is finished.
    if (!walk.interruption) this.freshUntil += call.startedAt - this.bookmark.startedAt;
    const coverage = { ...walk.coverage, ...(this.missing.length > 0 && { missing: this.missing }) };
    const { surveyor, bookmark } = this;
    const roots = await walk.roots();
    return { surveyor, coverage, isFinished: !walk.interruption, roots, startedAt: bookmark.startedAt };
  }

  #keepAccountOf({ visit, ledger, hasAdvanced }: Walk): void {
    for (const warning of visit.call.warnings) this.warnings.add(warning);
    this.missing.push(...ledger.missing.slice(0, MAX_MISSING_PER_PAGE - this.missing.length).map(({ url }) => url));
    this.retrievedAt = Math.min(this.retrievedAt, visit.call.retrievedAt);
    this.freshUntil = Math.min(this.freshUntil, visit.freshUntil);
    this.hasAdvanced ||= hasAdvanced;
  }
}

export async function survey<S extends Surveyor>(
  services: SiteServices,
  call: Call,
  request: SurveyRequest<S>,
): Promise<Surveyed<S>> {
  let isHopeless = false;
  try {
    return await services.sessions.use<Survey<S>, Surveyed<S>>(
      request.key,
      call,
      (kept) => (kept?.serves(request, call.startedAt) ? kept : new Survey(request, call.startedAt)),
      async (current) => {
        for (const warning of current.warnings) call.warn(warning);
        call.used(current.retrievedAt);
        if (current.result?.isFinished) return current.result;
        current.result = await current.carryOn(services, call, request).catch((error: unknown) => {
          isHopeless = !isStop(error);
          throw error;
        });
        return current.result;
      },
    );
  } finally {
    // After a real failure the next call starts afresh, since the site may have been mended.
    if (isHopeless) services.sessions.drop(request.key);
  }
}

function isStop(error: unknown): boolean {
  const reason = (error as { details?: { reason?: string } }).details?.reason;
  return reason === "deadline" || reason === "cancelled";
}
