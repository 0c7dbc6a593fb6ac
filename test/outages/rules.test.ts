import { afterEach, describe, expect, setSystemTime, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { linking, prose } from "../crawl/pages.ts";
import { urlset } from "../support/site.ts";
import { foreignNotice, keepOnly, later, manual, markerOf, OUTAGES } from "./world.ts";

afterEach(() => setSystemTime());

describe("a site that shrinks", () => {
  test.each([
    [9, 4, true],
    [9, 3, false],
    [8, 1, true],
    [2, 0, false],
    [1, 0, true],
  ])("from %d inner pages to %d is news: %p", async (count, left, isNews) => {
    using web = await manual({ count });
    await web.changes({ content: false });
    keepOnly(web, left);
    const { lines, complete } = await web.changes({ content: false });
    expect([lines.length, complete]).toEqual([isNews ? count - left : 0, isNews]);
  });

  test("still gives its added pages, and is accepted once for all commands", async () => {
    using web = await manual();
    await Promise.all([web.changes(), web.save()]);
    keepOnly(web, 2);
    web.pages.set("/p/new", 0);
    expect(await web.changes()).toMatchObject({
      lines: ["added /p/new"],
      complete: false,
      said: expect.stringContaining("4 different pages, where it gave 13"),
    });
    expect([(await web.save()).complete, Object.keys(web.files()).length]).toEqual([false, 14]);
    expect([(await web.save({ allow_shrink: true })).complete, Object.keys(web.files()).length]).toEqual([true, 4]);
    const { lines, complete } = await web.changes();
    expect([lines.length, complete]).toEqual([10, true]);
  });

  test.each([
    ["missing pages", true, true],
    ["missing pages", true, false],
    ["a notice that echoes its address", true, false],
    ["a foreign notice everywhere", false, false],
  ])(
    "by %s takes nothing from the index through changes (sitemap: %p, baseline: %p)",
    async (kind, isListed, hasBaseline) => {
      using web = await manual({ isListed });
      await web.ask("tea");
      if (hasBaseline) await web.changes();
      web.state.outage = OUTAGES[kind];
      expect(await web.changes()).toMatchObject({ complete: false, said: expect.stringContaining("seems to be down") });
      expect((await web.ask(markerOf("/p/3", 1))).paths).toEqual(["/p/3"]);
      web.state.outage = undefined;
      const { lines, complete } = await web.changes();
      expect([lines.filter((line) => !line.startsWith("added")), complete]).toEqual([[], true]);
    },
  );

  test("is held back again once it has grown back", async () => {
    using web = await manual();
    const all = [...web.pages];
    await web.changes();
    keepOnly(web, 2);
    await web.changes({ allow_shrink: true });
    for (const [path, version] of all) web.pages.set(path, version);
    await web.changes();
    keepOnly(web, 2);
    expect(await web.changes()).toMatchObject({ lines: [], complete: false });
  });

  test.each([
    [[4, 4], true],
    [[8], false],
    [[1, 1, 1], false],
  ])("found again after %j days is accepted: %p", async (gaps, isAccepted) => {
    using web = await manual();
    await web.changes({ content: false });
    keepOnly(web, 2);
    let last = await web.changes({ content: false });
    for (const days of gaps) {
      later(days);
      last = await web.changes({ content: false });
    }
    expect([last.lines.length, last.complete]).toEqual([isAccepted ? 10 : 0, isAccepted]);
  });

  test("begins its week anew after one good run", async () => {
    using web = await manual();
    await web.save();
    for (const isDown of [true, true, false, true]) {
      web.state.outage = isDown ? OUTAGES["missing pages"] : undefined;
      expect((await web.save()).complete).toBe(!isDown);
      later(4);
    }
  });

  test("is judged by the copy where the store is new, and a page that fails later keeps its file", async () => {
    using web = await manual();
    await web.save();
    const [files, store] = [web.files(), join(web.store, "new")];
    web.state.outage = OUTAGES["a notice that echoes its address"];
    expect((await web.save({}, { store })).complete).toBe(false);
    web.state.outage = OUTAGES["one refusal"];
    expect([(await web.save({}, { store })).complete, web.files()]).toEqual([false, files]);
  });

  test.each([
    { max_pages: 4 },
    { rules: { include: ["/p/3"] } },
    { rules: { exclude: ["/p/1*", "/p/{2,3,4,5,6,7}"] } },
    { crawl: "never" },
  ])("is not what %j makes of it", async (args) => {
    using web = await manual({ isListed: false });
    await Promise.all([web.changes(), web.save()]);
    const files = web.files();
    for (const { said } of [await web.changes(args), await web.save(args)]) expect(said).not.toContain("down");
    expect(web.files()).toEqual(files);
  });

  test("shows within a cap", async () => {
    using web = await manual({ count: 40 });
    await web.changes({ max_pages: 12 });
    web.state.outage = OUTAGES["a notice that echoes its address"];
    expect(await web.changes({ max_pages: 12 })).toMatchObject({ lines: [], said: expect.stringContaining("down") });
  });

  test("keeps its directory when the start leads elsewhere", async () => {
    using web = await manual();
    using status = await manual();
    await web.ask("tea");
    status.state.outage = () => foreignNotice();
    web.state.outage = () => ({ status: 302, headers: { location: `${status.site.origin}/wait` } });
    expect(await web.ask(markerOf("/p/3"), { refresh: true })).toMatchObject({ paths: ["/p/3"], complete: false });
  });
});

test("an older sitemap that lacks pages is held back for every command, and a newer one is news", async () => {
  using web = await manual();
  const dated = (day: number) =>
    Object.assign(web.state.sitemapHeaders, { "last-modified": `0${day} May 2025 00:00:00 GMT` });
  dated(5);
  await Promise.all([web.changes(), web.save()]);
  web.pages.delete("/p/3");
  dated(4);
  expect([(await web.changes()).lines, (await web.save()).said, "p/3.md" in web.files()]).toEqual([
    [],
    expect.stringContaining("older"),
    true,
  ]);
  dated(6);
  expect([(await web.changes()).lines, (await web.save()).complete, "p/3.md" in web.files()]).toEqual([
    ["removed /p/3"],
    true,
    false,
  ]);
});

describe.each([true, false])("a page that is blocked (listed: %p)", (isListed) => {
  test("is waited for a week, and then leaves all but its file", async () => {
    using web = await manual({ count: 3, isListed });
    await Promise.all([web.changes(), web.save()]);
    web.state.outage = OUTAGES["one refusal"];
    const look = async () => {
      const [changes, saved, asked] = [await web.changes(), await web.save(), await web.ask(markerOf("/p/1"))];
      return {
        lines: changes.lines,
        complete: [changes.complete, saved.complete],
        paths: asked.paths,
        said: saved.said,
      };
    };
    for (const _ of [1, 2]) {
      expect(await look()).toEqual({
        lines: [],
        complete: [false, false],
        paths: ["/p/1"],
        said: expect.stringContaining('give "/p/1" as rules.exclude'),
      });
      later(4);
    }
    for (const lines of [["removed /p/1"], []])
      expect(await look()).toEqual({
        lines,
        complete: [true, true],
        paths: [],
        said: expect.stringContaining("blocked for a week"),
      });
    expect(web.files()).toHaveProperty(["p/1.md"]);
    web.state.outage = undefined;
    expect(await look()).toEqual({ lines: ["added /p/1"], complete: [true, true], paths: ["/p/1"], said: "" });
  });

  test("is waited for as long as the start page is blocked too", async () => {
    using web = await manual({ count: 3, isListed });
    await Promise.all([web.changes(), web.save()]);
    web.state.outage = (path) => (path === "/" || path === "/p/1") && { status: 403 };
    for (const _ of [1, 2, 3]) {
      expect([(await web.changes()).lines, (await web.ask(markerOf("/p/1"))).paths]).toEqual([[], ["/p/1"]]);
      later(4);
    }
  });
});

test("a page that was never read or listed may refuse in silence", async () => {
  using web = await manual({ count: 3, isListed: false });
  web.state.outage = OUTAGES["one refusal"];
  expect(await web.ask("tea")).toMatchObject({ complete: true });
});

test("what is blocked is asked for by the next question, and then every ten minutes", async () => {
  using web = await manual({ count: 3 });
  web.state.outage = OUTAGES["one refusal"];
  for (const _ of [1, 2, 3]) await web.ask("tea");
  expect(web.site.hits("/p/1")).toBe(2);
  web.state.outage = undefined;
  later(11 / 24 / 60);
  expect(await web.ask(markerOf("/p/1"))).toMatchObject({ paths: ["/p/1"], complete: true });
});

test("what a wrong clock dated in the future is neither fresh nor the baseline", async () => {
  using web = await manual({ count: 3 });
  later(400);
  await Promise.all([web.changes({ content: false }), web.ask("tea")]);
  setSystemTime();
  web.pages.set("/p/new", 0).set("/p/1", 1);
  expect((await web.ask(markerOf("/p/1", 2))).paths).toEqual(["/p/1"]);
  for (const lines of [["added /p/new"], []]) expect((await web.changes({ content: false })).lines).toEqual(lines);
});

test("only the build number that nearly all pages share is passed over, also within a cap", async () => {
  using web = await manual({ count: 7 });
  const build = (number: number) => {
    web.state.outage = (path) => {
      const needs = path === "/p/1" ? `<p>This needs build ${100 * number} of the driver.</p>` : "";
      return (
        !path.includes(".") && linking(markerOf(path), [], { text: `${prose(path)}${needs}<p>Build ${number}</p>` })
      );
    };
  };
  build(1);
  await web.changes();
  build(2);
  expect((await web.changes({ max_pages: 4 })).lines).toEqual(["changed /p/1"]);
});

test("changes that a run does not show wait for one that does", async () => {
  using web = await manual({ count: 4 });
  await web.changes();
  web.pages.set("/p/1", 1).set("/p/2", 1).set("/p/new", 0).delete("/p/3");
  await web.changes({ name: "another" });
  const only = { rules: { include: ["/p/1", "/p/new"] } };
  expect((await web.changes({ ...only, content: false })).lines).toEqual(["added /p/new"]);
  for (const lines of [["changed /p/1"], []]) expect((await web.changes(only)).lines).toEqual(lines);
  for (const lines of [["changed /p/2", "removed /p/3"], []]) expect((await web.changes()).lines).toEqual(lines);
});

describe("a copy that does not say which of its pages were listed", () => {
  /** As release 0.2.0 wrote it. Only a link leads to /p/0. */
  async function olderCopy() {
    const web = await manual();
    web.state.outage = (path) => path === "/sitemap.xml" && { body: urlset(["/", ...web.pages.keys().drop(1)]) };
    await web.save({}, { store: `${web.store}-old` });
    const journal = join(web.copy, ".sitemap-scout", "files.ndjson");
    writeFileSync(journal, readFileSync(journal, "utf8").replace(/,"isListed":\w+/g, ""));
    return web;
  }

  test("loses the file of a page that has vanished, and keeps that of a linked one", async () => {
    using web = await olderCopy();
    web.pages.delete("/p/5");
    const hits = web.site.hits("/p/0");
    for (const removed of [1, 0])
      expect(await web.save({ crawl: "auto" })).toMatchObject({ complete: true, data: { removed } });
    expect(["p/5.md" in web.files(), "p/0.md" in web.files(), web.site.hits("/p/0")]).toEqual([false, true, hits + 1]);
  });

  test("loses nothing while most pages are missing, until that is accepted", async () => {
    using web = await olderCopy();
    keepOnly(web, 3);
    expect(await web.save({ crawl: "auto" })).toMatchObject({ complete: false, data: { removed: 0 } });
    expect(await web.save({ crawl: "auto", allow_shrink: true })).toMatchObject({
      complete: true,
      data: { removed: 9 },
    });
  });
});
