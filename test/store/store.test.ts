// The store as the executable uses it.
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { page, tracker } from "../changes/tracking.ts";
import { BINARY, runBinary } from "../support/binary.ts";
import { temporaryFolder } from "../support/folders.ts";
import { type Json, openScout } from "../support/scout.ts";
import { series, serveSite, urlset } from "../support/site.ts";

/** Paths that do not compress: 16 bytes each in the store. */
const randomPaths = (count: number) => series("", count).map(() => `/${randomBytes(16).toString("hex")}`);
const lines = (text: string) => text.split("\n").filter(Boolean);

async function tracked(paths = ["/a"]) {
  const [folder, site] = [temporaryFolder(), await serveSite({ "/sitemap.xml": urlset(paths) })];
  const store = join(folder.path, "kept");
  const run = (...args: string[]) => runBinary([...args, "--store", store]);
  return {
    site,
    store,
    file: join(store, "store.sqlite"),
    run,
    changes: (...flags: string[]) => run("changes", site.origin, ...flags),
    sites: async (): Promise<Json[]> => JSON.parse((await run("store", "--format", "json")).stdout).data.sites,
    list: (listed: string[]) => Object.assign(site.routes, { "/sitemap.xml": urlset(listed) }),
    [Symbol.dispose]() {
      site.close();
      folder[Symbol.dispose]();
    },
  };
}

describe("the folder", () => {
  test("is made at first use, for its owner alone, in the user's data folder", async () => {
    using home = temporaryFolder();
    using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
    const run = (...args: string[]) => runBinary(args, { env: { HOME: home.path, SITEMAP_SCOUT_STORE: "" } });
    expect((await run("store")).stdout).toContain("is empty");
    expect((await run("store", "forget", site.origin)).status).toBe(1);
    await run("frontier", site.origin);
    expect(readdirSync(home.path)).toEqual([]);
    await run("changes", site.origin);
    const store = JSON.parse((await run("store", "--format", "json")).stdout).data.folder;
    expect(store).toStartWith(home.path);
    for (const name of ["", ...readdirSync(store)]) expect(statSync(join(store, name)).mode & 0o077).toBe(0);
  });

  test("may be named from the home folder where no shell does that", async () => {
    using home = temporaryFolder();
    const { stdout } = await runBinary(["store", "--store", "~/kept"], { env: { HOME: home.path } });
    expect(stdout).toContain(join(home.path, "kept"));
  });

  test("holds no credentials or headers, and no digest that another store would share", async () => {
    const identities = [];
    using site = await serveSite({ "/sitemap.xml": urlset(["/a"]), "/a": page("A") });
    for (const _ of [1, 2]) {
      using store = temporaryFolder();
      await runBinary([
        "changes",
        site.origin.replace("//", "//ann:sesame@"),
        "--content",
        "--header",
        "X-Key: hunter2",
        "--store",
        store.path,
      ]);
      for (const name of readdirSync(store.path))
        expect(readFileSync(join(store.path, name), "latin1")).not.toMatch(/sesame|hunter2|YW5uOnNlc2FtZQ/);
      using db = new Database(join(store.path, "store.sqlite"));
      identities.push(...db.query("SELECT identity FROM tracked_sites").values().flat());
    }
    expect(new Set(identities).size).toBe(2);
  });

  test("may be moved away under a running server", async () => {
    using world = await tracked();
    using scout = openScout({ store: world.store });
    const track = tracker(scout, world.site.origin);
    await track();
    renameSync(world.store, `${world.store}.old`);
    expect((await track()).data.baseline).toBeNull();
    expect((await world.sites())[0].snapshots).toHaveLength(1);
  });
});

