// Runs with different commands, starts and rules share one store, and must not mislead one another.
import { afterEach, describe, expect, setSystemTime, test } from "bun:test";
import { linking } from "../crawl/pages.ts";
import { redirectTo, series, urlset } from "../support/site.ts";
import { foreignNotice, keepOnly, later, manual, markerOf, OUTAGES } from "./world.ts";

afterEach(() => setSystemTime());

test.each([true, false])("a run with rules passes no outage on to one without (content: %p)", async (content) => {
  using web = await manual({ count: 3 });
  await web.changes({ content });
  web.state.outage = content
    ? OUTAGES["a notice that echoes its address"]
    : (path) => path === "/sitemap.xml" && { body: urlset(["/p/1"]) };
  await web.changes({ content, name: "one page", rules: { include: ["/p/1"] } });
  const { lines, complete } = await web.changes({ content });
  expect([lines.filter((line) => line !== "changed /p/1"), complete]).toEqual([[], false]);
});

test("accepting a smaller site does not accept its next outage", async () => {
  using web = await manual({ count: 9 });
  await web.save();
  keepOnly(web, 1);
  await web.save({ allow_shrink: true });
  web.pages.set("/p/a", 0).set("/p/b", 0);
  await web.save();
  const files = web.files();
  web.state.outage = () => foreignNotice();
  expect([(await web.save()).complete, web.files()]).toEqual([false, files]);
});

test("a smaller site is accepted for a job that does not count the start page", async () => {
  using web = await manual({ count: 9 });
  web.pages.set("/p/last", 0);
  web.state.outage = (path) => path === "/sitemap.xml" && { body: urlset([...web.pages.keys()]) };
  await Promise.all([web.changes({ content: false }), web.save()]);
  keepOnly(web, 1);
  await web.save({ allow_shrink: true });
  expect((await web.changes({ content: false })).lines).toHaveLength(9);
});

test("a run that follows no links neither swallows nor invents a change to a linked page", async () => {
  using web = await manual({ count: 4 });
  web.state.outage = (path) => path === "/sitemap.xml" && { body: urlset(["/", "/p/0"]) };
  await web.changes({ crawl: "always" });
  web.pages.set("/p/1", 1).delete("/p/2");
  expect((await web.changes({ crawl: "never" })).lines).toEqual([]);
  expect((await web.changes({ crawl: "always" })).lines).toEqual(["changed /p/1", "removed /p/2"]);
});

test("ask accepts a smaller site for the others, though its own pages are fresh", async () => {
  using web = await manual({ count: 3 });
  await Promise.all([web.changes({ content: false }), web.ask("tea")]);
  keepOnly(web, 0);
  await web.command("ask", "tea", "--allow-shrink");
  expect((await web.changes({ content: false })).lines).toHaveLength(3);
});

test("outages are no week long if another command found the site whole in between", async () => {
  using web = await manual({ count: 3 });
  await web.save();
  for (const run of [web.changes, web.changes, web.save, web.changes]) {
    web.state.outage = run === web.save ? undefined : OUTAGES["missing pages"];
    expect((await run()).said.includes("seems to be down")).toBe(run !== web.save);
    later(4);
  }
});

test("a page that left for being blocked is not added by a run that reads no text, until it is back", async () => {
  using web = await manual({ count: 2 });
  await web.changes();
  web.state.outage = OUTAGES["one refusal"];
  for (const lines of [[], [], ["removed /p/1"]]) {
    expect((await web.changes()).lines).toEqual(lines);
    later(4);
  }
  expect((await web.changes({ content: false })).lines).toEqual([]);
  web.state.outage = undefined;
  expect((await web.changes({ content: false })).lines).toEqual(["added /p/1"]);
});

test("ask no longer quotes a page that changes has seen go", async () => {
  using web = await manual({ count: 3 });
  await Promise.all([web.changes({ content: false }), web.ask("tea")]);
  web.pages.delete("/p/1");
  expect((await web.changes({ content: false })).lines).toEqual(["removed /p/1"]);
  expect(await web.ask(markerOf("/p/1"))).toMatchObject({ paths: [], complete: true });
});

test("a save with a cap takes no page from the index, and writes no more than it read", async () => {
  using web = await manual({ count: 4 });
  await web.ask("tea");
  await web.save({ max_pages: 2 });
  web.state.outage = OUTAGES["server errors"];
  expect([Object.keys(web.files()).length, (await web.ask(markerOf("/p/3"))).paths]).toEqual([2, ["/p/3"]]);
});

