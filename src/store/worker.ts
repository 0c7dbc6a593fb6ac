import type { Database } from "bun:sqlite";
import { serveJobs } from "../base/workers/jobs.ts";
import { Connection } from "./connection.ts";
import { asStoreError, type StoreOptions } from "./faults.ts";
import { forgetOnAnyDisk } from "./forget.ts";
import { READS, WRITES } from "./jobs.ts";

export interface StoreRequest {
  options: StoreOptions;
  access: "read" | "peek" | "write";
  job: string;
  input: unknown;
}

const JOBS = { read: READS, peek: READS, write: WRITES } as Record<
  string,
  Record<string, (db: Database, input: never) => unknown>
>;

/** These end a change to the user's own data, which must outlast a power cut. A cache need not. */
const FLUSHED_JOBS = new Set<string>(["deliverSnapshot", "forget"] satisfies (keyof typeof WRITES)[]);

let connection: Connection | undefined;

serveJobs<StoreRequest, unknown>({
  async run({ options, access, job, input }: StoreRequest): Promise<unknown> {
    try {
      connection ??= new Connection(options);
      const result =
        job === "forget"
          ? forgetOnAnyDisk(connection, input as never)
          : connection[access]((db) => JOBS[access][job](db, input as never));
      if (FLUSHED_JOBS.has(job)) connection.flush();
      return result;
    } catch (error) {
      throw asStoreError(error, options);
    }
  },
});
