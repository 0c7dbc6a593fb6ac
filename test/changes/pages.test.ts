import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { shortDiff } from "../../src/changes/diff.ts";
import { openScout } from "../support/scout.ts";
import { redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { article, dated, page, SERVER_ERROR, tagged, tracker } from "./tracking.ts";

const content = true;

describe("content", () => {
  /** Twelve pages whose menu, footer and stamp change with each build. */
  async function rebuilt(stamp: (build: number) => string) {
    const state = { build: 1, price: 10 };
    const paths = series("/p", 12);
    const body = (path: string) =>
      `<p>A berth costs ${path === "/p7" ? state.price : 5} pounds.</p><p>${stamp(state.build)}</p>`;
    const pages = paths.map(
      (path) =>
        [
          path,
          tagged(() => article(path, body(path), { links: [`/p${state.build}`], footer: `Build ${state.build}` })),
        ] as const,
    );
    return Object.assign(await serveSite({ "/sitemap.xml": urlset(paths), ...Object.fromEntries(pages) }), {
      state,
      sent: () => pages[0][1].sent,
    });
  }

  test.each([
    ["a footer", () => "Welcome."],
    ["a stamp in the text", (build: number) => `Last updated: March ${build}, 2025`],
    ["a build's number in the text", (build: number) => `This is build ${build}, from commit 3fa${build}9c1e.`],
    ["a stamp in another language", (build: number) => `Stand: 0${build}.03.2025`],
  ])("%s is no change, and an edit has its diff", async (_, stamp) => {
    using site = await rebuilt(stamp);
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track({ content });
    Object.assign(site.state, { build: 2, price: 20 });
    const { lines, entries, complete } = await track({ content });
    expect([lines, complete]).toEqual([["~/p7"], true]);
    expect(entries[0].diff.match(/^[-+].*/gm)).toEqual(["-A berth costs 10 pounds.", "+A berth costs 20 pounds."]);
    expect((await track({ content })).lines).toEqual([]);
    expect(site.sent()).toBe(2);
  });

  test("a number that changes on every page, and a date that changes on one, are changes", async () => {
    using site = await rebuilt((build) => `Mooring is ${build} pounds extra.`);
    using scout = openScout();
    const track = tracker(scout, site.origin);
    site.routes["/p0"] = tagged(() => article("Regatta", `<p>It starts on 2025-03-${site.state.price}.</p>`));
    await track({ content });
    site.state.build = 2;
    expect((await track({ content })).lines).toHaveLength(11);
    site.state.price = 20;
    expect((await track({ content })).lines).toEqual(["~/p0", "~/p7"]);
  });

  test("a build's line on both pages of a site of two is no change", async () => {
    let build = 1;
    const stamped = (title: string) => tagged(() => article(title, `<p>Build ${build} of this site</p>`));
    using site = await serveSite({ "/sitemap.xml": urlset(["/a", "/b"]), "/a": stamped("A"), "/b": stamped("B") });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track({ content: true });
    build = 2;
    expect(await track({ content: true })).toMatchObject({ lines: [], complete: true });
  });

  test("a page that fails keeps its text, and its edit shows later", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/a", "/dead"]), "/a": page("A", [], "<p>One.</p>") });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    expect((await track({ content })).complete).toBe(true);
    for (const failure of [
      SERVER_ERROR,
      { status: 404 },
      { headers: { "content-type": "application/pdf" }, body: "%PDF-1.4 broken" },
    ]) {
      site.routes["/a"] = failure;
      expect(await track({ content })).toMatchObject({ lines: [], complete: false, coverage: { pages_failed: 1 } });
    }
    site.routes["/a"] = page("A", [], "<p>Two.</p>");
    expect(await track({ content })).toMatchObject({
      entries: [{ diff: expect.stringMatching(/-One.\n\+Two./) }],
      complete: true,
    });
  });

  test("against a baseline without text, dates are compared", async () => {
    using site = await serveSite({
      "/sitemap.xml": [dated({ "/a": "2025-01-01" }), dated({ "/a": "2025-01-02" })],
      "/a": page("A"),
    });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    expect(await track({ content })).toMatchObject({
      lines: ["~/a"],
      said: expect.stringContaining("baseline has no text"),
    });
  });

  test("the cap is exact, the pages that pass the rules come first, and robots.txt is obeyed", async () => {
    using site = await serveSite({
      "/sitemap.xml": urlset(["/no", ...series("/p", 9)]),
      "/robots.txt": "User-agent: *\nDisallow: /no",
      ...Object.fromEntries(series("/p", 9).map((path) => [path, page(path)])),
    });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    expect(await track({ content, max_pages: 3, rules: { include: ["/p8"] } })).toMatchObject({ complete: true });
    const asked = site.requests.map(({ path }) => path).filter((path) => /^\/(p\d|no)$/.test(path));
    expect(asked.sort()).toEqual(["/p0", "/p1", "/p8"]);
    expect(await track({ content, max_pages: 3 })).toMatchObject({
      complete: false,
      said: expect.stringContaining("max_pages"),
    });
  });

  test("pages that a deadline leaves are read by the next call, whichever snapshot it names", async () => {
    const gate = Promise.withResolvers<void>();
    using site = await serveSite({ "/sitemap.xml": urlset(["/a", "/b"]), "/a": page("A"), "/b": page("B") });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track({ content });
    const headers = { "content-type": "text/html" };
    site.routes["/b"] = { headers, body: article("B", "<p>New.</p>"), after: () => gate.promise };
    const { data, meta } = await scout.ok("track_changes", { url: site.origin, content }, { deadlineMs: 1500 });
    expect(meta.coverage).toMatchObject({ complete: false, pages_pending: 1 });
    gate.resolve();
    expect(await track({ content, since: data.snapshot.id })).toMatchObject({ lines: ["~/b"], complete: true });
    expect([site.hits("/a"), site.hits("/b")]).toEqual([2, 2]);
  });

  test("a crawl takes the text from the same download, and goes on from pages that are not sent again", async () => {
    const home = page("Home", ["/a"]);
    using site = await serveSite({ "/": home, "/a": page("A", [], "<p>One.</p>") });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track({ content });
    expect(site.hits("/a")).toBe(1);
    const sent = home.sent;
    site.routes["/a"] = page("A", [], "<p>Two.</p>");
    expect((await track({ content })).lines).toEqual(["~/a"]);
    // Discovery looks at the start page for itself.
    expect(home.sent - sent).toBeLessThan(sent);
  });
});

