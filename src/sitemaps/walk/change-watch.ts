// Looks for signs that the site changed during a pass, and flags them in the bookmark. If it may have, the walk goes
// over the site again until two passes agree.
import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import { originOf } from "../../base/urls.ts";
import { robotsTxtOf } from "../../net/robots/robots-txt.ts";
import { type Access, accessTo } from "./access.ts";
import { type Bookmark, knowsAllFlawed, newBookmark, noteFlawed } from "./bookmark.ts";
import { isMiss, type OpenedFile } from "./files.ts";
import type { Child } from "./lists.ts";
import type { WalkPlan } from "./plan.ts";
import type { Resumed } from "./resume.ts";
import type { Roots } from "./roots.ts";
import type { ListStack } from "./stack.ts";

/** A site that differs on each of this many passes changes faster than it can be paged. */
const MAX_PASSES = 4;

const HTTP_DATE_STEP_MS = 1000;

interface WatchParts extends Access {
  plan: WalkPlan;
  call: Call;
  roots: Roots;
}

/** Whether the index or robots.txt that declared a file has changed since it was read. */
async function hasDeclarerChanged({ parent }: Child, { robots }: Roots, revalidating: Access): Promise<boolean> {
  if (parent) {
    const index = await revalidating.files.open(parent.url, { typeOnly: false, isGuess: false });
    revalidating.files.release(index.url);
    if (index.kind === "failed") return isMiss(index.error);
    return index.kind === "file" && !index.file.isCut && index.file.version !== parent.file.version;
  }
  if (!robots) return false;
  const { file, isUnavailable } = await robotsTxtOf(originOf(robots.url), revalidating.context);
  return !isUnavailable && !Bun.deepEquals(file.sitemaps, robots.file.sitemaps);
}

/** One of these watches one call's part of a pass. */
export class ChangeWatch {
  readonly #parts: WatchParts;
  readonly #bookmark: Bookmark;
  /** Whether earlier calls began this pass. */
  readonly #isResumed: boolean;
  /** Until when the copies that those calls used all stay fresh. */
  readonly #earlierFreshUntil: number;
  /** The indexes that this call has revalidated. `undefined` stands for robots.txt. */
  readonly #revalidated = new Set<string | undefined>();

  constructor(parts: WatchParts, bookmark: Bookmark) {
    const { marks, pass, startedAt, freshMs } = bookmark;
    this.#parts = parts;
    this.#bookmark = bookmark;
    this.#isResumed = marks.length > 0 || (pass > 0 && startedAt < parts.call.startedAt);
    this.#earlierFreshUntil = this.#isResumed ? startedAt + freshMs : Infinity;
  }

  /** The bookmark's `freshMs`, updated with this call's copies. Files on disk are never fresh. */
  get freshMs(): number {
    const freshUntil = Math.min(this.#earlierFreshUntil, this.#parts.context.freshUntil);
    return Number.isFinite(freshUntil) ? Math.max(Math.floor(freshUntil - this.#bookmark.startedAt), 0) : 0;
  }

  noteChangedLists(changed: Resumed["changed"], stack: ListStack): void {
    if (changed.length === 0) return;
    const { listedAs, list } = stack.innermost;
    // A file that was truncated before is now complete, and the walk continues into the rest of it.
    if (listedAs && changed.includes(list.sitemap)) noteFlawed(this.#bookmark, listedAs.url);
    this.#noteCertainChange();
  }

  /** Whether a missing file was renamed after it was declared. If so, the rest of this pass is useless. */
  async wasRenamed(child: Child, error: ScoutError): Promise<boolean> {
    const { plan, call, context, roots } = this.#parts;
    if (!this.#isResumed || !plan.onChange || child.certainty !== "declared" || !isMiss(error)) return false;
    if (this.#revalidated.has(child.parent?.url)) return false;
    this.#revalidated.add(child.parent?.url);
    const revalidating = accessTo(context.services, plan, call, { since: call.startedAt - 1, revalidate: true });
    const hasChanged = await call.wait(hasDeclarerChanged(child, roots, revalidating));
    if (hasChanged) this.#noteCertainChange();
    return hasChanged;
  }

  /**
   * Copies are taken to be consistent while the older ones are fresh, unless the site reports a change since they
   * arrived.
   */
  noteFile({ modifiedAt = 0, presumedFreshFrom = 0 }: OpenedFile): void {
    const bookmark = this.#bookmark;
    const { call } = this.#parts;
    bookmark.oldestCopyAt = Math.min(bookmark.oldestCopyAt || call.startedAt, call.retrievedAt);
    bookmark.latestChangeAt = Math.max(bookmark.latestChangeAt, Math.ceil(modifiedAt));
    const { oldestCopyAt, latestChangeAt } = bookmark;
    const saysItChanged = oldestCopyAt < call.startedAt && latestChangeAt + HTTP_DATE_STEP_MS > oldestCopyAt;
    // A site that has only ETags reveals a change only on revalidation, which costs no download.
    const needsRevalidation = this.#isResumed && presumedFreshFrom >= bookmark.startedAt;
    if (saysItChanged || needsRevalidation) bookmark.mayBeMixed = bookmark.distrustsCache = true;
    if (call.startedAt >= this.#earlierFreshUntil) bookmark.mayBeMixed = true;
  }

  /** Only another pass can make up for a change, and that needs the full list of failed files in order to skip them. */
  #noteCertainChange(): void {
    const bookmark = this.#bookmark;
    bookmark.mayBeMixed = bookmark.distrustsCache = true;
    bookmark.isInexact ||= this.#parts.plan.onChange !== "reread" || !knowsAllFlawed(bookmark);
  }
}

/**
 * Call this at the end of a pass. It starts another if needed, or marks the walk as inexact if entries may have been
 * lost.
 */
export function startNextPass(bookmark: Bookmark, { onChange }: WalkPlan): boolean {
  const { pass, versionSum, mayBeMixed, isInexact, read, failed, cut, flawed, distrustsCache, lacksRobots } = bookmark;
  if (!onChange || isInexact || (pass > 0 && versionSum === bookmark.earlierVersionSum)) return false;
  const isCheckFailed = pass > 0 && onChange === "report";
  if (!isCheckFailed && (!mayBeMixed || !knowsAllFlawed(bookmark))) return false;
  bookmark.isInexact = isCheckFailed || pass + 1 === MAX_PASSES;
  if (bookmark.isInexact) return false;
  const earlier = { earlierRead: Math.max(read, bookmark.earlierRead), earlierVersionSum: versionSum };
  Object.assign(bookmark, newBookmark(Date.now()), {
    pass: pass + 1,
    failed,
    cut,
    flawed,
    distrustsCache,
    lacksRobots,
    ...earlier,
  });
  return true;
}
