import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import { Connection } from "../../../src/store/connection.ts";
import { beginWriting, openSite } from "../../../src/store/pages/sites.ts";
import { Words } from "../../../src/store/pages/words.ts";
import { usedBytes } from "../../../src/store/size-limit.ts";
import { BINARY, runBinary } from "../../support/binary.ts";
import { temporaryFolder } from "../../support/folders.ts";
import { until } from "../../support/network.ts";
import { openScout } from "../../support/scout.ts";
import { series, serveSite } from "../../support/site.ts";
import { FACT, filler, firing, home, page, pottery, QUESTION } from "./site.ts";

/** About 30 KB in the store for each page. */
function bulky(pages: number) {
  const paths = series("/notes/", pages);
  const notes = paths.map((path) => [path, page(path, `<p>${filler(path, 700)}</p>`)]);
  return { "/": home(["/firing", ...paths]), "/firing": firing(), ...Object.fromEntries(notes) };
}

/** Every page has one passage here, so the full-text table has as many rows as there are pages. */
function checkTables(store: string) {
  using db = new Database(join(store, "store.sqlite"));
  db.run("INSERT INTO words_1 (words_1) VALUES ('integrity-check')");
  expect([db.query("PRAGMA integrity_check").values(), db.query("PRAGMA foreign_key_check").values()]).toEqual([
    [["ok"]],
    [],
  ]);
  const [[pages, rows]] = db.query("SELECT (SELECT count(*) FROM pages), (SELECT count(*) FROM words_1)").values();
  expect(rows).toBe(pages);
  return pages as number;
}

test("a process that is killed loses nothing that it had stored, and several then finish the site together", async () => {
  using folder = temporaryFolder();
  const routes = pottery(600);
  for (const path of series("/notes/", 600)) routes[path] = { ...page(path), after: () => Bun.sleep(15) };
  using site = await serveSite(routes);
  const args = ["ask", site.origin, QUESTION, "--store", folder.path, "--format", "json"];
  let stored = 0;
  for (const last of [150, 250, 350]) {
    const child = Bun.spawn([BINARY, ...args], { env: {}, stdout: "ignore", stderr: "ignore" });
    await until(() => site.hits(`/notes/${last}`));
    child.kill("SIGKILL");
    await child.exited;
    const now = checkTables(folder.path);
    expect(now).toBeGreaterThanOrEqual(stored);
    stored = now;
  }
  expect(stored).toBeGreaterThan(0);
  const hitsBefore = site.hits("/notes/0");
  for (const { status, stdout } of await Promise.all([1, 2, 3].map(() => runBinary(args)))) {
    const { pages_indexed, results } = JSON.parse(stdout).data;
    expect([status, pages_indexed, results.length]).toEqual([0, 602, 1]);
  }
  expect([checkTables(folder.path), site.hits("/notes/0")]).toEqual([602, hitsBefore]);
});

test("two processes that rewrite the same pages leave each indexed once", async () => {
  using folder = temporaryFolder();
  let serial = 0;
  using site = await serveSite({ "/": home(series("/notes/", 150)) });
  for (const path of series("/notes/", 150)) {
    site.routes[path] = (_, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(page(path, `<p>${filler(serial++)}</p>`).body);
  }
  const args = ["ask", site.origin, "notes", "--refresh", "--store", folder.path];
  expect((await Promise.all([1, 2].map(() => runBinary(args)))).map(({ status }) => status)).toEqual([0, 0]);
  expect(checkTables(folder.path)).toBe(151);
});

test("the site that was asked about least recently makes room", async () => {
  using scout = openScout({ storeLimitMb: 3, deadlineMs: 60_000 });
  using first = await serveSite(bulky(60));
  using second = await serveSite(bulky(60));
  using third = await serveSite(bulky(60));
  for (const { origin } of [first, second, first, third, first, second])
    await scout.ok("ask_site", { url: origin, question: QUESTION });
  expect([first, second].map((site) => site.hits("/firing"))).toEqual([1, 2]);
});

test("a site that does not fit is answered from the part that does, and says why", async () => {
  using scout = openScout({ storeLimitMb: 3, deadlineMs: 60_000 });
  using site = await serveSite(bulky(300));
  const { data, meta } = await scout.ok("ask_site", { url: site.origin, question: QUESTION });
  expect(data.results[0].text).toContain(FACT);
  expect(meta.coverage).toMatchObject({ complete: false, pages_pending: 0 });
  expect(meta.warnings.join()).toContain("--store-limit");
});

test("the terms of the last pages count against the limit too", async () => {
  using folder = temporaryFolder();
  const connection = new Connection({ folder: folder.path, limitMb: 1 });
  using _ = { [Symbol.dispose]: () => connection.close() };
  const site = connection.write((db) => openSite(db, { origin: "https://tea.test", identity: "" }));
  const main = Int32Array.from({ length: 2000 }, (_, i) => (i < 4 || i === 1999 ? 0 : i));
  const add = (page: number) =>
    connection.write((db) => {
      beginWriting(db, site);
      new Words(db, site).add(page, { main: main.map((term) => term && term + 2000 * page) });
    });
  expect(() => {
    for (let page = 1; page < 1000; page++) add(page);
  }).toThrow();
  expect(connection.read(usedBytes)).toBeWithin(2 ** 19, 2 ** 20 + 1);
});

test("a disk that takes no more loses nothing that was stored, and reading goes on from there", async () => {
  using folder = temporaryFolder();
  // The pause ends a first batch that is small enough for the disk.
  using site = await serveSite({ ...pottery(800), "/notes/9": { ...page("Slow"), after: () => Bun.sleep(600) } });
  const args = ["ask", site.origin, QUESTION, "--store", folder.path];
  const limited = Bun.spawn(["/bin/sh", "-c", `trap '' XFSZ; ulimit -f 2000; exec "$@"`, "sh", BINARY, ...args], {
    env: {},
    stdout: "ignore",
    stderr: "pipe",
  });
  expect([await limited.stderr.text(), await limited.exited]).toEqual([expect.stringContaining(folder.path), 1]);
  expect(checkTables(folder.path)).toBeWithin(1, 802);
  expect([(await runBinary(args)).status, checkTables(folder.path), site.hits("/notes/0")]).toEqual([0, 802, 1]);
});

test("the command prints each passage under its place, without a page's control codes", async () => {
  using site = await serveSite({ "/": firing(`${FACT} \u202e`) });
  const { stdout, status } = await runBinary(["ask", site.origin, ...QUESTION.split(" ")]);
  expect([stdout, status]).toEqual([
    `## Firing > Cooling\n${site.origin}/#cooling\n\n${FACT} \ufffd See the log.\n`,
    0,
  ]);
});

test("the command does not repeat a title that is also the first heading", async () => {
  const body = `# Firing\n\nIt takes a day.\n\n## Cooling\n\n${FACT}\n`;
  using site = await serveSite({ "/": { headers: { "content-type": "text/markdown" }, body } });
  const { stdout } = await runBinary(["ask", site.origin, ...QUESTION.split(" ")]);
  expect(stdout).toStartWith("## Firing > Cooling\n");
});
