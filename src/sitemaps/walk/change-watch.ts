// Watches for signs that the files of one pass stem from different states of the site, and flags them in the bookmark.
import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import { originOf } from "../../base/urls.ts";
import { robotsTxtOf } from "../../net/robots/robots-txt.ts";
import { type Access, accessTo } from "./access.ts";
import { type Bookmark, knowsAllFlawed, noteFlawed } from "./bookmark.ts";
import { isMiss, type OpenedFile } from "./files.ts";
import type { Child } from "./lists.ts";
import type { WalkPlan } from "./plan.ts";
import type { Resumed } from "./resume.ts";
import type { Roots } from "./roots.ts";
import type { ListStack } from "./stack.ts";

const HTTP_DATE_STEP_MS = 1000;

interface WatchParts extends Access {
  plan: WalkPlan;
  call: Call;
  roots: Roots;
}

/** Whether the index or the robots.txt that declared a file is no longer as it was read. */
async function hasDeclarerChanged({ parent }: Child, { robots }: Roots, anew: Access): Promise<boolean> {
  if (parent) {
    const index = await anew.files.open(parent.url, { typeOnly: false, isGuess: false });
    anew.files.release(index.url);
    if (index.kind === "failed") return isMiss(index.error);
    return index.kind === "file" && !index.file.isCut && index.file.version !== parent.file.version;
  }
  if (!robots) return false;
  const { file, isUnavailable } = await robotsTxtOf(originOf(robots.url), anew.context);
  return !isUnavailable && !Bun.deepEquals(file.sitemaps, robots.file.sitemaps);
}

/** Lasts for one call's part of a pass. */
export class ChangeWatch {
  readonly #parts: WatchParts;
  readonly #bookmark: Bookmark;
  /** Whether earlier calls began this pass. */
  readonly #isResumed: boolean;
  /** Until when the copies that those calls used all stay fresh. */
  readonly #earlierFreshUntil: number;
  /** The indexes that this call has asked for again. `undefined` stands for robots.txt. */
  readonly #askedAgain = new Set<string | undefined>();

  constructor(parts: WatchParts, bookmark: Bookmark) {
    const { marks, pass, startedAt, freshMs } = bookmark;
    this.#parts = parts;
    this.#bookmark = bookmark;
    this.#isResumed = marks.length > 0 || (pass > 0 && startedAt < parts.call.startedAt);
    this.#earlierFreshUntil = this.#isResumed ? startedAt + freshMs : Infinity;
  }

  /** The bookmark's `freshMs`, with this call's copies. Files on disk are never fresh. */
  get freshMs(): number {
    const freshUntil = Math.min(this.#earlierFreshUntil, this.#parts.context.freshUntil);
    return Number.isFinite(freshUntil) ? Math.max(Math.floor(freshUntil - this.#bookmark.startedAt), 0) : 0;
  }

  noteChangedLists(changed: Resumed["changed"], stack: ListStack): void {
    if (changed.length === 0) return;
    const { listedAs, list } = stack.innermost;
    // A file that came cut short is whole now, and the walk goes on into its rest.
    if (listedAs && changed.includes(list.sitemap)) noteFlawed(this.#bookmark, listedAs.url);
    this.#noteCertainChange();
  }

  /** A file that is gone may have been renamed since it was declared. If so, the rest of this pass is of no use. */
  async findsRenaming(child: Child, error: ScoutError): Promise<boolean> {
    const { plan, call, context, roots } = this.#parts;
    if (!this.#isResumed || !plan.onChange || child.certainty !== "declared" || !isMiss(error)) return false;
    if (this.#askedAgain.has(child.parent?.url)) return false;
    this.#askedAgain.add(child.parent?.url);
    const anew = accessTo(context.services, plan, call, { since: call.startedAt - 1, revalidate: true });
    const hasChanged = await call.wait(hasDeclarerChanged(child, roots, anew));
    if (hasChanged) this.#noteCertainChange();
    return hasChanged;
  }

  /** Copies fit together while the older ones are fresh, unless the site says that it has changed since they came. */
  noteFile({ modifiedAt = 0, presumedFreshFrom = 0 }: OpenedFile): void {
    const [bookmark, { call }] = [this.#bookmark, this.#parts];
    bookmark.oldestCopyAt = Math.min(bookmark.oldestCopyAt || call.startedAt, call.retrievedAt);
    bookmark.latestChangeAt = Math.max(bookmark.latestChangeAt, Math.ceil(modifiedAt));
    const { oldestCopyAt, latestChangeAt } = bookmark;
    const saysItChanged = oldestCopyAt < call.startedAt && latestChangeAt + HTTP_DATE_STEP_MS > oldestCopyAt;
    // A site that has only ETags shows a change only when it is asked, which costs no download.
    const tellsOnlyIfAsked = this.#isResumed && presumedFreshFrom >= bookmark.startedAt;
    if (saysItChanged || tellsOnlyIfAsked) bookmark.mayBeMixed = bookmark.distrustsCache = true;
    if (call.startedAt >= this.#earlierFreshUntil) bookmark.mayBeMixed = true;
  }

  /** Only another pass can make up for it, and that must know which files to leave out. */
  #noteCertainChange(): void {
    const bookmark = this.#bookmark;
    bookmark.mayBeMixed = bookmark.distrustsCache = true;
    bookmark.isSpoilt ||= this.#parts.plan.onChange !== "reread" || !knowsAllFlawed(bookmark);
  }
}
