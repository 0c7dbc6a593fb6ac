import { afterAll, expect, test } from "bun:test";
import { chunksOf } from "../../src/base/bytes/chunks.ts";
import { ScoutError } from "../../src/base/errors.ts";
import { WorkerPool } from "../../src/base/workers/pool.ts";

const pool = new WorkerPool<string, number>({ script: "../test/support/frail-worker.ts", size: 1, jobsPerWorker: 1 });
const { signal } = new AbortController();
const count = () => pool.run("count", { signal, input: chunksOf(...Array(40).fill(new Uint8Array(100_000))) });

afterAll(() => pool.close());

test("a worker that dies fails its job, and the next job gets a new one", async () => {
  const [died, next] = await Promise.allSettled([pool.run("die", { signal }), count()]);
  expect([died, next]).toMatchObject([{ reason: { details: { reason: "worker_died" } } }, { value: 4_000_000 }]);
});

test("a job past its time limit is killed", async () => {
  const timeLimit = { ms: 100, error: () => new ScoutError("TIMEOUT", "Too slow.") };
  await expect(pool.run("spin", { signal, timeLimit })).rejects.toMatchObject({ code: "TIMEOUT" });
  expect(await count()).toBe(4_000_000);
});

test("a job that makes the process grow past its limit is killed", async () => {
  const memoryLimit = {
    isPassed: (_: number, grown: number) => grown > 20e6,
    error: () => new ScoutError("UPSTREAM_ERROR", "Too large."),
  };
  await expect(pool.run("grow", { signal, memoryLimit })).rejects.toMatchObject({ code: "UPSTREAM_ERROR" });
  expect(await count()).toBe(4_000_000);
});

test("errors of the job and of its input keep their details", async () => {
  await expect(pool.run("refuse", { signal })).rejects.toMatchObject({
    code: "PARSE_ERROR",
    details: { reason: "told" },
  });
  async function* broken() {
    yield new Uint8Array(1);
    throw new ScoutError("TIMEOUT", "Silence.");
  }
  await expect(pool.run("count", { signal, input: broken() })).rejects.toMatchObject({ code: "TIMEOUT" });
  expect(await count()).toBe(4_000_000);
});

test("a job that is paired with one that is killed fails too, and no other job joins them", async () => {
  const timeLimit = { ms: 100, error: () => new ScoutError("TIMEOUT", "Too slow.") };
  const jobs = [pool.run("spin", { signal, timeLimit, mayPair: true }), pool.run("rest", { signal, mayPair: true })];
  const outcomes = await Promise.allSettled([...jobs, pool.run("rest", { signal, mayPair: true }), count()]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "rejected", "fulfilled", "fulfilled"]);
});
