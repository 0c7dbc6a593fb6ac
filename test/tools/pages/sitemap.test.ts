import { expect, test } from "bun:test";
import { factsWith } from "../../../src/content/facts/types.ts";
import { SitemapPages } from "../../../src/tools/pages/sitemap.ts";
import type { ReadPage, RecordSource } from "../../../src/tools/pages/source.ts";

test("a sitemap takes 50,000 pages, and the refusal of one more gives the remedy", () => {
  const same = (url: string) => url;
  const sitemap = new SitemapPages({ nameOf: same, shown: same } as RecordSource);
  const page = { outcome: "ok", isPage: true, facts: factsWith() };
  const add = (number: number) => sitemap.add({ url: `https://tea.test/${number}`, page } as ReadPage);
  for (let number = 0; number < 50_000; number++) add(number);
  add(0);
  expect(() => add(50_000)).toThrow(/at most 50,000 URLs.*sitemap index/);
});
