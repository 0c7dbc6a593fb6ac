// A notice that no list of words knows, in place of under half of a site's pages.
import { afterEach, expect, setSystemTime, test } from "bun:test";
import { linking, prose } from "../crawl/pages.ts";
import { foreignNotice, later, type Manual, manual, markerOf } from "./world.ts";

afterEach(() => setSystemTime());

const SOME = ["/p/1", "/p/2", "/p/3", "/p/4"];
const NOTICE = "karbantartás";

function showNotice({ state }: Manual, paths = SOME) {
  state.outage = (path) => paths.includes(path) && foreignNotice(path);
}

const changed = (paths: string[]) => paths.map((path) => `changed ${path}`);

test("pages that come to share one text keep their own, and are asked for again", async () => {
  using web = await manual();
  await Promise.all([web.changes(), web.save()]);
  const files = web.files();
  web.pages.set("/p/new", 0);
  showNotice(web, [...SOME, "/p/new"]);
  const held = { complete: false, said: expect.stringMatching(/5 pages, such as \S+, now give the same text/) };
  expect(await web.ask(`${markerOf("/p/2", 1)} ${NOTICE}`, { refresh: true })).toMatchObject({
    ...held,
    paths: ["/p/2"],
  });
  expect(await web.changes()).toMatchObject({ ...held, lines: ["added /p/new"] });
  expect(await web.save()).toMatchObject(held);
  expect(web.files()).toEqual(files);

  // The last page to recover is still known for what it is.
  showNotice(web, ["/p/1"]);
  web.pages.set("/p/2", 1);
  expect(await web.changes()).toMatchObject({ lines: ["changed /p/2"], complete: false });
  web.state.outage = undefined;
  web.pages.set("/p/1", 1);
  expect(await web.ask(markerOf("/p/1", 2))).toMatchObject({ paths: ["/p/1"], complete: true });
});

test.each(["a day", "allow_shrink"])("a shared text is news for every command after %s", async (way) => {
  using web = await manual();
  await Promise.all([web.changes(), web.save()]);
  showNotice(web);
  expect((await web.ask("tea", { refresh: true })).complete).toBe(false);
  if (way === "a day") later(1);
  expect((await web.changes({ allow_shrink: way !== "a day" })).lines).toEqual(changed(SOME));
  expect([(await web.save()).complete, web.files()["p/1.md"]]).toEqual([true, expect.stringContaining(NOTICE)]);
  expect(await web.ask(markerOf("/p/1", 1))).toMatchObject({ paths: [], complete: true });

  web.state.outage = undefined;
  await web.changes();
  showNotice(web);
  expect(await web.changes()).toMatchObject({ lines: [], complete: false });
});

test("a shared text that reads differently each day is news after a day too", async () => {
  using web = await manual();
  await Promise.all([web.changes(), web.save()]);
  const showOn = (day: string) => {
    web.state.outage = (path) => SOME.includes(path) && foreignNotice(day);
  };
  showOn("Monday");
  expect((await web.changes()).complete).toBe(false);
  later(1);
  showOn("Tuesday");
  expect(await web.changes()).toMatchObject({ lines: changed(SOME), complete: true });
  later(1);
  showOn("Wednesday");
  expect([(await web.save()).complete, web.files()["p/1.md"]]).toEqual([true, expect.stringContaining("Wednesday")]);
});

test("two pages that are merged are news at once", async () => {
  using web = await manual();
  await web.changes();
  showNotice(web, ["/p/1", "/p/2"]);
  expect(await web.changes()).toMatchObject({ lines: changed(["/p/1", "/p/2"]), complete: true });
});

test("a text that several pages had already, as of offers that have ended, is news at once on further ones", async () => {
  using web = await manual();
  const ended = ["/p/5", "/p/6", "/p/7"];
  showNotice(web, ended);
  await Promise.all([web.changes(), web.save()]);
  showNotice(web, [...ended, ...SOME.slice(1)]);
  expect(await web.changes()).toMatchObject({ lines: changed(SOME.slice(1)), complete: true });
  const { complete } = await web.save({}, { store: `${web.store}-new` });
  expect([complete, web.files()["p/2.md"]]).toEqual([true, expect.stringContaining(NOTICE)]);
});

test("a copy tells a notice where the store is new, and pages that were always alike are none", async () => {
  using web = await manual();
  const alike = ["/p/5", "/p/6", "/p/7"];
  const soon = (path: string) => alike.includes(path) && linking("Coming soon");
  web.state.outage = soon;
  await web.save();
  const files = web.files();
  expect((await web.save({}, { store: `${web.store}-2` })).complete).toBe(true);
  web.state.outage = (path) => soon(path) || (SOME.includes(path) && foreignNotice());
  expect([(await web.save({}, { store: `${web.store}-3` })).complete, web.files()]).toEqual([false, files]);
});

test.each(["save", "changes"] as const)("%s keeps the pages that only the replaced ones link to", async (command) => {
  using web = await manual({ count: 8, isListed: false });
  const below = ["/p/1/a", "/p/1/b", "/p/1/c"];
  const healthy = (path: string) =>
    path.startsWith("/p/1") && linking(markerOf(path), path === "/p/1" ? below : [], { text: prose(path) });
  web.state.outage = healthy;
  await Promise.all([web.changes(), web.save()]);
  const files = web.files();
  web.state.outage = (path) => (["/p/1", "/p/1/a", "/p/1/b"].includes(path) ? foreignNotice() : healthy(path));
  const answer = await web[command]();
  expect([answer.complete, answer.data.changes ?? [], web.files()]).toEqual([false, [], files]);
  expect((await web.ask(below.map((path) => markerOf(path)).join(" "))).paths).toEqual(below);
});

test.each(["its home page", "a page of its own"])(
  "pages are removed at once from a site that gives %s for any unknown address",
  async (kind) => {
    using web = await manual({ isListed: false });
    await Promise.all([web.changes(), web.save()]);
    for (const path of SOME) web.pages.delete(path);
    const fallback = kind === "its home page" ? linking("Home", [...web.pages.keys()]) : foreignNotice();
    web.state.outage = (path) => SOME.includes(path) && fallback;
    expect(await web.save()).toMatchObject({ complete: true, data: { removed: 4 } });
    expect(await web.changes()).toMatchObject({ complete: true, data: { counts: { removed: 4 } } });
  },
);