describe("a site without sitemaps", () => {
  const linked = () => ({
    "/": page("Home", ["/hub", "/a"]),
    "/hub": page("Hub", ["/b"]),
    "/a": page("A"),
    "/b": page("B"),
  });

  test.each([
    ["a deleted page", { "/a": { status: 404 } }, {}, ["-/a"], true],
    ["a page that nothing links to any more", { "/hub": page("Hub") }, {}, ["-/b"], true],
    ["a moved page", { "/a": redirectTo("/c"), "/c": page("A") }, {}, ["+/c", "-/a"], true],
    [
      "a page that redirects to one that refuses",
      { "/a": redirectTo("/login", 302), "/login": { status: 401 } },
      {},
      [],
      false,
    ],
    ["a hub that fails", { "/hub": SERVER_ERROR }, {}, [], false],
    ["a hub that refuses", { "/hub": { status: 403 } }, {}, [], false],
    ["a deleted page beside a hub that fails", { "/hub": SERVER_ERROR, "/a": { status: 410 } }, {}, ["-/a"], false],
    ["a missing start page", { "/": { status: 404 } }, {}, [], false],
    ["a lower cap", {}, { max_pages: 2 }, [], false],
    ["an excluded hub", {}, { rules: { exclude: ["/hub"] } }, [], false],
    ["a new sitemap that lists less", { "/sitemap.xml": urlset(["/a"]) }, {}, [], true],
    ["links that are not followed", { "/sitemap.xml": urlset(["/a"]) }, { crawl: "never" }, [], true],
  ])("%s", async (_, routes, args, lines, complete) => {
    using site = await serveSite(linked());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    Object.assign(site.routes, routes);
    expect(await track(args)).toMatchObject({ lines, complete });
  });
});

