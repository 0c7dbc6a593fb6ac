// Opens the walk's next file, with a few more downloading ahead, and waits out a site's throttling.

import { availableParallelism } from "node:os";
import { ScoutError } from "../../base/errors.ts";
import { MAX_INDEX_DEPTH, MAX_THROTTLED_MS, MIB } from "../../base/limits.ts";
import type { Lease } from "../../net/budget.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { type Level, reaches } from "../parse/file.ts";
import { type FileOutcome, type FileSource, failed } from "./files.ts";
import type { Child, RowList } from "./lists.ts";
import type { FileSet } from "./memory.ts";
import type { Interest } from "./plan.ts";
import { memoryOf } from "./response.ts";

const LARGE_FILE = 2 * MIB;
/** The size assumed until the first file has arrived. A file that is read with its details takes far more. */
const PRESUMED_BYTES = { plain: 16 * MIB, detailed: 96 * MIB };
/** Enough to keep the threads that parse them busy. */
const LARGE_FILES_AT_ONCE = Math.min(availableParallelism(), 4) + 1;

function bytesOf(outcome: FileOutcome): number {
  return outcome.kind === "file" ? memoryOf(outcome.file) : 0;
}

/** The downloads that a walk has started ahead of need, within the memory that the process can spare. */
class ReadAhead {
  readonly #context: RequestContext;
  readonly #started = new Map<string, { outcome: Promise<FileOutcome>; lease: Lease }>();
  #fileBytes: number;
  /** Whether the walk is waiting for the site. Only then does it help to download more large files at once. */
  isSiteSlow = false;

  constructor(context: RequestContext, level: Level) {
    this.#context = context;
    this.#fileBytes = reaches(level, "details") ? PRESUMED_BYTES.detailed : PRESUMED_BYTES.plain;
  }

