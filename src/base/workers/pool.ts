import type { Chunks } from "../bytes/chunks.ts";
import { ScoutError } from "../errors.ts";
import type { FromWorker, ToWorker } from "./jobs.ts";

const IDLE_MS = 30_000;
const MEMORY_CHECK_MS = 20;
/** Input that a job may have been sent and not yet read. */
const MAX_UNREAD_BYTES = 1024 * 1024;

export interface PoolOptions {
  /** The worker's entry point, from `src/`. */
  script: string;
  size: number;
  /** A job that waits on the network can share its thread. One that may have to be killed cannot. */
  jobsPerWorker: number;
}

interface RunningJob {
  outcome: PromiseWithResolvers<unknown>;
  hasInput: boolean;
  mayPair?: boolean;
  unreadBytes: number;
  onRead?: () => void;
}

interface Thread {
  worker: Worker & { ref(): void; unref(): void };
  jobs: Map<number, RunningJob>;
  idleTimer?: Timer;
}

/** A worker is killed if its job passes this. A thread's own size cannot be told, so it goes by that of the process. */
interface MemoryLimit {
  isPassed(bytes: number, grownBytes: number): boolean;
  error(): ScoutError;
}

export interface JobOptions {
  signal: AbortSignal;
  input?: Chunks;
  /** Counted from when a worker takes the job. The worker is killed if the job outlasts it. */
  timeLimit?: { ms: number; error: () => ScoutError };
  memoryLimit?: MemoryLimit;
  /** Only where a worker has one job at a time. */
  endsWorker?: boolean;
  /** It may wait in a worker behind one other such job, so that the worker never idles. If either is killed, both fail. */
  mayPair?: boolean;
}

/** Growth counts from the first check, so that a short job costs no system call. */
function watchMemory({ isPassed, error }: MemoryLimit, stop: (reason: unknown) => void): Timer {
  let firstBytes: number | undefined;
  return setInterval(() => {
    const bytes = process.memoryUsage.rss();
    firstBytes ??= bytes;
    if (isPassed(bytes, bytes - firstBytes)) stop(error());
  }, MEMORY_CHECK_MS);
}

/** In the binary, workers are entry points named from `src/`. */
function locate(script: string): string {
  return Bun.isStandaloneExecutable ? `./${script}` : new URL(`../../${script}`, import.meta.url).href;
}

/** Threads that start on first use, are replaced when they die, and end when idle. */
export class WorkerPool<Request, Result> {
  readonly #options: PoolOptions;
  readonly #threads = new Set<Thread>();
  #vacancy = Promise.withResolvers<void>();
  #lastId = 0;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  async run(request: Request, options: JobOptions): Promise<Result> {
    const { signal, input, timeLimit, memoryLimit, endsWorker, mayPair } = options;
    signal.throwIfAborted();
    let thread = this.#vacantThread(mayPair);
    for (; !thread; thread = this.#vacantThread(mayPair)) {
      await this.#vacancy.promise;
      signal.throwIfAborted();
    }
    const id = ++this.#lastId;
    const job: RunningJob = {
      outcome: Promise.withResolvers(),
      hasInput: input !== undefined,
      mayPair,
      unreadBytes: 0,
    };
    this.#assign(thread, id, job);
    const stop = (reason: unknown): void => {
      if (this.#options.jobsPerWorker === 1) this.#retire(thread, reason);
      job.outcome.reject(reason);
    };
    const abort = (): void => stop(signal.reason);
    const timer = timeLimit && setTimeout(() => stop(timeLimit.error()), timeLimit.ms);
    const watch = memoryLimit && watchMemory(memoryLimit, stop);
    signal.addEventListener("abort", abort);
    this.#send(thread, { id, kind: "start", request });
    if (input) this.#feed(thread, id, job, input).catch(job.outcome.reject);
    try {
      return (await job.outcome.promise) as Result;
    } finally {
      clearTimeout(timer);
      clearInterval(watch);
      if (endsWorker) this.#retire(thread, undefined);
      signal.removeEventListener("abort", abort);
      this.#release(thread, id, job);
    }
  }

