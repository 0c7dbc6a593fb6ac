import { ScoutError } from "../base/errors.ts";
import type { Chunks } from "../bytes/chunks.ts";
import type { FromWorker, ToWorker } from "./jobs.ts";

const IDLE_MS = 30_000;
/** Input that a job may have been sent and not yet read. */
const MAX_UNREAD_BYTES = 1024 * 1024;

export interface PoolOptions {
  /** The worker's entry point, from `src/`. */
  script: string;
  size: number;
  /** A job that waits on the network can share its thread. One that may have to be killed cannot. */
  jobsPerWorker: number;
}

interface Job {
  outcome: PromiseWithResolvers<unknown>;
  unreadBytes: number;
  onRead?: () => void;
}

interface Member {
  worker: Worker & { ref(): void; unref(): void };
  jobs: Map<number, Job>;
  idleTimer?: Timer;
}

export interface JobOptions {
  signal: AbortSignal;
  input?: Chunks;
  /** Counted from when a worker takes the job. The worker is killed if the job outlasts it. */
  timeLimit?: { ms: number; error: () => ScoutError };
}

/** In the binary, workers are entry points named from `src/`. */
function locate(script: string): string {
  return Bun.isStandaloneExecutable ? `./${script}` : new URL(`../${script}`, import.meta.url).href;
}

/** Threads that start on first use, are replaced when they die, and end when idle. */
export class WorkerPool<Request, Result> {
  readonly #options: PoolOptions;
  readonly #members = new Set<Member>();
  #vacancy = Promise.withResolvers<void>();
  #lastId = 0;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  async run(request: Request, { signal, input, timeLimit }: JobOptions): Promise<Result> {
    signal.throwIfAborted();
    let member = this.#vacantMember();
    for (; !member; member = this.#vacantMember()) {
      await this.#vacancy.promise;
      signal.throwIfAborted();
    }
    const id = ++this.#lastId;
    const job: Job = { outcome: Promise.withResolvers(), unreadBytes: 0 };
    this.#assign(member, id, job);
    const stop = (reason: unknown): void => {
      if (this.#options.jobsPerWorker === 1) this.#retire(member, reason);
      job.outcome.reject(reason);
    };
    const abort = (): void => stop(signal.reason);
    const timer = timeLimit && setTimeout(() => stop(timeLimit.error()), timeLimit.ms);
    signal.addEventListener("abort", abort);
    this.#send(member, { id, kind: "start", request });
    if (input) this.#feed(member, id, job, input).catch(job.outcome.reject);
    try {
      return (await job.outcome.promise) as Result;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
      this.#release(member, id, job);
    }
  }

  /** Has a worker running, ahead of a job that is expected. */
  warmUp(): void {
    if (this.#members.size === 0) this.#rest(this.#start());
  }

  close(): void {
    for (const member of this.#members) this.#retire(member, new Error("the program is ending"));
  }

  #vacantMember(): Member | undefined {
    const [leastBusy] = [...this.#members].sort((a, b) => a.jobs.size - b.jobs.size);
    if (leastBusy?.jobs.size === 0) return leastBusy;
    if (this.#members.size < this.#options.size) return this.#start();
    return leastBusy.jobs.size < this.#options.jobsPerWorker ? leastBusy : undefined;
  }

  #start(): Member {
    const member: Member = { worker: new Worker(locate(this.#options.script)) as Member["worker"], jobs: new Map() };
    const died = (cause: string): void => {
      const message = `A worker thread died (${cause}). Try again, and report it if it recurs.`;
      this.#retire(member, new ScoutError("INTERNAL_ERROR", message, { reason: "worker_died" }));
    };
    member.worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => this.#receive(member, data));
    member.worker.addEventListener("error", (event) => died(event.message));
    member.worker.addEventListener("close", () => died("it exited"));
    this.#members.add(member);
    return member;
  }

  #receive(member: Member, message: FromWorker): void {
    const job = member.jobs.get(message.id);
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

  async #feed(member: Member, id: number, job: Job, input: Chunks): Promise<void> {
    for await (const chunk of input) {
      // Copied, since the chunk may be a view of a buffer that its source goes on using.
      const copy = new Uint8Array(chunk);
      job.unreadBytes += copy.length;
      this.#send(member, { id, kind: "chunk", chunk: copy }, [copy.buffer]);
      while (job.unreadBytes > MAX_UNREAD_BYTES && member.jobs.has(id)) {
        await new Promise<void>((resolve) => {
          job.onRead = resolve;
        });
      }
      if (!member.jobs.has(id)) return;
    }
    this.#send(member, { id, kind: "end" });
  }

  #send(member: Member, message: ToWorker, transfer: Transferable[] = []): void {
    if (this.#members.has(member)) member.worker.postMessage(message, transfer);
  }

  #assign(member: Member, id: number, job: Job): void {
    clearTimeout(member.idleTimer);
    member.worker.ref();
    member.jobs.set(id, job);
  }

  #release(member: Member, id: number, job: Job): void {
    member.jobs.delete(id);
    job.onRead?.();
    this.#send(member, { id, kind: "drop" });
    if (member.jobs.size === 0 && this.#members.has(member)) this.#rest(member);
    this.#vacancy.resolve();
    this.#vacancy = Promise.withResolvers();
  }

  #rest(member: Member): void {
    member.worker.unref();
    member.idleTimer = setTimeout(() => this.#retire(member, undefined), IDLE_MS).unref();
  }

  #retire(member: Member, reason: unknown): void {
    if (!this.#members.delete(member)) return;
    clearTimeout(member.idleTimer);
    member.worker.terminate();
    for (const job of member.jobs.values()) job.outcome.reject(reason);
  }
}
