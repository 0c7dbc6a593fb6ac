import { describe, expect, test } from "bun:test";
import { streamPages } from "../../../src/index.ts";
import { runBinary, scratchFolder } from "../../support/binary.ts";
import type { Json } from "../../support/scout.ts";
import { type Route, redirectTo, serveSite, urlset } from "../../support/site.ts";
import { canonical, page, pages } from "./support.ts";

const KINDS = "green black white oolong sencha matcha assam darjeeling jasmine rooibos chai".split(" ");
const PATHS = KINDS.map((kind) => `/${kind}`);

const guide = (price: number, day = "1 March 2024") =>
  page("green", [], {
    body: `<h2>Price</h2><p>It costs ${price} pounds.</p><h2>Notes</h2><p>Keep it dry.</p><p>Last updated on ${day}</p>`,
  });

/** A site of twelve pages, and a store for the jobs that follow it. */
async function followed(routes: Record<string, Route> = {}) {
  const kinds = Object.fromEntries(KINDS.map((kind) => [`/${kind}`, page(kind)]));
  const site = await serveSite({ "/": page("Tea", PATHS), ...kinds, "/green": guide(12), ...routes });
  const store = scratchFolder();
  const run = async (...args: string[]) => {
    const outcome = await pages([site.origin, "--changed", "--store", store.path, ...args]);
    return { ...outcome, changes: outcome.records.map(({ change, url }) => `${change} ${site.pathsOf([url])}`).sort() };
  };
  const other = (command: string, ...args: string[]) =>
    runBinary([command, site.origin, "--store", store.path, ...args]);
  const dispose = () => {
    site.close();
    store[Symbol.dispose]();
  };
  return { site, store, run, other, [Symbol.dispose]: dispose };
}

const comparable = (records: Json[]) => records.map(({ change, retrieved_at, ...rest }) => JSON.stringify(rest)).sort();

/** Applies records as a reader's table would, and fails on the removal of a chunk that it never had. */
function apply(table: Map<string, Json>, records: Json[]) {
  for (const record of records) {
    if (record.change === "added") table.set(record.id, record);
    else expect(table.delete(record.id)).toBe(true);
  }
}

