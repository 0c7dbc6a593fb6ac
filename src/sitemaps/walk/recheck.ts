// A walk that may have seen two states of its site goes over it again, until two passes agree.
import { type Bookmark, knowsAllFlawed, newBookmark, positionOf } from "./bookmark.ts";
import type { WalkStep } from "./pass.ts";
import type { WalkPlan } from "./plan.ts";

/** A site that differs on each of this many passes changes faster than it can be paged. */
const MAX_PASSES = 4;

/** At the end of a pass: starts the next if one is needed, or else marks the walk as spoilt if it may be. */
export function startNextPass(bookmark: Bookmark, { onChange }: WalkPlan): boolean {
  const { pass, versionSum, mayBeMixed, isSpoilt, read, failed, cut, flawed, distrustsCache, lacksRobots } = bookmark;
  if (!onChange || isSpoilt || (pass > 0 && versionSum === bookmark.earlierVersionSum)) return false;
  const isCheckFailed = pass > 0 && onChange === "report";
  if (!isCheckFailed && (!mayBeMixed || !knowsAllFlawed(bookmark))) return false;
  bookmark.isSpoilt = isCheckFailed || pass + 1 === MAX_PASSES;
  if (bookmark.isSpoilt) return false;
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

/** Puts a new pass's start into the cursor at once, so that what a slow site sends after the deadline counts for it. */
export function restartAt(bookmark: Bookmark): WalkStep {
  return { kind: "restart", length: 0, isRecheck: true, positionAt: () => positionOf(bookmark) };
}
