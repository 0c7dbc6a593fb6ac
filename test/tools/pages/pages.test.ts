import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { runBinary, scratchFolder } from "../../support/binary.ts";
import type { Json } from "../../support/scout.ts";
import { redirectTo, series, serveSite, urlset } from "../../support/site.ts";
import { canonical, page, pages } from "./support.ts";

const PRODUCTION = "https://tea.example";

function teaShop() {
  return serveSite({
    "/": page("Tea", ["/green", "/old", "/gone", "/cart", "/#top"]),
    "/green": page("Green", ["/sencha", "/green"], {
      head: '<meta name="description" content="Steamed."><meta name="author" content="Mia Leaf">',
      body: '<p>See <a href="/sencha#price">its price</a>.</p>',
    }),
    "/old": redirectTo("/green"),
    "/sencha": page("Sencha", ["/old", "/sencha?print=1"], canonical("/sencha")),
    "/sencha?print=1": page("Sencha", [], canonical("/sencha")),
    "/cart": page("=SUM(1)", [], { head: '<meta name="robots" content="noindex">' }),
    "/orphan": page("Orphan"),
    "/sitemap.xml": urlset(["/green", "/orphan"]),
  });
}

async function builtFolder(files: Record<string, string | { body?: unknown }>) {
  const folder = scratchFolder();
  for (const [name, file] of Object.entries(files))
    await Bun.write(join(folder.path, name), typeof file === "string" ? file : String(file.body));
  return folder;
}

const byPath = (records: Json[]) =>
  Object.fromEntries(records.map((record) => [new URL(record.url, PRODUCTION).pathname, record]));
const rowsOf = (csv: string) => byPath(Papa.parse(csv.trim(), { header: true }).data);
const locsOf = (xml: string) => Array.from(xml.matchAll(/<loc>(.*?)<\/loc>/g), ([, loc]) => loc).sort();

describe("a site", () => {
  test("gives each page once, with its text and facts, and stores nothing", async () => {
    using site = await teaShop();
    using store = scratchFolder();
    const { records, status } = await pages([site.origin, "--store", store.path]);
    const found = byPath(records);
    expect([status, records.length, readdirSync(store.path)]).toEqual([0, 6, []]);
    expect(found["/green"]).toEqual({
      url: `${site.origin}/green`,
      outcome: "ok",
      status: 200,
      title: "Green",
      h1: "Green",
      description: "Steamed.",
      author: "Mia Leaf",
      markdown: `All that is known of Green is told here.\n\nSee [its price](${site.origin}/sencha#price).`,
      words: 12,
      digest: expect.stringMatching(/^[\da-f]{32}$/),
      links: [`${site.origin}/sencha`, `${site.origin}/green`],
      content_type: "text/html",
      found_by: "sitemap",
      retrieved_at: expect.stringMatching(/^\d{4}-.*Z$/),
    });
    expect(found["/gone"]).toMatchObject({ outcome: "missing", status: 404, found_by: "link" });
    expect([found["/gone"].markdown, found["/cart"].noindex]).toEqual([undefined, true]);
  });

  test("takes the rules, the cap and the crawl's mode", async () => {
    using site = await teaShop();
    const pathsWith = async (...args: string[]) => Object.keys(byPath((await pages([site.origin, ...args])).records));
    expect(await pathsWith("--include", "/sencha")).toEqual(["/sencha"]);
    expect(await pathsWith("--crawl", "never", "--exclude", "/orphan")).toEqual(["/", "/green"]);
    const capped = await pages([site.origin, "--max-pages", "2"]);
    expect([capped.status, capped.records.length]).toEqual([3, 2]);
    expect(capped.stderr).toContain("Raise --max-pages");
  });

  test("names a page with broken JSON-LD, and still gives it", async () => {
    const head = '<script type="application/ld+json">{"a":,}</script><script type="application/ld+json">[1]</script>';
    using site = await serveSite({ "/": page("Tea", [], { head }) });
    const { records, stderr, status } = await pages([site.origin]);
    expect([status, records[0].json_ld]).toEqual([0, [[1]]]);
    expect(stderr).toContain(`${site.origin}/ has a block of JSON-LD that is not valid JSON`);
  });

  test("a staging server's pages are given under the production address", async () => {
    using site = await serveSite({
      "/": page("Tea", [`${PRODUCTION}/green`], { body: '<p>Try <a href="/green">green</a>.</p>' }),
      "/green": page("Green", [], canonical(`${PRODUCTION}/green`)),
      "/orphan": page("Orphan"),
      "/robots.txt": `Sitemap: ${PRODUCTION}/map.xml`,
      "/map.xml": urlset([`${PRODUCTION}/orphan`]),
    });
    const { records, stdout, status } = await pages([site.origin, "--stands-for", PRODUCTION]);
    expect([status, ...records.map(({ url }) => url)]).toEqual([
      0,
      ...["/", "/green", "/orphan"].map((path) => PRODUCTION + path),
    ]);
    expect(stdout).not.toContain(site.origin);
  });

  test("--sites marks each record", async () => {
    using site = await serveSite({ "/": page("Tea") });
    const { records } = await pages(["--sites", "-", "--allow-private"], { input: site.origin });
    expect(records).toMatchObject([{ title: "Tea", site: site.origin }]);
  });
});

