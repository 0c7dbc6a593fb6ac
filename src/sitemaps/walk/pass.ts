// One call's part of a pass over a site. It resumes from the bookmark, and records each event in it.

import type { Call } from "../../base/call.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_SITEMAP_FILES } from "../../base/limits.ts";
import type { Batch, Position } from "../../urls/source.ts";
import type { Access } from "./access.ts";
import { type Bookmark, noteFork, positionOf, rowsOfFlawed } from "./bookmark.ts";
import { ChangeWatch } from "./change-watch.ts";
import type { WalkLog } from "./log.ts";
import type { WalkMemory } from "./memory.ts";
import { Opener } from "./opener.ts";
import type { WalkPlan } from "./plan.ts";
import { resume } from "./resume.ts";
import type { Roots } from "./roots.ts";
import type { ListStack } from "./stack.ts";
import { Walk, type WalkEvent } from "./walk.ts";

/** Small enough that a batch's strings are collected young, and that a server's other calls are not kept waiting. */
const BATCH_ROWS = { server: 2048, alone: 8192 };

/** An event of the walk, or the start of another pass, with the position after it. */
export type WalkStep = (WalkEvent | { kind: "restart" }) & Batch;

export interface PassParts extends Access {
  plan: WalkPlan;
  call: Call;
  memory: WalkMemory;
  log: WalkLog;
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
  readonly #changes: ChangeWatch;

  constructor(parts: PassParts) {
    this.#parts = parts;
    this.#bookmark = parts.log.bookmark;
    this.#changes = new ChangeWatch(parts, this.#bookmark);
  }

  async *steps(): AsyncGenerator<WalkStep> {
    const { call, context, files, memory, log, roots, room } = this.#parts;
    const bookmark = this.#bookmark;
    const plan = this.#planWithoutFlawedFiles();
    const { stack, changed, lostFile } = await resume({ plan, call, files, memory, bookmark }, roots);
    this.#changes.noteChangedLists(changed, stack);
    if (lostFile && (await this.#changes.wasRenamed(lostFile.child, lostFile.error))) return;
    if (lostFile) log.noteFailure(lostFile.child, lostFile.error, roots, call, lostFile.rows);
    log.pending = stack.pending;
    log.startsInIndex = stack.sitemaps[0]?.file.isIndex ?? false;
    const { visited } = memory;
    using opener = new Opener(context, files, visited, plan.level);
    const batchRows = context.services.isServer ? BATCH_ROWS.server : BATCH_ROWS.alone;
    let urls = 0;
    for await (const event of new Walk({ plan, call, stack, visited, opener, batchRows, room }).events()) {
      if (event.kind === "failure" && (await this.#changes.wasRenamed(event.child, event.error))) return;
      if (!this.#note(event, stack)) continue;
      const step = this.#stepOf(event, stack);
      yield step;
      urls += step.length;
      call.report({ sitemapsRead: bookmark.read, sitemapsPending: log.pending, urls });
      if (bookmark.read + bookmark.failed < MAX_SITEMAP_FILES || !stack.isBeforeDeclaredFile) continue;
      const next = stack.advance();
      if (next) log.noteFailure({ ...next.list.childAt(next.row), certainty: "declared" }, tooManyFiles(), roots, call);
      return;
    }
    log.pending = 0;
  }

  /** Files that failed in an earlier pass have been reported, and are not tried again. */
  #planWithoutFlawedFiles(): WalkPlan {
    const { plan } = this.#parts;
    if (this.#bookmark.pass === 0) return plan;
    return {
      ...plan,
      interestIn: (child) =>
        rowsOfFlawed(this.#bookmark, child.url) === undefined ? (plan.interestIn?.(child) ?? "rows") : "nothing",
    };
  }

  /** Records an event, and returns whether to pass it on. A missed guess is not passed on. */
  #note(event: WalkEvent, stack: ListStack): boolean {
    const { call, memory, log, roots } = this.#parts;
    log.pending = stack.pending;
    if (event.kind === "rows") return true;
    if (event.kind === "failure") return log.noteFailure(event.child, event.error, roots, call);
    const namesFiles = event.kind === "file" && stack.innermost.list.declaredFrom(0) > 0;
    if (namesFiles || event.url !== event.child.url) noteFork(this.#bookmark, event.child.url);
    else if (event.kind === "file") memory.leaves.addFile(event.url);
    if (event.kind === "file") {
      memory.noteOrigin(event.url);
      log.noteRead(event, call);
      this.#changes.noteFile(event);
    }
    return true;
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
    const { memory } = this.#parts;
    const bookmark = this.#bookmark;
    return positionOf({
      ...bookmark,
      marks: stack.marks(row),
      hasFound: stack.hasFound,
      visited: memory.visited.size,
      visitedDigest: memory.visited.digest,
      freshMs: this.#changes.freshMs,
    });
  }
}
