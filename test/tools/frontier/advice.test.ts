// Rules that cannot have done what was meant are named.
import { expect, test } from "bun:test";
import { openScout } from "../../support/scout.ts";
import { type Listed, series, serveSite, sitemapIndex, urlset } from "../../support/site.ts";

const SHOP = ["/posts/", "/posts/a", "/posts/b.pdf", "/shop/c"];
const stamped = series("/p", 30).map((path) => ({ path, lastmod: "2025-05-05T10:00:00Z" }));

async function warningsOf(listed: Listed[], rules: object, path = "") {
  using site = await serveSite({ "/sitemap.xml": urlset(listed) });
  using scout = openScout();
  const args = { seed_url: site.origin + path, rules: JSON.parse(site.fill(JSON.stringify(rules))) };
  return (await scout.all("build_crawl_frontier", args)).warnings.map((text) => text.replaceAll(site.origin, "HOST"));
}

test.each([
  ["no dates", SHOP, { order: "newest", max_urls: 2 }, "have no dates"],
  ["a build's stamp", stamped, { order: "newest" }, "one date"],
  ["some dates", [...SHOP, { path: "/new", lastmod: "2026-01-01" }], { order: "newest" }, "4 URLs without a date"],
  ["undated URLs", [...SHOP, { path: "/new", lastmod: "2026-01-01" }], { modified_since: "2025" }, "Left out 4 URLs"],
  ["a stamp after the moment", stamped, { modified_since: "2025-01-01" }, "cannot tell what is new"],
  ["no priorities", SHOP, { order: "priority" }, "one priority or none"],
  [
    "a date in the future",
    ["2999-01-01", "2020-01-01"].map((lastmod) => ({ path: `/${lastmod}`, lastmod })),
    { order: "newest" },
    "1 URL dated in the future",
  ],
  ["an idle pattern for files", SHOP, { sitemaps: ["sitemap.xml", "news"] }, '"news" matched no URL'],
  ["a regular expression", SHOP, { exclude: ["^/posts/.*"] }, 'Try "/posts/*"'],
  ["an anchored ending", SHOP, { exclude: ["\\.(pdf|zip)$"] }, 'Try "*.{pdf,zip}"'],
  ["one idle pattern among others", SHOP, { include: ["/posts", "/blog", "/shop"] }, '"/blog" matched no URL'],
  ["a directory's full URL", SHOP, { include: ["{origin}/posts/"] }, 'write "HOST/posts/*"'],
])("%s", async (_, listed, rules, expected) => {
  expect(await warningsOf(listed, rules)).toEqual([expect.stringContaining(expected)]);
});

test("rules that work, and dates that tell, cause no warning", async () => {
  const dated = series("", 20, 10).map((day) => ({ path: `/posts/${day}`, lastmod: `2026-01-${day}` }));
  const rules = { include: ["/posts"], exclude: ["{origin}/posts/12"], modified_since: "2026-01-11", order: "newest" };
  expect(await warningsOf(dated, rules)).toEqual([]);
});

test("a seed with a path says how to keep to it, unless all is under it", async () => {
  expect(await warningsOf(SHOP, {}, "/posts/")).toEqual([expect.stringContaining('give "/posts/" as include')]);
  expect(await warningsOf(SHOP.slice(0, 3), {}, "/posts/")).toEqual([]);
});

test("so does the later page on which the frontier leaves that path, and no other", async () => {
  const listed = [...series("/posts/", 2100), ...series("/shop/", 200)];
  expect(await warningsOf(listed, {}, "/posts/")).toEqual([expect.stringContaining('give "/posts/" as include')]);
});

test.each([
  ["guessed", ""],
  ["declared", "Sitemap: {origin}/sitemap.xml.gz\nSitemap: {origin}/sitemap.xml"],
])("a sitemap's gzipped twin is not counted as duplicates: %s", async (_, robots) => {
  const pages = urlset(SHOP);
  using site = await serveSite({
    "/robots.txt": robots,
    "/sitemap.xml": pages,
    "/sitemap.xml.gz": { body: pages, gzip: true },
  });
  using scout = openScout();
  const { data } = await scout.ok("build_crawl_frontier", { seed_url: site.origin, rules: { exclude: ["/shop"] } });
  expect(data.skipped).toMatchObject({ pattern: 1, duplicate: 0 });
});

test("a rule that is given beside the rules is told its place", async () => {
  using scout = openScout();
  const { message } = await scout.error("build_crawl_frontier", { seed_url: "localhost", include: ["/a"] });
  expect(message).toContain("put include inside rules");
});

test("files that fail under long names neither swell a ranking's page nor crowd out its entries", async () => {
  const failing = series(`/${"x".repeat(1500)}`, 60);
  using site = await serveSite({ "/sitemap.xml": sitemapIndex(["/a", ...failing]), "/a": urlset(series("/p", 100)) });
  using scout = openScout();
  const page = await scout.ok("build_crawl_frontier", { seed_url: site.origin, rules: { order: "newest" } });
  expect([page.data.frontier.length, page.meta.coverage.sitemaps_failed]).toEqual([100, 60]);
  expect(JSON.stringify(page).length).toBeLessThan(40_000);
});

test("a ranking that the server's limit cuts is incomplete, unless no more was asked for", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(series("/p", 10_001)) });
  using scout = openScout();
  const isComplete = async (max_urls?: number) => {
    const args = { seed_url: site.origin, limit: 6000, rules: { order: "newest", max_urls } };
    return (await scout.all("build_crawl_frontier", args)).coverage.complete;
  };
  expect([await isComplete(), await isComplete(20_000), await isComplete(10_000)]).toEqual([false, false, true]);
});