describe("pages", () => {
  test("the first run gives what pages gives, and later ones only what differs", async () => {
    using job = await followed({
      "/sitemap.xml": urlset(["/old", "/black", "/black?print=1", "/data.xml", "/never"]),
      "/old": redirectTo("/white"),
      "/black": page("black", [], {
        head: '<meta name="author" content="Mia Leaf">',
        body: '<a rel="nofollow" href="/x">x</a>',
      }),
      "/black?print=1": page("black", [], { ...canonical("/black"), body: '<a href="/x">x</a>' }),
      "/data.xml": { headers: { "content-type": "application/xml" }, body: "<price>12</price>" },
    });
    const { site, run } = job;
    const whole = (await pages([site.origin])).records.filter(({ outcome }) => outcome === "ok");
    const first = await run();
    expect([first.status, comparable(first.records)]).toEqual([0, comparable(whole)]);
    expect((await run()).changes).toEqual([]);
    Object.assign(site.routes, {
      "/green": guide(13),
      "/chai": { status: 410 },
      "/black": { status: 404 },
      "/never": page("new"),
    });
    const third = await run("--exclude", "/black?print=1");
    expect([third.status, ...third.changes]).toEqual([
      0,
      "added /never",
      "changed /green",
      "removed /black",
      "removed /chai",
    ]);
    expect(third.records.find(({ change }) => change === "changed").markdown).toContain("13 pounds");
  });

  test("a job has whole records and a baseline of its own, whatever others have read", async () => {
    const tagged = { ...page("black", [], { head: '<meta name="author" content="Mia Leaf">' }) };
    using job = await followed({ "/black": { ...tagged, headers: { ...tagged.headers, etag: '"1"' } } });
    const { site, run, other } = job;
    await other("changes", "--content");
    expect((await run()).records.find(({ title }) => title === "black").author).toBe("Mia Leaf");
    site.routes["/green"] = guide(13);
    expect((await other("changes", "--content")).stdout).toContain("/green");
    expect((await run()).changes).toEqual(["changed /green"]);
    expect(site.requests.findLast(({ path }) => path === "/black")?.headers["if-none-match"]).toBe('"1"');
    expect((await run("--name", "other")).records).toHaveLength(12);
  });

  test("pages that differ only in numbers are no outage after a snapshot without text", async () => {
    using job = await followed({
      ...Object.fromEntries(PATHS.map((path, lot) => [path, page(`Lot ${lot}`)])),
      "/sitemap.xml": urlset(PATHS),
    });
    await job.other("changes");
    expect(await job.run()).toMatchObject({ status: 0, records: { length: 12 } });
  });

  test("what the rules left out comes when they let it", async () => {
    using job = await followed();
    expect((await job.run("--include", "/green")).changes).toEqual(["added /green"]);
    expect((await job.run()).records).toHaveLength(11);
  });

  test("a page that fails is kept, or comes once it can be read", async () => {
    using job = await followed({ "/chai": { status: 500 }, "/sitemap.xml": urlset(PATHS) });
    const { site, run } = job;
    expect(await run()).toMatchObject({ status: 3, records: { length: 11 } });
    Object.assign(site.routes, { "/chai": page("chai"), "/green": { status: 500 } });
    expect(await run()).toMatchObject({ status: 3, changes: ["added /chai"] });
    site.routes["/green"] = guide(12);
    expect(await run()).toMatchObject({ status: 0, changes: [] });
  });

  test.each([[{}], [{ "/sitemap.xml": urlset(PATHS) }]])(
    "a site that is down removes nothing, until that is accepted",
    async (routes) => {
      using job = await followed(routes);
      await job.run();
      for (const path of PATHS) job.site.routes[path] = { status: 404 };
      expect(await job.run()).toMatchObject({
        status: 3,
        changes: [],
        stderr: expect.stringContaining("--allow-shrink"),
      });
      expect((await job.run("--allow-shrink")).changes).toEqual(PATHS.map((path) => `removed ${path}`).sort());
    },
  );

  test.each<[string, Record<string, Route>]>([
    ["answers 404 everywhere", Object.fromEntries(["/", ...PATHS].map((path) => [path, { status: 404 }]))],
    ["forbids everything", { "/robots.txt": "User-agent: *\nDisallow: /" }],
  ])("a site that %s for a while keeps its start page too", async (_, outage) => {
    using job = await followed({ "/robots.txt": "" });
    const healthy = { ...job.site.routes };
    await job.run();
    Object.assign(job.site.routes, outage);
    expect(await job.run()).toMatchObject({ status: 3, changes: [] });
    Object.assign(job.site.routes, healthy);
    expect(await job.run()).toMatchObject({ status: 0, changes: [] });
  });

  test("a linked page that robots.txt now forbids is removed, and keeps no later run from being complete", async () => {
    using job = await followed();
    await job.run();
    job.site.routes["/robots.txt"] = "User-agent: *\nDisallow: /chai";
    expect(await job.run()).toMatchObject({ status: 0, changes: ["removed /chai"] });
    expect(await job.run()).toMatchObject({ status: 0, changes: [] });
  });
});