describe("against", () => {
  test("URLs are paired by path and query, and nothing is stored", async () => {
    using live = await serveSite({
      "/sitemap.xml": dated({ "/a": "2025-01-01", "/b?x=1": "2025-01-02", "/c": "2025-01-03" }),
    });
    using staging = await serveSite({
      "/sitemap.xml": dated({ "/b?x=2": "2025-01-02", "/c": "2025-02-03", "/a": "2025-01-01" }),
    });
    using scout = openScout();
    const { entries, data } = await tracker(scout, staging.origin)({ against: live.origin, limit: 1 });
    expect(entries.map(({ change, url }) => `${change} ${url}`)).toEqual([
      `added ${staging.origin}/b?x=2`,
      `removed ${live.origin}/b?x=1`,
      `changed ${staging.origin}/c`,
    ]);
    expect(data).toMatchObject({ snapshot: null, baseline: null, counts: { unchanged: 1 } });
    expect(existsSync(scout.services.store.folder)).toBe(false);
  });

  test("two spellings of an escape are one path, but an escaped slash is no slash", async () => {
    using live = await serveSite({ "/sitemap.xml": urlset(["/caf%c3%a9", "/%7Eann", "/a%2Fb"]) });
    using staging = await serveSite({ "/sitemap.xml": urlset(["/café", "/~ann", "/a/b"]) });
    using scout = openScout();
    expect((await tracker(scout, staging.origin)({ against: live.origin })).lines).toEqual(["+/a/b", "-/a%2Fb"]);
  });

  test("a staging site that lists the live addresses is read at its own", async () => {
    using live = await serveSite({
      "/sitemap.xml": urlset(["/a", "/b"]),
      "/a": page("A", [], "<p>Old.</p>"),
      "/b": page("B", [], '<p>Read <a href="/a">the other page</a> first.</p>'),
    });
    using staging = await serveSite({
      "/sitemap.xml": live.fill(urlset(["/a", "/b"])),
      "/a": page("A", [], "<p>New.</p>"),
      "/b": page("B", [], '<p>Read <a href="/a">the other page</a> first.</p>'),
    });
    using scout = openScout();
    const { lines, entries, complete } = await tracker(scout, staging.origin)({ against: live.origin, content });
    expect([lines, complete]).toEqual([["~/a"], true]);
    expect(entries[0].diff).toMatch(/-Old.\n\+New./);
    staging.routes["/"] = page("Home", ["/unlisted"]);
    expect(await tracker(scout, staging.origin)({ against: live.origin })).toMatchObject({ lines: [], complete: true });
  });

  test.each(["", "/1.xml"])(
    "a staging site that names the live sitemaps is read from its own (against %p)",
    async (path) => {
      const files = { "/robots.txt": "Sitemap: {origin}/index.xml", "/index.xml": sitemapIndex(["/1.xml"]) };
      using live = await serveSite({ ...files, "/1.xml": urlset(["/a", "/b"]) });
      using staging = await serveSite({
        "/robots.txt": live.fill(files["/robots.txt"]),
        "/index.xml": live.fill(files["/index.xml"]),
        "/1.xml": live.fill(urlset(["/a", "/c"])),
      });
      using scout = openScout();
      const { lines, complete } = await tracker(scout, staging.origin)({ against: live.origin + path });
      expect([lines, complete]).toEqual([["+/c", "-/b"], true]);
    },
  );

  test("what a side that failed seems to lack is no change", async () => {
    using whole = await serveSite({ "/sitemap.xml": urlset(["/a", "/b"]) });
    using flawed = await serveSite({
      "/sitemap.xml": sitemapIndex(["/1.xml", "/2.xml"]),
      "/1.xml": urlset(["/a", "/c"]),
      "/2.xml": SERVER_ERROR,
    });
    using empty = await serveSite();
    using scout = openScout();
    expect(await tracker(scout, flawed.origin)({ against: whole.origin })).toMatchObject({
      lines: ["+/c"],
      complete: false,
    });
    expect(await tracker(scout, whole.origin)({ against: flawed.origin })).toMatchObject({
      lines: ["-/c"],
      complete: false,
    });
    expect(await tracker(scout, empty.origin)({ against: whole.origin })).toMatchObject({ lines: [], complete: false });
  });

  test("a mistyped sitemap, or a side without URLs, is never an all-clear", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/a"]), "/empty.xml": urlset([]) });
    using scout = openScout();
    expect(
      (await scout.error("track_changes", { url: site.origin, against: `${site.origin}/old/typo.xml` })).details.status,
    ).toBe(404);
    const empty = `${site.origin}/empty.xml`;
    expect((await tracker(scout, empty)({ against: empty })).complete).toBe(false);
  });

  test("a directory is compared with that part of a whole sitemap", async () => {
    using live = await serveSite({ "/all.xml": urlset(["/docs/a", "/docs/b", "/shop/a"]) });
    using staging = await serveSite({ "/sitemap.xml": urlset(["/docs/a", "/blog/a"]) });
    using scout = openScout();
    expect((await tracker(scout, `${staging.origin}/docs/`)({ against: `${live.origin}/all.xml` })).lines).toEqual([
      "-/docs/b",
    ]);
  });

  test("a cursor is refused by a replica that finds other changes", async () => {
    using live = await serveSite({ "/sitemap.xml": urlset(["/old"]) });
    using staging = await serveSite({ "/sitemap.xml": [urlset(["/a", "/b"]), urlset(["/b", "/c"])] });
    using one = openScout();
    using other = openScout();
    const args = { url: staging.origin, against: `${live.origin}/sitemap.xml`, limit: 1 };
    const cursor = (await one.ok("track_changes", args)).meta.pagination.next_cursor;
    expect((await other.error("track_changes", { ...args, cursor })).details.reason).toBe("bad_cursor");
  });
});

