// The walk over a site's sitemaps: depth first, in a fixed order, each file once.

import type { Call } from "../../base/call.ts";
import type { ScoutError } from "../../base/errors.ts";
import type { SitemapFile } from "../parse/file.ts";
import type { FileOutcome, OpenedFile } from "./files.ts";
import { type Child, listOfFile, type Sitemap } from "./lists.ts";
import type { FileSet } from "./memory.ts";
import type { Opener } from "./opener.ts";
import { interestIn, type WalkPlan, wantsRowsOf } from "./plan.ts";
import type { ListStack, OpenList } from "./stack.ts";

/** Rows `from` up to `to` of a file, all of them pages. */
export type RowsEvent = Sitemap & { kind: "rows"; from: number; to: number };
export type FileEvent = Sitemap & OpenedFile & { kind: "file"; child: Child; wantsRows: boolean };
export type FailureEvent = { kind: "failure"; child: Child; error: ScoutError };
/** A file that has been visited already. `url` is where the reference led. */
export type RepeatEvent = { kind: "repeat"; child: Child; url: string; isCycle: boolean };

export type WalkEvent = RowsEvent | FileEvent | FailureEvent | RepeatEvent;

export interface WalkParts {
  plan: WalkPlan;
  call: Call;
  stack: ListStack;
  visited: FileSet;
  opener: Opener;
  batchRows: number;
  /** How many more entries the consumer can take. */
  room(): number;
}

/** Stands for a file's content in the set of visited files. */
function contentKeyOf({ version, size }: SitemapFile): string {
  return `${version} ${size}`;
}

/** Continues from the stack's position, and advances the stack past each event before yielding it. */
export class Walk {
  readonly #parts: WalkParts;
  #filesEntered = 0;

  constructor(parts: WalkParts) {
    this.#parts = parts;
  }

  async *events(): AsyncGenerator<WalkEvent> {
    const { call, stack } = this.#parts;
    for (let open = stack.advance(); open; open = stack.advance()) {
      await call.giveWay();
      const childRow = open.list.nextChildRow(open.row);
      if (childRow > open.row) yield* this.#takeRows(open, childRow);
      else yield* this.#takeChild(open);
    }
  }

  *#takeRows(open: OpenList, end: number): Generator<RowsEvent> {
    const { list, row: from, wantsRows } = open;
    open.row = wantsRows ? Math.min(end, from + this.#parts.batchRows) : end;
    if (wantsRows && list.sitemap) yield { kind: "rows", ...list.sitemap, from, to: open.row };
  }

  /** One file may fill a page of results, so few are started at first, and more after each that was too small. */
  get #filesWorthStarting(): number {
    const room = this.#parts.room();
    return this.#parts.plan.typesOnly || room === Infinity ? room : 3 + 2 * this.#filesEntered;
  }

  async #open({ list, row }: OpenList, child: Child): Promise<FileOutcome> {
    const { plan, stack, opener } = this.#parts;
    opener.startAhead(list, row, this.#filesWorthStarting, (next) => interestIn(plan, next));
    // A site's only sitemap leaves nothing to return meanwhile, so its throttling is the call's error.
    const mustWait = child.certainty !== "guess" && (stack.hasFound || list.declaredFrom(0) > 1);
    const outcome = await opener.open(child, interestIn(plan, child), stack.lists.length, mustWait);
    const needsRest = outcome.kind === "file" && outcome.isStartOnly && wantsRowsOf(plan, child, outcome.url);
    return needsRest ? opener.open(child, "rows", stack.lists.length, mustWait) : outcome;
  }

  async *#takeChild(open: OpenList): AsyncGenerator<WalkEvent> {
    const { plan, visited } = this.#parts;
    const child = open.list.childAt(open.row);
    if (visited.hasFile(child.url)) return yield this.#skipRepeat(open, child, child.url);
    if (interestIn(plan, child) === "nothing") {
      visited.addFile(child.url);
      open.row++;
      return;
    }
    const outcome = await this.#open(open, child);
    // A download that was started ahead may have followed a redirect to a file that has been visited since.
    if (outcome.kind === "known" || visited.hasFile(outcome.url) || this.#isCopy(child, outcome)) {
      visited.addFile(child.url);
      yield this.#skipRepeat(open, child, outcome.url);
    } else if (outcome.kind === "file") {
      yield await this.#enter(child, outcome);
    } else {
      // An index may later declare a guess that failed, and its failure then counts. So a guess is not marked as
      // visited.
      if (child.certainty === "declared") visited.addFile(child.url);
      if (child.certainty !== "suspect") open.row++;
      yield { kind: "failure", child, error: outcome.error };
      if (child.certainty === "suspect") yield* this.#takeRows(open, open.row + 1);
    }
  }

  /**
   * Whether a file has the same content as another root, and is either a guess or that root's gzipped or plain version.
   */
  #isCopy({ url, certainty }: Child, outcome: FileOutcome): boolean {
    const { visited, plan } = this.#parts;
    if (!plan.skipsCopies || outcome.kind !== "file" || !visited.hasFile(contentKeyOf(outcome.file))) return false;
    return certainty === "guess" || visited.hasFile(url.endsWith(".gz") ? url.slice(0, -".gz".length) : `${url}.gz`);
  }

  #skipRepeat(open: OpenList, child: Child, url: string): RepeatEvent {
    const { opener, stack } = this.#parts;
    opener.forget(child);
    open.row++;
    return { kind: "repeat", child, url, isCycle: stack.sitemaps.some((sitemap) => sitemap.url === url) };
  }

  async #enter(child: Child, opened: Sitemap & OpenedFile): Promise<FileEvent> {
    const sitemap = { url: opened.url, file: opened.file };
    const { plan, call, stack, visited } = this.#parts;
    const wantsRows = wantsRowsOf(plan, child, sitemap.url);
    stack.enter(await listOfFile(sitemap, plan, call), child, wantsRows);
    visited.addFile(child.url);
    visited.addFile(sitemap.url);
    if (plan.skipsCopies && wantsRows && !child.parent) visited.addFile(contentKeyOf(sitemap.file));
    if (!sitemap.file.isIndex) this.#filesEntered++;
    return { ...opened, kind: "file", child, wantsRows };
  }
}
