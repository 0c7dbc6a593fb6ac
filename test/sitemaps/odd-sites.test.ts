import { expect, test } from "bun:test";
import { openScout } from "../support/scout.ts";
import { type Handler, htmlPage, type Route, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const PAGES = urlset(["/a"]);

async function frontier(routes: Record<string, Route>, path = "", deadlineMs?: number) {
  using site = await serveSite(routes);
  using scout = openScout({ deadlineMs });
  const { urls, warnings, coverage, pages } = await scout.all("build_crawl_frontier", { seed_url: site.origin + path });
  return { paths: site.pathsOf(urls), warnings, isComplete: coverage.complete, pages };
}

test.each([
  ["declared", { "/robots.txt": "Sitemap: /map", "/map": PAGES }],
  ["at the usual path", { "/sitemap.xml": PAGES }],
])("a home page that never answers does not hide a sitemap that is %s", async (_, routes) => {
  expect(await frontier({ "/": () => {}, ...routes }, "", 1200)).toMatchObject({ paths: ["/a"], isComplete: true });
});

test.each(["/", "/guide.md"])("a Markdown page at %s is treated as a page, so its site is searched", async (path) => {
  const routes = { [path]: "# Tea\n\n- [Pots](/pots)\n", "/sitemap.xml": PAGES };
  expect(await frontier(routes, path)).toMatchObject({ paths: ["/a"], warnings: [] });
});

test("a page's link is found behind long styles, and its dead feed is only a miss", async () => {
  const feed = '<link rel="alternate" type="application/rss+xml" href="/gone">';
  const head = `${feed}<style>${"p{}".repeat(100_000)}</style><link rel="sitemap" href="/map">`;
  const linked = await frontier({ "/": htmlPage("Tea", head), "/map": PAGES });
  expect(linked).toMatchObject({ paths: ["/a"], warnings: [], isComplete: true });
  const bare = await frontier({ "/": htmlPage("Tea", feed) });
  expect([bare.paths, bare.warnings]).toEqual([["/"], [expect.stringContaining("No sitemap")]]);
});

test("a throttled sitemap inside a urlset is waited for, not taken for a page", async () => {
  const refusals = Array(4).fill({ status: 429, headers: { "retry-after": "0" } });
  const routes = { "/sitemap.xml": urlset(["/sitemap-2.xml", "/b"]), "/sitemap-2.xml": [...refusals, PAGES] };
  expect((await frontier(routes)).paths).toEqual(["/a", "/b"]);
});

test("a text list's stray lines are counted in a warning", async () => {
  const { paths, warnings } = await frontier({ "/sitemap.txt": "# Teas\n{origin}/a\nftp://tea.test/b\nno URL\n" });
  expect([paths, warnings]).toEqual([["/a"], [expect.stringMatching(/2 entries left out.*ftp:/)]]);
});

test("warnings count toward a page's 40 KB", async () => {
  const [gone, pages] = [series(`/${"m".repeat(150)}`, 40), series(`/${"p".repeat(600)}`, 80)];
  const routes = {
    "/sitemap.xml": sitemapIndex([...gone, "/ok", ...gone.map((path) => `${path}x`)]),
    "/ok": urlset(pages),
  };
  const whole = await frontier(routes);
  expect(whole.paths).toEqual(pages);
  expect(Math.max(...whole.pages.map((page) => JSON.stringify(page).length))).toBeLessThan(40_000);
});

test("discovery identifies a slow, endless file from its first bytes", async () => {
  const drip: Handler = (_, response) => {
    response.write('<?xml version="1.0"?>');
    let drops = 0;
    const timer = setInterval(() => response.write(++drops === 20 ? "<urlset><url><loc>/a</loc></url>" : " "), 5);
    response.on("close", () => clearInterval(timer));
  };
  using site = await serveSite({ "/sitemap.xml": drip });
  using scout = openScout({ deadlineMs: 3000 });
  expect((await scout.all("discover_sitemaps", { url: site.origin })).urls).toEqual([`${site.origin}/sitemap.xml`]);
});

test("the throttling of a site's only sitemap is the call's error", async () => {
  using site = await serveSite({ "/s": { status: 429, headers: { "retry-after": "0" } } });
  using scout = openScout();
  expect((await scout.error("list_sitemap_urls", { sitemap_url: `${site.origin}/s` })).code).toBe("RATE_LIMITED");
});
