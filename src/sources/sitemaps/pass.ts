// One call's part of a pass over a site: goes on from the bookmark, and enters each event in it.

import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_SITEMAP_FILES } from "../../base/limits.ts";
import type { Batch, Position } from "../../urls/source.ts";
import { type Access, accessTo } from "./access.ts";
import { type Bookmark, noteFlawed, noteFork, positionOf, rowsOfFlawed } from "./bookmark.ts";
import { isMiss, type OpenedFile } from "./files.ts";
import type { Ledger } from "./ledger.ts";
import type { Child } from "./lists.ts";
import type { WalkMemory } from "./memory.ts";
import { Opener } from "./opener.ts";
import type { WalkPlan } from "./plan.ts";
import { hasDeclarerChanged } from "./recheck.ts";
import { type Resumed, resume } from "./resume.ts";
import type { Roots } from "./roots.ts";
import type { ListStack } from "./stack.ts";
import { Walk, type WalkEvent } from "./walk.ts";

const HTTP_DATE_STEP_MS = 1000;

/** An event of the walk, or the start of another pass, with the position after it. */
export type WalkStep = (WalkEvent | { kind: "restart" }) & Batch;

export interface PassParts extends Access {
  plan: WalkPlan;
  call: Call;
  memory: WalkMemory;
  ledger: Ledger;
  roots: Roots;
  room(): number;
}

function tooManyFiles(): ScoutError {
  const limit = MAX_SITEMAP_FILES.toLocaleString("en");
  const message = `This file and all after it are past the limit of ${limit} files. Give one of the site's indexes instead.`;
  return new ScoutError("UPSTREAM_ERROR", message, { reason: "too_large", limit_files: MAX_SITEMAP_FILES });
}

export class Pass {
  readonly #parts: PassParts;
  readonly #bookmark: Bookmark;
  /** Whether earlier calls began this pass. */
  readonly #isResumed: boolean;
  readonly #freshUntil: number;
  /** The lists that this call has asked for again. */
  readonly #askedAgain = new Set<string | undefined>();

  constructor(parts: PassParts) {
    this.#parts = parts;
    this.#bookmark = parts.ledger.bookmark;
    const { steps, pass, startedAt } = this.#bookmark;
    this.#isResumed = steps.length > 0 || (pass > 0 && startedAt < parts.call.startedAt);
    this.#freshUntil = this.#isResumed ? this.#bookmark.startedAt + this.#bookmark.freshMs : Infinity;
  }

