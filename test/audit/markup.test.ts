import { describe, expect, test } from "bun:test";
import type { Json } from "../support/scout.ts";
import { htmlPage, redirectTo, urlset } from "../support/site.ts";
import { alternate, audit, extended, linksTo } from "./audit.ts";
import { auditOf, type Files, site } from "./folder.ts";

const foundIn = async (home: string, files: Files = {}, args: Json = {}) =>
  (await auditOf(site(["/"], { "index.html": home, ...files }), args)).found;

test.each([
  ['<p style="background: URL( &quot;/a.png&quot; )">', "link_broken /a.png"],
  ["<style>p { background: image-set('/a.png' 1x) }</style>", "link_broken /a.png"],
  ['<img data-srcset="/a.png 2x">', "link_broken /a.png"],
  ['<div class="lazy" data-bg="/a.png"></div>', "link_broken /a.png"],
  ['<video data-poster="/a.png"></video>', "link_broken /a.png"],
  ['<link rel="preload" as="image" imagesrcset="/a.png 2x">', "link_broken /a.png"],
  ['<amp-img src="/a.png"></amp-img>', "link_broken /a.png"],
  ['<meta name="twitter:image" content="{origin}/a.png">', "link_broken /a.png"],
  ['<svg><use href="/a.svg#cup"/></svg>', "link_broken /a.svg"],
  ['<meta http-equiv="refresh" content="5; url=/a">', "link_broken /a"],
  ['<script src="/"></script>', "link_broken /"],
  ['<a href="htps://tea.test/">', "link_invalid htps://tea.test/"],
  ['<a href="https//tea.test/">', "link_invalid https//tea.test/"],
  ['<a href="https://https://cup.test/">', "link_invalid https://https://cup.test/"],
  ['<a href="http://host:port/">', "link_invalid http://host:port/"],
  ['<img src="C:\\cup.png">', "link_invalid C:\\cup.png"],
  ['<img src="http://192.168.0.4/a.png">', "wrong_host http://192.168.0.4/a.png"],
  ['<script src="http://localhost/a.js"></script><a href="/">', "wrong_host http://localhost/a.js"],
  ['<script src="http://tea.test/a.js"></script>', "mixed_content http://tea.test/a.js"],
  ['<iframe src="http://tea.test/a"></iframe>', "mixed_content http://tea.test/a"],
  ["<style>@import 'http://cup.test/a.css';</style>", "mixed_content http://cup.test/a.css"],
  ['<a href="http://localhost:1313/a">the guide</a>', "link_to_development http://localhost:1313/a"],
  ['<link rel="alternate" hreflang="en_US" href="/">', "invalid_hreflang /"],
  ['<script type="application/ld+json">{"a":1,}</script>', "json_ld_invalid /"],
])("%s is one finding", async (home, finding) => {
  expect(await foundIn(home)).toEqual([finding]);
});

test.each([
  '<a href="mailto:a@tea.test"><a href="ssh://tea.test"><a href="ftp://tea.test"><a href="javascript:go()"><a href="irc://[">',
  '<a href="http://localhost:3000/">open <code>localhost:3000</code></a>',
  '<script src="//cup.test/a.js"></script><img src="http://cup.test/a.png"><a href="http://cup.test/">',
  '<meta http-equiv="Content-Security-Policy" content="upgrade-insecure-requests"><script src="http://cup.test/a.js"></script>',
  '<div data-src="/api/teas" data-bg="#fff"></div><section data-background="dark"></section>',
  '<img data-src="/cup-{width}.png" src="#"><svg><use href="#cup"/><path style="fill:url(#a)"/></svg><object data="/"></object>',
  '<template><img src="/blank.png"></template><link rel="canonical" href="/">',
  `<style>/* url(a.png) */ @namespace url(b); p::after { content: "url(c.png)"; --d: url(d.png) } .bg-\\[url\\(e\\)\\] {}
   @font-face { src: url(f.eot?#iefix), url(f.svg#f) format("svg") } i { mask: url("data:image/svg+xml,<a b='url(g)'/>") }</style>`,
])("%s is none", async (home) => {
  expect(await foundIn(home)).toEqual([]);
});

test("a dead canonical address is no broken link too, unless its code is left out", async () => {
  const home = '<link rel="canonical" href="/gone">';
  const [files, ignore] = [{ "a.html": linksTo(["/gone"]) }, ["page_not_canonical"]];
  expect(await foundIn(home, files, { ignore })).toEqual(["canonical_broken /gone"]);
  expect(await foundIn(home, files, { ignore: [...ignore, "canonical_broken"] })).toEqual(["link_broken /gone"]);
});

