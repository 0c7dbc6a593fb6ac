// Whether a walk that took several calls saw one state of the site. If it may not have, the site is walked again.
import { originOf } from "../../base/urls.ts";
import { robotsTxtOf } from "../../http/robots-txt.ts";
import type { Access } from "./access.ts";
import { type Bookmark, knowsAllFlawed, newBookmark, positionOf } from "./bookmark.ts";
import { isMiss } from "./files.ts";
import type { Child } from "./lists.ts";
import type { WalkStep } from "./pass.ts";
import type { WalkPlan } from "./plan.ts";
import type { Roots } from "./roots.ts";

/** A site that differs on each of this many passes changes faster than it can be paged. */
const MAX_PASSES = 4;

/** At the end of a pass: starts the next if one is needed, or else marks the walk as spoilt if it may be. */
export function startNextPass(bookmark: Bookmark, { onChange }: WalkPlan): boolean {
  const { pass, versionSum, mayBeMixed, isSpoilt, read, failed, cut, flawed, distrustsCache } = bookmark;
  if (!onChange || isSpoilt || (pass > 0 && versionSum === bookmark.earlierVersionSum)) return false;
  const isCheckFailed = pass > 0 && onChange === "report";
  if (!isCheckFailed && (!mayBeMixed || !knowsAllFlawed(bookmark))) return false;
  bookmark.isSpoilt = isCheckFailed || pass + 1 === MAX_PASSES;
  if (bookmark.isSpoilt) return false;
  const earlier = { earlierRead: Math.max(read, bookmark.earlierRead), earlierVersionSum: versionSum };
  Object.assign(bookmark, newBookmark(Date.now()), { pass: pass + 1, failed, cut, flawed, distrustsCache, ...earlier });
  return true;
}

/** Puts a new pass's start into the cursor at once, so that what a slow site sends after the deadline counts for it. */
export function restartAt(bookmark: Bookmark): WalkStep {
  return { kind: "restart", length: 0, isRecheck: true, positionAt: () => positionOf(bookmark) };
}

/** Whether the index or the robots.txt that declared a file is no longer as it was read. */
export async function hasDeclarerChanged({ parent }: Child, { robots }: Roots, anew: Access): Promise<boolean> {
  if (parent) {
    const index = await anew.files.open(parent.url, { typeOnly: false, isGuess: false });
    anew.files.release(index.url);
    if (index.kind === "failed") return isMiss(index.error);
    return index.kind === "file" && !index.file.isCut && index.file.version !== parent.file.version;
  }
  if (!robots) return false;
  const { file, isUnavailable } = await robotsTxtOf(originOf(robots.url), anew.visit);
  return !isUnavailable && !Bun.deepEquals(file.sitemaps, robots.file.sitemaps);
}