  async *steps(): AsyncGenerator<WalkStep> {
    const { call, visit, files, memory, ledger, roots, room } = this.#parts;
    const bookmark = this.#bookmark;
    const plan = this.#planWithoutFlawedFiles();
    const { stack, changed, lost } = await resume({ plan, call, files, memory, bookmark }, roots);
    this.#noteChanged(changed, stack);
    if (lost && (await this.#findsRenaming(lost.child, lost.error))) return;
    if (lost) ledger.noteFailure(lost.child, lost.error, roots, call, lost.rows);
    ledger.pending = stack.pending;
    ledger.startsInIndex = stack.sitemaps[0]?.file.isIndex ?? false;
    const { visited } = memory;
    using opener = new Opener(visit, files, visited);
    let urls = 0;
    for await (const event of new Walk({ plan, call, stack, visited, opener, room }).events()) {
      if (event.kind === "failure" && (await this.#findsRenaming(event.child, event.error))) return;
      if (!this.#note(event, stack)) continue;
      const step = this.#stepOf(event, stack);
      yield step;
      urls += step.length;
      call.report({ sitemapsRead: bookmark.read, sitemapsPending: ledger.pending, urls });
      if (bookmark.read + bookmark.failed < MAX_SITEMAP_FILES || !stack.isBeforeDeclaredFile) continue;
      const next = stack.advance();
      if (next)
        ledger.noteFailure({ ...next.list.childAt(next.row), certainty: "declared" }, tooManyFiles(), roots, call);
      return;
    }
    ledger.pending = 0;
  }

  /** What failed in an earlier pass has been named, and stays missing. */
  #planWithoutFlawedFiles(): WalkPlan {
    const { plan } = this.#parts;
    if (this.#bookmark.pass === 0) return plan;
    return {
      ...plan,
      interestIn: (child) =>
        rowsOfFlawed(this.#bookmark, child.url) === undefined ? (plan.interestIn?.(child) ?? "rows") : "nothing",
    };
  }

  #noteChanged(changed: Resumed["changed"], stack: ListStack): void {
    if (changed.length === 0) return;
    const { listedAs, list } = stack.innermost;
    // A file that came cut short is whole now, and the walk goes on into its rest.
    if (listedAs && changed.includes(list.sitemap)) noteFlawed(this.#bookmark, listedAs.url);
    this.#noteSiteChanged();
  }

  #noteSiteChanged(): void {
    const bookmark = this.#bookmark;
    bookmark.mayBeMixed = bookmark.distrustsCache = true;
    bookmark.isSpoilt ||= this.#parts.plan.onChange !== "reread";
  }

  /** A file that is gone may have been renamed since it was declared. If so, the rest of this pass is of no use. */
  async #findsRenaming(child: Child, error: ScoutError): Promise<boolean> {
    const { plan, call, visit, roots } = this.#parts;
    if (!this.#isResumed || !plan.onChange || child.certainty !== "declared" || !isMiss(error)) return false;
    if (this.#askedAgain.has(child.parent?.url)) return false;
    this.#askedAgain.add(child.parent?.url);
    const anew = accessTo(visit.services, plan, call, { since: call.startedAt - 1, revalidate: true });
    const hasChanged = await call.wait(hasDeclarerChanged(child, roots, anew));
    if (hasChanged) this.#noteSiteChanged();
    return hasChanged;
  }

  /** Whether the event is worth telling. A guess that misses is not. */
  #note(event: WalkEvent, stack: ListStack): boolean {
    const { call, memory, ledger, roots } = this.#parts;
    ledger.pending = stack.pending;
    if (event.kind === "rows") return true;
    if (event.kind === "failure") return ledger.noteFailure(event.child, event.error, roots, call);
    const namesFiles = event.kind === "file" && stack.innermost.list.declaredFrom(0) > 0;
    if (namesFiles || event.url !== event.child.url) noteFork(this.#bookmark, event.child.url);
    else if (event.kind === "file") memory.leaves.addFile(event.url);
    if (event.kind === "file") {
      memory.noteOrigin(event.url);
      ledger.noteRead(event, call);
      this.#noteAge(event);
    }
    return true;
  }

  /** Copies fit together while the older ones are fresh, unless the site says that it has changed since they came. */
  #noteAge({ modifiedAt = 0, presumedFreshFrom = 0 }: OpenedFile): void {
    const [bookmark, { startedAt, retrievedAt }] = [this.#bookmark, this.#parts.call];
    bookmark.oldestCopyAt = Math.min(bookmark.oldestCopyAt || startedAt, retrievedAt);
    bookmark.latestChangeAt = Math.max(bookmark.latestChangeAt, Math.ceil(modifiedAt));
    const { oldestCopyAt, latestChangeAt } = bookmark;
    const hasChanged = oldestCopyAt < startedAt && latestChangeAt + HTTP_DATE_STEP_MS > oldestCopyAt;
    // A site that has only ETags shows a change only when it is asked, which costs no download.
    const isWorthAsking = hasChanged || (this.#isResumed && presumedFreshFrom >= bookmark.startedAt);
    bookmark.distrustsCache ||= isWorthAsking;
    bookmark.mayBeMixed ||= isWorthAsking || startedAt >= this.#freshUntil;
  }

  /** While nothing has been read, a failure may yet become the call's error. */
  #isPreliminary(event: WalkEvent): boolean {
    if (event.kind === "failure") return this.#bookmark.read === 0;
    return event.kind === "repeat" || (event.kind === "file" && event.file.isIndex);
  }

  #stepOf(event: WalkEvent, stack: ListStack): WalkStep {
    const isRows = event.kind === "rows";
    return {
      ...event,
      length: isRows ? event.to - event.from : 0,
      isRecheck: this.#bookmark.pass > 0,
      isPreliminary: this.#isPreliminary(event),
      promisesMore: stack.isBeforeDeclaredFile,
      positionAt: (row) => this.#positionAt(stack, isRows ? event.from + row : undefined),
    };
  }

  #positionAt(stack: ListStack, row: number | undefined): Position {
    const { visit, memory } = this.#parts;
    const bookmark = this.#bookmark;
    const freshUntil = Math.min(this.#freshUntil, visit.freshUntil);
    return positionOf({
      ...bookmark,
      steps: stack.steps(row),
      hasFound: stack.hasFound,
      visited: memory.visited.size,
      visitedDigest: memory.visited.digest,
      // Files on disk are never fresh.
      freshMs: Number.isFinite(freshUntil) ? Math.max(Math.floor(freshUntil - bookmark.startedAt), 0) : 0,
    });
  }
}
