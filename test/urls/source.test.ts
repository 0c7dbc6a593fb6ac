// Consumers know nothing of sitemaps: any source will do.
import { expect, test } from "bun:test";
import { Call } from "../../src/base/call.ts";
import { hashOf } from "../../src/base/hash-set.ts";
import { buildFrontier } from "../../src/tools/frontier/frontier.ts";
import { OutlineSurveyor } from "../../src/tools/outline/surveyor.ts";
import { SearchSurveyor } from "../../src/tools/search/surveyor.ts";
import { newRun } from "../../src/urls/cursor.ts";
import { Sessions } from "../../src/urls/sessions.ts";
import type { UrlSource } from "../../src/urls/source.ts";
import { survey } from "../../src/urls/survey.ts";

const URLS = ["/tea/green", "/tea/black", "/pots/iron", "/tea/green"].map((path) => `https://shop.test${path}`);

const source: UrlSource = {
  async *batches(_, [from] = [0]) {
    const urls = URLS.slice(from);
    const hashes = new Int32Array(urls.flatMap(hashOf));
    const column = () => urls.map(() => "");
    yield { urls, hashes, column, length: urls.length, foundBy: "sitemap", positionAt: (row) => [from + row] };
  },
  coverage: () => ({ complete: true, sitemaps_read: 0, sitemaps_failed: 0, sitemaps_pending: 0 }),
  site: async () => ({ origins: ["https://shop.test"], path: "/", robotsOf: async () => undefined }),
};

test("a frontier can be paged from any source, with each page in its own process", async () => {
  const rules = { order: "sitemap", include: ["/tea"], respect_robots: false } as never;
  const [run, urls] = [newRun(0), [] as string[]];
  for (let hasMore = true; hasMore; ) {
    const sink = {
      room: 1,
      async take(selection: { entries(from: number, to: number): { url: string }[] }) {
        urls.push(selection.entries(0, 1)[0].url);
        return sink.room--;
      },
    };
    const request = { page: { key: "", run, sink }, rules, openSource: () => source };
    ({ hasMore } = await buildFrontier(new Sessions(0), new Call(), request));
  }
  expect(urls).toEqual(URLS.slice(0, 2));
});

test("an outline and a search can be made from any source", async () => {
  const surveyed = async <S>(create: () => S) =>
    (await survey(new Sessions(0), new Call(), { key: "", create } as never)).surveyor as S;
  const outline = (await surveyed(() => new OutlineSurveyor(source, undefined))).outline();
  expect([outline.total_urls, outline.sections[0].path]).toEqual([3, "/tea/"]);
  const { index } = await surveyed(() => new SearchSurveyor(source, {}));
  expect(index.search("iron pot", { limit: 1, favouredPath: "/" }).results[0].url).toBe(URLS[2]);
});
