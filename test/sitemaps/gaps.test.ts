// What discovery cannot see is named, and never passes for a site without sitemaps.
import { expect, test } from "bun:test";
import { MAX_SITEMAP_FILES } from "../../src/base/limits.ts";
import { bookmarkAt, positionOf } from "../../src/sitemaps/walk/bookmark.ts";
import { cursorOf, runOf } from "../../src/urls/cursor.ts";
import { openScout } from "../support/scout.ts";
import {
  type Handler,
  htmlPage,
  type Route,
  redirectTo,
  series,
  serveSite,
  sitemapIndex,
  urlset,
} from "../support/site.ts";

const PAGES = urlset(["/a"]);
const LOGIN = htmlPage(
  '<form><input name="user"><input type="password"><button>Sign in</button></form>',
  "<title>Sign in</title>",
);
const BOT_CHECK = htmlPage(
  '<p>Checking your browser before you go on.</p><script src="/challenge.js"></script>',
  "<title>Just a moment...</title>",
);

async function discover(routes: Record<string, Route>) {
  using site = await serveSite(routes);
  using scout = openScout();
  const { data, meta, error } = await scout.call("discover_sitemaps", { url: site.origin });
  const found = site.pathsOf(data?.sitemaps.map(({ url }: { url: string }) => url) ?? []);
  return { found, error, isComplete: meta.coverage?.complete, said: meta.warnings?.join("\n") };
}

test.each([
  ["a bot check at 200", { "*": BOT_CHECK }, "bot check"],
  ["a bot check at 202", { "*": { ...BOT_CHECK, status: 202 } }, "bot check"],
  ["a bot check at 403", { "*": { ...BOT_CHECK, status: 403 } }, "bot check"],
  ["a redirect to a login", { "*": redirectTo("/login", 302), "/login": LOGIN }, "login"],
])("%s on every path is an error that says so", async (_, routes, cause) => {
  const { error } = await discover(routes);
  expect(error).toMatchObject({
    code: "UPSTREAM_ERROR",
    details: { reason: "blocked" },
    message: expect.stringContaining(cause),
  });
});

test("a login page at unknown paths does not affect a public sitemap", async () => {
  const routes = { "*": redirectTo("/login", 302), "/login": LOGIN, "/sitemap.xml": PAGES };
  expect(await discover(routes)).toMatchObject({ found: ["/sitemap.xml"], isComplete: true, said: "" });
});

test("a sitemap that comes with status 404 is read, and a page that does is not", async () => {
  const routes = { "*": { status: 404, body: "/not/found\n" }, "/wp-sitemap.xml": { status: 404, body: PAGES } };
  expect(await discover(routes)).toMatchObject({
    found: ["/wp-sitemap.xml"],
    said: expect.stringContaining("status 404"),
  });
});

test("WordPress's plain address is guessed, and feeds alone are said to be partial", async () => {
  const home = htmlPage("Tea", '<link rel="alternate" type="application/rss+xml" href="/feed">');
  const routes = { "/": home, "/feed": "<rss><channel><item><link>{origin}/a</link></item></channel></rss>" };
  expect((await discover(routes)).said).toContain("only recent");
  expect(await discover({ ...routes, "/?sitemap=index": PAGES })).toMatchObject({
    found: ["/?sitemap=index", "/feed"],
    said: "",
  });
});