describe("pages that another start has stored are not missed", () => {
  test("by a start above it that does not link there", async () => {
    using web = await manual({ count: 4, isListed: false });
    web.state.outage = (path) =>
      path === "/" ? linking("Home") : path === "/p/" && linking("Project", [...web.pages.keys()]);
    await web.ask("tea", { url: `${web.site.origin}/p/` });
    for (const run of [web.changes, web.save, web.save]) expect((await run()).complete).toBe(true);
    expect(Object.keys(web.files())).toEqual(["index.md"]);
  });

  test("by one sitemap of several, which still misses its own", async () => {
    using web = await manual({ count: 11 });
    const listed = ["/p/1", "/p/2", "/p/3"];
    const url = `${web.site.origin}/news.xml`;
    web.state.outage = (path) => path === "/news.xml" && { body: urlset(listed) };
    await web.ask("tea");
    for (const run of [web.changes, web.save]) expect((await run({ url })).complete).toBe(true);
    listed.length = 1;
    for (const _ of [1, 2]) expect((await web.ask("tea", { url, refresh: true })).said).toContain("where it gave 3");
  });
});

test("a manual that redirects to the home page of a larger site is down", async () => {
  using web = await manual({ count: 3, isListed: false });
  const url = `${web.site.origin}/p/`;
  const shop = ["/a", "/b", "/c"];
  web.state.outage = (path) => path === "/p/" && linking("Manual", [...web.pages.keys()]);
  await web.save({ url });
  const files = web.files();
  web.state.outage = (path) =>
    path.startsWith("/p/") ? redirectTo("/", 302) : ["/", ...shop].includes(path) && linking(`Shop ${path}`, shop);
  for (const store of [web.store, `${web.store}-new`])
    expect([(await web.save({ url }, { store })).complete, web.files()]).toEqual([false, files]);
  expect((await web.changes({ url })).said).toContain("seems to be down");
});

test.each(["missing pages", "a foreign notice everywhere"])(
  "a first question that meets %s asks again",
  async (kind) => {
    using web = await manual({ count: 2 });
    web.state.outage = (path) => path !== "/sitemap.xml" && OUTAGES[kind](path);
    await web.ask("tea");
    web.state.outage = undefined;
    expect((await web.ask(markerOf("/p/1"))).paths).toEqual(["/p/1"]);
  },
);

test("a notice that a narrower run has stored holds no more than one question back", async () => {
  using web = await manual({ count: 3, isListed: false });
  await web.save();
  web.state.outage = (path) => path === "/" && foreignNotice();
  later(0.9);
  await web.save({ rules: { exclude: ["/p/*"] } });
  later(0.2);
  web.state.outage = undefined;
  await web.ask("tea");
  expect(await web.ask(markerOf("/p/1"))).toMatchObject({ paths: ["/p/1"], complete: true });
});

test("a linked page that robots.txt comes to forbid leaves once, for every command", async () => {
  using web = await manual({ count: 2, isListed: false });
  const records = () => web.command("pages", "--changed").then((stdout) => stdout.match(/"change":"\w+"/g));
  await Promise.all([web.changes(), web.changes({ name: "links", content: false }), web.save()]);
  await records();
  web.state.outage = (path) => path === "/robots.txt" && { body: "User-agent: *\nDisallow: /p/1" };
  expect(await records()).toEqual(['"change":"removed"']);
  for (const lines of [["removed /p/1"], []]) {
    expect(await web.changes()).toMatchObject({ lines, complete: true });
    expect(await web.changes({ name: "links", content: false })).toMatchObject({ lines, complete: true });
    expect([(await web.save()).complete, Object.keys(web.files())]).toEqual([true, ["index.md", "p/0.md"]]);
  }
  web.state.outage = undefined;
  expect((await web.changes()).lines).toEqual(["added /p/1"]);
});

test("a listed page that robots.txt comes to forbid only warns, and its edit shows once it may be read", async () => {
  using web = await manual({ count: 4 });
  await web.changes();
  web.pages.set("/p/1", 1);
  web.state.outage = (path) => path === "/robots.txt" && { body: "User-agent: *\nDisallow: /p/1" };
  expect(await web.changes()).toMatchObject({ lines: [], complete: true, said: expect.stringContaining("/p/1") });
  web.state.outage = (path) => path === "/robots.txt" && { body: "User-agent: *\nDisallow: /\nAllow: /sitemap.xml" };
  expect(await web.changes({ allow_shrink: true })).toMatchObject({ lines: [], complete: false });
  web.state.outage = undefined;
  expect((await web.changes()).lines).toEqual(["changed /p/1"]);
});

