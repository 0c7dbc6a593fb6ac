// Every command comes to the same verdict on each page of one awkward site.
import { afterAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { callTool } from "../../src/index.ts";
import { tagged } from "../changes/tracking.ts";
import { linking, prose } from "../crawl/pages.ts";
import { runBinary } from "../support/binary.ts";
import { temporaryFolder } from "../support/folders.ts";
import type { Json } from "../support/scout.ts";
import { htmlPage, type Reply, type Route, redirectTo, serveSite, urlset } from "../support/site.ts";

const HTML = { "content-type": "text/html" };
const brief = (title: string, words: string) => htmlPage(`<h1>${title}</h1><p>${words}</p>`, `<title>${title}</title>`);
const LOGIN = htmlPage('<h1>Sign in</h1><form><input type="password"></form>', "<title>Sign in</title>");
const withHeaders = (reply: Reply, headers: object): Reply => ({ ...reply, headers: { ...reply.headers, ...headers } });

/** Each address, what it answers, and its outcome. */
const PAGES: [string, Route, string][] = [
  ["/plain", linking("Plain"), "ok"],
  ["/short", brief("Contact", "Call us."), "ok"],
  ["/errors", linking("Page not found", [], { text: prose("errors", 200) }), "ok"],
  ["/upkeep", brief("Scheduled maintenance", "The locks are greased on Sundays."), "ok"],
  ["/notes.md", { headers: { "content-type": "application/octet-stream" }, body: "# Notes\n\nTides." }, "ok"],
  ["/empty.txt", { headers: { "content-type": "text/plain" } }, "ok"],
  ["/gone", { status: 410 }, "missing"],
  ["/sorry", brief("Page not found", "Sorry."), "missing"],
  ["/locked", { status: 403 }, "blocked"],
  ["/teapot", { status: 418 }, "blocked"],
  ["/account", redirectTo("/login", 302), "blocked"],
  ["/members", LOGIN, "blocked"],
  ["/guarded", brief("Just a moment...", "Verify you are human."), "blocked"],
  ["/private", linking("Private"), "forbidden"],
  ["/error", { status: 500 }, "failed"],
  ["/ring", redirectTo("/ring"), "failed"],
  ["/blank", { headers: HTML }, "failed"],
  ["/notice", brief("Down for maintenance", "We will be back shortly."), "failed"],
  [
    "/cut",
    { headers: { ...HTML, "content-encoding": "gzip" }, body: gzipSync(`<p>${prose("cut", 900)}`).subarray(0, 900) },
    "failed",
  ],
];
const pathsWith = (...outcomes: string[]) =>
  PAGES.flatMap(([path, , outcome]) => (outcomes.includes(outcome) ? path : [])).sort();

async function world(routes: Record<string, Route>) {
  const [site, folder] = [await serveSite(routes), temporaryFolder()];
  const run = (...args: string[]) => runBinary([...args, "--store", join(folder.path, "store")], { cwd: folder.path });
  const data = async (...args: string[]): Promise<Json> =>
    JSON.parse((await run(...args, "--format", "json")).stdout).data;
  const paths = (entries: Json[]) => site.pathsOf(entries.map(({ url }) => url)).sort();
  async function saved(...flags: string[]) {
    await run("save", site.origin, "copy", ...flags);
    const journal = Bun.JSONL.parse(readFileSync(join(folder.path, "copy/.sitemap-scout/files.ndjson")));
    return paths(journal.flatMap(({ page }: Json) => page ?? []));
  }
  const frontier = async () => paths((await data("frontier", site.origin)).frontier);
  return {
    site,
    run,
    data,
    paths,
    saved,
    frontier,
    [Symbol.dispose]() {
      site.close();
      folder[Symbol.dispose]();
    },
  };
}

const web = await world({
  "/": linking(
    "Home",
    PAGES.map(([path]) => path),
  ),
  "/robots.txt": "User-agent: *\nDisallow: /private",
  "/login": LOGIN,
  "/all.xml": urlset(PAGES.map(([path]) => path)),
  ...Object.fromEntries(PAGES),
});
afterAll(() => web[Symbol.dispose]());

describe("one awkward site", () => {
  const { origin } = web.site;
  const OK = ["/", ...pathsWith("ok")];

  test("check gives each outcome", async () => {
    const { results, summary } = await web.data("check", `${origin}/all.xml`);
    expect(results.map(({ url, outcome }: Json) => [url, outcome])).toEqual(
      PAGES.map(([path, , outcome]) => [origin + path, outcome]),
    );
    expect(summary).toMatchObject({ unchecked: 2, failed: PAGES.length - pathsWith("ok").length - 2 });
  });

  test("the frontier, the copy, the index and the snapshot hold the pages that are ok", async () => {
    expect(await web.frontier()).toEqual(OK);
    expect(await web.saved()).toEqual(OK);
    expect((await web.data("ask", origin, "tides")).pages_indexed).toBe(OK.length);
    await web.run("changes", origin, "--content");
    expect((await web.data("changes", origin, "--content")).counts.unchanged).toBe(OK.length);
  });

  test("the audit objects to the others, or says that it could not judge them", async () => {
    const { stdout, stderr } = await web.run("audit", `${origin}/all.xml`, "--check-pages", "99", "--format", "ndjson");
    const faulty = web.paths(
      Bun.JSONL.parse(stdout).filter(({ code }: Json) => /^page_|robots/.test(code) && code !== "not_in_robots"),
    );
    const unjudged = ["/cut", "/guarded"];
    for (const path of unjudged) expect(stderr).toContain(origin + path);
    expect([...faulty, ...unjudged].sort()).toEqual(pathsWith("missing", "blocked", "forbidden", "failed"));
  });

  test("fetch gives the pages that are ok in silence, and no other", async () => {
    const fetches = PAGES.filter(([path]) => path !== "/empty.txt").map(async ([path, , outcome]) => {
      const answer = await callTool("fetch", { url: origin + path }, { allowPrivate: true }).catch(() => undefined);
      expect([path, answer?.meta.warnings.length === 0]).toEqual([path, outcome === "ok"]);
    });
    await Promise.all(fetches);
  });
});

test("every command follows the same links, and gives a page one name", async () => {
  const item = withHeaders(linking("Item", ["#top"]), { link: '</item>; rel="canonical"' });
  const latin1 = Buffer.from('<!doctype html><h1>Towns</h1><a href="/town?name=Nîmes">Nîmes</a>', "latin1");
  using web = await world({
    "/": linking("Home", ["/item?view=grid", "/item", "/old", "/slow", "/towns", "/guide.md", "/de?x"], {
      head: '<link rel="next" href="/2">',
    }),
    "/item": item,
    "/item?view=grid": item,
    "/old": withHeaders(brief("Moved", "Elsewhere."), { refresh: "0; url=/new" }),
    "/slow": linking("Slow", [], { head: '<meta http-equiv="refresh" content="3; url=/map">' }),
    "/map": htmlPage('<h1>Map</h1><svg><a xlink:href="/north"><path d="M0 0"/></a></svg>'),
    "/towns": { headers: { "content-type": "text/html; charset=windows-1252" }, body: latin1 },
    "/guide.md": { headers: { "content-type": "text/markdown" }, body: "# Guide\n\n[On](deep) and `[not](code)`." },
    "/de?x": linking("Deutsch", [], { head: '<link rel="canonical" hreflang="de" href="/de">' }),
    ...Object.fromEntries(["/2", "/new", "/north", "/town?name=N%EEmes", "/deep"].map((path) => [path, linking(path)])),
  });
  const all = [
    "/",
    "/2",
    "/de?x",
    "/deep",
    "/guide.md",
    "/item",
    "/map",
    "/new",
    "/north",
    "/slow",
    "/town?name=N%EEmes",
    "/towns",
  ];
  expect([await web.frontier(), await web.saved()]).toEqual([all, all]);
  expect(["/code", "/"].map(web.site.hits)).toEqual([0, 2]);
});

test("a page with other text than its canonical one is kept, whichever is met first", async () => {
  const head = '<link rel="canonical" href="/topic">';
  using web = await world({
    "/": linking("Forum", ["/topic?page=2", "/topic?page=2&sort=old"]),
    "/topic": linking("Winch", [], { head }),
    "/topic?page=2": linking("Winch", [], { head, text: "The pawl had snapped." }),
    "/topic?page=2&sort=old": linking("Winch", [], { head, text: "The pawl had snapped." }),
  });
  expect([await web.frontier(), await web.saved()]).toEqual([
    ["/", "/topic"],
    ["/", "/topic", "/topic?page=2"],
  ]);
  for (const flags of [[], ["--content"], [], ["--content"]])
    expect(await web.run("changes", web.site.origin, ...flags)).toMatchObject({ stdout: "", status: 0 });
  web.site.routes["/topic?page=2"] = web.site.routes["/topic?page=2&sort=old"] = linking("Winch", [], { head });
  expect(await web.saved()).toEqual(["/", "/topic"]);
});

test("what one command has read, the others know", async () => {
  let pounds = 10;
  const fees = tagged(() => String(linking("Fees", [], { text: `A berth costs ${pounds} pounds.` }).body));
  using web = await world({
    "/": linking("Home", ["/fees"]),
    "/fees": fees,
    "/quay": linking("Quay", [], { text: "Bollards." }),
  });
  const { origin } = web.site;
  const ask = async (question: string) => (await web.run("ask", origin, question)).stdout;
  await ask("berth");
  await web.run("changes", origin, "--content");
  pounds = 11;
  web.site.routes["/"] = linking("Home", ["/fees", "/quay"]);
  await web.run("changes", origin, "--content");
  const hits = web.site.hits("/fees");
  expect([await ask("berth"), await ask("bollards")]).toEqual([
    expect.stringContaining("11 pounds"),
    expect.stringContaining("/quay"),
  ]);
  expect((await web.data("search", origin, "fees")).results[0].title).toBe("Fees");
  expect([(await web.data("outline", origin)).total_urls, web.site.hits("/fees")]).toEqual([3, hits]);
  await web.run("search", origin, "fees", "--ignore-robots-txt");
  await web.run("outline", origin, "--refresh");
  expect(web.site.hits("/fees")).toBe(hits + 2);
  const sent = fees.sent;
  await web.saved();
  expect(fees.sent).toBe(sent);
});

test("an edit of a file that is no page is a change", async () => {
  const file = (version: number) => ({
    headers: { "content-type": "application/x-pack" },
    body: `<pack v="${version}"/>`,
  });
  using web = await world({ "/sitemap.xml": urlset(["/pack.xml"]), "/pack.xml": [file(1), file(2)] });
  await web.run("changes", web.site.origin, "--content");
  expect((await web.run("changes", web.site.origin, "--content")).stdout).toBe(`~ ${web.site.origin}/pack.xml\n`);
});

test("a copy leaves out unlisted pages that ask not to be indexed, unless the start asks that too", async () => {
  const head = '<meta name="robots" content="noindex">';
  const pages = {
    "/listed": linking("Listed", [], { head }),
    "/cart": linking("Cart", [], { head }),
    "/more": linking("More"),
  };
  using web = await world({ "/sitemap.xml": urlset(["/listed"]), "/": linking("Home", Object.keys(pages)), ...pages });
  expect(await web.saved("--crawl", "never")).toEqual(["/", "/listed"]);
  expect(await web.saved()).toEqual(["/", "/listed", "/more"]);
  web.site.routes["/"] = linking("Home", Object.keys(pages), { head });
  expect(await web.saved()).toEqual(["/", "/cart", "/listed", "/more"]);
});

test.each([["frontier"], ["ask", "tea"], ["changes", "--content"], ["audit", "--check-links"]])(
  "%s asks for robots.txt and the way to the start page once",
  async (command, ...rest) => {
    using web = await world({
      "/docs": redirectTo("/docs/"),
      "/docs/": linking("Manual", ["a"]),
      "/docs/a": linking("A"),
    });
    await web.run(command, `${web.site.origin}/docs`, ...rest);
    expect(["/robots.txt", "/docs", "/docs/", "/docs/a"].map(web.site.hits)).toEqual([1, 1, 1, 1]);
  },
);

test("the calls of a library share robots.txt, but not across the address guard", async () => {
  using site = await serveSite({ "/robots.txt": "Sitemap: {origin}/s.xml", "/a": linking("A") });
  for (const _ of [1, 2]) await callTool("fetch", { url: `${site.origin}/a` }, { allowPrivate: true });
  expect(site.hits("/robots.txt")).toBe(1);
  await expect(callTool("discover_sitemaps", { url: site.origin })).rejects.toMatchObject({
    details: { reason: "private_address" },
  });
});

test("a sitemap that comes with 404 is named by the audit, and a folder is not taken for a host", async () => {
  using web = await world({ "/sitemap.xml": { status: 404, body: urlset(["/"]) }, "/": linking("Home") });
  expect((await web.run("audit", web.site.origin)).stdout).toContain(
    "/sitemap.xml is a sitemap, but it is served with status 404",
  );
  await web.saved();
  expect(await web.run("frontier", "copy")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is a folder.*audit/),
  });
});