describe("what a page says of itself", () => {
  const meta = (name: string, content: string) =>
    `<meta ${name.includes(":") ? "property" : "name"}="${name}" content="${content}">`;
  const described = (kind: string, head: string) => ({ [`/${kind}`]: page(kind, [], { head }) });
  const modified = (kind: string, date: string) => described(kind, meta("article:modified_time", date));

  test("is a change for a reader of records, once and but for its dates, and none for a reader of chunks", async () => {
    using job = await followed({
      ...described("black", meta("description", "Strong.")),
      ...modified("chai", "2024-03-01"),
    });
    await job.run();
    await job.run("--chunks");
    Object.assign(job.site.routes, {
      ...described("black", meta("description", "Very strong.")),
      ...described("white", meta("author", "Mia Leaf")),
      ...described("assam", meta("robots", "noindex")),
      ...described("matcha", meta("article:published_time", "2024-02-01")),
      ...described("oolong", canonical("/black").head),
      ...modified("chai", "2024-04-01"),
    });
    const { changes, records } = await job.run();
    expect(changes).toEqual(["assam", "black", "oolong", "white"].map((kind) => `changed /${kind}`));
    expect(records.find(({ title }) => title === "black").description).toBe("Very strong.");
    expect([(await job.run()).changes, (await job.run("--chunks")).changes]).toEqual([[], []]);
  });

  test("is no change where a build has stamped it, or where only the line with the date is new", async () => {
    const build = (day: number) =>
      Object.assign(
        {
          "/green": guide(12, `${day} January 2024`),
          ...described("chai", meta("description", `Posted ${day} days ago`)),
        },
        ...KINDS.slice(1, 6).map((kind, i) => modified(kind, `2024-03-0${day}T10:00:0${i}Z`)),
      );
    using job = await followed(build(2));
    await job.run();
    await job.run("--name", "one", "--include", "/black");
    Object.assign(job.site.routes, build(3));
    expect([(await job.run()).changes, (await job.run("--name", "one", "--include", "/black")).changes]).toEqual([
      [],
      [],
    ]);
  });

  test("is given again after a run that was cut short, though the site has changed back", async () => {
    using job = await followed();
    await job.run();
    Object.assign(job.site.routes, described("black", meta("robots", "noindex")));
    for await (const _ of streamPages(job.site.origin, { allowPrivate: true, store: job.store.path, changed: true }))
      break;
    job.site.routes["/black"] = page("black");
    expect((await job.run()).changes).toEqual(["changed /black"]);
  });
});

describe("chunks", () => {
  test("keep a table equal to the site, by the ids that were given", async () => {
    using job = await followed();
    const { site, run } = job;
    const table = new Map<string, Json>();
    const catchUp = async (...args: string[]) => {
      const { records } = await run("--chunks", ...args);
      apply(table, records);
      return records;
    };
    const expectWhole = async (...args: string[]) =>
      expect(comparable([...table.values()])).toEqual(
        comparable((await pages([site.origin, "--chunks", ...args])).records),
      );
    await catchUp();
    site.routes["/green"] = guide(13);
    expect((await catchUp()).map(({ change, text }) => `${change} ${text.slice(-10)}`)).toEqual([
      "removed 12 pounds.",
      "added 13 pounds.",
    ]);
    // The reader never hears of this stamp, so the next edit must remove the chunk with the one before.
    site.routes["/green"] = guide(13, "2 March 2024");
    expect(await catchUp()).toEqual([]);
    Object.assign(site.routes, { "/green": guide(14, "3 March 2024"), "/chai": redirectTo("/assam") });
    site.routes["/white"] = page("white", [], { body: `<p>${"It is only dried. ".repeat(20)}</p>` });
    await catchUp();
    await expectWhole();
    await catchUp("--chunk-size", "100");
    await expectWhole("--chunk-size", "100");
  });

  test("a run that was cut short is made up for, though the site has changed back", async () => {
    using job = await followed();
    const options = { allowPrivate: true, store: job.store.path, changed: true, chunks: true } as const;
    const table = new Map<string, Json>();
    apply(table, await Array.fromAsync(streamPages(job.site.origin, options)));
    const before = comparable([...table.values()]);
    job.site.routes["/green"] = guide(13);
    // The loop is left at the last record, which it may not have dealt with.
    for await (const chunk of streamPages(job.site.origin, options)) {
      apply(table, [chunk]);
      if (chunk.change === "added") break;
    }
    job.site.routes["/green"] = guide(12);
    apply(table, await Array.fromAsync(streamPages(job.site.origin, options)));
    expect(comparable([...table.values()])).toEqual(before);
    expect(await Array.fromAsync(streamPages(job.site.origin, options))).toEqual([]);
  });
});
