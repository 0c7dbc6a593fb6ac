import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { NAME } from "../base/product.ts";
import { WorkerPool } from "../base/workers/pool.ts";
import type { StoreOptions } from "./faults.ts";
import { FILE_NAME } from "./faults.ts";
import type { READS, WRITES } from "./jobs.ts";
import type { StoreRequest } from "./worker.ts";

export interface StoreSettings {
  /** The folder. Without it, the user's data folder by the system's convention. */
  store?: string;
  storeLimitMb: number;
}

type Reads = typeof READS;
type Writes = typeof WRITES;
type InputOf<Job> = Job extends (db: Database, input: infer Input) => unknown ? Input : never;

/** No shell expands a `~` in an MCP client's settings. */
function folderOf(given: string | undefined): string {
  return resolve(given?.replace(/^~(?=$|[\\/])/, homedir) || envPaths(NAME, { suffix: "" }).data);
}

function thread(): WorkerPool<StoreRequest, unknown> {
  return new WorkerPool({ script: "store/worker.ts", size: 1, jobsPerWorker: Number.POSITIVE_INFINITY });
}

/** Each job is one transaction. Reads have a thread of their own, so that none waits behind a long write. */
export class Store {
  readonly #options: StoreOptions;
  readonly #threads = { read: thread(), write: thread() };

  constructor({ store, storeLimitMb }: StoreSettings) {
    this.#options = { folder: folderOf(store), limitMb: storeLimitMb };
  }

  get folder(): string {
    return this.#options.folder;
  }

  get limitMb(): number {
    return this.#options.limitMb;
  }

  /** Creates nothing: a store that is not there reads as an empty one. */
  read<Job extends keyof Reads>(
    job: Job,
    input: InputOf<Reads[Job]>,
    signal: AbortSignal,
  ): Promise<ReturnType<Reads[Job]>> {
    return this.#run("read", job, input, signal);
  }

  /** The signal ends the wait. A write that has been sent is still made. */
  write<Job extends keyof Writes>(
    job: Job,
    input: InputOf<Writes[Job]>,
    signal: AbortSignal,
  ): Promise<ReturnType<Writes[Job]>> {
    return this.#run("write", job, input, signal);
  }

  /** Like `read`, for a caller that can do without the store: it gets nothing from one that is absent, old or broken. */
  async peek<Job extends keyof Reads>(
    job: Job,
    input: InputOf<Reads[Job]>,
    signal: AbortSignal,
  ): Promise<ReturnType<Reads[Job]> | undefined> {
    if (!existsSync(join(this.folder, FILE_NAME))) return undefined;
    return this.#run<ReturnType<Reads[Job]>>("peek", job, input, signal).catch(() => void signal.throwIfAborted());
  }

  close(): void {
    this.#threads.read.close();
    this.#threads.write.close();
  }

  #run<Result>(access: StoreRequest["access"], job: string, input: unknown, signal: AbortSignal): Promise<Result> {
    return this.#threads[access === "write" ? "write" : "read"].run(
      { options: this.#options, access, job, input },
      { signal },
    ) as Promise<Result>;
  }
}
