import { expect, test } from "bun:test";
import { fitted } from "../../src/audit/report.ts";
import { RULES } from "../../src/audit/rules.ts";
import { openScout } from "../support/scout.ts";
import { htmlPage, type Route, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { audit, countsOf, ROBOTS } from "./audit.ts";

const PAGES = urlset(["/a", "/b"]);
const FEED = "<rss><channel><item><link>{origin}/a</link></item></channel></rss>";
const FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/feed">';
const declaring = (...paths: string[]): string => paths.map((path) => `Sitemap: {origin}${path}\n`).join("");

test.each<[string, Record<string, Route>, Record<string, number>]>([
  ["no sitemap", { "/robots.txt": "", "*": htmlPage("Hello") }, { no_sitemap: 1 }],
  ["only an llms.txt", { "/robots.txt": "", "/llms.txt": "# Tea\n- [A](/a)\n" }, { no_sitemap: 1 }],
  ["only a feed", { "/robots.txt": "", "/": htmlPage("Hello", FEED_LINK), "/feed": FEED }, { no_sitemap: 1 }],
  ["a declared feed", { "/robots.txt": declaring("/feed"), "/feed": FEED }, {}],
  [
    "an empty file beside a failing one",
    { "/sitemap.xml": sitemapIndex(["/1", "/2"]), "/1": urlset([]) },
    { unreachable: 1, empty_sitemap: 1 },
  ],
  [
    "a declared twin",
    {
      "/robots.txt": declaring("/sitemap.xml", "/sitemap.xml.gz"),
      "/sitemap.xml": PAGES,
      "/sitemap.xml.gz": { body: PAGES, gzip: true },
    },
    {},
  ],
  ["a declared llms.txt", { "/robots.txt": declaring("/llms.txt"), "/llms.txt": "# Tea\n- [A](/a)\n" }, {}],
  ["a declared file that is missing", {}, { unreachable: 1 }],
  ["a declared page", { "/sitemap.xml": htmlPage("Hello") }, { not_a_sitemap: 1 }],
  ["an empty file", { "/sitemap.xml": urlset([]) }, { no_urls: 1, empty_sitemap: 1 }],
  ["a text list", { "/sitemap.xml": "{origin}/a\n{origin}/private\n" }, { blocked_by_robots: 1 }],
  ["an undeclared file", { "/robots.txt": "", "/sitemap.xml": PAGES }, { not_in_robots: 1 }],
  ["a gzipped twin", { "/sitemap.xml": PAGES, "/sitemap.xml.gz": { body: PAGES, gzip: true } }, {}],
  ["a redirect from a usual place", { "/sitemap.xml": PAGES, "/sitemap_index.xml": redirectTo("/sitemap.xml") }, {}],
  [
    "a child at a usual place",
    { "/robots.txt": declaring("/all"), "/all": sitemapIndex(["/sitemap.xml"]), "/sitemap.xml": PAGES },
    {},
  ],
  ["an index of declared files", { "/sitemap.xml": PAGES, "/sitemap_index.xml": sitemapIndex(["/sitemap.xml"]) }, {}],
  ["a child listed twice", { "/sitemap.xml": sitemapIndex(["/1", "/1"]), "/1": PAGES }, { duplicate_url: 1 }],
  ["an index that lists itself", { "/sitemap.xml": sitemapIndex(["/sitemap.xml"]) }, { no_urls: 1, index_cycle: 1 }],
  [
    "a nested index that is declared too",
    {
      "/robots.txt": declaring("/inner", "/outer"),
      "/outer": sitemapIndex(["/inner"]),
      "/inner": sitemapIndex(["/1"]),
      "/1": PAGES,
    },
    { nested_index: 1 },
  ],
  [
    "an index's own dates",
    { "/sitemap.xml": sitemapIndex([{ path: "/1", lastmod: "soon" }]), "/1": PAGES },
    { invalid_lastmod: 1 },
  ],
  [
    "a prefixed vocabulary",
    { "/sitemap.xml": PAGES.replace(/<(\/?)(?=\w)/g, "<$1s:").replace("xmlns", "xmlns:s") },
    {},
  ],
  ["no namespace", { "/sitemap.xml": PAGES.replace(/ xmlns="[^"]*"/, "") }, { wrong_namespace: 1 }],
  ["the wrong root", { "/sitemap.xml": PAGES.replaceAll("urlset", "sitemapindex") }, { wrong_namespace: 1 }],
  [
    "other faults of a malformed file",
    { "/sitemap.xml": urlset([{ path: "/a", inner: "&" }, "/private"]) },
    { malformed_xml: 1, blocked_by_robots: 1 },
  ],
  ["50,000 entries", { "/sitemap.xml": series("{origin}/", 50_000).join("\n") }, {}],
  ["50,001 entries", { "/sitemap.xml": series("{origin}/", 50_001).join("\n") }, { too_many_urls: 1 }],
  ["over 50 MiB", { "/sitemap.xml": { body: PAGES + " ".repeat(50 * 2 ** 20), gzip: true } }, { file_too_large: 1 }],
])("%s", async (_, routes, counts) => {
  expect((await audit(routes)).counts).toEqual(counts);
});

test("a failing child is shown where its index lists it", async () => {
  const { examples, site, meta } = await audit({ "/sitemap.xml": sitemapIndex(["/1", "/2"]), "/1": PAGES });
  expect(examples("unreachable")).toMatchObject([
    { sitemap: `${site.origin}/sitemap.xml`, line: 4, url: `${site.origin}/2` },
  ]);
  expect(meta.coverage.complete).toBe(false);
});

test("a sitemap given by name is a finding if it is missing, and may be a declared index's child", async () => {
  const routes = { "/sitemap.xml": sitemapIndex(["/sitemap-1.xml"]), "/sitemap-1.xml": PAGES };
  expect((await audit(routes, { url: "/sitemap-2.xml" })).counts).toEqual({ unreachable: 1 });
  expect((await audit(routes, { url: "/sitemap-1.xml" })).counts).toEqual({});
});

test("a site that refuses everything is an error", async () => {
  using site = await serveSite({ "*": { status: 403 } });
  using scout = openScout();
  expect((await scout.error("audit_sitemaps", { url: site.origin })).details.status).toBe(403);
});

test("a second audit sees the fix at once", async () => {
  using site = await serveSite({ "/robots.txt": ROBOTS, "/sitemap.xml": urlset(["/private"]) });
  using scout = openScout();
  expect(countsOf(await scout.ok("audit_sitemaps", { url: site.origin }))).toEqual({ blocked_by_robots: 1 });
  site.routes["/sitemap.xml"] = PAGES;
  expect(countsOf(await scout.ok("audit_sitemaps", { url: site.origin }))).toEqual({});
});

test("a partial audit does not judge the whole site, and the next call counts nothing twice", async () => {
  const gate = Promise.withResolvers<void>();
  const dated = (prefix: string, lastmod: string) => urlset(series(prefix, 10).map((path) => ({ path, lastmod })));
  using site = await serveSite({
    "/robots.txt": ROBOTS,
    "/sitemap.xml": sitemapIndex(["/1", "/2"]),
    "/1": dated("/private", "2020-01-01"),
    "/2": { body: dated("/b", "2021-01-01"), after: () => gate.promise },
  });
  using scout = openScout();
  const call = (deadlineMs: number) => scout.call("audit_sitemaps", { url: site.origin }, { deadlineMs });
  let partial = await call(100);
  while (partial.data?.summary.urls !== 10) partial = await call(100);
  expect([countsOf(partial), partial.meta.coverage.complete]).toEqual([{ blocked_by_robots: 10 }, false]);
  gate.resolve();
  const whole = await call(10_000);
  expect([countsOf(whole), whole.data.summary.urls, site.hits("/1")]).toEqual([{ blocked_by_robots: 10 }, 20, 1]);
});

test("every code at once, with the longest examples, fits and keeps an example", () => {
  const long = "茶\u0001".repeat(2000);
  const examples = Array(5).fill({ sitemap: long, line: 1_000_000, url: long, detail: long });
  const findings = fitted(RULES.map(({ checks: _, ...rule }) => ({ ...rule, count: 1e9, examples })));
  expect(Buffer.byteLength(JSON.stringify(findings))).toBeLessThanOrEqual(15_000);
  expect(findings.filter((finding) => finding.examples.length > 0)).toHaveLength(RULES.length);
});

test("a text list's stray lines are invalid URLs, unlike its comments and blanks", async () => {
  const list = "{origin}/a\n\n# teas\n{origin}/b\nwww.tea.test/c\n{origin}/d\n";
  const { counts, examples } = await audit({ "/sitemap.xml": list });
  expect([counts, examples("invalid_url")[0].line]).toEqual([{ invalid_url: 1 }, 5]);
});
