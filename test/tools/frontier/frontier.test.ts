import { expect, test } from "bun:test";
import { openScout } from "../../support/scout.ts";
import { type Route, series, serveSite, sitemapIndex, urlset } from "../../support/site.ts";

async function frontier(routes: Record<string, Route>, rules?: object, limit?: number) {
  using site = await serveSite(routes);
  using scout = openScout();
  const answer = await scout.all("build_crawl_frontier", { seed_url: site.origin, rules, limit });
  return { ...answer, paths: site.pathsOf(answer.urls), data: answer.pages[0].data, hits: site.hits };
}

test("URLs are in normal form and unique, and routes keep their fragment", async () => {
  const { paths, data } = await frontier({
    "/sitemap.xml": urlset(["/thé", "/th%C3%A9#top", "/x/../a b", "/#/route", "/#!route", "/#"]),
  });
  expect([paths, data.skipped.duplicate]).toEqual([["/th%C3%A9", "/a%20b", "/#/route", "/#!route", "/"], 1]);
});

test("each page counts what it passed over, once", async () => {
  const listed = ["/a", "/admin", "/b", "/private/x", "/a", "https://other.test/", "/c"];
  const routes = { "/robots.txt": "User-agent: *\nDisallow: /private\nCrawl-delay: 2", "/sitemap.xml": urlset(listed) };
  const { pages, data } = await frontier(routes, { exclude: ["/admin"], same_site: true }, 1);
  const reasons = pages.map((page) =>
    Object.entries(page.data.skipped).flatMap(([reason, count]) => (count ? `${reason} ${count}` : [])),
  );
  expect([reasons, data.crawl_delay]).toEqual([[["pattern 1"], ["robots 1", "duplicate 1", "off_site 1"], []], 2]);
});

test("robots.txt is judged for the agent named, and for the origin's twin", async () => {
  using site = await serveSite({ "/robots.txt": "User-agent: other\nDisallow: /a" });
  const twin = site.origin.replace("http:", "https:");
  site.routes["/sitemap.xml"] = urlset(["/a", `${twin}/a`, `${twin}/b`, "https://other.test/a"]);
  using scout = openScout();
  const { entries, warnings } = await scout.all("build_crawl_frontier", {
    seed_url: site.origin,
    rules: { robots_agent: "Other/2" },
  });
  expect(entries.map(({ url, robots }) => [url, robots])).toEqual([
    [`${twin}/b`, undefined],
    ["https://other.test/a", "unchecked"],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/not checked for 1 URL /)]);
});

test("an origin that serves a sitemap is judged by its own robots.txt", async () => {
  using shop = await serveSite({ "/robots.txt": "User-agent: *\nDisallow: /cart", "/map": urlset(["/cart", "/pot"]) });
  const { urls } = await frontier({ "/robots.txt": `Sitemap: ${shop.origin}/map` });
  expect(urls).toEqual([`${shop.origin}/pot`]);
});

test("a URL that first came undated is kept when it comes with a date", async () => {
  const listed = [
    "/a",
    { path: "/a", lastmod: "March 2, 2026" },
    { path: "/day", lastmod: "2026-03-01" },
    { path: "/old", lastmod: "2026-03-01T11:59:59Z" },
  ];
  const { paths, data } = await frontier({ "/sitemap.xml": urlset(listed) }, { modified_since: "2026-03-01 12:00" });
  expect([paths, data.skipped.undated, data.skipped.date]).toEqual([["/a", "/day"], 1, 1]);
});

test("files can be chosen by name through nested indexes, and by the dates of their index", async () => {
  const routes = {
    "/sitemap.xml": sitemapIndex([{ path: "/old-posts", lastmod: "2020-01-01" }, "/inner"]),
    "/inner": sitemapIndex(["/pages", { path: "/new-posts", lastmod: "2026-01-01" }]),
    ...Object.fromEntries(
      ["/old-posts", "/pages", "/new-posts"].map((name) => [
        name,
        urlset([{ path: `${name}/1`, lastmod: "2026-01-01" }]),
      ]),
    ),
  };
  expect((await frontier(routes, { sitemaps: ["posts"] })).paths).toEqual(["/old-posts/1", "/new-posts/1"]);
  const { paths, hits } = await frontier(routes, { modified_since: "2026-01-01T12:00Z", trust_index_dates: true });
  expect([paths, hits("/old-posts")]).toEqual([["/pages/1", "/new-posts/1"], 0]);
});

test("an ordered frontier is the best of the whole site, by each URL's best mention, over pages", async () => {
  const dated = series("", 9000).map((n) => ({
    path: `/p${n}`,
    lastmod: new Date(1e12 + ((Number(n) * 7) % 9000) * 1000).toISOString(),
  }));
  const routes = {
    "/sitemap.xml": sitemapIndex(["/1", "/2"]),
    "/1": urlset(["/late", ...dated]),
    "/2": urlset([{ path: "/late", lastmod: "2026-01-01" }]),
  };
  const expected = dated.toSorted((a, b) => b.lastmod.localeCompare(a.lastmod)).map(({ path }) => path);
  expect((await frontier(routes, { order: "newest", max_urls: 5 }, 2)).paths).toEqual([
    "/late",
    ...expected.slice(0, 4),
  ]);
});

test("priority is 0.5 where it is missing, and ties keep their order", async () => {
  const listed = [
    { path: "/low", priority: "0.4" },
    "/plain",
    { path: "/odd", priority: "high" },
    { path: "/top", priority: "0,9" },
  ];
  expect((await frontier({ "/sitemap.xml": urlset(listed) }, { order: "priority" })).paths).toEqual([
    "/top",
    "/plain",
    "/odd",
    "/low",
  ]);
});

test("max_urls ends the paging, and few files are downloaded for it", async () => {
  const files = series("/s", 100);
  const routes = {
    "/sitemap.xml": sitemapIndex(files),
    ...Object.fromEntries(files.map((name) => [name, urlset(series(`${name}/`, 10))])),
  };
  const { paths, pages, coverage, hits } = await frontier(routes, { max_urls: 15 }, 10);
  expect([paths.length, pages.length, coverage.complete, pages[1].data.reached_max_urls, hits("/s10")]).toEqual([
    15,
    2,
    true,
    true,
    0,
  ]);
});

test.each([
  [{ include: ["/nothing"] }, "pattern: 1"],
  [{ sitemaps: ["nothing"] }, "sitemaps rule"],
])("an empty frontier under %j names the reason", async (rules, reason) => {
  expect((await frontier({ "/sitemap.xml": urlset(["/a"]) }, rules)).warnings.at(-1)).toContain(reason);
});

test("a file can be chosen by the address that it redirects to", async () => {
  const routes = {
    "/sitemap.xml": { status: 301, headers: { location: "/posts.xml" } },
    "/posts.xml": urlset(series("/p", 5000)),
  };
  expect((await frontier(routes, { sitemaps: ["posts"] }, 3000)).paths).toEqual(series("/p", 5000));
});

test("a pattern matches a Punycode host by its letters", async () => {
  const listed = ["https://xn--mnchen-3ya.test/a", "https://other.test/b"];
  const { urls } = await frontier({ "/sitemap.xml": urlset(listed) }, { include: ["*nchen.test*"] });
  expect(urls).toEqual([listed[0]]);
});
