import { describe, expect, test } from "bun:test";
import { type Json, openScout, urlsOf } from "../support/scout.ts";
import { htmlPage, type Route, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { linking, treeOf } from "./pages.ts";

async function frontier(routes: Record<string, Route>, { from = "/", ...args }: Json = {}) {
  using site = await serveSite(routes);
  using scout = openScout();
  const answer = await scout.all("build_crawl_frontier", { seed_url: site.origin + from, ...args });
  const warnings = answer.warnings.map((warning) => warning.replaceAll(site.origin, ""));
  return { ...answer, warnings, site, paths: site.pathsOf(answer.urls), isComplete: answer.coverage.complete };
}

const canonical = (href: string) => ({ head: `<link rel="canonical" href="${href}">` });
const DOCS = {
  "/docs/": linking("Docs", ["a", "/shop"]),
  "/docs/a": linking("A", ["b"]),
  "/docs/b": linking("B"),
  "/shop": linking("Shop"),
};

describe("links are followed", () => {
  test("where there is no sitemap, and the answer says so once", async () => {
    const { entries, warnings, coverage, site } = await frontier(DOCS, { from: "/docs/", limit: 1 });
    expect(entries[2]).toEqual({
      url: `${site.origin}/docs/b`,
      source_sitemap: `${site.origin}/docs/a`,
      title: "B",
      found_by: "link",
    });
    expect(warnings).toEqual([expect.stringContaining("under /docs/")]);
    expect(coverage).toMatchObject({ complete: true, pages_read: 3, pages_failed: 0, pages_pending: 0, pages_left: 0 });
  });

  test.each([
    ["lists only other directories", ["/shop"], ["/shop", "/docs/", "/docs/a", "/docs/b"]],
    ["lists only the directory's own page", ["/docs/"], ["/docs/", "/docs/a", "/docs/b"]],
  ])("where the sitemap %s", async (_, listed, paths) => {
    expect((await frontier({ ...DOCS, "/sitemap.xml": urlset(listed) }, { from: "/docs/" })).paths).toEqual(paths);
  });

  test("where the declared sitemap is gone, which stays a flaw", async () => {
    const { paths, isComplete } = await frontier({ ...DOCS, "/robots.txt": "Sitemap: /gone.xml" }, { from: "/docs/" });
    expect([paths.length, isComplete]).toEqual([3, false]);
  });

  test("always, also from listed pages that nothing links to", async () => {
    const routes = { "/": linking("Home"), "/sitemap.xml": urlset(["/docs/a"]), ...DOCS };
    const { paths, warnings, pages } = await frontier(routes, { crawl: "always" });
    expect([paths, warnings, pages[0].data.skipped.duplicate]).toEqual([
      ["/docs/a", "/", "/docs/b"],
      [expect.stringContaining("leave out")],
      0,
    ]);
  });
});

describe("links are not followed", () => {
  test.each([
    ["from a page whose neighbours are listed", "/docs/b", {}],
    ["from a redirect to a listed directory", "/old/manual", {}],
    ["from a redirect to a listed directory beside it", "/manual", {}],
    ["from a sitemap's own URL", "/sitemap.xml", { crawl: "always" }],
    ["when told never", "/shop", { crawl: "never" }],
  ])("%s", async (_, from, args) => {
    const routes = {
      ...DOCS,
      "/old/manual": redirectTo("/docs/"),
      "/manual": redirectTo("/docs/"),
      "/sitemap.xml": urlset(["/docs/a"]),
    };
    const { paths, site, coverage } = await frontier(routes, { from, ...args });
    expect([paths, site.hits("/docs/a"), coverage.pages_read]).toEqual([["/docs/a"], 0, undefined]);
  });

  test("past robots.txt, nofollow, exclude or the directory, not even by a redirect", async () => {
    using other = await serveSite();
    const forbidden = ["/private", "/logout", "/skip", "/a.zip"];
    const { paths, site, isComplete } = await frontier(
      {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/": linking("Home", [...forbidden, ...series("/to/", 5), "/meta", "/header"]),
        ...Object.fromEntries([...forbidden, other.origin].map((path, i) => [`/to/${i}`, redirectTo(path)])),
        "/meta": linking("Meta", ["/hidden"], { head: '<meta name="robots" content="nofollow">' }),
        "/header": {
          ...linking("Header", ["/hidden"]),
          headers: { "content-type": "text/html", "x-robots-tag": "none" },
        },
      },
      { rules: { exclude: ["/skip"], respect_robots: false }, max_pages: 8 },
    );
    expect([paths, isComplete, other.requests]).toEqual([["/", "/meta", "/header"], true, []]);
    expect([...forbidden, "/hidden"].filter(site.hits)).toEqual([]);
  });
});

describe("an entry", () => {
  test.each([
    ["a feed", "auto", "/feed"],
    ["a sitemap", "always", "/sitemap.xml"],
  ])("is not given again when %s lists it with a tracking parameter", async (_, crawl, path) => {
    const feed = "<rss><channel><item><link>{origin}/a?utm_source=x</link></item></channel></rss>";
    const head = '<link rel="alternate" type="application/rss+xml" href="/feed">';
    const list = path === "/feed" ? feed : urlset(["/a?utm_source=x"]);
    const routes = { "/": linking("Home", ["/a"], { head }), "/a": linking("A"), [path]: list };
    expect((await frontier(routes, { crawl, limit: 1 })).paths).toEqual(["/a?utm_source=x", "/"]);
  });

  test("is found in frames, image maps and behind a refresh, and may be a document", async () => {
    const typed = (type: string) => ({ headers: { "content-type": type }, body: "x" });
    const { paths } = await frontier({
      "/": htmlPage(
        '<iframe src="/frame"></iframe><area href="/area"><a href="/stub"></a><a href="/paper"></a><a href="/photo"></a><a href="/bare"></a>',
      ),
      "/stub": htmlPage("", '<meta http-equiv="refresh" content="0; url=/real#part">'),
      "/paper": typed("application/pdf"),
      "/photo": typed("image/png"),
      "/bare": '<html><a href="/behind">on</a>',
      ...Object.fromEntries(["/frame", "/area", "/real", "/behind"].map((path) => [path, linking(path)])),
    });
    expect(paths.toSorted()).toEqual(["/", "/area", "/bare", "/behind", "/frame", "/paper", "/real"]);
  });

  test("is folded only into another spelling of its address", async () => {
    const { paths } = await frontier({
      "/": linking("Home", ["/a/index.html", "/b?page=2", "/c/", "/d", "/e"]),
      "/a/index.html": linking("A", [], canonical("/a/")),
      "/b?page=2": linking("B", ["/f"], canonical("/b")),
      "/c/": linking("C", [], canonical("/c")),
      "/d": linking("D", [], canonical("/")),
      "/e": linking("E", [], canonical("https://mirror.example/e")),
      "/f": linking("F"),
    });
    expect(paths).toEqual(["/", "/a/", "/b", "/c", "/d", "/e", "/f"]);
  });

  test("is reached through redirects that hand out a session or a cookie", async () => {
    const withCookie: Route = (request, response) =>
      request.headers.cookie
        ? response.end("<html><p>In")
        : response.writeHead(302, { location: "/b", "set-cookie": "seen=1" }).end();
    const { paths, isComplete } = await frontier({
      "/": linking("Home", ["/a", "/b"]),
      "/a": redirectTo("/a;jsessionid=F00", 302),
      "/a;jsessionid=F00": linking("A", ["/a;jsessionid=BA2"]),
      "/b": withCookie,
    });
    expect([paths, isComplete]).toEqual([["/", "/a", "/b"], true]);
  });

  test("lies under the directory that the start redirects to, or under the one that was given", async () => {
    const routes = { ...DOCS, "/": redirectTo("/docs/"), "/manual": redirectTo("/docs/") };
    expect((await frontier(routes, { from: "/manual" })).paths).toEqual(["/docs/", "/docs/a", "/docs/b"]);
    expect((await frontier(routes)).paths).toEqual(["/docs/", "/docs/a", "/shop", "/docs/b"]);
  });

  test("is no login that a link redirects to, but may be one that is linked itself", async () => {
    const login = htmlPage(
      '<h1>Sign in</h1><form><input name="user"><input type="password"></form>',
      "<title>Sign in</title>",
    );
    const routes = { "/": linking("Home", ["/account"]), "/account": redirectTo("/login", 302), "/login": login };
    expect(await frontier(routes)).toMatchObject({ paths: ["/"], isComplete: true });
    const linked = { ...routes, "/": linking("Home", ["/account", "/login"]) };
    expect(await frontier(linked)).toMatchObject({ paths: ["/", "/login"], isComplete: true });
    await expect(frontier(routes, { from: "/account" })).rejects.toThrow("blocked");
  });

  test("is filtered by include, while other pages are read for their links", async () => {
    expect((await frontier(DOCS, { from: "/docs/", rules: { include: ["/docs/b"] } })).paths).toEqual(["/docs/b"]);
  });
});

describe("what is missing is named", () => {
  test.each([
    ["is missing", { status: 404 }],
    ["needs JavaScript", htmlPage('<div id="root"></div><script src="/app.js"></script>')],
  ])("a start page that %s", async (cause, route) => {
    const { warnings, isComplete } = await frontier({ "/": route });
    expect([warnings.join(), isComplete]).toEqual([expect.stringContaining(cause), true]);
  });

  test("a start page that is blocked", async () => {
    const { warnings, isComplete } = await frontier({ "/": { status: 403 } });
    expect([warnings.join(), isComplete]).toEqual([expect.stringContaining("HTTP 403"), false]);
  });

  test("a page that fails, but not one that is gone", async () => {
    const statuses = [501, 400, 401, 403, 404, 410];
    const routes = Object.fromEntries(statuses.map((status) => [`/${status}`, { status }]));
    const { coverage, warnings, site } = await frontier({ "/": linking("Home", Object.keys(routes)), ...routes });
    expect(coverage).toMatchObject({ complete: false, pages_failed: 1, missing: [`${site.origin}/501`] });
    expect(warnings[1]).toStartWith("/501 could not be read");
  });

  test("the rest of a site that has begun to turn us away", async () => {
    const challenge = { status: 403, headers: { "cf-mitigated": "challenge" } };
    const pages = series("/n/", 200);
    const { site, coverage, warnings } = await frontier(
      { "/": linking("Home", pages), ...Object.fromEntries(pages.map((path) => [path, challenge])) },
      { limit: 1000 },
    );
    expect(pages.filter(site.hits).length).toBeLessThan(80);
    expect([coverage.complete, coverage.pages_failed + coverage.pages_left, warnings.join()]).toEqual([
      false,
      200,
      expect.stringContaining("in a row"),
    ]);
  });

  test("pages past the cap, which is exact", async () => {
    const capped = await frontier(treeOf(60), { max_pages: 59 });
    expect([capped.paths.length, capped.site.hits("/n/59"), capped.isComplete, capped.coverage.pages_left]).toEqual([
      59,
      0,
      false,
      1,
    ]);
    expect(capped.warnings[1]).toContain("max_pages");
    expect((await frontier(treeOf(60), { max_pages: 60 })).isComplete).toBe(true);
  });

  test("a crawl that is too large for us", async () => {
    using scout = openScout();
    const { message } = await scout.error("outline_site", { url: "localhost", max_pages: 200_001 });
    expect(message).toMatch(/200000.*Scrapy-Redis or Crawlee/);
  });
});

describe("across calls", () => {
  test.each(["auto", "always"])(
    "a cursor passes from sitemaps to links on any replica, with crawl %s",
    async (crawl) => {
      const listed = crawl === "always" ? ["/n/3", "/orphan"] : ["/"];
      using site = await serveSite({
        ...treeOf(40),
        "/sitemap.xml": sitemapIndex(["/1.xml", "/2.xml"]),
        "/1.xml": urlset(listed),
        "/2.xml": urlset(series("https://other.example/", 5)),
        "/orphan": linking("Orphan", ["/behind"]),
        "/behind": linking("Behind"),
      });
      using whole = openScout();
      const expected = await whole.all("build_crawl_frontier", { seed_url: site.origin, crawl });
      const pages: Json[] = [];
      do {
        using replica = openScout();
        const cursor = pages.at(-1)?.meta.pagination.next_cursor;
        pages.push(
          await replica.ok("build_crawl_frontier", { seed_url: site.origin, crawl, limit: pages.length + 1, cursor }),
        );
      } while (pages.at(-1).meta.pagination.next_cursor);
      expect(pages.flatMap(urlsOf)).toEqual(expected.urls);
      expect(pages.at(-1).meta.coverage).toEqual(expected.coverage);
      expect(expected.urls).toHaveLength(crawl === "always" ? 47 : 45);
    },
  );

  test("replicas agree on the directory of a page that has nothing below it", async () => {
    using site = await serveSite({
      ...DOCS,
      "/docs/a": linking("A", series("/docs/", 4)),
      "/sitemap.xml": urlset(["/docs/b"]),
      ...Object.fromEntries(series("/docs/", 4).map((path) => [path, linking(path)])),
    });
    const pages: Json[] = [];
    do {
      using replica = openScout();
      const cursor = pages.at(-1)?.meta.pagination.next_cursor;
      pages.push(
        await replica.ok("build_crawl_frontier", {
          seed_url: `${site.origin}/docs/a`,
          crawl: "always",
          limit: 1,
          cursor,
        }),
      );
    } while (pages.at(-1).meta.pagination.next_cursor);
    expect(site.pathsOf(pages.flatMap(urlsOf))).toEqual(["/docs/b", "/docs/a", ...series("/docs/", 4)]);
  });

  test("a first page requests little more than it gives", async () => {
    using site = await serveSite(treeOf(500));
    using scout = openScout();
    const { meta } = await scout.ok("build_crawl_frontier", { seed_url: site.origin, limit: 10 });
    await Bun.sleep(100);
    expect(site.requests.filter(({ path }) => path.startsWith("/n/")).length).toBeLessThan(45);
    expect([meta.coverage.complete, meta.coverage.pages_pending > 0]).toEqual([true, true]);
  });

  test("a replica that has only caught up by the deadline gives a cursor, and no error", async () => {
    using site = await serveSite(treeOf(30));
    using first = openScout();
    using second = openScout();
    const gate = Promise.withResolvers<void>();
    Object.assign(site.routes["/n/20"], { after: () => gate.promise });
    const args = { seed_url: site.origin, limit: 20 };
    const cursor = (await first.ok("build_crawl_frontier", args)).meta.pagination.next_cursor;
    const { data, meta } = await second.ok("build_crawl_frontier", { ...args, cursor }, { deadlineMs: 1500 });
    expect([data.frontier, meta.coverage.complete]).toEqual([[], false]);
    gate.resolve();
    const rest = await second.ok("build_crawl_frontier", { ...args, cursor: meta.pagination.next_cursor });
    expect(site.pathsOf(urlsOf(rest))).toEqual(series("/n/", 10, 20));
  });

  test("an outline that meets the deadline is carried on, and a search shares its downloads", async () => {
    using site = await serveSite(treeOf(30));
    using scout = openScout();
    const gate = Promise.withResolvers<void>();
    Object.assign(site.routes["/n/20"], { after: () => gate.promise });
    const partial = await scout.ok("outline_site", { url: site.origin }, { deadlineMs: 1500 });
    expect([partial.data.total_urls, partial.meta.coverage.complete]).toEqual([20, false]);
    gate.resolve();
    const whole = await scout.ok("outline_site", { url: site.origin });
    expect([whole.data.total_urls, whole.meta.coverage.complete]).toEqual([30, true]);
    expect((await scout.ok("search_site", { url: site.origin, query: "node 17" })).data.results[0].title).toBe(
      "Node 17",
    );
    expect([site.hits("/n/20"), site.hits("/n/17")]).toEqual([1, 1]);
  });

  test("a Crawl-delay that outlasts a call leaves its pages for the next", async () => {
    using site = await serveSite({ ...treeOf(6), "/robots.txt": "User-agent: *\nCrawl-delay: 0.4" });
    using scout = openScout({ deadlineMs: 1200 });
    const { urls, pages, coverage } = await scout.all("build_crawl_frontier", { seed_url: site.origin });
    expect([urls.length, pages.length > 1, coverage.complete]).toEqual([6, true, true]);
    const times = site.requests.filter(({ path }) => path.startsWith("/n/")).map(({ at }) => at);
    expect(times[4] - times[0]).toBeGreaterThan(1400);
  });
});
