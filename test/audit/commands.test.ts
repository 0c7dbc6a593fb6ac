import { describe, expect, test } from "bun:test";
import { runBinary } from "../support/binary.ts";
import { htmlPage, redirectTo, series, serveSite, urlset } from "../support/site.ts";
import { builtSite, linksTo, ROBOTS } from "./audit.ts";

const recordsOf = (ndjson: string) =>
  ndjson
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("audit", () => {
  test("a build that is missing is bad usage, however its folder is spelled", async () => {
    const runs = await Promise.all(["_site", "./_site"].map((folder) => runBinary(["audit", folder])));
    for (const { status, stderr } of runs)
      expect([status, stderr]).toEqual([2, expect.stringContaining("Build the site")]);
  });

  test("external links that the address guard keeps from being asked make it incomplete", async () => {
    using other = await serveSite();
    using build = builtSite({ "index.html": `<a href="${other.origin}/gone">Link</a>` });
    const { status } = await runBinary(["audit", build.path, "--check-external", "--ignore", "no_sitemap"]);
    expect([status, other.hits("/gone")]).toEqual([3, 0]);
  });

  const build = (files: Record<string, string>) =>
    builtSite({ "robots.txt": ROBOTS, "sitemap.xml": urlset(["/"]), ...files });

  test("--fail-on and --ignore set the gate", async () => {
    using warned = build({ "index.html": `<title>Tea</title>${linksTo(["#none"])}` });
    using broken = build({ "index.html": linksTo(["/none"]) });
    const runs = [
      [warned.path],
      [warned.path, "--fail-on", "warning"],
      [warned.path, "--fail-on", "orphan_page", "--fail-on", "anchor_broken"],
      [warned.path, "--fail-on", "orphan_page"],
      [warned.path, "--fail-on", "warning", "--ignore", "anchor_broken"],
      [warned.path, "--fail-on", "anchors"],
      [broken.path],
      [broken.path, "--ignore", "link_broken"],
    ].map((args) => runBinary(["audit", ...args]));
    expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([0, 1, 1, 0, 0, 2, 1, 0]);
  });

  test("ndjson and csv give every occurrence, and --code those of one", async () => {
    using folder = build({ "index.html": `<title>Tea</title>${linksTo([...series("/", 1500), "#none"])}` });
    const audit = async (...flags: string[]) =>
      (await runBinary(["audit", ".", ...flags], { cwd: folder.path })).stdout;
    const rows = recordsOf(await audit("--format", "ndjson"));
    expect([rows.length, rows[1499]]).toEqual([
      1501,
      {
        code: "link_broken",
        severity: "error",
        sitemap: "index.html",
        line: 1500,
        url: "https://tea.test/1499",
        detail: expect.any(String),
        sources: [{ page: "index.html", line: 1500, text: "Link" }],
      },
    ]);
    expect(await audit("--format", "csv", "--code", "anchor_broken")).toMatch(
      /^code,severity,sitemap,line,url,detail\nanchor_broken,warning,index.html,1501,.*\n$/,
    );
    expect((await audit("--code", "link_broken")).match(/^index.html:\d+: error/gm)).toHaveLength(1500);
  });

  test("the HTML report has every occurrence and section, loads nothing, and keeps a site's text as text", async () => {
    const hostile = "&lt;img src=x onerror=alert(1)&gt;";
    const listed = [...series("/shop/", 1200), ...series("/%3Cb%3E/", 2)].map((path) => ({ path, priority: hostile }));
    using folder = build({ "sitemap.xml": urlset([...listed, "javascript:alert(1)", 'https://tea.test/"onclick="a']) });
    const { stdout, status } = await runBinary(["audit", "sitemap.xml", "--format", "html"], { cwd: folder.path });
    const [elements, attributes, links] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const note = (element: HTMLRewriterTypes.Element): void => {
      elements.add(element.tagName);
      for (const [name] of element.attributes) attributes.add(name);
      links.add(element.getAttribute("href")?.replace(/^(#|https:).*/, "$1") ?? "#");
    };
    new HTMLRewriter().on("*", { element: note }).transform(stdout);
    expect(
      ["img", "script", "link", "src", "onclick"].filter((name) => elements.has(name) || attributes.has(name)),
    ).toEqual([]);
    expect([status, [...links]]).toEqual([1, ["#", "https:"]]);
    expect(stdout.match(/is no priority/g)).toHaveLength(1202);
    expect(stdout).toMatch(/<td>\/shop\/<.*\n.*>1,200<.*>1,200<.*<td>\/&lt;b&gt;\//);
  });
});

describe("check", () => {
  const OLD = "https://old.tea.test";
  const newSite = () =>
    serveSite({
      "/robots.txt": "User-agent: *\nDisallow: /private",
      "/slow": {
        ...htmlPage("Slow", '<title>Slow</title><link rel="canonical" href="/kept">'),
        after: () => Bun.sleep(100),
      },
      "/kept": { headers: { "x-robots-tag": "noindex" } },
      "/moved?a=1": redirectTo(`${OLD}/stub`),
      "/stub": htmlPage("", '<meta http-equiv="refresh" content="0; url=/kept">'),
      "/lost": redirectTo("/nothing", 302),
      "/ring": htmlPage("", '<meta http-equiv="refresh" content="0; url=/round">'),
      "/round": redirectTo("/ring"),
    });
  const check = (origin: string, paths: string[], ...flags: string[]) =>
    runBinary(["check", "-", "--against", origin, ...flags], { input: paths.map((path) => OLD + path).join("\n") });

  test("gives one record for each URL, in order", async () => {
    using site = await newSite();
    const { stdout, status } = await check(
      site.origin,
      ["/slow", "/moved?a=1", "/lost", "/ring"],
      "--format",
      "ndjson",
    );
    const kept = `${site.origin}/kept`;
    expect(recordsOf(stdout)).toMatchObject([
      { url: `${OLD}/slow`, status: 200, redirects: [], final_status: 200, title: "Slow", canonical: kept },
      {
        status: 301,
        redirects: [
          { status: 301, url: `${OLD}/stub` },
          { status: 200, url: kept },
        ],
        final_url: kept,
        noindex: true,
      },
      { status: 302, final_status: 404 },
      { error: expect.stringContaining("loop") },
    ]);
    expect(status).toBe(1);
  });

  test("exits 0 if all load, 1 without an answer, and 3 if one was not requested", async () => {
    using site = await newSite();
    using closed = await serveSite();
    closed.close();
    const runs = [
      check(site.origin, ["/moved?a=1"]),
      check(closed.origin, ["/kept"]),
      check(site.origin, ["/kept", "/private"]),
    ];
    const [moved, ...others] = await Promise.all(runs);
    expect(moved.stdout).toBe(`200 ${OLD}/moved?a=1 -> ${site.origin}/kept (301, 200) [noindex]\n`);
    expect([moved, ...others].map(({ status }) => status)).toEqual([0, 1, 3]);
  });

  test("does not pass a list of which it left addresses out, nor drop a path of --against", async () => {
    using site = await newSite();
    const statusWith = async (line: string) =>
      (await runBinary(["check", "-", "--against", site.origin], { input: `${OLD}/kept\n${line}\n` })).status;
    const statuses = await Promise.all(["/lost", "old.tea.test/lost", "End of the list."].map(statusWith));
    expect([...statuses, (await check(`${site.origin}/new/`, ["/kept"])).status]).toEqual([3, 3, 0, 2]);
  });

  test("reads a site's sitemaps, and does not trust a private host that a file names", async () => {
    using site = await newSite();
    site.routes["/sitemap.xml"] = urlset(["/kept"]);
    expect((await runBinary(["check", site.origin])).status).toBe(0);
    const { status } = await runBinary(["check", "-"], { input: `${site.origin}/slow` });
    expect([status, site.hits("/slow")]).toEqual([3, 0]);
  });
});