describe("a list", () => {
  test("keeps its order and its repeats, follows no link, and tells of junk", async () => {
    using site = await teaShop();
    site.routes["/busy"] = { status: 500 };
    const input = site.fill("URL\n{origin}/old\n/relative\n{origin}/busy\nnot a url\n{origin}/old\n");
    const { records, stderr, status } = await pages(["-", "--allow-private"], { input });
    const moved = { requested_url: `${site.origin}/old`, url: `${site.origin}/green`, found_by: "list" };
    expect(records).toMatchObject([moved, { outcome: "failed", status: 500 }, moved]);
    expect([status, site.hits("/sencha")]).toEqual([3, 0]);
    expect(stderr).toMatch(/2 entries left out.*Some entries were not read.*\/busy could not be read/s);
  });

  test("shards of a frontier, read by several processes, give the records of one run", async () => {
    const paths = series("/p", 40);
    const routes = Object.fromEntries(paths.map((path) => [path, page(path, ["/"])]));
    using site = await serveSite({ ...routes, "/": page("Tea"), "/sitemap.xml": urlset(["/", ...paths]) });
    const frontier = (await runBinary(["frontier", site.origin])).stdout.trim().split("\n");
    const readShard = async (shard: number) => {
      const input = frontier.filter((_, line) => line % 3 === shard).join("\n");
      return (await pages(["-", "--allow-private"], { input })).records;
    };
    const shards = await Promise.all([0, 1, 2].map(readShard));
    const content = (records: Json[]) =>
      records.map(({ found_by, retrieved_at, ...rest }) => JSON.stringify(rest)).sort();
    expect(shards.map(({ length }) => length > 0)).toEqual([true, true, true]);
    expect(content(shards.flat())).toEqual(content((await pages([site.origin])).records));
  });

  test("tells of the pages that it may not or cannot have, with chunks too", async () => {
    using site = await serveSite({ "/robots.txt": "User-agent: *\nDisallow: /private", "/tea": page("Tea") });
    const input = site.fill("{origin}/private\n{origin}/gone\n{origin}/tea\n");
    const [forbidden] = (await pages(["-", "--allow-private"], { input })).records;
    expect(forbidden.error).toContain("--ignore-robots-txt");
    const { records, stderr } = await pages(["-", "--allow-private", "--chunks"], { input });
    expect(records).toMatchObject([{ title: "Tea" }]);
    expect(stderr).toContain(`2 URLs of the list gave no chunk, such as ${site.origin}/private`);
  });

  test("an empty one, as a shard may be, gives no record and no error", async () => {
    expect(await pages(["-"], { input: "" })).toMatchObject({ status: 0, stdout: "" });
  });

  test.each([
    [["-"], "The list has no URL: it is text without URLs"],
    [["urls.csv"], "There is no file urls.csv"],
    [["./my-build/"], "There is no file or folder ./my-build/"],
  ])("%p is no list, and the error says why", async (args, message) => {
    expect((await pages(args, { input: "url,title\n" })).stderr).toContain(message);
  });
});

