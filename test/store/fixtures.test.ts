// Every later version must open the stores that earlier ones wrote, and find all that they hold. Never remake one.
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { copyFileSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../support/binary.ts";
import { temporaryFolder } from "../support/folders.ts";
import type { Json } from "../support/scout.ts";
import { ORIGIN, serveHarbour, WITH_PASSWORD } from "./fixture.ts";

const FIXTURES = join(import.meta.dir, "fixtures");
const CHANGES = `+ ${ORIGIN}/sluice\n- ${ORIGIN}/ferry\n~ ${ORIGIN}/fees\n`;

async function opened(fixture?: string) {
  const store = temporaryFolder();
  const file = join(store.path, "store.sqlite");
  if (fixture) copyFileSync(join(FIXTURES, fixture), file);
  const harbour = await serveHarbour(store.path);
  harbour.publish(1);
  const close = () => {
    harbour[Symbol.dispose]();
    store[Symbol.dispose]();
  };
  const data = async (...args: string[]): Promise<Json> =>
    JSON.parse((await harbour.run(...args, "--format", "json")).stdout).data;
  const pagesSent = () => ["/fees", "/sluice"].map((path) => harbour.pages[path].sent);
  return { ...harbour, folder: store.path, file, data, pagesSent, [Symbol.dispose]: close };
}

function schemaOf(file: string) {
  using db = new Database(file);
  const statements = db.query("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY name").values();
  return {
    version: db.query("PRAGMA user_version").values(),
    statements: statements.map(([sql]) => String(sql).replace(/\s+/g, " ")),
  };
}

describe.each(readdirSync(FIXTURES))("%s", (fixture) => {
  test("its snapshots are baselines, with their names, text and credentials", async () => {
    using store = await opened(fixture);
    const [site] = (await store.data("store")).sites;
    expect(site).toMatchObject({ url: `${ORIGIN}/`, pages: { count: 3 } });
    expect(site.snapshots.map(({ name, urls, has_text }: Json) => [name, urls, has_text])).toEqual([
      [undefined, 3, true],
      ["weekly", 3, false],
      [undefined, 3, false],
      [undefined, 3, true],
    ]);
    expect(await store.data("changes", ORIGIN, "--content")).toMatchObject({
      baseline: { id: site.snapshots[3].id },
      changes: [],
    });
    const { stdout } = await store.run("changes", ORIGIN, "--content", "--diff", "--since", site.snapshots[0].id);
    expect(stdout).toStartWith(CHANGES);
    expect(stdout).toMatch(/-A berth costs 10 pounds.*\n *\+A berth costs 20 pounds/);
    expect((await store.run("changes", ORIGIN, "--name", "weekly")).stdout).toBe(CHANGES);
    expect((await store.run("changes", WITH_PASSWORD)).stdout).toBe(CHANGES);
    expect(store.pagesSent()).toEqual([0, 0]);
  });

  test("its pages answer questions and can be saved, and are converted anew once", async () => {
    using store = await opened(fixture);
    const [best] = (await store.data("ask", ORIGIN, "When does the sluice open?")).results;
    expect(best).toMatchObject({ url: `${ORIGIN}/sluice#hours`, text: expect.stringContaining("high tide") });
    await store.run("save", ORIGIN, join(store.folder, "copy"));
    expect(readFileSync(join(store.folder, "copy/sluice.md"), "utf8")).toContain("[the fees](fees.md)");
    await store.run("save", ORIGIN, join(store.folder, "copy"));
    expect([store.pagesSent(), (await store.data("changes", ORIGIN, "--content")).changes]).toEqual([[1, 1], []]);
  });

  test("it ends up with the tables of a new store, so none has changed without a migration", async () => {
    using old = await opened(fixture);
    using fresh = await opened();
    for (const store of [old, fresh]) await store.run("ask", ORIGIN, "sluice", "--refresh");
    expect(schemaOf(old.file)).toEqual(schemaOf(fresh.file));
  });
});

test("a migration that is killed midway leaves the old store, which the next run migrates whole", async () => {
  using store = await opened("version-1.sqlite");
  {
    // So many texts keep the migration at work until it is killed.
    using db = new Database(store.file);
    db.run("PRAGMA journal_mode = WAL");
    db.run(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
      INSERT INTO snapshot_texts SELECT 1, i, NULL, 0, randomblob(4000) FROM n`);
    db.run("PRAGMA wal_checkpoint(TRUNCATE)");
  }
  const before = schemaOf(store.file);
  const child = Bun.spawn([BINARY, "store", "--store", store.folder], { env: {}, stdout: "ignore" });
  while ((statSync(`${store.file}-wal`, { throwIfNoEntry: false })?.size ?? 0) < 1e6 && child.exitCode === null)
    await Bun.sleep(1);
  child.kill("SIGKILL");
  await child.exited;
  const isMigrated = schemaOf(store.file).version[0][0] === 2;
  // The kill may come too late, but never leaves a store between the two versions.
  if (!isMigrated) expect(schemaOf(store.file)).toEqual(before);
  expect((await store.run("changes", ORIGIN, "--name", "weekly")).stdout).toBe(CHANGES);
  using db = new Database(store.file);
  expect(
    db.query("SELECT count(*) FROM pins JOIN texts USING (digest) WHERE digest BETWEEN 1 AND 10000").values(),
  ).toEqual([[10000]]);
  expect([db.query("PRAGMA integrity_check").values(), db.query("PRAGMA foreign_key_check").values()]).toEqual([
    [["ok"]],
    [],
  ]);
});

test("pages that only a snapshot of version 1 had keep their validators, and are read anew for the index", async () => {
  using store = await opened("version-1.sqlite");
  {
    using db = new Database(store.file);
    db.run("PRAGMA foreign_keys = ON; DROP TABLE words_1; DELETE FROM sites");
  }
  expect([(await store.run("changes", ORIGIN, "--content")).stdout, store.pagesSent()]).toEqual(["", [0, 0]]);
  expect((await store.data("ask", ORIGIN, "sluice opens")).results[0].url).toBe(`${ORIGIN}/sluice#hours`);
  expect([(await store.run("changes", ORIGIN, "--content")).stdout, store.pagesSent()]).toEqual(["", [1, 1]]);
});

test("a search leaves a store of an earlier version as it is", async () => {
  using store = await opened("version-1.sqlite");
  expect((await store.run("search", ORIGIN, "fees", "--crawl", "always")).status).toBe(0);
  expect(schemaOf(store.file).version).toEqual([[1]]);
});
