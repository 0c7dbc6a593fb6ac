// The room in memory that pages take, and the refusal of those that would take too much.

import { expect, test } from "bun:test";
import { gzipSync } from "node:zlib";
import { compressed, unpackedSize } from "../../src/base/bytes/zstd.ts";
import { Call } from "../../src/base/call.ts";
import { MIB } from "../../src/base/limits.ts";
import { convertPage } from "../../src/content/convert.ts";
import { HttpFetcher } from "../../src/crawl/page/http-fetcher.ts";
import { PageReader } from "../../src/crawl/page/reader.ts";
import { Scheduler } from "../../src/net/scheduler.ts";
import { type Passage, passagesOf } from "../../src/rank/passages/split.ts";
import { excerptOf, TermReader, termsOfPage } from "../../src/rank/passages/terms.ts";
import { until } from "../support/network.ts";
import { openScout } from "../support/scout.ts";
import { htmlPage, series, serveSite } from "../support/site.ts";

const LONG_LINKS = `<base href="/${"a".repeat(1900)}/">${"<a href=b>".repeat(20_000)}`;

test("one call has only a few large pages in memory, even if they come compressed, and ordinary ones pass them", async () => {
  const large = {
    headers: { "content-type": "text/html", "content-encoding": "gzip" },
    body: gzipSync(`<p>${"a".repeat(3 * MIB)}`),
  };
  using site = await serveSite({ "*": large, "/robots.txt": "", "/ordinary": htmlPage("a".repeat(200_000)) });
  using scout = openScout({ concurrency: 16 });
  const { largePages, files } = scout.services.scheduler;
  const [call, goOn] = [new Call(), Promise.withResolvers<void>()];
  const filling = largePages.hold(48 * MIB, call);
  let examined = 0;
  const reader = new PageReader(new HttpFetcher(scout.services), {
    async examine({ url }) {
      if (url.endsWith("/ordinary")) return {};
      examined++;
      await goOn.promise;
      return {};
    },
  });
  // Work that is going on keeps a budget from taking a long wait for a stall.
  const work = scout.services.scheduler.withRoomFor(16 * MIB, () => goOn.promise);
  const reads = series("/p", 6).map((path) => reader.read(site.origin + path, call));
  await until(() => examined === 2 && files.leasedBytes === 4 * 2 * MIB);
  expect((await reader.read(`${site.origin}/ordinary`, call)).outcome).toBe("ok");
  expect([examined, largePages.leasedBytes]).toEqual([2, 48 * MIB + 2 * (3 * MIB + 3)]);
  goOn.resolve();
  expect((await Promise.all(reads)).map(({ outcome }) => outcome)).toEqual(Array(6).fill("ok"));
  await work;
  filling.release();
  expect([largePages.leasedBytes, files.leasedBytes]).toEqual([0, 0]);
});

test("the heaviest work goes alone, light work never waits, and the cache is told to give way", async () => {
  const [told, begun, ends]: [number[], string[], (() => void)[]] = [[], [], []];
  const scheduler: Scheduler = new Scheduler(() => told.push(scheduler.workBytes / MIB));
  const all = Object.entries({ first: 100, second: 100, heaviest: 5000, after: 100, light: 1 }).map(([name, size]) =>
    scheduler.withRoomFor(size * MIB, () => new Promise<void>((end) => void (begun.push(name) && ends.push(end)))),
  );
  for (const expected of [["light", "first", "second"], ["heaviest"], ["after"]]) {
    await Bun.sleep(0);
    expect(begun.splice(0)).toEqual(expected);
    for (const end of ends.splice(0)) end();
  }
  await Promise.all(all);
  expect([told.slice(1), scheduler.workBytes]).toEqual([[200, 320, 100], 0]);
});

test("a stored text tells its size, by which it waits to be indexed", () => {
  for (const size of [100_000, 5_000_000]) expect(unpackedSize(compressed("a".repeat(size)))).toBe(size);
});

test.each([
  ["150,000 links", "<a href=/a>".repeat(150_001)],
  ["32,000,000 characters in its links' addresses", LONG_LINKS],
  ["32,000,000 characters as Markdown", `${"<blockquote>".repeat(8)}<pre>${"a\n".repeat(2_000_000)}`],
])("a page past the limit of %s is refused by that name", async (limit, html) => {
  const source = { bytes: Buffer.from(html), contentType: "text/html", url: "https://example.com/" };
  await expect(convertPage({ ...source, form: "markdown", wants: { links: true } })).rejects.toMatchObject({
    message: expect.stringContaining(`limit of ${limit}`),
    details: { reason: "too_large" },
  });
});

test("a page that has grown past a limit keeps its stored text", async () => {
  const home = htmlPage('<p>Welcome to the harbour.</p><a href="/tides">Tides</a>');
  using site = await serveSite({ "/": home, "/tides": htmlPage("<p>The spring tide comes at noon.</p>") });
  using scout = openScout();
  const ask = () => scout.ok("ask_site", { url: site.origin, question: "spring tide", refresh: true });
  await ask();
  site.routes["/tides"] = htmlPage(LONG_LINKS);
  const { data, meta } = await ask();
  expect(JSON.stringify(data)).toContain("comes at noon");
  expect([meta.coverage.complete, meta.warnings.join()]).toEqual([false, expect.stringContaining("32,000,000")]);
});

test("a page with too many headings has an even share of them as passages, and all its text", () => {
  const content = "# h\nx\n".repeat(100_000);
  const headings = Array.from({ length: 100_000 }, (_, index) => ({ title: "h", level: 1, start: 6 * index }));
  const passages = [...passagesOf({ content, headings, sections: new Map() })];
  expect([passages.length, [...new Set(passages.map(({ text }) => text))]]).toEqual([50_000, ["x\n# h\nx"]]);
});

test("an excerpt of a long page's terms is what those passages alone would give", () => {
  const passages = series("word", 300).map((word) => ({ headings: ["Outer", word], text: `${word} `.repeat(400) }));
  const termsOf = (some: Passage[]) => termsOfPage(new TermReader(), { title: "Long", passages: some, language: "en" });
  expect(excerptOf(termsOf(passages), [299, 7])).toEqual(termsOf([passages[299], passages[7]]));
});

test("one page cannot fill a crawl or an audit with links, and the answer says so", async () => {
  const links = series("/p", 33_000).map((path) => `<a href=${path}>x</a>`);
  using site = await serveSite({ "/": htmlPage(links.join("")) });
  using scout = openScout();
  const { meta } = await scout.ok("audit_sitemaps", { url: site.origin, check_links: true, max_pages: 1 });
  expect(meta.coverage.complete).toBe(false);
  expect(meta.warnings.filter((warning: string) => warning.includes("2000 new ones from a page"))).toHaveLength(2);
});
