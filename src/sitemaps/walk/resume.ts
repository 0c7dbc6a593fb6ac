// Restores a walk from its bookmark. The process may have seen none of it, and the site may have changed since.
import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_INDEX_DEPTH } from "../../base/limits.ts";
import { type Bookmark, mayBeFork, rowsOfFlawed } from "./bookmark.ts";
import { type FileOutcome, type FileSource, isMiss, withRetries } from "./files.ts";
import { type Child, listOfFile, listOfRoots, type RowList, type Sitemap } from "./lists.ts";
import type { WalkMemory } from "./memory.ts";
import { interestIn, type WalkPlan, wantsRowsOf } from "./plan.ts";
import type { Roots } from "./roots.ts";
import { ListStack, markAt, rowOf } from "./stack.ts";

export interface ResumeParts {
  plan: WalkPlan;
  call: Call;
  files: FileSource;
  memory: WalkMemory;
  bookmark: Bookmark;
}

export interface Resumed {
  stack: ListStack;
  /** The lists that have changed. `undefined` stands for the roots. */
  changed: (Sitemap | undefined)[];
  /** The file that the bookmark was in, if the rest of it cannot be read, and how many of its rows were returned. */
  lostFile?: { child: Child; error: ScoutError; rows: number };
}

async function reopen({ files, call }: ResumeParts, { url }: Child, version?: number): Promise<FileOutcome> {
  const outcome = await call.wait(withRetries(files).open(url, { typeOnly: false, isGuess: false, version }));
  files.release(outcome.url);
  return outcome;
}

/** Opens the files on the bookmark's path, in the same versions as before if the cache still has them. */
async function restoreStack(parts: ResumeParts, roots: Roots): Promise<Resumed> {
  const { plan, call, bookmark } = parts;
  const stack = new ListStack(listOfRoots(roots.list, plan), bookmark.hasFound);
  const changed: Resumed["changed"] = [];
  for (const [depth, mark] of bookmark.marks.entries()) {
    const open = stack.innermost;
    const inner = bookmark.marks[depth + 1];
    const { list, listedAs } = open;
    const row = rowOf(mark, list, inner !== undefined);
    // If the row cannot be found, restart the list. That may repeat entries, but cannot skip any.
    open.row = Math.max(row, 0);
    if (list.version !== mark.version && list.sitemap?.file.isCut && listedAs) {
      if (row < 0) open.row = list.length;
      const error = new ScoutError(
        "UPSTREAM_ERROR",
        "The file is now cut short, so its rest is missing. Try again later.",
      );
      return { stack, changed, lostFile: { child: listedAs, error, rows: Math.max(mark.row, list.length) } };
    }
    if (list.version !== mark.version) changed.push(list.sitemap);
    if (!inner || !isSameChild(list, open.row, mark.at)) break;

    const child = list.childAt(open.row);
    const outcome = await reopen(parts, child, inner.version);
    if (outcome.kind === "failed") {
      const { error } = outcome;
      // Skipping an index after a transient failure would lose everything under it. Throwing lets the caller retry the
      // cursor.
      const isWorthRetrying = !isMiss(error) && (depth + 2 < bookmark.marks.length || error.code === "RATE_LIMITED");
      // robots.txt may name another file by now, but nothing can replace any other root.
      const isIrreplaceable = depth === 0 && !(child.from === "robots_txt" && isMiss(error));
      if (isWorthRetrying || isIrreplaceable) throw error;
      open.row++;
      return { stack, changed, lostFile: { child, error, rows: inner.row } };
    }
    const { url, file } = outcome as Sitemap;
    stack.enter(await listOfFile({ url, file }, plan, call), child, wantsRowsOf(plan, child, url));
  }
  return { stack, changed };
}

function isSameChild(list: RowList, row: number, hash: number): boolean {
  return list.nextChildRow(row) === row && markAt(list, row).at === hash;
}

/** Marks as visited the files that a list names before row `end`, and all below them. Only forks are opened. */
async function revisit(parts: ResumeParts, list: RowList, end: number, depth: number): Promise<void> {
  const { plan, call, memory, bookmark } = parts;
  for (let row = list.nextChildRow(0); row < end; row = list.nextChildRow(row + 1)) {
    await call.giveWay();
    const child = list.childAt(row);
    if (memory.visited.hasFile(child.url)) continue;
    const mayLeadOn = mayBeFork(bookmark, child.url) && !memory.leaves.hasFile(child.url) && depth <= MAX_INDEX_DEPTH;
    const wasOpened = rowsOfFlawed(bookmark, child.url) !== 0 && interestIn(plan, child) !== "nothing";
    const outcome = mayLeadOn && wasOpened ? await reopen(parts, child) : undefined;
    if (outcome?.kind === "failed" && child.certainty !== "declared") continue;
    const isNew = outcome?.kind === "file" && !memory.visited.hasFile(outcome.url);
    memory.visited.addFile(child.url);
    if (!isNew) continue;
    memory.visited.addFile(outcome.url);
    const below = await listOfFile(outcome, plan, call);
    if (outcome.url === child.url && below.declaredFrom(0) === 0) memory.leaves.addFile(child.url);
    await revisit(parts, below, below.length, depth + 1);
  }
}

export async function resume(parts: ResumeParts, roots: Roots): Promise<Resumed> {
  const { memory, bookmark } = parts;
  const resumed = await restoreStack(parts, roots);
  memory.visited.truncate(bookmark.visited);
  const isKnown = memory.visited.size === bookmark.visited && memory.visited.digest === bookmark.visitedDigest;
  if (!isKnown) memory.visited.truncate(0);
  for (const [depth, { list, row, listedAs }] of resumed.stack.lists.entries()) {
    if (listedAs && list.sitemap) {
      memory.visited.addFile(listedAs.url);
      memory.visited.addFile(list.sitemap.url);
      memory.noteOrigin(list.sitemap.url);
    }
    if (!isKnown) await revisit(parts, list, row, depth);
  }
  return resumed;
}
