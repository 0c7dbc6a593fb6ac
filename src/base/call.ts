import { ScoutError } from "./errors.ts";
import { MAX_WARNINGS } from "./limits.ts";
import { collectIfGrown } from "./memory.ts";
import { type Wording, worded } from "./message.ts";
import { abortable } from "./waiting.ts";

/** Work on the main thread yields this often, so that other calls are answered meanwhile. */
const TIME_SLICE_MS = 3;

export interface Progress {
  sitemapsRead: number;
  sitemapsPending: number;
  urls: number;
  pagesRead: number;
  pagesPending: number;
}

export interface CallOptions {
  /** Fires when the caller cancels or hangs up. */
  signal?: AbortSignal;
  deadlineMs?: number;
  /** How the caller's frontend names options, settings and tools. */
  wording?: Wording;
  onProgress?: (progress: Progress) => void;
  /** Called for every warning, even past the number that an answer shows. */
  onWarning?: (warning: string) => void;
  /** Called for each sitemap file that failed or was truncated, before any of that file's entries. */
  onMissing?: (file: { url: string; error: ScoutError }) => void;
}

/** Whether a call ran out of time. It is a separate object so that the cache can hold it without retaining the call. */
export interface Deadline {
  hasPassed: boolean;
}

/** One tool call or command: its deadline, its cancellation, and what its answer must say besides the data. */
export class Call {
  readonly startedAt = Date.now();
  readonly deadline: Deadline = { hasPassed: false };
  /** These keep their marked parts (see message.ts), so that one call can pass them on to another. */
  readonly warnings = new Set<string>();
  /** The pages of the answer that were read in a browser. */
  readonly rendered = new Set<string>();
  /** When the oldest data in the answer was last confirmed with its site. */
  retrievedAt = Number.POSITIVE_INFINITY;
  /** Until when all the data in the answer stays fresh. */
  freshUntil = Number.POSITIVE_INFINITY;
  /** About how many bytes the names of missing files add to the answer. */
  missingBytes = 0;
  /** Whether something is missing from the answer, even if the tool's own counts show no gap. */
  isIncomplete = false;
  readonly #progress: Progress = { sitemapsRead: 0, sitemapsPending: 0, urls: 0, pagesRead: 0, pagesPending: 0 };
  readonly #options: CallOptions;
  readonly #cancellation = new AbortController();
  readonly #waiting = new AbortController();
  readonly #timer: Timer | undefined;
  readonly #cancel = (): void => this.cancel();
  #isSilent = false;
  #warningBytes = 0;
  #sliceEnd = performance.now() + TIME_SLICE_MS;

  constructor(options: CallOptions = {}) {
    this.#options = options;
    const { deadlineMs, signal } = options;
    if (deadlineMs !== undefined) this.#timer = setTimeout(() => this.#passDeadline(deadlineMs), deadlineMs);
    if (signal?.aborted) this.cancel();
    signal?.addEventListener("abort", this.#cancel);
  }

  #passDeadline(deadlineMs: number): void {
    this.deadline.hasPassed = true;
    this.#waiting.abort(deadlineError(deadlineMs));
  }

  /**
   * The signal for downloads. It does not fire at the deadline, so that they finish into the cache for the next call.
   */
  get signal(): AbortSignal {
    return this.#cancellation.signal;
  }

  get hasDeadline(): boolean {
    return this.#options.deadlineMs !== undefined;
  }

  get wording(): Wording | undefined {
    return this.#options.wording;
  }

  get deadlineMs(): number {
    return this.#options.deadlineMs ?? Number.POSITIVE_INFINITY;
  }

  /** About how many bytes the warnings and the names of missing files add to the answer. */
  get noticeBytes(): number {
    return this.#warningBytes + this.missingBytes;
  }

  get remainingMs(): number {
    return this.startedAt + this.deadlineMs - Date.now();
  }

  /** Waits for work, but throws at the deadline or on cancellation. */
  wait<T>(work: Promise<T>): Promise<T> {
    return abortable(work, this.#waiting.signal);
  }

  /** Await this between batches of work, to let other calls run. It throws at the deadline or on cancellation. */
  async giveWay(): Promise<void> {
    if (performance.now() > this.#sliceEnd) {
      collectIfGrown();
      await new Promise(setImmediate);
      this.#sliceEnd = performance.now() + TIME_SLICE_MS;
    }
    this.#waiting.signal.throwIfAborted();
  }

  warn(warning: string): void {
    if (this.#isSilent || this.warnings.has(warning)) return;
    this.warnings.add(warning);
    const text = worded(warning, this.wording);
    if (this.warnings.size <= MAX_WARNINGS) this.#warningBytes += Buffer.byteLength(text);
    this.#options.onWarning?.(text);
  }

  /** For a warning that the others cannot be understood without. */
  warnFirst(warning: string): void {
    this.warn(warning);
    const all = [warning, ...this.warnings];
    this.warnings.clear();
    for (const each of all) this.warnings.add(each);
  }

  /** The warning says what is missing, and how to get it. */
  markIncomplete(warning: string): void {
    this.isIncomplete = true;
    this.warn(warning);
  }

  reportMissing(url: string, error: ScoutError): void {
    if (this.#isSilent) return;
    this.missingBytes += url.length;
    this.#options.onMissing?.({ url, error });
  }

  /** Suppresses warnings and missing files while `work` repeats what earlier calls have already reported. */
  async withoutNotices<T>(work: () => Promise<T>): Promise<T> {
    this.#isSilent = true;
    return work().finally(() => {
      this.#isSilent = false;
    });
  }

  /** Counts that are not given stay as they were. */
  report(progress: Partial<Progress>): void {
    this.#options.onProgress?.(Object.assign(this.#progress, progress));
  }

  /** Counts one more page as read. */
  reportPage(pagesPending: number): void {
    this.report({ pagesRead: this.#progress.pagesRead + 1, pagesPending });
  }

  /** Records when data in the answer was last confirmed with its site, and until when it is fresh. */
  noteFreshness(confirmedAt: number, freshUntil = Number.POSITIVE_INFINITY): void {
    this.freshUntil = Math.min(this.freshUntil, freshUntil);
    this.retrievedAt = Math.min(this.retrievedAt, confirmedAt);
  }

  cancel(): void {
    const reason = new ScoutError("TIMEOUT", "The call was cancelled.", { reason: "cancelled" });
    this.#cancellation.abort(reason);
    this.#waiting.abort(reason);
  }

  /** Call this once the answer has been given. Read-ahead downloads are left to finish. */
  end(): void {
    collectIfGrown();
    clearTimeout(this.#timer);
    this.#options.signal?.removeEventListener("abort", this.#cancel);
  }
}

function deadlineError(deadlineMs: number): ScoutError {
  const message = `Nothing had arrived by the deadline of ${deadlineMs} ms. The download goes on: call again with the same arguments.`;
  return new ScoutError("TIMEOUT", message, { reason: "deadline" });
}

export function isDeadline(error: unknown): boolean {
  return error instanceof ScoutError && error.details.reason === "deadline";
}
