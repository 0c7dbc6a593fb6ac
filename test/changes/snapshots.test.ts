import { describe, expect, spyOn, test } from "bun:test";
import { temporaryFolder } from "../support/folders.ts";
import { type Json, openScout } from "../support/scout.ts";
import { series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { dated, page, SERVER_ERROR, tracker } from "./tracking.ts";

describe("baselines", () => {
  test("the last snapshot, one of a name, one by id and one by moment", async () => {
    using site = await serveSite({
      "/sitemap.xml": dated({ "/a": "2025-01-01", "/b": "2025-01-02", "/c": "2025-01-03" }),
    });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    const first = await track();
    expect(first).toMatchObject({ lines: [], complete: true, data: { baseline: null } });
    expect(first.said).toMatch(/first snapshot.*3 URLs/);
    await track({ name: "weekly" });
    site.routes["/sitemap.xml"] = dated({ "/d": "2025-02-01", "/b": "2025-02-02", "/c": "2025-01-03T01:00:00+01:00" });
    const second = await track();
    expect(second.entries).toEqual([
      { url: `${site.origin}/d`, change: "added", last_modified: "2025-02-01" },
      { url: `${site.origin}/a`, change: "removed", last_modified: "2025-01-01" },
      { url: `${site.origin}/b`, change: "changed", last_modified: "2025-02-02" },
    ]);
    expect(second.data).toMatchObject({
      baseline: first.data.snapshot,
      counts: { added: 1, removed: 1, changed: 1, unchanged: 1 },
    });
    expect((await track()).lines).toEqual([]);
    for (const args of [{ name: "weekly" }, { since: first.data.snapshot.id }, { since: first.data.snapshot.taken_at }])
      expect((await track(args)).lines).toEqual(second.lines);
  });

  test("a final slash starts no new history", async () => {
    using site = await serveSite({ "/sitemap.xml": [urlset(["/docs/a"]), urlset(["/docs/a", "/docs/b"])] });
    using scout = openScout();
    await tracker(scout, `${site.origin}/docs`)();
    expect((await tracker(scout, `${site.origin}/docs/`)()).lines).toEqual(["+/docs/b"]);
  });

  test("links are followed until a new sitemap lists every page that they found, and again once it lists none", async () => {
    using site = await serveSite({ "/": page("Home", ["/a", "/b"]), "/a": page("A"), "/b": page("B") });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    const followed = [];
    for (const listed of [["/", "/a"], ["/", "/a"], ["/", "/a", "/b"], ["/", "/a", "/b"], [], []]) {
      site.routes["/sitemap.xml"] = urlset(listed);
      const { lines, coverage } = await track({ allow_shrink: true });
      followed.push([lines.length, coverage.pages_read ?? 0]);
    }
    expect(followed).toEqual([
      [0, 3],
      [0, 3],
      [0, 3],
      [0, 0],
      [3, 0],
      [3, 3],
    ]);
  });

  test("a since that names no snapshot is refused, and moves nothing", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    const { id } = (await track({ since: "7d" })).data.snapshot;
    site.routes["/sitemap.xml"] = urlset(["/a", "/b"]);
    for (const since of ["7d", "snap-000000000000"])
      expect((await scout.error("track_changes", { url: site.origin, since })).message).toContain(
        `The earliest is ${id}`,
      );
    expect((await scout.error("track_changes", { url: site.origin, since: "12" })).code).toBe("INVALID_INPUT");
    expect((await track()).lines).toEqual(["+/b"]);
  });

  test("rules filter the answer and not the snapshot, and a mistaken one is named", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/blog/a", "/shop/a"]) });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    const since = (await track({ rules: { include: ["/blog"] } })).data.snapshot.id;
    site.routes["/sitemap.xml"] = urlset(["/blog/a", "/blog/b", "/shop/b"]);
    expect(await track({ rules: { exclude: ["/shop"] } })).toMatchObject({
      lines: ["+/blog/b"],
      data: { counts: { removed: 0, unchanged: 1 } },
    });
    expect((await track({ since })).lines).toEqual(["+/blog/b", "+/shop/b", "-/shop/a"]);
    expect((await track({ since, rules: { include: ["/blgo"] } })).said).toContain('"/blgo" matched no URL');
  });

  test("a directory is tracked alone, and stays the same when all its pages go", async () => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/docs/a", "/shop/a"]) });
    using scout = openScout();
    const track = tracker(scout, `${site.origin}/docs`);
    await track();
    site.routes["/sitemap.xml"] = urlset(["/shop/a", "/shop/b"]);
    expect(await track()).toMatchObject({ lines: ["-/docs/a"], complete: true });
  });

  test("pages follow a cursor on any replica, store nothing, and are the changes of the first", async () => {
    using store = temporaryFolder();
    using site = await serveSite({ "/sitemap.xml": urlset(series("/old", 150)) });
    using one = openScout({ store: store.path });
    using other = openScout({ store: store.path });
    await one.ok("track_changes", { url: site.origin });
    site.routes["/sitemap.xml"] = urlset(series("/new", 150));
    const first = await one.ok("track_changes", { url: site.origin });
    site.routes["/sitemap.xml"] = urlset([]);
    const requests = site.requests.length;
    const rest = await other.all("track_changes", {
      url: site.origin,
      limit: 70,
      cursor: first.meta.pagination.next_cursor,
    });
    const urls = [...first.data.changes, ...rest.entries].map(({ url }) => url);
    expect(site.pathsOf(urls)).toEqual([...series("/new", 150), ...series("/old", 150)]);
    expect(rest.pages.at(-1).data).toMatchObject({ snapshot: first.data.snapshot, counts: first.data.counts });
    expect(site.requests.length).toBe(requests);
    expect((await other.services.store.read("contents", undefined, AbortSignal.timeout(9000))).holdings).toHaveLength(
      2,
    );
  });

  test("what a password opened serves only that password, and only callers who may reach the site", async () => {
    using store = temporaryFolder();
    using site = await serveSite({ "/sitemap.xml": urlset(["/secret"]) });
    using scout = openScout({ store: store.path });
    const url = site.origin.replace("//", "//ann:sesame@");
    const since = (await tracker(scout, url)()).data.snapshot.id;
    site.routes["/sitemap.xml"] = urlset(["/public"]);
    for (const other of [site.origin, url.replace("sesame", "guess")]) {
      expect((await scout.error("track_changes", { url: other, since })).code).toBe("INVALID_INPUT");
      expect((await tracker(scout, other)()).data.baseline).toBeNull();
    }
    using guarded = openScout({ store: store.path, allowPrivate: false });
    expect((await guarded.error("track_changes", { url, since })).details.reason).toBe("private_address");
    expect((await tracker(scout, url)({ since })).lines).toEqual(["+/public", "-/secret"]);
  });
});