describe("a store that cannot be used is named, and left as it is", () => {
  function alter(file: string, sql: string) {
    using db = new Database(file);
    db.run(sql);
  }

  test.each([
    ["damaged", (file: string) => writeFileSync(file, "not a database ".repeat(500))],
    ["damaged", (file: string) => writeFileSync(file, readFileSync(file).fill(0xab, 8192))],
    ["later version", (file: string) => alter(file, "PRAGMA user_version = 999")],
    ["another program's", (file: string) => alter(file, "PRAGMA application_id = 0")],
  ])("%s", async (cause, spoil) => {
    using world = await tracked();
    await world.changes();
    spoil(world.file);
    const digest = () => createHash("md5").update(readFileSync(world.file)).digest("hex");
    const before = digest();
    for (const { status, stderr } of [await world.changes(), await world.run("store")]) {
      expect(stderr).toMatch(new RegExp(`${world.store} .*${cause}.*--store`));
      expect(status).toBe(1);
    }
    expect(digest()).toBe(before);
  });

  test("damaged within a snapshot, where SQLite sees nothing wrong", async () => {
    using world = await tracked(randomPaths(200));
    await world.changes();
    using db = new Database(world.file);
    const [[bytes]] = db.query("SELECT bytes FROM snapshot_blocks").values() as Uint8Array[][];
    for (const at of [bytes.length >> 1, bytes.length - 1]) {
      db.run("UPDATE snapshot_blocks SET bytes = ?", [bytes.with(at, bytes[at] ^ 1)]);
      expect(await world.changes()).toMatchObject({
        status: 1,
        stdout: "",
        stderr: expect.stringContaining(`${world.store} is damaged`),
      });
    }
  });

  test("unwritable, before the site is asked", async () => {
    using world = await tracked();
    writeFileSync(world.store, "a file");
    expect(await world.changes()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${world.store} cannot be written`),
    });
    expect(world.site.requests).toEqual([]);
  });
});

describe("nothing that was stored is lost", () => {
  test("at the limit a snapshot is refused, until room is made", async () => {
    using world = await tracked(randomPaths(20_000));
    const changes = () => world.changes("--store-limit", "1");
    await changes();
    const [{ snapshots }] = await world.sites();
    world.list(randomPaths(30_000));
    expect(await changes()).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/limit of 1 MB.*store forget/),
    });
    expect((await world.sites())[0].snapshots).toEqual(snapshots);
    const size = statSync(world.file).size;
    await world.run("store", "forget", world.site.origin);
    expect(statSync(world.file).size).toBeLessThan(size - 300_000);
    expect((await changes()).status).toBe(0);
  });

  test("at the limit page text gives way to a snapshot, the least recently used first", async () => {
    using world = await tracked(randomPaths(30_000));
    const noise = () => `<p>${randomBytes(60_000).toString("hex").replace(/.{40}/g, "$& ")}</p>`;
    using older = await serveSite({
      "/": page("Older", ["/a", "/b"], noise()),
      "/a": page("A", [], noise()),
      "/b": page("B", [], noise()),
    });
    using newer = await serveSite({ "/": page("Newer") });
    for (const site of [newer, older, newer]) await world.run("ask", site.origin, "harbour", "--refresh");
    const holders = async () => (await world.sites()).map(({ url }) => url.slice(0, -1)).sort();
    expect(await holders()).toEqual([older.origin, newer.origin].sort());
    expect((await world.changes("--store-limit", "1")).status).toBe(0);
    expect(await holders()).toEqual([world.site.origin, newer.origin].sort());
  });

  // The small disk is a tmpfs in a mount namespace of the test's own, which not every system allows.
  const canMount = Bun.which("unshare") && Bun.spawnSync(["unshare", "-rm", "true"]).success;
  test.if(Boolean(canMount))("on a full disk", async () => {
    using world = await tracked();
    const [small, large] = [urlset(["/a"]), urlset(["/a", ...randomPaths(20_000)])];
    world.site.routes["/sitemap.xml"] = [small, large];
    mkdirSync(world.store);
    const script = `mount -t tmpfs -o size=3m none "$1" && cd "$1" || exit
      "$0" changes "$2" --store .; head -c 2600k /dev/zero > filler
      "$0" changes "$2" --store . | wc -l; cat /dev/zero >> filler
      "$0" changes "$2" --store . | wc -l; rm filler
      "$0" changes "$2" --store . | wc -l`;
    const child = Bun.spawn(["unshare", "-rm", "sh", "-c", script, BINARY, world.store, world.site.origin], {
      stderr: "pipe",
      env: { PATH: process.env.PATH },
    });
    const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    expect(stderr.match(/^error: .* is on a full disk/gm)).toHaveLength(2);
    expect(lines(stdout).map(Number)).toEqual([0, 0, 20_000]);
  });

  test.if(Boolean(canMount))("when the store has filled its disk, and forgetting frees it", async () => {
    const paths = series("/p", 1500);
    using world = await tracked(paths);
    for (const path of paths) world.site.routes[path] = page(path, [], randomBytes(2000).toString("base64url"));
    using other = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
    mkdirSync(world.store);
    const script = `mount -t tmpfs -o size=8m none "$1" && cd "$1" || exit
      "$0" changes "$3" --store .; "$0" changes "$2" --content --store .; du -ks .
      "$0" store forget "$2" --store . >&2 && du -ks .; "$0" store --store . | grep -c snap-`;
    const command = ["unshare", "-rm", "sh", "-c", script, BINARY, world.store, world.site.origin, other.origin];
    const child = Bun.spawn(command, { stderr: "pipe", env: { PATH: process.env.PATH } });
    const [stdout, stderr] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    expect(stderr).toMatch(/is on a full disk.*\nForgot /s);
    const [fullKb, freedKb, snapshots] = lines(stdout).map((line) => Number.parseInt(line, 10));
    expect(freedKb).toBeLessThan(fullKb / 4);
    expect(snapshots).toBe(1);
  });

  test("when a process is killed at any moment", async () => {
    using world = await tracked();
    await world.changes();
    const since = (await world.sites())[0].snapshots[0].id;
    const paths = randomPaths(30_000);
    const started = performance.now();
    await world.changes("--name", "timing");
    const usualMs = performance.now() - started;
    for (let step = 1; step <= 8; step++) {
      world.list(["/a", ...paths.slice(step % 2 ? 0 : 15_000, step % 2 ? 15_000 : undefined)]);
      const child = Bun.spawn([BINARY, "changes", world.site.origin, "--store", world.store], {
        stdout: "ignore",
        stderr: "ignore",
      });
      await Bun.sleep((usualMs * step) / 3);
      child.kill("SIGKILL");
      await child.exited;
    }
    world.list(paths);
    expect(lines((await world.changes("--since", since)).stdout)).toHaveLength(paths.length + 1);
    using db = new Database(world.file);
    expect(db.query("PRAGMA integrity_check").values()).toEqual([["ok"]]);
  });

  test("when several processes make and write it at once", async () => {
    using world = await tracked(series("/old", 5000));
    const all = () => Promise.all(series("job", 4).map((name) => world.changes("--name", name)));
    expect((await all()).map(({ status }) => status)).toEqual([0, 0, 0, 0]);
    world.list(series("/old", 5000, 100));
    expect((await all()).map(({ stdout }) => lines(stdout).length)).toEqual([200, 200, 200, 200]);
  });
});

describe("store and store forget", () => {
  test("a snapshot takes room only for what differs, even where every date is stamped anew", async () => {
    using world = await tracked();
    const paths = randomPaths(5000);
    for (const lastmod of ["2025-01-01", "2025-01-02"]) {
      world.site.routes["/sitemap.xml"] = urlset([...paths, `/${lastmod}`].map((path) => ({ path, lastmod })));
      await world.changes();
    }
    const [first, second] = (await world.sites())[0].snapshots;
    expect([first.bytes > 80_000, second.bytes < 1000, second.urls]).toEqual([true, true, 5001]);
    expect((await world.run("store")).stdout).toMatch(
      new RegExp(`${world.site.origin}/ .*\n  ${first.id} .* 5001 URLs .*\n  ${second.id} `),
    );
  });

  test("--before removes the older snapshots, and the rest keep their URLs and text", async () => {
    using world = await tracked(["/a", "/b"]);
    Object.assign(world.site.routes, { "/a": page("A", [], "<p>Stays.</p>"), "/b": page("B", [], "<p>First.</p>") });
    await world.changes("--content");
    world.site.routes["/b"] = page("B", [], "<p>Second.</p>");
    await world.changes("--content");
    const [, second] = (await world.sites())[0].snapshots;
    expect((await world.run("store", "forget", world.site.origin, "--before", second.taken_at)).stdout).toStartWith(
      "Forgot 1 snapshot ",
    );
    expect((await world.sites())[0].snapshots).toMatchObject([{ id: second.id, urls: 2 }]);
    world.site.routes["/a"] = page("A", [], "<p>Goes.</p>");
    expect((await world.changes("--content", "--diff")).stdout).toMatch(/^~ \S+\/a\n[^~]* {4}-Stays.\n {4}\+Goes.\n$/);
    using db = new Database(world.file);
    expect(db.query("SELECT count(*) FROM texts").values()).toEqual([[3]]);
  });

  test("a URL's snapshots go, and those of a directory under it stay", async () => {
    using world = await tracked(["/docs/a"]);
    const { origin } = world.site;
    await world.changes();
    await world.run("changes", `${origin}/docs/`);
    expect((await world.run("store", "forget", origin)).stderr).toContain(`${origin}/docs/ are kept`);
    expect(await world.run("store", "forget", `${origin}/doc`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${origin}/docs/`),
    });
    expect((await world.run("store", "forget", `${origin}/docs`)).status).toBe(0);
    expect([await world.sites(), existsSync(world.file)]).toEqual([[], true]);
  });

  test("a host that is not tracked itself stands for all that is tracked on it, by either scheme", async () => {
    using world = await tracked(["/docs/a"]);
    const { origin } = world.site;
    for (const path of ["/docs/", "/sitemap.xml"]) await world.run("changes", origin + path);
    expect((await world.run("store", "forget", origin.replace("http", "https"))).stdout).toStartWith(
      "Forgot 2 snapshots",
    );
    expect(await world.sites()).toEqual([]);
  });

  test("a time as it is listed names that snapshot", async () => {
    using world = await tracked();
    await world.changes();
    const [, id, time] = /(snap-\w+) +(\S+)/.exec((await world.run("store")).stdout) ?? [];
    expect((await world.changes("--since", time)).stderr).toContain(`since ${time} (${id})`);
  });
});
