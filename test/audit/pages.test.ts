import { describe, expect, test } from "bun:test";
import { type Json, openScout } from "../support/scout.ts";
import { htmlPage, type Reply, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { audit, countsOf, ROBOTS } from "./audit.ts";

const headed = (head: string): Reply => htmlPage("Text", head);
const tagged = (value: string): Reply => ({ headers: { "x-robots-tag": value }, body: "Text" });

const ELSEWHERE = { "/new": htmlPage("New"), "/ring": redirectTo("/ring"), "/404": htmlPage("<h1>404</h1>") };

describe("check_pages", () => {
  test("a page that is what any address gets is missing, unless it is the home page", async () => {
    const home = htmlPage("Welcome to the tea shop");
    const routes = { "/sitemap.xml": urlset(["/", "/real", "/deleted"]), "/real": htmlPage("Sencha"), "*": home };
    const { counts, examples, site } = await audit(routes, { check_pages: 3 });
    expect([counts, examples("page_soft_404")[0].url]).toEqual([{ page_soft_404: 1 }, `${site.origin}/deleted`]);
  });

  test("a redirect to a missing page gives the status, and one that sets a cookie is followed", async () => {
    const routes = { "/sitemap.xml": urlset(["/a", "/b"]), "/a": redirectTo("/gone") };
    const b = [{ status: 302, headers: { location: "/b", "set-cookie": "seen=1" } }, htmlPage("B")];
    const { counts, examples } = await audit({ ...routes, "/b": b }, { check_pages: 2 });
    expect(counts).toEqual({ page_broken: 1 });
    expect(examples("page_broken")[0].detail).toMatch(/redirects to .*\/gone.*404/);
  });

  test.each<[string, Record<string, Reply | string>]>([
    [
      "robots.txt",
      {
        "/robots.txt": `User-agent: Googlebot\nAllow: /\n\nUser-agent: *\nDisallow: /a\nSitemap: {origin}/sitemap.xml`,
      },
    ],
    ["a bot check", { "/a": { status: 403, headers: { "cf-mitigated": "challenge" } } }],
    ["another host", { "/sitemap.xml": "https://tea.test/a" }],
  ])("a page kept from its verdict by %s makes the audit incomplete", async (_, routes) => {
    const { data, meta } = await audit({ "/sitemap.xml": urlset(["/a"]), ...routes }, { check_pages: 1 });
    expect([data.summary.errors, data.pages_checked, meta.coverage.complete, meta.warnings.length]).toEqual([
      0,
      0,
      false,
      1,
    ]);
  });

  test("pages are asked for unconditionally", async () => {
    const tagged = (headers: object) => ({
      headers: { etag: '"1"', "cache-control": "max-age=600", ...headers },
      body: "Text",
    });
    const page = [tagged({ "x-robots-tag": "noindex" }), tagged({})];
    using site = await serveSite({ "/robots.txt": ROBOTS, "/sitemap.xml": urlset(["/a"]), "/a": page });
    using scout = openScout();
    const counts = async () => countsOf(await scout.ok("audit_sitemaps", { url: site.origin, check_pages: 1 }));
    expect([await counts(), await counts()]).toEqual([{ page_noindex: 1 }, {}]);
    expect(site.requests.at(-1)?.headers["if-none-match"]).toBeUndefined();
  });

  test.each<[string, Reply[]]>([
    [
      "nothing",
      [
        headed('<meta name="robots" content="index, max-image-preview:none">'),
        headed('<meta name="otherbot" content="noindex"><!-- <meta name="robots" content="noindex"> -->'),
        headed('<link rel="canonical" href="?a=1&amp;b=2#top">'),
        headed('<meta http-equiv="refresh" content="300">'),
        htmlPage('<link rel="canonical" href="/elsewhere">'),
        tagged("otherbot: nofollow, noindex"),
        htmlPage("<h1>How to fix 404 Not Found</h1>", "<title>How to fix 404 Not Found | Tea</title>"),
        htmlPage(
          `<h1>What it means</h1>${"<p>Servers say so.</p>".repeat(200)}`,
          "<title>404 Not Found - a guide</title>",
        ),
        htmlPage(`<h1>The Peugeot</h1>${"<p>A fine car.</p>".repeat(200)}`, "<title>404 | Cars</title>"),
        htmlPage("<h1>Lost - not found</h1>", "<title>Lost - not found</title>"),
        { headers: { "content-type": "text/plain" }, body: '<meta name="robots" content="noindex">' },
      ],
    ],
    [
      "page_broken",
      [
        { status: 404 },
        { status: 500 },
        redirectTo("/gone"),
        redirectTo("/ring"),
        headed('<meta http-equiv="refresh" content="0; url=/gone">'),
      ],
    ],
    [
      "page_soft_404",
      [
        headed("<title>Page not found | Tea</title>"),
        htmlPage("<h1>Oops! That page can’t be found.</h1>"),
        htmlPage("<h1>Not Found | Tea</h1>", "<title>Not Found | Tea</title>"),
        htmlPage(`<h1>Tea</h1>${"<p>A long menu.</p>".repeat(200)}`, "<title>Page not found | Shop | Tea</title>"),
        headed("<title>404 – Seite nicht gefunden</title>"),
        redirectTo("/404"),
      ],
    ],
    ["hreflang_no_self", [headed('<link rel="alternate" hreflang="de" href="/de">')]],
    ["page_redirects", [redirectTo("/new"), headed('<meta http-equiv="Refresh" content="0; URL=/new">')]],
    [
      "page_noindex",
      [
        headed('<META NAME="Robots" CONTENT="NOFOLLOW,NOINDEX">'),
        headed("<meta name=googlebot content=none>"),
        tagged("max-snippet: 20, noindex"),
        tagged("otherbot: nofollow, googlebot: noindex"),
      ],
    ],
    [
      "page_not_canonical",
      [
        headed('<link href="/other" rel="Canonical">'),
        { headers: { link: '</a.css>; rel=preload, </b>; rel="canonical"' } },
      ],
    ],
  ])("finds %s", async (code, replies) => {
    const paths = replies.map((_, i) => `/p${i}?a=1&b=2`);
    const routes = Object.fromEntries(paths.map((path, i) => [path, replies[i]]));
    const { counts, data } = await audit(
      { ...routes, ...ELSEWHERE, "/sitemap.xml": urlset(paths) },
      { check_pages: 50 },
    );
    expect(counts).toEqual(code === "nothing" ? {} : { [code]: replies.length });
    expect(data.pages_checked).toBe(replies.length);
  });

  test("spreads over sections, within robots.txt and the site's own hosts", async () => {
    using other = await serveSite();
    const paths = [...series("/shop/", 500), "/blog/1", "/help/1", "/private/1", `${other.origin}/a`];
    const { site } = await audit({ "/sitemap.xml": urlset(paths), "*": htmlPage("Text") }, { check_pages: 4 });
    const sections = site.requests.flatMap(({ path }: Json) => /^\/(shop|blog|help|private)\//.exec(path)?.[1] ?? []);
    expect(sections.sort()).toEqual(["blog", "help", "shop", "shop"]);
    expect(other.requests).toEqual([]);
  });

  test("carries on when Crawl-delay outlasts the deadline, and requests each page once", async () => {
    const paths = series("/p", 4);
    using site = await serveSite({ "/robots.txt": `${ROBOTS}Crawl-delay: 0.2\n`, "/sitemap.xml": urlset(paths) });
    using scout = openScout({ deadlineMs: 300 });
    const audits: Json[] = [];
    while (!audits.at(-1)?.meta.coverage?.complete) {
      await Bun.sleep(50);
      audits.push(await scout.call("audit_sitemaps", { url: site.origin, check_pages: 4 }));
    }
    expect(audits.at(-2).meta.warnings.join()).toContain("still to be checked");
    expect(countsOf(audits.at(-1))).toEqual({ page_broken: 4 });
    expect(paths.map(site.hits)).toEqual([1, 1, 1, 1]);
  });
});

describe("a staging server", () => {
  const stagingOf = (production: string) => ({
    "/robots.txt": `User-agent: *\nDisallow: /private\nSitemap: ${production}/all\n`,
    "/all": sitemapIndex([`${production}/1`]),
    "/1": urlset([`${production}/a`, `${production}/private`]),
    "/a": headed(`<link rel="canonical" href="${production}/a">`),
  });

  test("with stands_for, is asked for everything", async () => {
    using production = await serveSite();
    const args = { stands_for: production.origin, check_pages: 5 };
    const { counts, data } = await audit(stagingOf(production.origin), args);
    expect([counts, data.pages_checked, production.requests]).toEqual([{ blocked_by_robots: 1 }, 1, []]);
  });

  test("without it, the first warning names production's files", async () => {
    using production = await serveSite({ "/all": sitemapIndex(["/gone"]) });
    const { meta } = await audit(stagingOf(production.origin));
    expect(meta.warnings.length).toBeGreaterThan(1);
    expect(meta.warnings[0]).toMatch(new RegExp(`${production.origin}/all.*stands_for`));
  });
});
