import { expect, test } from "bun:test";
import { Batcher } from "../../src/base/workers/batcher.ts";
import { documentOf } from "../../src/content/document.ts";
import { openScout } from "../support/scout.ts";

const { signal } = new AbortController();

test("a batch has what gathered while the one before ran, without what was cancelled", async () => {
  const batches: number[][] = [];
  const run = async (jobs: number[]) => batches.push(jobs) && jobs.map((job) => -job);
  const batcher = new Batcher({ run, batchesAtOnce: 1, jobsPerBatch: 3 });
  const outcomes = await Promise.all(
    [1, 2, 3, 4, 5].map((job) => batcher.add(job, job === 3 ? AbortSignal.abort("cancelled") : signal).catch(String)),
  );
  expect([outcomes, batches]).toEqual([
    [-1, -2, "cancelled", -4, -5],
    [[1], [2, 4], [5]],
  ]);
});

test("a page that cannot be converted fails alone, and each other page of its batch gets its own text", async () => {
  using scout = openScout();
  const extract = (page: number) => {
    const body = page === 20 ? "\x89PNG" : `<p>Page ${page}</p>`;
    const source = { bytes: Buffer.from(body, "latin1"), contentType: "text/html", url: "https://tea.test/" };
    return scout.services.converter.extract(source, signal).then(
      ({ text }) => documentOf(text).content,
      ({ code }) => code,
    );
  };
  const pages = [...Array(30).keys()];
  expect(await Promise.all(pages.map(extract))).toEqual(
    pages.map((page) => (page === 20 ? "PARSE_ERROR" : `Page ${page}`)),
  );
});
