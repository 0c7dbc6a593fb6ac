import type { Database } from "bun:sqlite";
import { serveJobs } from "../workers/jobs.ts";
import { Connection } from "./connection.ts";
import { explained, type StoreOptions } from "./faults.ts";
import { READS, WRITES } from "./parts.ts";

export interface StoreRequest {
  options: StoreOptions;
  access: "read" | "write";
  job: string;
  input: unknown;
}

const JOBS = { read: READS, write: WRITES } as Record<string, Record<string, (db: Database, input: never) => unknown>>;

let connection: Connection | undefined;

serveJobs<StoreRequest, unknown>({
  async run({ options, access, job, input }: StoreRequest): Promise<unknown> {
    try {
      connection ??= new Connection(options);
      return connection[access]((db) => JOBS[access][job](db, input as never));
    } catch (error) {
      throw explained(error, options);
    }
  },
});
