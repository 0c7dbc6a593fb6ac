import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { type Json, openScout, urlsOf } from "../support/scout.ts";
import { htmlPage, type Route, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const [LIST, FRONTIER] = ["list_sitemap_urls", "build_crawl_frontier"];
const cursorOf = (page: Json) => page.meta.pagination.next_cursor;

test("a failed child is named, the rest is returned, and later pages still say so", async () => {
  using site = await serveSite({
    "/i": sitemapIndex(["/1", "/gone", "/2"]),
    "/1": urlset(["/a"]),
    "/2": urlset(["/b", "/c"]),
  });
  using scout = openScout();
  const { urls, pages } = await scout.all(LIST, { sitemap_url: `${site.origin}/i`, recursive: true, limit: 2 });
  expect(site.pathsOf(urls)).toEqual(["/a", "/b", "/c"]);
  expect(pages[0].meta).toMatchObject({
    warnings: [expect.stringMatching(/\/gone.*404/)],
    coverage: { complete: false, sitemaps_read: 3, sitemaps_failed: 1, missing: [`${site.origin}/gone`] },
  });
  expect([pages[1].meta.coverage.complete, pages[1].data.is_index, pages[1].meta.warnings.length]).toEqual([
    false,
    true,
    1,
  ]);
});

test("every one of many failed children is named on some page", async () => {
  using site = await serveSite({ "/i": sitemapIndex(series("/gone", 130)) });
  using scout = openScout();
  const { pages } = await scout.all(LIST, { sitemap_url: `${site.origin}/i`, recursive: true });
  expect(site.pathsOf(pages.flatMap(({ meta }) => meta.coverage.missing ?? []))).toEqual(series("/gone", 130));
  expect([pages[0].meta.warnings.length, pages[0].meta.warnings.at(-1)]).toEqual([
    21,
    "30 more warnings are left out.",
  ]);
});

test("an entry named like a sitemap is tried as one, and is a page if it is not", async () => {
  const listed = ["/a", "/sitemap-2.xml", "/about-sitemap.xml", "/sitemap.xml", "/z"];
  using site = await serveSite({
    "/sitemap.xml": urlset(listed),
    "/sitemap-2.xml": urlset(["/b"]),
    "/about-sitemap.xml": htmlPage("About"),
  });
  using scout = openScout();
  const list = async (recursive: boolean) =>
    site.pathsOf((await scout.all(LIST, { sitemap_url: `${site.origin}/sitemap.xml`, recursive, limit: 1 })).urls);
  expect(await list(true)).toEqual(["/a", "/b", "/about-sitemap.xml", "/z"]);
  expect(await list(false)).toEqual(listed);
});

test("indexes are followed ten deep and no further", async () => {
  using site = await serveSite(
    Object.fromEntries(
      series("", 14).flatMap((n) => [
        [`/i${n}`, sitemapIndex([`/s${n}`, `/i${Number(n) + 1}`])],
        [`/s${n}`, urlset([`/p${n}`])],
      ]),
    ),
  );
  using scout = openScout();
  const { urls, warnings, coverage } = await scout.all(LIST, {
    sitemap_url: `${site.origin}/i0`,
    recursive: true,
    limit: 1,
  });
  expect([site.pathsOf(urls), coverage.complete]).toEqual([series("/p", 10), false]);
  expect(warnings.join()).toContain("limit of 10");
});

test("a connection that keeps breaking gives what arrived, and is not cached", async () => {
  const breaking: Route = (_, response) => {
    response
      .writeHead(200, { "content-length": 9999 })
      .write(site.fill("{origin}/a\n{origin}/hal"), () => setTimeout(() => response.socket?.end(), 100));
  };
  using site = await serveSite({ "/s": [breaking, breaking, breaking, urlset(["/a", "/half"])] });
  using scout = openScout();
  const list = () => scout.all(LIST, { sitemap_url: `${site.origin}/s` });
  const { urls, coverage } = await list();
  expect([site.pathsOf(urls), coverage.complete]).toEqual([["/a"], false]);
  expect(site.pathsOf((await list()).urls)).toEqual(["/a", "/half"]);
});

describe("cursors", () => {
  /** Files that list pages, list one another, or redirect, with every kind of overlap. */
  const file = fc.oneof(
    { weight: 3, arbitrary: fc.record({ pages: fc.array(fc.nat(15), { maxLength: 6 }) }) },
    fc.record({ children: fc.array(fc.nat(8), { maxLength: 5 }) }),
    fc.record({ movedTo: fc.nat(8) }),
  );
  const turn = fc.record({ replica: fc.nat(3), limit: fc.integer({ min: 1, max: 5 }), isRepeated: fc.boolean() });

  test("give the same answer over any replicas, limits and repeats", async () => {
    using site = await serveSite();
    const shapes = fc.tuple(
      fc.array(file, { minLength: 8, maxLength: 8 }),
      fc.array(turn, { minLength: 1, maxLength: 9 }),
    );
    const property = fc.asyncProperty(shapes, async ([files, turns]) => {
      site.routes["/robots.txt"] = "Sitemap: /f0\nSitemap: /f1";
      site.routes["/sitemap.xml"] = sitemapIndex(series("/f", 8).reverse());
      for (const [n, shape] of files.entries()) {
        if ("pages" in shape) site.routes[`/f${n}`] = urlset(shape.pages.map((page) => `/p${page}`));
        else
          site.routes[`/f${n}`] =
            "children" in shape
              ? sitemapIndex(shape.children.map((child) => `/f${child}`))
              : redirectTo(`/f${shape.movedTo}`);
      }
      const questions = [
        [FRONTIER, { seed_url: site.origin }],
        [LIST, { sitemap_url: `${site.origin}/sitemap.xml`, recursive: true }],
        ["discover_sitemaps", { url: site.origin }],
      ] as const;
      for (const [tool, args] of questions) {
        using opened = new DisposableStack();
        const newReplica = () => opened.use(openScout());
        const replicas = [newReplica(), newReplica(), newReplica()];
        const whole = await newReplica().ok(tool, { ...args, limit: 1000 });
        const paged: string[] = [];
        let page: Json;
        for (let n = 0; n === 0 || cursorOf(page); n++) {
          const { replica, limit, isRepeated } = turns[n % turns.length];
          const scout = replicas[replica] ?? newReplica();
          const cursor = page && cursorOf(page);
          if (isRepeated) await scout.ok(tool, { ...args, cursor, limit: 7 - limit });
          page = await scout.ok(tool, { ...args, cursor, limit });
          expect(page.meta.warnings.join()).not.toMatch(/changed|repeated/);
          paged.push(...urlsOf(page));
        }
        expect(paged).toEqual(urlsOf(whole));
        expect(page.meta.coverage.sitemaps_read).toBe(whole.meta.coverage.sitemaps_read);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 15 });
  });

  test.each([
    ["entries were added before it", ["/new", "/a", "/b", "/c", "/d"], ["/c", "/d"]],
    ["the last entry returned was removed", ["/a", "/c", "/d"], ["/c", "/d"]],
    ["both neighbours were removed", ["/a", "/d"], ["/a", "/d"]],
  ])("lose nothing when %s", async (_, changed, expected) => {
    using site = await serveSite({ "/s": urlset(["/a", "/b", "/c", "/d"]) });
    const args = { sitemap_url: `${site.origin}/s`, limit: 2 };
    const cursor = cursorOf(await openScout().ok(LIST, args));
    site.routes["/s"] = urlset(changed);
    const { urls, warnings } = await openScout().all(LIST, { ...args, cursor });
    expect([site.pathsOf(urls), warnings]).toEqual([expected, [expect.stringContaining("changed between pages")]]);
  });

  test("find their file again in an index that has changed", async () => {
    using site = await serveSite({
      "/sitemap.xml": sitemapIndex(["/1", "/2"]),
      "/0": urlset(["/x"]),
      "/1": urlset(["/a"]),
      "/2": urlset(["/b", "/a", "/c"]),
    });
    const args = { seed_url: site.origin, limit: 2 };
    const cursor = cursorOf(await openScout().ok(FRONTIER, args));
    site.routes["/sitemap.xml"] = sitemapIndex(["/0", "/1", "/2"]);
    const { urls, warnings } = await openScout().all(FRONTIER, { ...args, cursor });
    expect([site.pathsOf(urls), warnings.length > 0]).toEqual([["/c"], true]);
  });

  test("neither repeat nor lose entries when another replica meets a truncated copy", async () => {
    const flaky = (paths: string[]) => [urlset(paths), urlset(paths).slice(0, 140), urlset(paths)];
    using site = await serveSite({
      "/sitemap.xml": sitemapIndex(["/1", "/2"]),
      "/1": flaky(["/a", "/b"]),
      "/2": flaky(["/c", "/d", "/b"]),
    });
    const args = { seed_url: site.origin, limit: 3 };
    const cursor = cursorOf(await openScout().ok(FRONTIER, args));
    const { urls, warnings } = await openScout().all(FRONTIER, { ...args, cursor });
    expect([site.pathsOf(urls), warnings]).toEqual([["/d"], []]);
  });

  test("keep the copy that they began with, even after a refresh", async () => {
    using site = await serveSite({
      "/s": [{ body: urlset(["/a", "/b"]), headers: { "cache-control": "no-store" } }, urlset(["/x", "/y"])],
    });
    using scout = openScout();
    const args = { sitemap_url: `${site.origin}/s`, limit: 1 };
    const cursor = cursorOf(await scout.ok(LIST, args));
    expect(site.pathsOf(urlsOf(await scout.ok(LIST, { ...args, refresh: true })))).toEqual(["/x"]);
    const { urls, warnings } = await scout.all(LIST, { ...args, cursor });
    expect([site.pathsOf(urls), warnings]).toEqual([["/b"], []]);
  });

  test("are refused when damaged or used with other arguments", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/a", "/b"]) });
    using scout = openScout();
    const cursor = cursorOf(await scout.ok(FRONTIER, { seed_url: site.origin, limit: 1 }));
    for (const args of [
      { cursor: cursor.slice(0, -4) },
      { cursor, rules: { include: ["b"] } },
      { cursor: "A".repeat(5000) },
    ]) {
      expect((await scout.error(FRONTIER, { seed_url: site.origin, ...args })).details.reason).toBe("bad_cursor");
    }
  });
});

describe("deadlines", () => {
  async function siteWithHeldFile() {
    const held = Promise.withResolvers<void>();
    const site = await serveSite({
      "/sitemap.xml": sitemapIndex(["/1", "/2", "/3"]),
      "/1": urlset(["/tea/a"]),
      "/2": { body: urlset(["/tea/b", "/tea/a"]), after: () => held.promise },
      "/3": urlset(["/tea/c"]),
    });
    return Object.assign(site, { release: held.resolve });
  }

  test("a page ends at the deadline with a cursor, and the download goes on", async () => {
    using site = await siteWithHeldFile();
    using scout = openScout({ deadlineMs: 500 });
    const first = await scout.ok(FRONTIER, { seed_url: site.origin });
    expect(first.meta).toMatchObject({
      coverage: { complete: false, sitemaps_pending: 2 },
      warnings: [expect.stringContaining("cursor")],
    });
    const args = { seed_url: site.origin, cursor: cursorOf(first) };
    expect((await scout.error(FRONTIER, args)).code).toBe("TIMEOUT");
    site.release();
    const rest = await scout.all(FRONTIER, args);
    expect([site.pathsOf([...urlsOf(first), ...rest.urls]), rest.coverage.complete, site.hits("/2")]).toEqual([
      ["/tea/a", "/tea/b", "/tea/c"],
      true,
      1,
    ]);
  });

  test.each([
    ["outline_site", (url: string) => ({ url }), (data: Json) => data.total_urls],
    ["search_site", (url: string) => ({ url, query: "tea", refresh: true }), (data: Json) => data.total_matches],
    [FRONTIER, (seed_url: string) => ({ seed_url, rules: { order: "priority" } }), (data: Json) => data.total_urls],
  ])("%s resumes when called again", async (tool, argsFor, countIn) => {
    using site = await siteWithHeldFile();
    using scout = openScout({ deadlineMs: 500 });
    const first = await scout.ok(tool, argsFor(site.origin));
    expect([countIn(first.data), first.meta.coverage.complete]).toEqual([1, false]);
    expect(first.meta.warnings.join()).toContain("call again");
    site.release();
    const second = await scout.ok(tool, argsFor(site.origin));
    expect([countIn(second.data), second.meta.coverage.complete, site.hits("/1")]).toEqual([3, true, 1]);
    expect(second.meta.warnings.join()).not.toContain("call again");
  });

  test("a cursor never skips a throttled file", async () => {
    using site = await serveSite({
      "/sitemap.xml": sitemapIndex(["/1", "/2"]),
      "/1": urlset(["/a"]),
      "/2": { status: 429, headers: { "retry-after": "600" }, after: () => Bun.sleep(100) },
    });
    using scout = openScout();
    const first = await scout.ok(FRONTIER, { seed_url: site.origin });
    expect(first.meta.coverage).toMatchObject({ complete: false, sitemaps_failed: 0, sitemaps_pending: 1 });
    const args = { seed_url: site.origin, cursor: cursorOf(first) };
    expect((await scout.error(FRONTIER, args)).details.retry_after).toBeGreaterThan(500);
    site.routes["/2"] = urlset(["/b"]);
    expect(site.pathsOf((await openScout().all(FRONTIER, args)).urls)).toEqual(["/b"]);
  });
});

describe("the cache", () => {
  test("downloads a file once for all tools and callers", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
    using scout = openScout();
    await Promise.all([scout.ok(FRONTIER, { seed_url: site.origin }), scout.ok("outline_site", { url: site.origin })]);
    await scout.ok(LIST, { sitemap_url: `${site.origin}/sitemap.xml` });
    await scout.ok("discover_sitemaps", { url: site.origin });
    expect([site.hits("/sitemap.xml"), site.hits("/robots.txt"), site.hits("/sitemap_index.xml")]).toEqual([1, 1, 1]);
  });

  test("revalidates what is stale, and dates the answer by its oldest copy", async () => {
    const headers = { "last-modified": "Thu, 01 Jan 2026 00:00:00 GMT", "cache-control": "max-age=0" };
    using site = await serveSite({
      "/stale": [{ body: urlset(["/a"]), headers }, { status: 304 }],
      "/fresh": urlset(["/a"]),
    });
    using scout = openScout();
    const list = (path: string) => scout.ok(LIST, { sitemap_url: site.origin + path });
    const [stale, fresh] = [await list("/stale"), await list("/fresh")];
    await Bun.sleep(5);
    expect((await list("/fresh")).meta.retrieved_at).toBe(fresh.meta.retrieved_at);
    const again = await list("/stale");
    expect([again.data, again.meta.retrieved_at > stale.meta.retrieved_at]).toEqual([stale.data, true]);
    expect(site.requests.at(-1)?.headers["if-modified-since"]).toBe(headers["last-modified"]);
  });
});