describe("a diff", () => {
  test("shows where a long paragraph differs", () => {
    const paragraph = (word: string) => `${"Lead in. ".repeat(200)}The fee is ${word}. ${"Tail. ".repeat(200)}`;
    const diff = shortDiff(paragraph("ten"), paragraph("twenty"));
    expect(diff).toMatch(/^@@ -1,1 \+1,1 @@\n-….*fee is ten.*…\n\+….*fee is twenty.*…$/);
    expect(diff.length).toBeLessThan(700);
  });

  test("of a page that is all new stays short, shows both sides, and counts the rest", () => {
    const text = (word: string) => series(`${word} ${"and so on ".repeat(50)}`, 100).join("\n\n");
    const diff = shortDiff(text("old"), text("new"));
    expect(diff).toMatch(/^-old[\s\S]*^\+new[\s\S]*… and 19\d more changed lines$/m);
    expect(diff.length).toBeLessThan(1500);
  });

  test("of thousands of scattered changes shows the first, and counts only lines that changed", () => {
    const text = (word: string) => series("line ", 6000).map((line, i) => (i % 3 ? line : `${word} ${i}`));
    const diff = shortDiff(text("old").join("\n"), text("new").join("\n"));
    expect(diff).toMatch(/^-old 0\n-old 3$[\s\S]*^\+new 0$[\s\S]*… and 38\d\d more changed lines$/m);
  });
});
