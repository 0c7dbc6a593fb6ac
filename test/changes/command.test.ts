import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, runBinary } from "../support/binary.ts";
import { temporaryFolder } from "../support/folders.ts";
import { series, serveSite, urlset } from "../support/site.ts";
import { dated, SERVER_ERROR } from "./tracking.ts";

async function changedSite() {
  const [folder, site] = [
    temporaryFolder(),
    await serveSite({ "/sitemap.xml": dated({ "/a": "2025-01-01", "/b": "2025-01-02" }) }),
  ];
  const args = ["changes", site.origin, "--store", folder.path];
  const run = (...flags: string[]) => runBinary([...args, ...flags]);
  await run();
  site.routes["/sitemap.xml"] = dated({ "/b": "2025-02-02", "/c": "2025-02-03", "/private": "2025-02-04" });
  site.routes["/robots.txt"] = "User-agent: *\nDisallow: /private";
  const close = () => {
    site.close();
    folder[Symbol.dispose]();
  };
  return { site, args, run, [Symbol.dispose]: close };
}

test("lines, a summary, and then nothing", async () => {
  using world = await changedSite();
  const { stdout, stderr, status } = await world.run();
  expect([stdout.replaceAll(world.site.origin, ""), status]).toEqual(["+ /c\n+ /private\n- /a\n~ /b\n", 0]);
  expect(stderr).toStartWith("2 added, 1 removed, 1 changed, 0 unchanged since ");
  expect((await world.run("--format", "csv")).stdout).toBe("url,change,last_modified\n");
});

test("a crawler gets what is added or changed and allowed, and loses nothing while robots.txt fails", async () => {
  using world = await changedSite();
  const { routes, pathsOf } = world.site;
  const robots = routes["/robots.txt"];
  routes["/robots.txt"] = SERVER_ERROR;
  expect(await world.run("--format", "crawlee")).toMatchObject({ status: 1, stdout: "" });
  routes["/robots.txt"] = robots;
  const records = Bun.JSONL.parse((await world.run("--format", "crawlee")).stdout) as { url: string }[];
  expect(pathsOf(records.map(({ url }) => url))).toEqual(["/c", "/b"]);
});

test("output that is cut by --limit or by a closed pipe leaves the baseline", async () => {
  using world = await changedSite();
  world.site.routes["/sitemap.xml"] = urlset(["/a", "/b", ...series("/new/", 30_000)]);
  expect(await world.run("--limit", "1")).toMatchObject({
    stdout: `+ ${world.site.origin}/new/0\n`,
    stderr: expect.stringContaining("same baseline"),
  });
  for (const format of ["text", "json"])
    await Bun.spawn(["sh", "-c", '"$@" | head -c 10', "sh", BINARY, ...world.args, "--format", format], {
      stdout: "ignore",
      stderr: "ignore",
    }).exited;
  expect((await world.run()).stdout.split("\n")).toHaveLength(30_001);
});

test("a file stands on either side of --against, and is never tracked", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(["/a", "/b"]) });
  using folder = temporaryFolder();
  const file = join(folder.path, "old.txt");
  writeFileSync(file, "\ufeffhttps://old.test/a\r\nhttps://old.test/c\r\n");
  expect((await runBinary(["changes", site.origin, "--against", file])).stdout).toBe(
    `+ ${site.origin}/b\n- https://old.test/c\n`,
  );
  expect((await runBinary(["changes", file, "--against", site.origin])).stdout).toBe(
    `+ https://old.test/c\n- ${site.origin}/b\n`,
  );
  for (const flags of [[file], [site.origin, "--against", file, "--since", "7d"]])
    expect((await runBinary(["changes", ...flags])).status).toBe(2);
});