test("the style sheets that pages use are read, with their imports", async () => {
  const files = {
    "css/a.css": "@import 'b.css';",
    "css/b.css": "\np { background: url(cup.png) }",
    "unused.css": "@import 'x';",
  };
  const { examples } = await auditOf(
    site(["/"], { "index.html": '<link rel="stylesheet" href="/css/a.css?v=1">', ...files }),
  );
  expect(examples).toMatchObject([
    { url: "https://tea.test/css/cup.png", sitemap: expect.stringContaining("b.css"), line: 2 },
  ]);
});

test("a title is missing or repeated only among pages that compete in a search", async () => {
  const titled = (head = "") => `${head}<title>Tea</title>`;
  const { found } = await auditOf(
    {
      "sitemap.xml": extended([
        ...["/", "/a", "/de", "/copy", "/bare", "/app"],
        ...["/gb", "/us"].map((path) => ({ path, inner: alternate("en-GB", "/gb") + alternate("en-US", "/us") })),
      ]),
      "index.html": titled(),
      "a.html": titled(),
      "de.html": titled('<html lang="de">'),
      "copy.html": titled('<link rel="canonical" href="/a">'),
      "bare.html": "<h1>Tea</h1><svg><title>Cup</title></svg>",
      "app.html": '<div id="app"></div><script>draw()</script>',
      "gb.html": "<title>Colour</title>",
      "us.html": "<title>Colour</title>",
    },
    { ignore: ["not_in_robots", "orphan_page", "page_not_canonical"], checksTitles: true },
  );
  expect(found).toEqual(["title_missing /bare", "title_duplicate /a"]);
});

test("an alternate in HTML must link back, there or in a sitemap", async () => {
  const names = (...tags: string[]) =>
    tags.map((tag) => `<link rel="alternate" hreflang="${tag}" href="/${tag}">`).join("");
  const files = { "en.html": names("en", "de", "fr"), "de.html": names("de", "en"), "fr.html": "Thé" };
  const { examples } = await auditOf(site(["/en", "/de", "/fr"], files), { ignore: ["orphan_page"] });
  expect(examples).toMatchObject([{ code: "hreflang_not_returned", detail: expect.stringContaining("/fr ") }]);
});

describe("on a live site", () => {
  const crawl = (routes: Json, args: Json = {}) =>
    audit({ "/sitemap.xml": urlset(["/"]), ...routes }, { check_links: true, ignore: ["page_not_listed"], ...args });
  const css = (body: string) => ({ body, headers: { "content-type": "text/css" } });

  test("style sheets are read, and a file that answers with a page is broken", async () => {
    const { examples, site } = await crawl({
      "/": htmlPage('<link rel="stylesheet" href="/a.css"><img src="/photo"><script src="/code"></script>'),
      "/a.css": redirectTo("/v2/a.css"),
      "/v2/a.css": css("@import url(b.css);"),
      "/v2/b.css": css("p { background: url(cup.png) }"),
      "/photo": htmlPage("<h1>A photo</h1>"),
      "/code": { body: "draw()", headers: { "content-type": "text/html" } },
    });
    expect(examples("link_broken").map(({ url }) => url.replace(site.origin, ""))).toEqual(["/photo", "/v2/cup.png"]);
  });

  test("three redirects are a chain, and two are not", async () => {
    const hops = { "/1": redirectTo("/2"), "/2": redirectTo("/3"), "/3": redirectTo("/end"), "/end": htmlPage("Tea") };
    const { counts, examples, site } = await crawl({ "/": htmlPage(linksTo(["/1", "/2"])), ...hops });
    expect([counts, examples("redirect_chain")[0].url]).toEqual([{ redirect_chain: 1 }, `${site.origin}/1`]);
  });

  test("staging may name itself over http, but not what production would load", async () => {
    const home = '<script src="{origin}/a.js"></script><script src="http://cup.test/a.js"></script>';
    const routes = { "/sitemap.xml": urlset(["https://tea.test/"]), "/": htmlPage(home), "/a.js": "draw()" };
    expect((await crawl(routes, { stands_for: "https://tea.test" })).counts).toEqual({ mixed_content: 1 });
  });

  test("a sample of pages shows the faults of their markup, and asks for nothing that they name", async () => {
    const home = htmlPage('<img src="http://localhost:9/a.png"><img src="/b.png">');
    const { counts, site } = await crawl({ "/": home }, { check_links: false, check_pages: 1 });
    expect([counts, site.hits("/b.png")]).toEqual([{ wrong_host: 1 }, 0]);
  });
});
