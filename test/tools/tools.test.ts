import { expect, test } from "bun:test";
import { openScout } from "../support/scout.ts";
import { series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const seed_url = "https://tea.test";

test.each([
  [{}, "seed_url: is required"],
  [{ seed_url, url: "x" }, "url is not known. Use only seed_url, rules"],
  [{ seed_url, rules: { includes: [] } }, "rules: includes is not known. Use only include"],
  [{ seed_url, limit: 1.5 }, "limit"],
  [{ seed_url, rules: { include: true } }, "rules.include: expected array"],
  [{ seed_url, rules: { include: series("p", 101) } }, "limit is 100 patterns"],
  [{ seed_url, rules: { exclude: ["p".repeat(1001)] } }, "limit is 1000 characters"],
  [{ seed_url, rules: { modified_since: "01/02/2026" } }, "ambiguous"],
  [{ seed_url: "file:///etc/hostname" }, "Only http and https"],
  [{ seed_url: "two words" }, "not a URL"],
])("%j is refused with its cause", async (args, cause) => {
  using scout = openScout({ allowPrivate: false });
  expect(await scout.error("build_crawl_frontier", args)).toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining(cause),
  });
});

test("null is absent, spaces are dropped, a bare loopback host is http, and meta precedes data", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
  using scout = openScout();
  const envelope = await scout.ok("build_crawl_frontier", {
    seed_url: ` 127.0.0.1:${site.port} `,
    rules: { include: null },
    limit: null,
  });
  expect([Object.keys(envelope), envelope.data.total_urls]).toEqual([["ok", "meta", "data"], 1]);
});

test("a page ends by 40 KB, or with a limit before its reply passes 8 MB", async () => {
  const paths = series(`/${"茶".repeat(600)}/`, 3000);
  using site = await serveSite({ "/s": urlset(paths) });
  using scout = openScout();
  const args = { sitemap_url: `${site.origin}/s` };
  const size = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
  expect(size(await scout.ok("list_sitemap_urls", args))).toBeWithin(30_000, 40_000);
  const { pages, urls, warnings } = await scout.all("list_sitemap_urls", { ...args, limit: 50_000 });
  expect(size({ structuredContent: pages[0], content: [{ text: JSON.stringify(pages[0]) }] })).toBeWithin(7e6, 8e6);
  expect([site.pathsOf(urls), warnings[0]]).toEqual([paths, "limit was lowered from 50000 to 10000."]);
});

test("an outline counts unique URLs under the path of its url, whatever robots.txt says", async () => {
  const listed = [...series("/docs/guide/", 12), "/docs/guide/0", "/docs/faq", "/blog/1"];
  using site = await serveSite({
    "/robots.txt": "User-agent: *\nDisallow: /docs/guide/1",
    "/docs/sitemap.xml": urlset(listed),
  });
  using scout = openScout();
  const { data } = await scout.ok("outline_site", { url: `${site.origin}/docs/index.html` });
  expect([data.total_urls, data.sections[0].path, data.sections[0].urls]).toEqual([13, "/docs/guide/", 12]);
  expect((await scout.ok("outline_site", { url: `${site.origin}/docs/sitemap.xml` })).data.total_urls).toBe(14);
});

test("an outline stays under 8 KB with long URLs and many failures", async () => {
  const long = "x".repeat(150);
  const pages = series("/", 40).flatMap((section) => series(`${section}${long}/${long}/`, 3));
  using site = await serveSite({
    "/sitemap.xml": sitemapIndex(["/ok", ...series(`/gone${long}`, 80)]),
    "/ok": urlset(pages),
  });
  using scout = openScout();
  const envelope = await scout.ok("outline_site", { url: site.origin });
  expect(Buffer.byteLength(JSON.stringify(envelope))).toBeLessThan(8000);
  expect(envelope.meta.coverage).toMatchObject({ complete: false, sitemaps_failed: 80 });
});

test("search uses llms.txt and image titles, leaves out what robots.txt forbids, and says when a site is thin", async () => {
  using site = await serveSite({
    "/robots.txt": "User-agent: *\nDisallow: /staff",
    "/sitemap.xml": urlset([
      "/p/1",
      "/staff/kettles",
      { path: "/p/2", inner: "<image:image><image:title>Iron kettle</image:title></image:image>" },
    ]),
    "/llms.txt": "# Tea\n- [Descaling kettles](/p/1)",
  });
  using scout = openScout();
  const { data, meta } = await scout.ok("search_site", { url: site.origin, query: "kettle" });
  expect(data.results.map(({ title }: { title: string }) => title).sort()).toEqual([
    "Descaling kettles",
    "Iron kettle",
  ]);
  expect(meta.warnings).toEqual([expect.stringContaining("robots.txt forbids"), expect.stringContaining("always")]);
  const requests = site.requests.length;
  expect((await scout.ok("search_site", { url: site.origin, query: "zeppelin" })).data).toEqual({
    total_matches: 0,
    results: [],
  });
  expect(site.requests.length).toBe(requests);
});

test("search and outline say when the rules or the path left next to nothing", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(series("/tea/", 12)) });
  using scout = openScout();
  const search = await scout.ok("search_site", { url: site.origin, query: "tea", rules: { include: ["/coffee"] } });
  expect(search.meta.warnings).toEqual([
    expect.stringContaining('"/coffee" matched no URL'),
    expect.stringContaining("rules left none of the site's 12 URLs"),
  ]);
  const outline = await scout.ok("outline_site", { url: `${site.origin}/tea/3` });
  expect(outline.meta.warnings).toEqual([expect.stringContaining("only one under this path")]);
});
