import { expect, test } from "bun:test";
import { openScout } from "../support/scout.ts";
import { htmlPage, type Route, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const PAGES = urlset(["/a"]);

async function discover(routes: Record<string, Route>, path = "") {
  using site = await serveSite(routes);
  using scout = openScout();
  const { entries, warnings, coverage, pages } = await scout.all("discover_sitemaps", { url: site.origin + path });
  const found = entries.map(({ url, discovered_from }) => `${url.replace(site.origin, "")} ${discovered_from}`);
  return { found, warnings, coverage, data: pages[0].data, hits: site.hits };
}

test("robots.txt, the usual paths and each directory are looked in, in that order", async () => {
  const routes = {
    "/robots.txt": "Sitemap: /declared",
    "/declared": sitemapIndex([{ path: "/child", lastmod: "2026-01-01" }]),
    "/child": PAGES,
    "/sitemap.xml.gz": { body: PAGES, gzip: true },
    "/docs/v2/sitemap.xml": PAGES,
    "/wp-sitemap.xml": PAGES,
  };
  const { found, warnings, data, hits } = await discover(routes, "/docs/v2");
  expect(found).toEqual([
    "/declared robots_txt",
    "/child sitemap_index",
    "/sitemap.xml.gz standard_location",
    "/docs/v2/sitemap.xml standard_location",
  ]);
  expect(data.sitemaps.slice(0, 2)).toMatchObject([
    { type: "sitemap_index" },
    { type: "sitemap", last_modified: "2026-01-01" },
  ]);
  expect([warnings, data.robots_txt_found, hits("/wp-sitemap.xml")]).toEqual([[], true, 0]);
});

test("a URL that is a sitemap is the only root", async () => {
  const { found, hits } = await discover({ "/map": PAGES, "/sitemap.xml": PAGES }, "/map");
  expect([found, hits("/map"), hits("/sitemap.xml")]).toEqual([["/map input"], 1, 0]);
});

test("a site that answers every path with a page still shows its links and llms.txt", async () => {
  const page = htmlPage(
    "App",
    '<link rel="alternate" type="application/atom+xml" href="/f?a=1&amp;b=2"><link rel=sitemap href="odd">',
  );
  const routes = {
    "*": page,
    "/odd": PAGES,
    "/f?a=1&b=2": '<feed><entry><link href="/a"/></entry></feed>',
    "/llms.txt": "- [A](/a)",
  };
  const { found, data } = await discover(routes);
  expect([found, data.robots_txt_found]).toEqual([
    ["/odd page_link", "/f?a=1&b=2 page_link", "/llms.txt standard_location"],
    false,
  ]);
});

test("a file is downloaded once, under its address after redirects", async () => {
  const routes = {
    "/robots.txt": "Sitemap: /old\nSitemap: /sitemap.xml",
    "/old": redirectTo("/sitemap_index.xml"),
    "/sitemap.xml": redirectTo("/sitemap_index.xml"),
    "/sitemap_index.xml": sitemapIndex(["/sitemap.xml", "/a.xml", "/a.xml#again"]),
    "/a.xml": sitemapIndex(["/sitemap_index.xml"]),
  };
  const { found, hits } = await discover(routes);
  expect([found, hits("/sitemap_index.xml"), hits("/a.xml")]).toEqual([
    ["/sitemap_index.xml robots_txt", "/a.xml sitemap_index"],
    1,
    1,
  ]);
});

test("a site that has moved is looked for at its new home, but a login page is not taken for it", async () => {
  using other = await serveSite({ "/home/": htmlPage("Hello"), "/home/sitemap.xml": PAGES });
  const moved = await discover({ "/": redirectTo(`${other.origin}/home/`) });
  expect(moved.found).toEqual([`${other.origin}/home/sitemap.xml standard_location`]);
  const guarded = await discover({ "/": redirectTo(`${other.origin}/home/`), "/sitemap.xml": PAGES });
  expect(guarded.found).toEqual(["/sitemap.xml standard_location"]);
});

test("guesses obey robots.txt, while declared sitemaps are always read", async () => {
  const routes = {
    "/robots.txt": "User-agent: *\nDisallow: /\nSitemap: /declared",
    "/declared": PAGES,
    "/sitemap.xml": PAGES,
  };
  expect((await discover(routes)).found).toEqual(["/declared robots_txt"]);
  const { found, warnings } = await discover({ ...routes, "/robots.txt": "User-agent: *\nDisallow: /" });
  expect([found, warnings]).toEqual([[], [expect.stringMatching(/No sitemap.*robots.txt forbids/)]]);
});

test("a failed guess that may have been a sitemap is reported, but a plain miss is not", async () => {
  const { warnings, coverage } = await discover({
    "/sitemap.xml": PAGES,
    "/sitemap_index.xml": { status: 500 },
    "/sitemap.xml.gz": { status: 403 },
  });
  expect([warnings, coverage.complete]).toEqual([[expect.stringMatching(/sitemap_index.xml.*500/)], false]);
});

test.each([
  ["refuses every request", { "*": { status: 403 } }, "", 403],
  ["declares only sitemaps that fail", { "/robots.txt": "Sitemap: /a\nSitemap: /b" }, "", 404],
  [
    "fails on the sitemap that was named",
    { "/shop-sitemap.xml": { status: 500 }, "/sitemap.xml": PAGES },
    "/shop-sitemap.xml",
    500,
  ],
])("a site that %s is an error", async (_, routes, path, status) => {
  using site = await serveSite(routes);
  using scout = openScout();
  expect(await scout.error("discover_sitemaps", { url: site.origin + path })).toMatchObject({
    code: "UPSTREAM_ERROR",
    details: { status },
  });
});

test("only the files of the page are opened, and only their start", async () => {
  const endless: Route = (_, response) => response.write("<urlset><url><loc>/a</loc></url>");
  using site = await serveSite({
    "/sitemap.xml": sitemapIndex(series("/s", 50)),
    ...Object.fromEntries(series("/s", 50).map((path) => [path, endless])),
  });
  const opened = () => site.requests.filter(({ path }) => /^\/s\d/.test(path)).map(({ path }) => path);
  using first = openScout();
  const { data, meta } = await first.ok("discover_sitemaps", { url: site.origin, limit: 4 });
  expect([data.sitemaps.length, meta.coverage.complete, opened().sort()]).toEqual([4, true, series("/s", 3)]);
  using second = openScout();
  await second.ok("discover_sitemaps", { url: site.origin, limit: 2, cursor: meta.pagination.next_cursor });
  expect(opened().sort()).toEqual(series("/s", 5));
});

test("a page that ends with the last sitemap has no cursor, and one that does not has", async () => {
  using site = await serveSite({ "/sitemap.xml": PAGES, "/sitemap.xml.gz": PAGES });
  using scout = openScout();
  const sizes = async (limit: number) =>
    (await scout.all("discover_sitemaps", { url: site.origin, limit })).pages.map(({ data }) => data.sitemaps.length);
  expect([await sizes(2), await sizes(1)]).toEqual([[2], [1, 1]]);
});

test("a guess that missed is a failure once an index declares it", async () => {
  const { coverage } = await discover({ "/sitemap_index.xml": sitemapIndex(["/sitemap.xml"]) });
  expect(coverage).toMatchObject({ complete: false, sitemaps_failed: 1 });
});