describe("failures remove nothing", () => {
  const twoFiles = () => ({
    "/sitemap.xml": sitemapIndex(["/1.xml", "/2.xml"]),
    "/1.xml": urlset(["/a", "/b"]),
    "/2.xml": urlset(["/c"]),
  });

  test("a URL that moves into a file that fails, and a removal that waits", async () => {
    using site = await serveSite(twoFiles());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    Object.assign(site.routes, { "/1.xml": urlset(["/d"]), "/2.xml": SERVER_ERROR });
    const failed = await track();
    expect(failed).toMatchObject({ lines: ["+/d"], complete: false, coverage: { missing: [`${site.origin}/2.xml`] } });
    expect(failed.said).toContain("Carried over 3 known URLs");
    site.routes["/2.xml"] = urlset(["/c", "/b"]);
    expect(await track()).toMatchObject({ lines: ["-/a"], complete: true });
  });

  test.each([
    ["is missing", { "/sitemap.xml": { status: 404 } }],
    [
      "is missing, and the home page has links",
      { "/sitemap.xml": { status: 404 }, "/": page("Home", ["/x"]), "/x": page("X") },
    ],
    ["is missing, and a feed is left", { "/sitemap.xml": { status: 404 }, "/llms.txt": "# Site\n- [A]({origin}/a)\n" }],
    ["fails", { "/sitemap.xml": SERVER_ERROR }],
    ["fails with the whole site", { "/sitemap.xml": SERVER_ERROR, "*": SERVER_ERROR }],
    ["is cut short", { "/sitemap.xml": urlset(["/a", "/b"]).slice(0, -30) }],
  ])("the only sitemap %s", async (_, routes) => {
    using site = await serveSite({ "/sitemap.xml": urlset(["/a", "/b"]) });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    Object.assign(site.routes, routes);
    for (const _ of [1, 2]) expect(await track()).toMatchObject({ lines: [], complete: false });
    for (const path of Object.keys(routes)) delete site.routes[path];
    site.routes["/sitemap_index.xml"] = urlset(["/b"]);
    expect(await track()).toMatchObject({ lines: ["-/a"], complete: true });
  });

  test("a tracked sitemap that goes missing is not replaced by the whole site", async () => {
    using site = await serveSite(twoFiles());
    using scout = openScout();
    const track = tracker(scout, `${site.origin}/2.xml`);
    await track();
    delete site.routes["/2.xml"];
    expect(await track()).toMatchObject({ lines: [], complete: false });
  });

  const besideDeclared = () => ({
    "/robots.txt": "Sitemap: {origin}/1.xml",
    "/1.xml": urlset(["/a"]),
    "/sitemap.xml": urlset(["/b"]),
  });

  test.each([
    ["a guessed sitemap fails beside a declared one", "/sitemap.xml", SERVER_ERROR],
    ["a guessed sitemap refuses beside a declared one", "/sitemap.xml", { status: 403 }],
    ["robots.txt refuses, and only the guessed sitemap is found", "/robots.txt", { status: 403 }],
  ])("%s", async (_, path, route) => {
    using site = await serveSite(besideDeclared());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    site.routes[path] = route;
    for (const _ of [1, 2])
      expect(await track()).toMatchObject({ lines: [], complete: false, said: expect.stringContaining("not reached") });
    Object.assign(site.routes, besideDeclared());
    expect(await track()).toMatchObject({ lines: [], complete: true });
  });

  test.each([
    ["a declared file that is missing", "/1.xml", 404, ["-/a"]],
    ["a guessed file that is refused", "/sitemap.xml", 403, ["-/b"]],
    ["no declared file that fails", "/1.xml", 501, []],
    ["no guessed file that fails", "/sitemap.xml", 501, []],
  ])("after a week, %s is given up", async (_, path, status, lines) => {
    using site = await serveSite(besideDeclared());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    site.routes[path] = { status };
    const told: string[][] = [];
    const clock = Date.now;
    for (const days of [0, 6, 8]) {
      using _now = spyOn(Date, "now").mockImplementation(() => clock() + days * 86_400_000);
      told.push((await track()).lines);
    }
    expect(told).toEqual([[], [], lines]);
  });

  test("a file that was never there does not hold removals back, and its coming is flagged", async () => {
    using site = await serveSite({ ...twoFiles(), "/2.xml": { status: 404 } });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    site.routes["/1.xml"] = urlset(["/a"]);
    expect(await track()).toMatchObject({ lines: ["-/b"], complete: false });
    site.routes["/2.xml"] = urlset(["/c"]);
    expect(await track()).toMatchObject({ lines: ["+/c"], said: expect.stringContaining("may be old") });
  });

  test("after an incomplete first snapshot, added URLs may be old", async () => {
    using site = await serveSite({ ...twoFiles(), "/2.xml": SERVER_ERROR });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    await track();
    site.routes["/2.xml"] = urlset(["/c"]);
    expect(await track()).toMatchObject({ lines: ["+/c"], said: expect.stringContaining("may be old") });
    site.routes["/2.xml"] = urlset(["/c", "/d"]);
    expect((await track()).said).not.toContain("may be old");
  });

  test("a URL that a rebuild moves into a file that has just been read", async () => {
    using site = await serveSite(twoFiles());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    Object.assign(site.routes, {
      "/1.xml": [urlset(["/a", "/b"]), urlset(["/a", "/b"]), urlset(["/a", "/b", "/c"])],
      "/2.xml": urlset(["/d"]),
    });
    expect((await track()).lines).toEqual(["+/d"]);
  });

  test.each([
    ["fails", "/1.xml", SERVER_ERROR],
    ["is cut short", "/1.xml", urlset(["/a", "/b", "/c"]).slice(0, -40)],
    ["has lost its index", "/sitemap.xml", { status: 404 }],
  ])("a URL that may have moved into a file that %s when it is read again", async (_, path, route) => {
    using site = await serveSite(twoFiles());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    const before = site.routes[path];
    Object.assign(site.routes, { [path]: [before, before, route], "/2.xml": urlset(["/d"]) });
    expect(await track()).toMatchObject({ lines: ["+/d"], complete: false });
  });

  test("a sitemap that is slower than every deadline is read by the second call", async () => {
    const gate = Promise.withResolvers<void>();
    const slow = { body: urlset(["/a", "/b"]), after: () => gate.promise };
    const endless = () => {};
    using site = await serveSite({ "/all.xml": [urlset(["/a"]), slow, endless] });
    using scout = openScout();
    const url = `${site.origin}/all.xml`;
    await scout.ok("track_changes", { url });
    expect((await scout.ok("track_changes", { url }, { deadlineMs: 1000 })).meta.coverage.complete).toBe(false);
    gate.resolve();
    await Bun.sleep(200);
    expect(await tracker(scout, url)()).toMatchObject({ lines: ["+/b"], complete: true });
  });

  test("what another tool had read when its deadline came is read afresh", async () => {
    using site = await serveSite(twoFiles());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    site.routes["/2.xml"] = { body: urlset(["/c"]), after: () => Bun.sleep(1200) };
    await scout.call("outline_site", { url: site.origin, refresh: true }, { deadlineMs: 800 });
    site.routes["/1.xml"] = urlset(["/a", "/b", "/d"]);
    expect((await track()).lines).toEqual(["+/d"]);
  });

  test("a post that ages out of a feed", async () => {
    const feed = (days: number[]) =>
      `<rss><channel>${days.map((day) => `<item><link>{origin}/${day}</link><pubDate>2025-01-0${day}</pubDate></item>`).join("")}</channel></rss>`;
    using site = await serveSite({ "/feed": feed([3, 2, 1]) });
    using scout = openScout();
    const track = tracker(scout, `${site.origin}/feed`);
    await track();
    site.routes["/feed"] = feed([5, 4, 2]);
    expect(await track()).toMatchObject({ lines: ["+/4", "+/5", "-/3"], complete: true });
  });

  test.each([
    ["a first reading stays a first one", false, [], { lines: [], data: { baseline: null } }],
    ["a later one tells what it has, then the rest", true, ["/d"], { lines: ["+/e", "-/b"] }],
  ])("at the deadline, %s", async (_, hasBaseline, early, rest) => {
    const gate = Promise.withResolvers<void>();
    using site = await serveSite(twoFiles());
    using scout = openScout();
    const track = tracker(scout, site.origin);
    if (hasBaseline) await track();
    Object.assign(site.routes, {
      "/1.xml": urlset(["/a", "/d"]),
      "/2.xml": { body: urlset(["/c", "/e"]), after: () => gate.promise },
    });
    const { data, meta } = await scout.ok("track_changes", { url: site.origin }, { deadlineMs: 1500 });
    expect([site.pathsOf(data.changes.map(({ url }: Json) => url)), meta.coverage.complete]).toEqual([early, false]);
    gate.resolve();
    expect(await track()).toMatchObject({ ...rest, complete: true });
  });
});

