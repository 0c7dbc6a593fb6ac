// Paging a site that changes: a URL that is listed throughout comes once, or the answer says that it is incomplete.
import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { type Json, openScout, type Scout, urlsOf } from "../support/scout.ts";
import { type Handler, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const [LIST, FRONTIER] = ["list_sitemap_urls", "build_crawl_frontier"];

/** A blog whose generator splits its posts into files anew at every change. */
async function serveBlog(
  count: number,
  perFile: number,
  headers: Record<string, string> = { "cache-control": "no-cache" },
) {
  const blog = { posts: series("/post/", count), perFile, prefix: "/s", isReversed: false, downloads: 0 };
  const textAt = (path: string) => {
    const names = series(blog.prefix, Math.ceil(blog.posts.length / blog.perFile));
    if (path === "/sitemap.xml") return sitemapIndex(blog.isReversed ? names.toReversed() : names);
    const start = names.indexOf(path) * blog.perFile;
    return start < 0 ? undefined : urlset(blog.posts.slice(start, start + blog.perFile));
  };
  const answer: Handler = (request, response) => {
    const text = textAt(request.url ?? "");
    if (text === undefined) return response.writeHead(404).end();
    const etag = `"${Bun.hash(text)}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304, { ...headers, etag }).end();
    blog.downloads++;
    response.writeHead(200, { ...headers, etag }).end(site.fill(text));
  };
  const site = await serveSite({ "*": answer });
  return Object.assign(site, { blog });
}

type Site = Awaited<ReturnType<typeof serveBlog>>;
type Blog = Site["blog"];

/** `between` runs after each page, and gives the replica for the next. */
async function pageThrough(site: Site, tool: string, limit: number, first: Scout, between: (turn: number) => Scout) {
  const url = `${site.origin}/sitemap.xml`;
  const args = tool === LIST ? { sitemap_url: url, recursive: true, limit } : { seed_url: url, limit };
  const [got, warnings] = [[], []] as string[][];
  let throughout = [...site.blog.posts];
  let page: Json;
  for (let [turn, scout] = [0, first]; ; turn++) {
    page = await scout.ok(tool, { ...args, cursor: page?.meta.pagination.next_cursor });
    got.push(...site.pathsOf(urlsOf(page)));
    warnings.push(...page.meta.warnings);
    if (!page.meta.pagination.next_cursor) break;
    // Files that were started ahead arrive before the site changes.
    await Bun.sleep(3);
    scout = between(turn);
    throughout = throughout.filter((path) => site.blog.posts.includes(path));
  }
  const lost = throughout.filter((path) => !got.includes(path));
  return { lost, repeats: got.length - new Set(got).size, isComplete: page.meta.coverage.complete, warnings };
}

const CHANGES: Record<string, (blog: Blog, at: number, to: number) => unknown> = {
  added: (blog, at) =>
    blog.posts.splice(at % blog.posts.length, 0, `/new/${blog.downloads}-${blog.posts.length}-${at}`),
  deleted: (blog, at) => blog.posts.splice(at % blog.posts.length, 1),
  moved: (blog, at, to) =>
    blog.posts.splice(to % blog.posts.length, 0, ...blog.posts.splice(at % blog.posts.length, 1)),
  "split anew": (blog, at) => Object.assign(blog, { perFile: 3 + (at % 5) }),
  reordered: (blog) => Object.assign(blog, { isReversed: !blog.isReversed }),
  renamed: (blog) => Object.assign(blog, { prefix: `${blog.prefix}x` }),
};

describe("one change after the first page", () => {
  const changedOnce = async (tool: string, change: string, replicas: Scout[]) => {
    using site = await serveBlog(60, 4);
    return await pageThrough(site, tool, 6, replicas[0], (turn) => {
      if (turn === 0) CHANGES[change](site.blog, 0, 58);
      return replicas[1];
    });
  };

  test.each(Object.keys(CHANGES))("loses no frontier entry on one replica: %s", async (change) => {
    using scout = openScout();
    expect(await changedOnce(FRONTIER, change, [scout, scout])).toEqual({
      lost: [],
      repeats: 0,
      isComplete: true,
      warnings: [],
    });
  });

  test.each(["added", "deleted", "moved", "reordered", "renamed"])(
    "makes a list say to start again: %s",
    async (change) => {
      using scout = openScout();
      const { isComplete, warnings } = await changedOnce(LIST, change, [scout, scout]);
      expect([isComplete, warnings.at(-1)]).toEqual([false, expect.stringContaining("Start again")]);
    },
  );

  test.each([
    ["split anew", true],
    ["renamed", true],
    ["added", false],
    ["moved", false],
  ])("repeats nothing on another replica: %s", async (change, isComplete) => {
    using first = openScout();
    using second = openScout();
    const outcome = await changedOnce(FRONTIER, change, [first, second]);
    expect(outcome).toMatchObject({ repeats: 0, isComplete, ...(change !== "moved" && { lost: [] }) });
  });
});

test("with any changes and replicas, nothing is lost without a warning, and a frontier never repeats", async () => {
  const change = fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.nat(40), fc.nat(40));
  const turn = fc.record({ replica: fc.nat(4), change: fc.option(change, { freq: 2 }) });
  const runs = fc.tuple(
    fc.constantFrom(FRONTIER, FRONTIER, LIST),
    fc.integer({ min: 4, max: 15 }),
    fc.array(turn, { maxLength: 8 }),
  );
  let completeDespiteChanges = 0;
  const property = fc.asyncProperty(runs, async ([tool, limit, turns]) => {
    using site = await serveBlog(40, 3);
    const replicas = [openScout(), openScout()];
    const { lost, repeats, isComplete, warnings } = await pageThrough(site, tool, limit, replicas[0], (n) => {
      const { replica = 0, change = null } = turns[n] ?? {};
      if (change) CHANGES[change[0]](site.blog, change[1], change[2]);
      return replicas[replica === 4 ? 1 : 0];
    });
    if (isComplete) expect({ lost, repeats }).toEqual({ lost: [], repeats: 0 });
    else expect(warnings.join()).toMatch(/Start again|404/);
    if (tool === FRONTIER) expect(repeats).toBe(0);
    if (isComplete && turns[0]?.change) completeDespiteChanges++;
  });
  await fc.assert(property, { seed: 12, numRuns: 60 });
  expect(completeDespiteChanges).toBeGreaterThan(5);
});

test.each([FRONTIER, LIST])("%s downloads nothing twice from a site that stays as it is", async (tool) => {
  for (const [control, requests] of [
    ["max-age=60", 1],
    ["no-cache", 2],
  ] as const) {
    using site = await serveBlog(40, 4, { "cache-control": control });
    using scout = openScout();
    const outcome = await pageThrough(site, tool, 7, scout, () => scout);
    expect(outcome).toEqual({ lost: [], repeats: 0, isComplete: true, warnings: [] });
    expect([site.blog.downloads, site.hits("/s0")]).toEqual([11, requests]);
  }
});

test("a ranking that gained an entry on another replica goes on, and says what it lacks", async () => {
  const dated = (days: number[]) => urlset(days.map((day) => ({ path: `/p${day}`, lastmod: `2026-01-1${day}` })));
  using site = await serveSite({ "/sitemap.xml": dated([1, 2, 3, 4]) });
  const args = { seed_url: site.origin, limit: 2, rules: { order: "newest" } };
  const { meta } = await openScout().ok(FRONTIER, args);
  site.routes["/sitemap.xml"] = dated([1, 2, 3, 4, 5]);
  const { urls, coverage } = await openScout().all(FRONTIER, { ...args, cursor: meta.pagination.next_cursor });
  expect([site.pathsOf(urls), coverage.complete]).toEqual([["/p2", "/p1"], false]);
});

test("copies that seem fresh are checked once a later file says that the site was rebuilt", async () => {
  const headers = { "last-modified": new Date(0).toUTCString() };
  using site = await serveBlog(60, 4, headers);
  using scout = openScout();
  const outcome = await pageThrough(site, FRONTIER, 6, scout, (turn) => {
    if (turn > 0) return scout;
    site.blog.posts.shift();
    headers["last-modified"] = new Date().toUTCString();
    return scout;
  });
  expect(outcome).toEqual({ lost: [], repeats: 0, isComplete: true, warnings: [] });
});

test("copies that have only an ETag are confirmed at the end, and not downloaded again", async () => {
  for (const deletes of [true, false]) {
    using site = await serveBlog(60, 4, {});
    using scout = openScout();
    const outcome = await pageThrough(site, FRONTIER, 6, scout, (turn) => {
      if (turn === 0 && deletes) site.blog.posts.shift();
      return scout;
    });
    expect(outcome).toEqual({ lost: [], repeats: 0, isComplete: true, warnings: [] });
    if (!deletes) expect(site.blog.downloads).toBe(16);
  }
});

test("files that robots.txt renames between pages are found again", async () => {
  const build = (prefix: string) => {
    const names = series(prefix, 12);
    const files = names.map((name, i) => [name, urlset(series(`/p${i}-`, 4))]);
    return { "/robots.txt": names.map((name) => `Sitemap: {origin}${name}\n`).join(""), ...Object.fromEntries(files) };
  };
  using site = await serveSite(build("/old"));
  using scout = openScout();
  const args = { seed_url: site.origin, limit: 2 };
  const first = await scout.ok(FRONTIER, args);
  for (const path of Object.keys(site.routes)) delete site.routes[path];
  Object.assign(site.routes, build("/new"));
  const { urls, coverage } = await scout.all(FRONTIER, { ...args, cursor: first.meta.pagination.next_cursor });
  expect([new Set([...urlsOf(first), ...urls]).size, urls.length, coverage.complete]).toEqual([48, 46, true]);
});

test("a change is found though the earlier files were read by a call that met its deadline", async () => {
  const headers = { "cache-control": "no-cache" };
  const held = Promise.withResolvers<void>();
  using site = await serveSite({
    "/sitemap.xml": { headers, body: sitemapIndex(["/s0", "/s1"]) },
    "/s0": { headers, body: urlset(["/a", "/b"]) },
    "/s1": { headers, body: urlset(["/d"]), after: () => held.promise },
  });
  using scout = openScout();
  const args = { seed_url: `${site.origin}/sitemap.xml` };
  const first = await scout.ok(FRONTIER, args, { deadlineMs: 1000 });
  site.routes["/s0"] = { headers, body: urlset(["/b", "/c"]) };
  held.resolve();
  const { urls, coverage } = await scout.all(FRONTIER, { ...args, cursor: first.meta.pagination.next_cursor });
  expect([site.pathsOf([...urlsOf(first), ...urls]), coverage.complete]).toEqual([["/a", "/b", "/d", "/c"], true]);
});

test.each([
  ["on another replica", false],
  ["when the site is checked again", true],
])("a robots.txt that fails %s is an error to retry, not the end of the site", async (_, isSameReplica) => {
  const stale = (body: string) => ({ body, headers: { "cache-control": "no-cache" } });
  const robots = stale("Sitemap: /1\nSitemap: /2");
  using site = await serveSite({
    "/robots.txt": robots,
    "/1": stale(urlset(["/a", "/b"])),
    "/2": stale(urlset(["/c"])),
  });
  using first = openScout();
  using other = openScout();
  const scout = isSameReplica ? first : other;
  const args = { seed_url: site.origin, limit: 1 };
  const next = { ...args, limit: 9, cursor: (await first.ok(FRONTIER, args)).meta.pagination.next_cursor };
  site.routes["/robots.txt"] = { status: 500 };
  expect((await scout.error(FRONTIER, next)).details.reason).toBe("robots_unavailable");
  site.routes["/robots.txt"] = robots;
  const { urls, coverage } = await scout.all(FRONTIER, next);
  expect([site.pathsOf(urls), coverage.complete]).toEqual([["/b", "/c"], true]);
});
