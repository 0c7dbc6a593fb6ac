// The files that a walk has started before it needs them, within the room that the process can spare.

import { availableParallelism } from "node:os";
import { MIB } from "../../base/limits.ts";
import type { Lease } from "../../net/budget.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { type Level, reaches } from "../parse/file.ts";
import type { FileOutcome } from "./files.ts";
import { memoryOf } from "./response.ts";

const LARGE_FILE = 2 * MIB;
/** Until a file has shown the size of the site's files. With every element of its entries, one may take far more. */
const PRESUMED_BYTES = { plain: 16 * MIB, detailed: 96 * MIB };
/** Enough to keep the threads that parse them busy. */
const LARGE_FILES_AT_ONCE = Math.min(availableParallelism(), 4) + 1;

export function bytesOf(outcome: FileOutcome): number {
  return outcome.kind === "file" ? memoryOf(outcome.file) : 0;
}

export class ReadAhead {
  readonly #context: RequestContext;
  readonly #started = new Map<string, { outcome: Promise<FileOutcome>; lease: Lease }>();
  #fileBytes: number;
  /** Whether the walk waits for the site, and not the other way round. Only then do more large files at once help. */
  isSiteSlow = false;

  constructor(context: RequestContext, level: Level) {
    this.#context = context;
    this.#fileBytes = reaches(level, "details") ? PRESUMED_BYTES.detailed : PRESUMED_BYTES.plain;
  }

  /** How many files to have under way, with the one that is needed now. */
  get width(): number {
    const { concurrency } = this.#context.services;
    if (this.#fileBytes <= LARGE_FILE) return 2 * concurrency;
    return this.isSiteSlow ? concurrency : Math.min(LARGE_FILES_AT_ONCE, concurrency);
  }

  has(url: string): boolean {
    return this.#started.has(url);
  }

  /** Whether there was room. `open` is told how much. A light file, such as a guess, waits for room only if it proves large. */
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

  /** Hands a file over. One that is still on its way keeps its room until it has come. */
  take(url: string): Promise<FileOutcome> | undefined {
    const started = this.#started.get(url);
    this.#started.delete(url);
    started?.outcome.then(started.lease.release);
    return started?.outcome;
  }

  /** A site's files are much alike. */
  learnFrom(outcome: FileOutcome): void {
    if (outcome.kind === "file" && !outcome.file.isIndex) this.#fileBytes = bytesOf(outcome);
  }

  close(): void {
    for (const url of this.#started.keys()) this.take(url);
  }
}
