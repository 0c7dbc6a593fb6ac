import { expect, jest, test } from "bun:test";
import { PageConverter } from "../../src/content/converter.ts";
import { TimeLimits } from "../../src/content/time-limit.ts";
import { until } from "../support/network.ts";
import { pdfOf } from "../support/pdf.ts";
import { openScout } from "../support/scout.ts";
import { serveSite } from "../support/site.ts";

const source = (start, mib, form = "markdown") => ({
  bytes: Buffer.from(start.padEnd(mib * 2 ** 20)),
  contentType: undefined,
  url: "https://example.com/a",
  form,
});

test("a PDF gets time by its size", () => {
  const seconds = (...page) => new TimeLimits().for(source(...page)).ms / 1000;
  expect([seconds("%PDF-1.4", 0.5), seconds("%PDF-1.4", 6.5), seconds("%PDF-1.4", 30), seconds("<html>", 6.5)]).toEqual(
    [30, 210, 600, 30],
  );
});

test("what has passed its limit is not begun again, but may be had raw", () => {
  const limits = new TimeLimits();
  limits.for(source("<html>", 0)).error();
  expect(() => limits.for(source("<html>", 0, "plain"))).toThrow("limit of 30 s");
  expect([limits.for(source("<html>", 0, "raw")).ms, limits.for(source("<html>changed", 0)).ms]).toEqual([
    30_000, 30_000,
  ]);
});

test("a crawl does not begin a page again that has passed its limit", async () => {
  const converter = new PageConverter({ withRoomFor: async (_, work) => work() });
  using _ = { [Symbol.dispose]: () => converter.close() };
  const [page, { signal }] = [source("<p>Tea", 0), new AbortController()];
  jest.useFakeTimers();
  const first = converter.convert(page, signal);
  jest.advanceTimersByTime(30_000);
  jest.useRealTimers();
  await expect(first).rejects.toThrow("limit of 30 s");
  await expect(converter.extract(page, signal)).rejects.toThrow("limit of 30 s");
});

test("a conversion that outlasts its call serves a later one", async () => {
  const body = pdfOf(
    Array.from({ length: 200 }, (_, page) => ({ content: `BT /F 12 Tf 20 700 Td (Page ${page}) Tj ET` })),
  );
  using site = await serveSite({ "/a.pdf": { headers: { "content-type": "application/pdf" }, body } });
  using scout = openScout();
  const { converter } = scout.services;
  const [convert, release] = [converter.convert.bind(converter), Promise.withResolvers()];
  let conversions = 0;
  using _ = { [Symbol.dispose]: () => delete converter.convert };
  converter.convert = (...args) => {
    conversions++;
    return release.promise.then(() => convert(...args));
  };
  const url = `${site.origin}/a.pdf`;
  for (const _ of [1, 2]) {
    expect((await scout.error("fetch", { url }, { deadlineMs: 100 })).details.reason).toBe("deadline");
    await until(() => conversions > 0);
  }
  release.resolve();
  expect((await scout.ok("fetch", { url })).data.content).toContain("Page 199");
  expect(conversions).toBe(1);
});