describe("a folder", () => {
  const FILES = {
    "index.html": page("Tea", ["green/", "/old", "/moved.html"]),
    "green/index.html": page("Green", [], { body: '<p>Try <a href="../sencha">this</a>.</p>' }),
    "sencha.html": page("Sencha", ["/older"]),
    "moved.html": page("Moved", [], { head: '<meta http-equiv="refresh" content="0; url=/green/">' }),
    _redirects: "/old /sencha 301\n/older /green/ 301",
  };

  test("is given under its published address", async () => {
    using folder = await builtFolder(FILES);
    const { records } = await pages([folder.path, "--stands-for", PRODUCTION]);
    expect(records.map(({ url }) => url)).toEqual(["/", "/sencha.html", "/green/"].map((path) => PRODUCTION + path));
    expect(records[2].markdown).toContain(`[this](${PRODUCTION}/sencha)`);
    const chosen = await pages([folder.path, "--stands-for", PRODUCTION, "--include", `${PRODUCTION}/green/*`]);
    expect(chosen.records).toMatchObject([{ title: "Green" }]);
  });

  test("spells a page's address as its canonical link does", async () => {
    using folder = await builtFolder({
      "index.html": page("Tea", ["/green", "/sencha"]),
      "green/index.html": page("Green", [], canonical(`${PRODUCTION}/green`)),
      "sencha.html": page("Sencha", [], canonical("/sencha")),
      "print.html": page("Print", [], canonical("/sencha")),
    });
    const { records } = await pages([folder.path, "--stands-for", PRODUCTION]);
    expect(records.map(({ url }) => url.replace(PRODUCTION, ""))).toEqual(["/", "/print.html", "/sencha", "/green"]);
    expect(records.filter((record) => record.requested_url)).toEqual([]);
  });

  test("without one, has paths, and can have no sitemap", async () => {
    using folder = await builtFolder(FILES);
    expect((await pages([folder.path])).records[2]).toMatchObject({ url: "/green/", links: ["/sencha"] });
    expect((await pages([folder.path, "--format", "sitemap"])).stderr).toContain("--stands-for");
  });

  test("counts links through its redirects", async () => {
    using folder = await builtFolder(FILES);
    const rows = rowsOf((await pages([folder.path, "--format", "csv"])).stdout);
    expect(rows).toMatchObject({ "/sencha.html": { depth: "1", inlinks: "2" }, "/green/": { inlinks: "2" } });
  });

  test("one that is missing is named", async () => {
    expect(await pages(["dist"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no file or folder dist"),
    });
  });
});

test("the table has depths and links from other pages, and no text or formula", async () => {
  using site = await teaShop();
  const rows = rowsOf((await pages([site.origin, "--format", "csv"])).stdout);
  expect(Object.fromEntries(Object.entries(rows).map(([path, row]) => [path, `${row.depth} ${row.inlinks}`]))).toEqual({
    "/": "0 0",
    "/green": "1 2",
    "/gone": "1 1",
    "/cart": "1 1",
    "/sencha": "2 1",
    "/orphan": " 0",
  });
  expect([rows["/cart"].title, rows["/"].markdown]).toEqual(["'=SUM(1)", undefined]);
});

test("the sitemap has the pages that are ok, indexable and canonical", async () => {
  using site = await teaShop();
  site.routes["/orphan"] = page("Orphan", ["/a?b=1&c=2"], canonical("/green"));
  site.routes["/a?b=1&c=2"] = page("A", [], { head: '<meta property="article:modified_time" content="2024-03-01">' });
  const { stdout } = await pages([site.origin, "--format", "sitemap"]);
  expect(site.pathsOf(locsOf(stdout))).toEqual(["/", "/a?b=1&amp;c=2", "/green", "/sencha"]);
  expect(stdout).toContain("c=2</loc><lastmod>2024-03-01</lastmod>");
});

test.each([
  [["--chunks", "--format", "csv"], "--chunks: does not go with --format csv"],
  [["--chunk-size", "500"], "--chunk-size: needs --chunks"],
  [["--stands-for", PRODUCTION], "not a list"],
])("%p is refused", async (args, message) => {
  expect(await pages(["-", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