  /** Has a worker running, ahead of a job that is expected. */
  warmUp(): void {
    if (this.#threads.size === 0) this.#rest(this.#start());
  }

  close(): void {
    for (const thread of this.#threads) this.#retire(thread, new Error("the program is ending"));
  }

  #vacantThread(mayPair = false): Thread | undefined {
    const isUnpaired = ({ jobs }: Thread): boolean => jobs.size === 1 && jobs.values().every((job) => job.mayPair);
    const unpaired = mayPair && this.#threads.values().find(isUnpaired);
    if (unpaired) return unpaired;
    const [leastBusy] = [...this.#threads].sort((a, b) => a.jobs.size - b.jobs.size);
    if (leastBusy?.jobs.size === 0) return leastBusy;
    if (this.#threads.size < this.#options.size) return this.#start();
    return leastBusy.jobs.size < this.#options.jobsPerWorker ? leastBusy : undefined;
  }

  #start(): Thread {
    const thread: Thread = { worker: new Worker(locate(this.#options.script)) as Thread["worker"], jobs: new Map() };
    const died = (cause: string): void => {
      const message = `A worker thread died (${cause}). Try again, and report it if it recurs.`;
      this.#retire(thread, new ScoutError("INTERNAL_ERROR", message, { reason: "worker_died" }));
    };
    thread.worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => this.#receive(thread, data));
    thread.worker.addEventListener("error", (event) => died(event.message));
    thread.worker.addEventListener("close", () => died("it exited"));
    this.#threads.add(thread);
    return thread;
  }

  #receive(thread: Thread, message: FromWorker): void {
    const job = thread.jobs.get(message.id);
    if (!job) return;
    if (message.kind === "result") {
      job.outcome.resolve(message.result);
    } else if (message.kind === "error") {
      job.outcome.reject(new ScoutError(message.error.code, message.error.message, message.error.details));
    } else {
      job.unreadBytes -= message.bytes;
      job.onRead?.();
    }
  }

  async #feed(thread: Thread, id: number, job: RunningJob, input: Chunks): Promise<void> {
    for await (const chunk of input) {
      // Copied, since the chunk may be a view of a buffer that its source goes on using.
      const copy = new Uint8Array(chunk);
      job.unreadBytes += copy.length;
      this.#send(thread, { id, kind: "chunk", chunk: copy }, [copy.buffer]);
      while (job.unreadBytes > MAX_UNREAD_BYTES && thread.jobs.has(id)) {
        await new Promise<void>((resolve) => {
          job.onRead = resolve;
        });
      }
      if (!thread.jobs.has(id)) return;
    }
    this.#send(thread, { id, kind: "end" });
  }

  #send(thread: Thread, message: ToWorker, transfer: Transferable[] = []): void {
    if (this.#threads.has(thread)) thread.worker.postMessage(message, transfer);
  }

  #assign(thread: Thread, id: number, job: RunningJob): void {
    clearTimeout(thread.idleTimer);
    thread.worker.ref();
    thread.jobs.set(id, job);
  }

  #release(thread: Thread, id: number, job: RunningJob): void {
    thread.jobs.delete(id);
    job.onRead?.();
    if (job.hasInput) this.#send(thread, { id, kind: "drop" });
    if (thread.jobs.size === 0 && this.#threads.has(thread)) this.#rest(thread);
    this.#vacancy.resolve();
    this.#vacancy = Promise.withResolvers();
  }

  #rest(thread: Thread): void {
    thread.worker.unref();
    thread.idleTimer = setTimeout(() => this.#retire(thread, undefined), IDLE_MS).unref();
  }

  #retire(thread: Thread, reason: unknown): void {
    if (!this.#threads.delete(thread)) return;
    clearTimeout(thread.idleTimer);
    thread.worker.terminate();
    for (const job of thread.jobs.values()) job.outcome.reject(reason);
  }
}