describe("dates", () => {
  const paths = series("/p", 20);
  const all = (dateOf: (i: number) => string, listed = paths) =>
    dated(Object.fromEntries(listed.map((path, i) => [path, dateOf(i)])));
  const slowly = (day: number) => (i: number) => new Date(Date.UTC(2025, 0, day, 9, 2 * i)).toISOString();
  const few = paths.slice(0, 5);
  const ownDay = (month: number) => (i: number) => `2025-0${month}-${10 + i}`;

  test.each([
    ["a build's stamp", all(() => "2025-01-01"), all(() => "2025-02-01"), []],
    [
      "a stamp that straddles a minute",
      all((i) => `2025-01-01T10:00:${40 + i}Z`),
      all((i) => `2025-02-01T10:0${i < 10 ? "0:59" : "1:00"}Z`),
      [],
    ],
    ["a slow build", all(slowly(1)), all(slowly(2)), []],
    ["real dates in place of a stamp", all(() => "2025-01-01"), all(ownDay(3)), []],
    [
      "an edit beside a new stamp",
      all((i) => (i ? "2025-01-01" : "2020-01-01")),
      all((i) => (i ? "2025-02-01" : "2021-01-01")),
      ["~/p0"],
    ],
    [
      "an edit on a site that was imported in one day",
      all(() => "2025-01-01"),
      all((i) => (i === 3 ? "2025-02-01" : "2025-01-01")),
      ["~/p3"],
    ],
    ["a small site's stamp", all(() => "2025-01-01", few), all(() => "2025-02-01", few), []],
    ["dates that go", all(ownDay(1)), urlset(paths), []],
  ])("%s", async (_, before, after, lines) => {
    using site = await serveSite({ "/sitemap.xml": [before, after] });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    expect(await track()).toMatchObject({ lines, complete: true, said: expect.stringContaining("content") });
    expect((await track()).lines).toEqual([]);
  });

  test("an edit on the day of a large import", async () => {
    const old = { "/a": "2024-01-01", "/b": "2024-01-02", "/c": "2025-02-01" };
    const imported = Object.fromEntries([...paths, "/a"].map((path) => [path, "2025-02-01"]));
    using site = await serveSite({ "/sitemap.xml": [dated(old), dated({ ...old, ...imported })] });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    expect((await track()).lines.filter((line) => line[0] !== "+")).toEqual(["~/a"]);
    expect((await track()).lines).toEqual([]);
  });

  test("a small site's pages may all be edited on one day", async () => {
    using site = await serveSite({ "/sitemap.xml": [all(ownDay(1), few), all(() => "2025-02-01", few)] });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    expect((await track()).data.counts.changed).toBe(5);
  });

  test("every page may really change, and a date that was absent for a while is still compared", async () => {
    using site = await serveSite({ "/sitemap.xml": [all(ownDay(1)), urlset(paths), all(ownDay(3))] });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    await track();
    expect(await track()).toMatchObject({ data: { counts: { changed: 20 } }, said: "" });
  });

  test("a stamp is still one when a failure leaves few URLs to see it on", async () => {
    const build = (day: string) => ({
      "/1.xml": all(() => day, paths.slice(0, 4)),
      "/2.xml": all(() => day, paths.slice(4)),
    });
    using site = await serveSite({ "/sitemap.xml": sitemapIndex(["/1.xml", "/2.xml"]), ...build("2025-01-01") });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    for (const routes of [
      { ...build("2025-01-02"), "/2.xml": SERVER_ERROR },
      { ...build("2025-01-03"), "/1.xml": SERVER_ERROR },
      build("2025-01-03"),
    ]) {
      Object.assign(site.routes, routes);
      expect((await track()).lines).toEqual([]);
    }
  });

  test("a URL with two dates does not change when their order does, or one file fails", async () => {
    using site = await serveSite({
      "/sitemap.xml": sitemapIndex(["/1.xml", "/2.xml"]),
      "/1.xml": dated({ "/a": "2025-01-01" }),
      "/2.xml": dated({ "/a": "2025-01-02" }),
    });
    using scout = openScout();
    const track = tracker(scout, site.origin);
    await track();
    for (const routes of [{ "/sitemap.xml": sitemapIndex(["/2.xml", "/1.xml"]) }, { "/2.xml": SERVER_ERROR }]) {
      Object.assign(site.routes, routes);
      expect((await track()).lines).toEqual([]);
    }
  });
});