test("save names the files that it removes because of robots.txt, though nothing links to their pages", async () => {
  using web = await manual({ count: 4 });
  await web.save({ crawl: "never" });
  web.state.outage = (path) => path === "/robots.txt" && { body: "User-agent: *\nDisallow: /p/1" };
  expect(await web.save({ crawl: "never" })).toMatchObject({
    complete: true,
    data: { removed: 1 },
    said: expect.stringMatching(/Removed 1 file, since robots.txt .*: p\/1\.md/),
  });
});

test.each(["/", "/p/"])("a robots.txt that forbids %s for a while removes nothing", async (path) => {
  using web = await manual({ count: 4, isListed: false });
  await Promise.all([web.changes({ content: false }), web.save()]);
  const files = web.files();
  web.state.outage = (asked) => asked === "/robots.txt" && { body: `User-agent: *\nDisallow: ${path}` };
  expect(await web.changes({ content: false })).toMatchObject({ lines: [], complete: false });
  expect([(await web.save()).complete, web.files()]).toEqual([false, files]);
});

describe("an accepted shrink", () => {
  /** A site with a manual of 20 pages under /p/, and a shop of so many. */
  async function siteWithShop(count: number) {
    const web = await manual({ count: 20 });
    const all = ["/p/", ...series("/shop/", count), ...web.pages.keys()];
    const setTo = (paths: string[]) => {
      web.pages.clear();
      for (const path of paths) web.pages.set(path, 0);
    };
    setTo(all);
    return Object.assign(web, { all, setTo, docs: { url: `${web.site.origin}/p/` } });
  }

  test.each([
    [6, true],
    [6, false],
    [30, true],
  ])("covers a job on a directory of the site (other pages: %d, content: %p)", async (count, content) => {
    using web = await siteWithShop(count);
    await Promise.all([web.changes({ content }), web.changes(web.docs), web.save(web.docs)]);
    keepOnly(web, count + 2);
    expect((await web.changes(web.docs)).complete).toBe(false);
    await web.changes({ content, allow_shrink: true });
    expect(await web.changes(web.docs)).toMatchObject({ complete: true, lines: { length: 19 } });
    expect(await web.save(web.docs)).toMatchObject({ complete: true, data: { removed: 19 } });
  });

  test("covers a job on the whole site, until the directory has grown back", async () => {
    using web = await siteWithShop(6);
    await Promise.all([web.changes({ content: false }), web.save(web.docs)]);
    keepOnly(web, 8);
    await web.save({ ...web.docs, allow_shrink: true });
    expect(await web.changes({ content: false })).toMatchObject({ complete: true, lines: { length: 19 } });
    web.setTo(web.all);
    await web.changes({ content: false });
    keepOnly(web, 8);
    expect(await web.changes({ content: false })).toMatchObject({ complete: false, lines: [] });
  });

  test("does not cover the outage of another directory", async () => {
    using web = await siteWithShop(30);
    await Promise.all([web.changes({ content: false }), web.save(web.docs)]);
    web.setTo(web.all.filter((path) => path.startsWith("/p/")));
    await web.changes({ content: false, allow_shrink: true });
    keepOnly(web, 9);
    expect(await web.save(web.docs)).toMatchObject({ complete: false, data: { removed: 0 } });
  });

  test("covers an older sitemap for a job on a directory", async () => {
    using web = await siteWithShop(0);
    web.state.sitemapHeaders = { "last-modified": "05 May 2025 00:00:00 GMT" };
    await Promise.all([web.changes({ content: false }), web.changes({ ...web.docs, content: false })]);
    web.pages.delete("/p/3");
    web.state.sitemapHeaders = { "last-modified": "04 May 2025 00:00:00 GMT" };
    await web.changes({ content: false, allow_shrink: true });
    expect((await web.changes({ ...web.docs, content: false })).lines).toEqual(["removed /p/3"]);
  });
});

test("a first snapshot of a notice on another host does not tie the job to that host", async () => {
  using web = await manual({ count: 2, isListed: false });
  using status = await manual();
  status.state.outage = (path) => (path === "/wait" ? foreignNotice() : { status: 404 });
  web.state.outage = () => redirectTo(`${status.site.origin}/wait`, 302);
  await web.changes();
  web.state.outage = undefined;
  await web.changes();
  web.pages.set("/p/1", 1);
  expect((await web.changes()).lines).toEqual(["changed /p/1"]);
});
