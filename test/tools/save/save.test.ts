import { describe, expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { nameKey, wishedPaths } from "../../../src/tools/save/file-names.ts";
import { CopyFolder } from "../../../src/tools/save/folder.ts";
import { page, SERVER_ERROR } from "../../changes/tracking.ts";
import { BINARY, runBinary } from "../../support/binary.ts";
import { temporaryFolder } from "../../support/folders.ts";
import { type Route, redirectTo, series, serveSite, urlset } from "../../support/site.ts";

const manual = () => ({
  "/docs/": page(
    "Manual",
    ["guide/setup/", "faq.html"],
    '<p>Read <a href="old#first">the set-up</a> and <a href="/shop">the shop</a>.</p>',
  ),
  "/docs/old": redirectTo("/docs/guide/setup/"),
  "/docs/guide/setup/": page(
    'Set-up: "first" steps',
    [],
    '<p>See <a href="../../faq.html">the questions</a>, or go <a href="/docs/">home</a>.</p>',
  ),
  "/docs/faq.html": page("Questions"),
});

async function copying(routes: Record<string, Route> = manual()) {
  const [folder, site] = [temporaryFolder(), await serveSite(routes)];
  const root = join(folder.path, "copy");
  const args = ["save", `${site.origin}/docs/`, root, "--store", join(folder.path, "store")];
  const at = (path: string) => join(root, path);
  return {
    site,
    args,
    at,
    save: (...flags: string[]) => runBinary([...args, ...flags]),
    read: (path: string) => fs.readFileSync(at(path), "utf8"),
    put(path: string, text: string) {
      fs.mkdirSync(dirname(at(path)), { recursive: true });
      fs.writeFileSync(at(path), text);
    },
    files: () => [...new Bun.Glob("**").scanSync(root)].sort(),
    [Symbol.dispose]() {
      site.close();
      folder[Symbol.dispose]();
    },
  };
}

const FILES = ["docs/faq.md", "docs/guide/setup.md", "docs/index.md", "llms-full.txt", "llms.txt"];

test("pages mirror their paths, link to each other, and are listed", async () => {
  using copy = await copying();
  const { origin } = copy.site;
  expect((await copy.save()).status).toBe(0);
  expect(copy.files()).toEqual(FILES);
  expect(copy.read("docs/index.md")).toContain(`[the set-up](guide/setup.md#first) and [the shop](${origin}/shop)`);
  const [, matter, body] = copy.read("docs/guide/setup.md").split("---\n");
  expect(Bun.YAML.parse(matter)).toEqual({ url: `${origin}/docs/guide/setup/`, title: 'Set-up: "first" steps' });
  expect(body).toMatch(/^\n# Set-up.*\n[\s\S]*\(\.\.\/faq\.md\), or go \[home\]\(\.\.\/index\.md\)/);
  expect(copy.read("llms.txt")).toMatch(
    /^# Manual\n\n> .*\n\n## Pages\n\n- \[Manual\]\(docs\/index.md\)\n- \[Questions\].*\n\n## guide\n/,
  );
  expect(copy.read("llms-full.txt")).toContain(`[the questions](${origin}/docs/faq.html)`);
});

test("a later run rewrites what changed, removes what is gone, and keeps what failed", async () => {
  using copy = await copying();
  await copy.save();
  expect((await copy.save()).stdout).toContain("0 written, 3 unchanged, 0 removed");
  Object.assign(copy.site.routes, { "/docs/faq.html": SERVER_ERROR, "/docs/guide/setup/": { status: 404 } });
  // With another store, only the folder knows the page that fails.
  expect((await runBinary(copy.args.slice(0, 3))).status).toBe(3);
  expect(copy.files()).toEqual(FILES.filter((name) => !name.includes("guide")));
  expect(fs.existsSync(copy.at("docs/guide"))).toBe(false);
  expect(copy.read("docs/index.md")).toContain("[the set-up](http");
  expect(copy.read("llms-full.txt")).toContain("# Questions");
});

test.each([
  [
    "a site that is down",
    { "/docs/": { status: 404 }, "/docs/faq.html": { status: 404 }, "/docs/guide/setup/": { status: 404 } },
    [],
    3,
  ],
  ["a page that refuses", { "/docs/faq.html": { status: 403 } }, [], 3],
  ["a lower cap", {}, ["--max-pages", "1"], 3],
  ["narrower rules", {}, ["--exclude", "/docs/guide"], 0],
])("%s removes nothing", async (_, routes, flags, status) => {
  using copy = await copying();
  await copy.save();
  Object.assign(copy.site.routes, routes);
  expect((await copy.save(...flags)).status).toBe(status);
  expect(copy.files()).toEqual(FILES);
});

describe("what it did not write is left alone", () => {
  test("a file that was there, in any case of letters, and one that was edited", async () => {
    using copy = await copying();
    copy.put("docs/FAQ.md", "mine");
    await copy.save();
    copy.put("docs/guide/setup.md", "edited");
    expect((await copy.save()).stderr).toContain("edited file alone: docs/guide/setup.md");
    expect(copy.read("docs/guide/setup-2.md")).toContain("(../faq-2.md)");
    copy.site.routes["/docs/guide/setup/"] = { status: 404 };
    await copy.save();
    expect(copy.files().filter((name) => /faq|setup/i.test(name))).toEqual([
      "docs/FAQ.md",
      "docs/faq-2.md",
      "docs/guide/setup.md",
    ]);
    expect([copy.read("docs/FAQ.md"), copy.read("docs/guide/setup.md")]).toEqual(["mine", "edited"]);
  });

  test("a taken llms.txt", async () => {
    using copy = await copying();
    copy.put("llms.txt", "mine");
    expect(await copy.save()).toMatchObject({ status: 3, stderr: expect.stringContaining("llms.txt") });
    expect([copy.read("llms.txt"), copy.files()]).toEqual(["mine", FILES]);
  });

  test("whatever a symbolic link or a forged journal points to", async () => {
    using copy = await copying();
    await copy.save();
    fs.renameSync(copy.at("docs/guide"), copy.at("../elsewhere"));
    fs.symlinkSync("../../elsewhere", copy.at("docs/guide"));
    fs.rmSync(copy.at("docs/faq.md"));
    fs.symlinkSync("../../elsewhere/new.md", copy.at("docs/faq.md"));
    const journal = ".sitemap-scout/files.ndjson";
    const entry = copy
      .read(journal)
      .split("\n")
      .find((line) => line.includes("setup.md")) as string;
    fs.appendFileSync(
      copy.at(journal),
      `${entry.replace("docs/guide/setup.md", "../elsewhere/setup.md").replace("setup/", "gone")}\n{"path":"do`,
    );
    const before = copy.read("../elsewhere/setup.md");
    copy.site.routes["/docs/guide/setup/"] = page("Rewritten");
    expect((await copy.save()).status).toBe(0);
    expect([fs.readdirSync(copy.at("../elsewhere")), copy.read("../elsewhere/setup.md")]).toEqual([
      ["setup.md"],
      before,
    ]);
    expect(copy.files()).toContainValues(["docs/guide-2/setup.md", "docs/faq-2.md"]);
    fs.rmSync(copy.at(journal));
    fs.symlinkSync("../../elsewhere/setup.md", copy.at(journal));
    expect([(await copy.save()).status, copy.read("../elsewhere/setup.md")]).toEqual([1, before]);
  });
});

test("a run that is killed while it writes leaves whole files, which the next takes for its own", async () => {
  const paths = series("/docs/p", 200);
  const edition = (text: string) => Object.fromEntries(paths.map((path) => [path, page(path, [], `<p>${text}</p>`)]));
  using copy = await copying({ "/docs/": page("Home", paths), ...edition("Edition 0.") });
  await copy.save();
  const files = copy.files();
  for (const round of [1, 2]) {
    Object.assign(copy.site.routes, edition(`Edition ${round}.`));
    const child = Bun.spawn([BINARY, ...copy.args], { stdout: "ignore", stderr: "ignore" });
    const watcher = fs.watch(copy.at("docs"), () => child.kill("SIGKILL"));
    await child.exited;
    watcher.close();
    for (const path of paths) expect(copy.read(`${path}.md`)).toMatch(/Edition \d.\n$/);
  }
  expect((await copy.save()).stderr).not.toContain("edited");
  expect(copy.files()).toEqual(files);
  for (const path of paths) expect(copy.read(`${path}.md`)).toContain("Edition 2.");
});

test("a page that only the sitemap led to is kept up to date while that is missing, and goes once it is unlisted", async () => {
  using copy = await copying({ ...manual(), "/sitemap.xml": urlset(["/docs/lone"]), "/docs/lone": page("Lone") });
  await copy.save();
  delete copy.site.routes["/sitemap.xml"];
  for (const title of ["Alone", "Lonely"]) {
    copy.site.routes["/docs/lone"] = page(title);
    expect([(await copy.save()).status, copy.read("docs/lone.md")]).toEqual([0, expect.stringContaining(title)]);
  }
  copy.site.routes["/sitemap.xml"] = urlset(["/docs/faq.html"]);
  expect([(await copy.save()).status, copy.files()]).toEqual([0, FILES]);
});

test("a link that leads nowhere is refused before the site is asked", async () => {
  using copy = await copying();
  fs.symlinkSync("nowhere", copy.at(""));
  expect(await copy.save()).toMatchObject({ status: 1, stderr: expect.stringContaining("leads nowhere") });
  expect(copy.site.requests).toEqual([]);
});

test("a second run into the same folder is refused while the first goes on", async () => {
  using copy = await copying();
  using _running = new CopyFolder(copy.at(""));
  expect(await copy.save()).toMatchObject({ status: 1, stderr: expect.stringContaining("Another run") });
});

test("no two pages share a name on any file system", async () => {
  const odd = [
    "Case",
    "case",
    "Dir/a",
    "dir/a",
    "caf%C3%A9",
    "cafe%CC%81",
    "stra%C3%9Fe",
    "STRASSE",
    "x",
    "x.html",
    "x.md/y",
    "x?a",
    "x-2",
  ].map((name) => `/docs/${name}`);
  using copy = await copying({
    "/docs/": page("Home", odd),
    ...Object.fromEntries(odd.map((path) => [path, page(path)])),
  });
  await copy.save();
  expect(new Set(copy.files().map(nameKey)).size).toBe(odd.length + 3);
  const entries = fs.readdirSync(copy.at("docs"));
  expect(new Set(entries.map(nameKey)).size).toBe(entries.length);
});

test.each([
  ["/", "index"],
  ["/a/b.html", "a/b"],
  ["/list?page=2&sort=new", "list-page=2-sort=new"],
  ["/..%2F..%2Fescape", "escape"],
  ["/.git/config", "git/config"],
  ["/-rf/%2A", "rf/_"],
  ["/con/NUL.txt", "con_/NUL_.txt"],
  ["/a%00b%1B%5B2J%E2%80%AE./c:d", "a-b-2J/c-d"],
  ["/%E6%97%A5%E6%9C%AC%20%E8%AA%9E", "日本-語"],
])("%s is saved as %s", (path, name) => {
  const [{ folders, stem }] = wishedPaths([`https://site.test${path}`]);
  expect([...folders, stem].join("/")).toBe(name);
});

test("a long or deep path stays within every system's limits", () => {
  for (const { folders, stem } of wishedPaths(
    ["語".repeat(300), "deep/".repeat(400)].map((path) => `https://site.test/${path}`),
  )) {
    expect(Buffer.byteLength(stem)).toBeLessThanOrEqual(100);
    expect([...folders, stem].join("/").length).toBeLessThanOrEqual(200);
  }
});

test("a link leads to the place that it led to on the site", async () => {
  const targets = ["opt-fee", "older-name", "second", "moor()", "sample", "cell", "unknown"];
  using copy = await copying({
    "/docs/": page("Manual", [], `<p>See ${targets.map((id) => `<a href="guide#${id}">this</a>`).join(" and ")}.</p>`),
    "/docs/guide": page(
      "Guide",
      [],
      `<span id="older-name"></span><h2 id="opt-fee">The <a href="/fee"><code>fee</code></a></h2><p id="unused">Pay.</p>
       <h2 id="second">The fee</h2><dl><dt id="moor()">moor</dt><dd>Ties up.</dd></dl>
       <ul><li><pre id="sample">moor()</pre></ul><table><tr><th>A<th>B<tr id="cell"><td>1<td>2</table>`,
    ),
  });
  await copy.save();
  expect(copy.read("docs/index.md").match(/(?<=guide\.md#)[^)]*/g)).toEqual(
    "the-fee the-fee the-fee-1 moor-- sample cell unknown".split(" "),
  );
  expect(copy.read("docs/guide.md").match(/.*<a id=.*(?:\n\n +`+)?/g)).toEqual([
    '<a id="moor--"></a>moor',
    '- <a id="sample"></a>\n\n  ```',
    '| <a id="cell"></a>1 | 2 |',
  ]);
});

test("a title that the first heading repeats stands once", async () => {
  const markdown = (body: string) => ({ headers: { "content-type": "text/markdown" }, body });
  using copy = await copying({
    "/docs/": page("Manual", ["a.md", "b.md"]),
    "/docs/a.md": markdown("---\ntitle: Tides\n---\n\n# Tides\n\nThey turn twice a day.\n"),
    "/docs/b.md": markdown("\r\n# The `moor_all` call\r\n\r\nIt ties up every boat.\r\n"),
  });
  await copy.save();
  expect(copy.read("docs/a.md")).toEndWith("---\n\n```yaml\ntitle: Tides\n```\n\n# Tides\n\nThey turn twice a day.\n");
  expect(copy.read("docs/b.md").match(/^#.*/gm)).toEqual(["# The `moor_all` call"]);
});

test("no page gets a name that agents obey, and an earlier copy loses those that it has", async () => {
  const paths = ["CLAUDE", "agents.html", "Claude.local.md", "x/SKILL", "go.instructions", "agents-guide"];
  const routes = Object.fromEntries(paths.map((path) => [`/docs/${path}`, page(path)]));
  using copy = await copying({ "/docs/": page("Manual", paths), ...routes });
  {
    using earlier = new CopyFolder(copy.at(""));
    await earlier.write("docs/CLAUDE.md", ["Old"], { url: `${copy.site.origin}/docs/CLAUDE`, title: "" });
    await earlier.write("GEMINI.md", ["Old"], { url: "https://other.test/GEMINI", title: "" });
  }
  copy.put("AGENTS.md", "Mine");
  expect((await copy.save()).status).toBe(0);
  const saved = ["CLAUDE_", "Claude.local_", "agents-guide", "agents_", "go.instructions_", "index", "x/SKILL_"];
  expect(copy.files().slice(0, -2)).toEqual(["AGENTS.md", "GEMINI_.md", ...saved.map((name) => `docs/${name}.md`)]);
});

test("a copy stays ours when its line ends change", async () => {
  using copy = await copying();
  await copy.save();
  for (const path of [...FILES, ".sitemap-scout/files.ndjson"])
    copy.put(path, copy.read(path).replaceAll("\n", "\r\n"));
  const { status, stdout } = await copy.save();
  expect([status, stdout, copy.files()]).toEqual([0, expect.stringContaining("0 written, 3 unchanged"), FILES]);
});

test("a rename that is refused for a moment is tried again", async () => {
  using folder = temporaryFolder();
  using copy = new CopyFolder(folder.path);
  using rename = spyOn(fs, "renameSync").mockImplementationOnce(() => {
    throw Object.assign(new Error("held"), { code: "EBUSY" });
  });
  expect(await copy.write("a.md", ["Tides"])).toBe("written");
  expect([rename.mock.calls.length, copy.read("a.md")]).toEqual([2, "Tides"]);
});

test("letters that did not decode are told of", async () => {
  const body = Buffer.from("<title>Menu</title><p>Le café coûte cinq euros.", "latin1");
  using copy = await copying({ "/docs/": { headers: { "content-type": "text/html" }, body } });
  expect((await copy.save()).stderr).toMatch(/\/docs\/: Some bytes are not valid UTF-8.*no encoding/);
});