test.each([
  ["is too long", `${`# ${"x".repeat(998)}\n`.repeat(5400)}Sitemap: /late`, "5 MiB"],
  ["names an ftp address", "Sitemap: ftp://tea.test/map.xml", "ftp://tea.test/map.xml"],
  ["fails", { status: 500 }, "unknown"],
])("a robots.txt that %s makes the answer incomplete", async (_, robots, cause) => {
  const answer = await discover({ "/robots.txt": robots, "/sitemap.xml": PAGES });
  expect(answer).toMatchObject({ found: ["/sitemap.xml"], isComplete: false, said: expect.stringContaining(cause) });
});

test("a sitemap behind a redirect that sets a cookie is read", async () => {
  const guarded: Handler = (request, response) =>
    request.headers.cookie === "seen=1"
      ? response.end("https://tea.test/a\n")
      : response.writeHead(302, { location: "/hop" }).end();
  const hop = { status: 302, headers: { location: "/sitemap.xml", "set-cookie": "seen=1; Path=/" } };
  expect((await discover({ "/sitemap.xml": guarded, "/hop": hop })).found).toEqual(["/sitemap.xml"]);
});

test("an entry that passes the reader's limits is named, and the answer incomplete", async () => {
  const images =
    "<image:image><image:loc>https://tea.test/a-rather-long-name-for-a-picture.jpg</image:loc></image:image>".repeat(
      70_000,
    );
  using site = await serveSite({ "/s": urlset([{ path: "/gallery", inner: images }]) });
  using scout = openScout();
  const { meta } = await scout.ok("list_sitemap_urls", { sitemap_url: `${site.origin}/s`, extensions: true });
  expect([meta.coverage.complete, meta.warnings]).toEqual([false, [expect.stringContaining("/gallery")]]);
});

test("long names of failing files do not make a page too large", async () => {
  const gone = series(`/${"n".repeat(7000)}`, 60);
  using site = await serveSite({ "/i": sitemapIndex(gone) });
  using scout = openScout();
  const { pages, coverage } = await scout.all("list_sitemap_urls", {
    sitemap_url: `${site.origin}/i`,
    recursive: true,
  });
  expect(coverage.sitemaps_failed).toBe(60);
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(40_000);
});

test("a walk ends at the limit on files, and names the first one that it skipped", async () => {
  const files = series("/s", 6);
  using site = await serveSite({ "/i": sitemapIndex(files), "*": PAGES });
  using scout = openScout();
  const args = { sitemap_url: `${site.origin}/i`, recursive: true };
  // A cursor from just before the limit spares the test that many downloads.
  const question = JSON.stringify(["list", args.sitemap_url, true]);
  const run = runOf((await scout.ok("list_sitemap_urls", { ...args, limit: 1 })).meta.pagination.next_cursor, question);
  const position = positionOf({ ...bookmarkAt(run.position ?? []), read: MAX_SITEMAP_FILES - 2 });
  const { urls, coverage, warnings } = await scout.all("list_sitemap_urls", {
    ...args,
    cursor: cursorOf({ ...run, position }, question),
  });
  expect([urls.length, coverage.complete, warnings]).toEqual([
    2,
    false,
    [expect.stringMatching(/\/s3: .*200,000 files/)],
  ]);
});

test("an index's child at an address that cannot be requested is missing", async () => {
  using site = await serveSite({
    "/sitemap.xml": sitemapIndex(["ftp://files.example/b.xml", "/a.xml"]),
    "/a.xml": PAGES,
  });
  using scout = openScout();
  const { coverage } = await scout.all("build_crawl_frontier", { seed_url: site.origin });
  expect(coverage).toMatchObject({ complete: false, sitemaps_failed: 1, missing: ["ftp://files.example/b.xml"] });
});

test("a file that can never be requested does not hold back removals", async () => {
  const robots = "Sitemap: ftp://files.example/b.xml\nSitemap: {origin}/sitemap.xml";
  using site = await serveSite({ "/robots.txt": robots, "/sitemap.xml": urlset(["/a", "/b"]) });
  using scout = openScout();
  await scout.ok("track_changes", { url: site.origin });
  site.routes["/sitemap.xml"] = PAGES;
  expect(site.pathsOf((await scout.all("track_changes", { url: site.origin })).urls)).toEqual(["/b"]);
});

test.each([
  ["build_crawl_frontier", "seed_url"],
  ["fetch", "url"],
])("%s names a bot check that answers robots.txt with 503", async (tool, argument) => {
  using site = await serveSite({ "*": { ...BOT_CHECK, status: 503 } });
  using scout = openScout();
  expect((await scout.error(tool, { [argument]: site.origin })).details.reason).toBe("blocked");
});

test("every sitemap that the home page names is read", async () => {
  const names = series("/maps/", 12);
  const head = names.map((name) => `<link rel="sitemap" href="${name}">`).join("");
  using site = await serveSite({
    "/": htmlPage("Home", head),
    ...Object.fromEntries(names.map((name) => [name, urlset([`${name}/page`])])),
  });
  using scout = openScout();
  expect((await scout.all("discover_sitemaps", { url: site.origin })).urls).toHaveLength(12);
});

test("a feed does not hide that the usual sitemap is blocked", async () => {
  using site = await serveSite({
    "/": htmlPage("Home", '<link rel="alternate" type="application/rss+xml" href="/feed">'),
    "/feed": '<rss version="2.0"><channel><item><link>{origin}/a</link></item></channel></rss>',
    "/sitemap.xml": BOT_CHECK,
  });
  using scout = openScout();
  expect((await scout.all("discover_sitemaps", { url: site.origin })).warnings.join()).toMatch(/only feeds.*bot check/);
});

test("rules past robots.txt's limit are named, also when the URL is a sitemap's", async () => {
  const robots = `User-agent: *\n${`# ${"x".repeat(1000)}\n`.repeat(5400)}Disallow: /a\n`;
  using site = await serveSite({ "/robots.txt": robots, "/s.xml": PAGES });
  using scout = openScout();
  const { warnings, coverage } = await scout.all("build_crawl_frontier", { seed_url: `${site.origin}/s.xml` });
  expect([warnings, coverage.complete]).toEqual([[expect.stringContaining("last rules")], false]);
});

test("a site that throttles all but its robots.txt is one error, not a warning for each guess", async () => {
  using site = await serveSite({ "/robots.txt": "", "*": { status: 429, headers: { "retry-after": "3000" } } });
  using scout = openScout();
  const warnings: string[] = [];
  const onWarning = (warning: string) => warnings.push(warning);
  const { code } = await scout.error("build_crawl_frontier", { seed_url: site.origin }, { onWarning });
  expect([code, warnings.length]).toEqual(["RATE_LIMITED", 1]);
});
