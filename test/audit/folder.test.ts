import { describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "../support/scout.ts";
import { serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { builtSite, linksTo, ROBOTS } from "./audit.ts";
import { auditAt, auditOf, type Files, site, stub } from "./folder.ts";

test("addresses that lead to one file are one page, however they are spelled", async () => {
  const links = [
    "/a",
    "a.html?x=1",
    "b",
    "/b/index.html#x",
    "{origin}//b/",
    "http://www.tea.test/c/",
    "/caf%c3%a9#%C3%A9",
    "100%25 %23tea",
    "data.json#x",
    "b/#L7-L9",
  ];
  const { found, data } = await auditOf(
    site(["/", "/a", "/b/", "/c", "/café", "/100%25%20%23tea.html"], {
      "index.html": linksTo(links),
      "a.html": '<link rel="canonical" href="{origin}/a.html">',
      "b/index.html": `<p id="x"><a id="L7"></a>${linksTo(["../a", "../"])}`,
      "c/index.htm": "Tea",
      ["café.html".normalize("NFD")]: '<p id="é">',
      "100% #tea.html": "Tea",
      "data.json": linksTo(["/not-a-page"]),
    }),
  );
  expect([found, data.pages_checked]).toEqual([[], 6]);
});

test("each fault is given with its file and line", async () => {
  const { found, examples, folder } = await auditOf(
    site(["/", "/deleted/", "/private/", "/lonely", "/old", "/404.html"], {
      "index.html": linksTo(["/private/", "/About", "/about#none", "/about/", "/old"]),
      "about.html": '\n<img src="cup.png">',
      "private/index.html": '<meta name="robots" content="noindex">',
      "lonely.html": '<link rel="canonical" href="http://tea.test/lonely">',
      "old.html": stub("/"),
      "alias.html": stub("/nowhere"),
      "404.html": "<title>Not Found</title>",
    }),
  );
  expect(found).toEqual([
    "blocked_by_robots /private/",
    "page_broken /deleted/",
    "page_soft_404 /404.html",
    "page_noindex /private/",
    ...["/About", "/cup.png", "/nowhere"].map((path) => `link_broken ${path}`),
    "page_redirects /old",
    "page_not_canonical /lonely",
    "anchor_broken /about#none",
    "page_not_listed /about",
    "orphan_page /lonely",
  ]);
  expect(examples[4]).toMatchObject({
    sitemap: join(folder, "index.html"),
    line: 2,
    detail: expect.stringContaining("about.html"),
  });
});

test("error pages, aliases, pagination and unlinked files need no entry", async () => {
  const { found } = await auditOf(
    site(["/", "/blog/", "/new/"], {
      "index.html": linksTo(["/blog/", "/old/#part", "/404.html"]),
      "blog/index.html": `<title>Blog</title>${linksTo(["page/1/", "page/2/", "2/"])}`,
      "blog/page/1/index.html": stub("{origin}/blog/"),
      "blog/page/2/index.html": "Tea",
      "blog/2/index.html": "<title>Blog</title>",
      "old/index.html": stub("../new/"),
      "new/index.html": '<h2 id="part">',
      "404.html": `<h1>Lost?</h1>${linksTo(["/de/404/"])}`,
      "google1234.html": "google-site-verification",
    }),
  );
  expect(found).toEqual([]);
});

describe("a site under a base path", () => {
  const files = (links: string[]) => ({
    "sitemap.xml": sitemapIndex(["/tea/docs/en/sitemap.xml"]),
    "en/sitemap.xml": urlset(["/tea/docs/", "/tea/docs/a/"]),
    "robots.txt": "User-agent: *\nDisallow: /",
    "index.html": linksTo(links),
    "a/index.html": linksTo(["/tea/docs"]),
  });

  test("is recognised, and may link to its neighbours", async () => {
    expect((await auditOf(files(["/tea/docs/a/", "/", "/shop/", "{origin}/a/"]))).found).toEqual([]);
  });

  test("has a broken link where the base was forgotten", async () => {
    const { found, examples } = await auditOf(files(["a/", "/a/"]));
    expect([found, examples[0].detail]).toEqual([["link_broken /a/"], "It lacks the site's base path /tea/docs/"]);
  });

  test("is held to the path of stands_for", async () => {
    const { counts } = await auditOf(site(["/"], { "index.html": "Tea" }), { stands_for: "https://tea.test/docs" });
    expect(counts).toEqual({ page_broken: 1 });
  });

  test("is not taken for one because of a missing file", async () => {
    const { found } = await auditOf({ "index.html": `<img src="/cup.png">${linksTo(["/a"])}`, "a.html": "Tea" });
    expect(found).toEqual(["no_sitemap", "link_broken /cup.png"]);
  });

  test("without a sitemap, is recognised by its home page's files", async () => {
    const home = `<script src="/tea/app.js"></script>${linksTo(["/tea/a", "/tea/b"])}`;
    expect((await auditOf({ "index.html": home, "app.js": "", "a.html": "Tea" })).found).toEqual([
      "no_sitemap",
      "link_broken /tea/b",
    ]);
  });
});

test.each<[string, Files, Record<string, number>]>([
  ["a gzipped twin", { "sitemap.xml.gz": Bun.gzipSync(urlset(["https://tea.test/"])) }, {}],
  [
    "an index beside its child",
    { "robots.txt": "", "sitemap.xml": sitemapIndex(["/sitemap-0.xml"]), "sitemap-0.xml": urlset(["/"]) },
    { not_in_robots: 1 },
  ],
  ["a sample for download", { "samples/sitemap.xml": urlset(["/other"]) }, {}],
  [
    "a declared file that is missing",
    { "robots.txt": `${ROBOTS}Sitemap: {origin}/news/sitemap.xml` },
    { unreachable: 1 },
  ],
  ["another host's declared file", { "robots.txt": `${ROBOTS}Sitemap: https://shop.test/products.xml` }, {}],
  ["a robots.txt for localhost", { "robots.txt": "Sitemap: http://localhost:1313/sitemap.xml" }, { wrong_host: 1 }],
  [
    "a robots.txt saved by Windows",
    {
      "robots.txt": Buffer.from(
        "\ufeffUser-agent: *\r\nDisallow: /$\r\nSitemap: https://tea.test/sitemap.xml",
        "utf16le",
      ),
    },
    { blocked_by_robots: 1 },
  ],
  [
    "URLs on localhost",
    { "robots.txt": "Sitemap: /sitemap.xml", "sitemap.xml": urlset(["http://localhost:1313/"]) },
    { wrong_host: 2 },
  ],
  ["no URL", { "sitemap.xml": urlset([]) }, { no_urls: 1, empty_sitemap: 1 }],
])("sitemaps: %s", async (_, files, counts) => {
  expect((await auditOf(site(["/"], { "index.html": "Tea", ...files }))).counts).toEqual(counts);
});

test("_redirects is followed where no file is", async () => {
  const rules =
    "# Moved\r\n/old /a\r\n/blog/:year/* /:splat 302\n/api/* https://api.test/:splat 200\n/loop/* /loop/x/:splat\n/* /404.html 404";
  const links = ["/old", "/blog/2020/a", "/api/login", "/blog/2020/b", "/loop/", "/other"];
  const { found } = await auditOf(
    site(["/", "/a"], { "index.html": linksTo(links), "a.html": "Tea", "404.html": "Tea", _redirects: rules }),
  );
  expect(found).toEqual(["link_broken /blog/2020/b", "link_broken /loop/", "link_broken /other"]);
});

test("symbolic links are followed, but not in a circle", async () => {
  const home = linksTo(["/v2/", "/latest/", "/dangling.js"]);
  using folder = builtSite(site(["/", "/v2/", "/latest/"], { "index.html": home, "v2/index.html": "Tea" }));
  for (const [name, to] of [
    ["latest", "v2"],
    ["v2/up", ".."],
    ["dangling.js", "nothing"],
    ["self", "self"],
  ])
    symlinkSync(to, join(folder.path, name));
  const { found, data } = await auditAt(folder.path);
  expect([found, data.pages_checked]).toEqual([["link_broken /dangling.js"], 3]);
});

test("only check_external makes a request, and only to other hosts", async () => {
  using own = await serveSite();
  using other = await serveSite();
  const files = site([`${own.origin}/`], {
    "robots.txt": "Sitemap: /sitemap.xml",
    "index.html": linksTo([`${other.origin}/gone`]),
  });
  const args = { stands_for: own.origin, ignore: ["link_to_development"] };
  expect([(await auditOf(files, args)).counts, other.requests]).toEqual([{}, []]);
  expect([(await auditOf(files, { ...args, check_external: true })).counts, own.requests]).toEqual([
    { link_broken: 1 },
    [],
  ]);
});

test("max_pages makes it incomplete", async () => {
  const { found, meta } = await auditOf(site(["/", "/a"], { "index.html": "Tea", "a.html": "Tea" }), { max_pages: 1 });
  expect([found, meta.coverage.complete, meta.coverage.pages_left]).toEqual([[], false, 1]);
});

test("a folder without pages is no pass", async () => {
  const { found, meta } = await auditOf({ "notes.txt": "" }, { ignore: ["no_sitemap"] });
  expect([found, meta.coverage.complete]).toEqual([[], false]);
});

test("exclude takes paths and full URLs", async () => {
  const files = site(["/"], { "index.html": linksTo(["/api/a", "/login", "/dead"]) });
  expect((await auditOf(files, { rules: { exclude: ["/api", "https://tea.test/log*"] } })).found).toEqual([
    "link_broken /dead",
  ]);
});

test("a file without an extension is a page if it is HTML, and no other file is", async () => {
  const { found, data } = await auditOf(
    site(["/", "/v1.2", "/deep", "/menu.pdf"], {
      "index.html": linksTo(["/v1.2", "/LICENSE"]),
      "v1.2": `\ufeff<!DOCTYPE html>${linksTo(["/deep", "/dead"])}`,
      deep: "<html lang=en>Deep",
      LICENSE: `Write ${linksTo(["/like-this"])}`,
      "menu.pdf": "%PDF-",
    }),
  );
  expect([found, data.pages_checked]).toEqual([["link_broken /dead"], 3]);
});

test("the list of occurrences names every page that holds a dead link, and an example a few", async () => {
  const pages = Array.from({ length: 30 }, (_, i) => [`${i}.html`, linksTo(["/dead"])]);
  using folder = builtSite(Object.fromEntries(pages));
  const { examples } = await auditAt(folder.path, { ignore: ["no_sitemap"] });
  const { occurrences } = (await auditAt(folder.path, { code: "link_broken" })).data;
  expect(examples[0].detail).toEndWith("and in 25 other pages");
  expect(occurrences.map(({ detail }: Json) => detail.match(/\.html:1/g).length)).toEqual([29]);
});

test("the paths that a hosting platform answers are not looked for", async () => {
  const home = linksTo(["/cdn-cgi/l/email-protection#1f", "/.netlify/functions/a", "/_vercel/a.js", "/a/cdn-cgi/b"]);
  expect((await auditOf(site(["/"], { "index.html": home }))).found).toEqual(["link_broken /a/cdn-cgi/b"]);
});

test("a build for another host is not also blamed for each page that it does not list", async () => {
  const files = site(["/", "/a"], { "index.html": linksTo(["/a"]), "a.html": "A" });
  const { counts } = await auditOf(files, { stands_for: "https://coffee.test" });
  expect(counts).toEqual({ wrong_host: 1, other_host: 2 });
});

test("orphans are looked for only if exclude leaves no file unread", async () => {
  const files = site(["/", "/a", "/b"], {
    "index.html": linksTo(["/api/x"]),
    "menu.html": linksTo(["/a"]),
    "a.html": "A",
    "b.html": "B",
  });
  expect((await auditOf(files, { rules: { exclude: ["/api"] } })).found).toEqual(["orphan_page /b"]);
  expect((await auditOf(files, { rules: { exclude: ["/api", "/menu.html"] } })).found).toEqual([]);
});