  /** How many files to have in flight, including the one that is needed now. */
  get width(): number {
    const { concurrency } = this.#context.services;
    if (this.#fileBytes <= LARGE_FILE) return 2 * concurrency;
    return this.isSiteSlow ? concurrency : Math.min(LARGE_FILES_AT_ONCE, concurrency);
  }

  has(url: string): boolean {
    return this.#started.has(url);
  }

  /**
   * Returns whether there was memory to start. A light file, such as a guess, reserves none unless it turns out large.
   */
  start(url: string, isLight: boolean, open: (reservedBytes: number) => Promise<FileOutcome>): boolean {
    const { call, services } = this.#context;
    const { files } = services.scheduler;
    const bytes = isLight ? 0 : this.#fileBytes;
    const lease = isLight ? files.hold(0, call) : files.takeSpare(bytes, call);
    if (!lease) return false;
    const outcome = open(bytes);
    this.#started.set(url, { outcome, lease });
    outcome.then((arrived) => lease.resize(bytesOf(arrived)));
    return true;
  }

  /** Hands a file over. A file that is still downloading keeps its memory until it arrives. */
  take(url: string): Promise<FileOutcome> | undefined {
    const started = this.#started.get(url);
    this.#started.delete(url);
    started?.outcome.then(started.lease.release);
    return started?.outcome;
  }

  /** A site's files are of similar size, so the last one predicts the next. */
  learnFrom(outcome: FileOutcome): void {
    if (outcome.kind === "file" && !outcome.file.isIndex) this.#fileBytes = bytesOf(outcome);
  }

  close(): void {
    for (const url of this.#started.keys()) this.take(url);
  }
}

/** Longer than a large file takes to parse. */
const SLOW_SITE_MS = 300;

export class Opener {
  readonly #context: RequestContext;
  readonly #files: FileSource;
  readonly #visited: FileSet;
  readonly #ahead: ReadAhead;
  /** The memory of the file that the walk is in. */
  readonly #lease: Lease;
  #startMore = (): void => {};
  #awaitedUrl: string | undefined;
  #lastProgressAt = Date.now();

  constructor(context: RequestContext, files: FileSource, visited: FileSet, level: Level) {
    this.#context = context;
    this.#files = files;
    this.#visited = visited;
    this.#ahead = new ReadAhead(context, level);
    this.#lease = context.services.scheduler.files.hold(0, context.call);
  }

  #start(child: Child, interest: Interest, reservedBytes?: number): Promise<FileOutcome> {
    return this.#files.open(child.url, {
      typeOnly: interest === "type",
      isGuess: child.certainty !== "declared",
      isKnown: (url) => this.#visited.hasFile(url),
      reservedBytes,
    });
  }

  /** Starts the files from `row` on: only enough to keep the host busy, and at most `wanted` apart from guesses. */
  startAhead(list: RowList, row: number, wanted: number, interestIn: (child: Child) => Interest): void {
    this.#startMore = (): void => this.#startFrom(list, row, wanted, interestIn);
    this.#startMore();
  }

  #startFrom(list: RowList, row: number, wanted: number, interestIn: (child: Child) => Interest): void {
    const guesses = this.#context.services.concurrency;
    let taken = 0;
    let declared = wanted;
    for (
      let next = row;
      next < list.length && list.stageAt(next) === list.stageAt(row);
      next = list.nextChildRow(next + 1)
    ) {
      const child = list.childAt(next);
      const isGuess = child.certainty === "guess";
      if (taken++ >= (isGuess ? guesses : this.#ahead.width) || (!isGuess && declared-- <= 0)) return;
      const { url } = child;
      const isDealtWith = url === this.#awaitedUrl || this.#ahead.has(url) || this.#visited.hasFile(url);
      const interest = isDealtWith ? "nothing" : interestIn(child);
      if (interest === "nothing") continue;
      const isLight = isGuess || interest === "type";
      if (!this.#ahead.start(url, isLight, (bytes) => this.#start(child, interest, bytes))) return;
    }
  }

  async #arrival(child: Child, interest: Interest): Promise<FileOutcome> {
    const opening = this.#ahead.take(child.url) ?? this.#start(child, interest);
    this.#awaitedUrl = child.url;
    if (Bun.peek.status(opening) !== "pending") this.#ahead.isSiteSlow = false;
    const timer = setTimeout(() => {
      this.#ahead.isSiteSlow = true;
      this.#startMore();
    }, SLOW_SITE_MS);
    return this.#context.call.wait(opening).finally(() => clearTimeout(timer));
  }

  /**
   * Returns the file, or why it failed. Throws if the call must stop: at its deadline, or if `mustWait` is set and the
   * site's rate limit would outlast the deadline.
   */
  async open(child: Child, interest: Interest, depth: number, mustWait: boolean): Promise<FileOutcome> {
    const { call, services } = this.#context;
    if (depth > MAX_INDEX_DEPTH + 1) {
      const message = `Indexes are nested deeper than the limit of ${MAX_INDEX_DEPTH}. List this file by itself.`;
      return failed(child.url, new ScoutError("UPSTREAM_ERROR", message, { reason: "too_deep" }));
    }
    for (let isFirstTry = true; ; isFirstTry = false) {
      const outcome = await this.#arrival(child, interest);
      this.#lease.resize(bytesOf(outcome));
      if (outcome.kind !== "failed") {
        this.#lastProgressAt = Date.now();
        this.#ahead.learnFrom(outcome);
        this.#files.release(outcome.url);
        return outcome;
      }
      const { error } = outcome;
      if (error.code !== "RATE_LIMITED" || !mustWait) return outcome;
      // A file that was read ahead may have met its 429 long ago, so it is tried again. The scheduler keeps any pause.
      if (isFirstTry && error.details.status === 429) continue;
      const waitMs = (error.details.retry_after ?? 1) * 1000;
      if (waitMs > call.remainingMs) throw error;
      if (!call.hasDeadline && Date.now() + waitMs > this.#lastProgressAt + MAX_THROTTLED_MS) return outcome;
      services.client.pause(outcome.url, waitMs);
    }
  }

  /** Drops a file that was started ahead, and has since been reached by another address. */
  forget(child: Child): void {
    this.#ahead.take(child.url);
  }

  [Symbol.dispose](): void {
    this.#ahead.close();
    this.#lease.release();
  }
}
