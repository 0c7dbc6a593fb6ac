import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BINARY, runBinary, scratchFolder } from "../support/binary.ts";
import { htmlPage, redirectTo, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

const lines = (text: string) => text.split("\n").slice(0, -1);

test("listings stream whole, past any page size, with rules as flags", async () => {
  const paths = series("/p/", 30_000);
  using site = await serveSite({
    "/robots.txt": "User-agent: *\nDisallow: /p/7$",
    "/sitemap.xml": sitemapIndex(["/s"]),
    "/s": { body: urlset(paths), gzip: true },
  });
  const run = async (...args: string[]) => site.pathsOf(lines((await runBinary(args)).stdout));
  expect(await run("discover", site.origin)).toEqual(["/sitemap.xml", "/s"]);
  expect(await run("list", `${site.origin}/sitemap.xml`, "--recursive")).toEqual(paths);
  expect(await run("list", `${site.origin}/s`, "--limit", "2")).toEqual(["/p/0", "/p/1"]);
  const rules = ["--include", "/p/7", "--include", "*99", "--max-urls", "2"];
  expect(await run("frontier", site.origin, ...rules)).toEqual(["/p/99", "/p/199"]);
  expect(await run("--timeout", "9000", "frontier", site.origin, ...rules, "--no-respect-robots")).toEqual([
    "/p/7",
    "/p/99",
  ]);
  expect((await run("frontier", site.origin, "--order", "priority")).length).toBe(29_999);
  expect(await run("search", site.origin, "p", "1234", "--limit", "1")).toEqual(["/p/1234"]);
});

test("the exit status tells the outcome, and every missed file is named", async () => {
  using site = await serveSite({ "/i": sitemapIndex([...series("/gone", 70), "/s"]), "/s": urlset(["/a"]) });
  const partial = await runBinary(["list", `${site.origin}/i`, "--recursive"]);
  expect([partial.status, partial.stdout, lines(partial.stderr).length]).toEqual([3, `${site.origin}/a\n`, 70]);
  const failed = await runBinary(["list", `${site.origin}/gone`, "--format", "json"]);
  expect([failed.status, JSON.parse(failed.stdout).error.details.status, lines(failed.stderr).length]).toEqual([
    1, 404, 1,
  ]);
});

test.each([
  [["--port", "many"], {}, "--port"],
  [["--stdio"], { REQUEST_TIMEOUT: "soon" }, "REQUEST_TIMEOUT"],
  [["--colour"], {}, "--colour"],
  [["crawl", "x"], {}, '"crawl" is not a command'],
  [["list"], {}, "takes URL|FILE|-"],
  [["list", "dist/sitemap.xml"], {}, "no file dist/sitemap.xml"],
  [["list", "localhost", "--format", "crawlee"], {}, "--format"],
  [["frontier", "localhost", "--modified-since", "lately"], {}, "--modified-since"],
  [["frontier", "localhost", "--max-urls", "0"], {}, "--max-urls"],
  [["frontier", "localhost", "--to", "redis://localhost"], {}, "--key"],
  [["audit", "localhost", "--check_pages", "3"], {}, "Did you mean --check-pages? See sitemap-scout audit --help"],
  [["audit", "localhost", "--check-pages", "all"], {}, "from 0 to "],
  [["frontier", "localhost", "--max-urls", "all"], {}, "of 1 or more"],
  [["frontier", "localhost", "--since", "7d"], {}, "Did you mean --modified-since?"],
  [["frontier", "localhost", "--modified-since", ""], {}, "--modified-since is empty"],
  [["frontier", "localhost", "--format", "JSON"], {}, "Did you mean json?"],
  [["frontier", "localhost", "--to", "redis://localhost/1?db=2", "--key", "k"], {}, "one database"],
  [["frontier", "-"], {}, "--sites -"],
  [["frontier", "localhost", "--sites", "-"], {}, "one or the other"],
  [["frontier", "--sites", "none.txt"], {}, "none.txt cannot be read"],
  [["fronteir", "localhost"], {}, "Did you mean frontier?"],
  [["--stdio", "--tools", "fetch,search"], {}, "Did you mean search_site?"],
  [["--stdio", "--header", "X-Pass: secret"], {}, "must name the host"],
  [["fetch", "localhost", "--header", "secret"], {}, "--header takes"],
  [["--stdio", "--header", "a.test=X-Pass:", "secret"], {}, "Put quotes"],
  [["frontier", "localhost", "--max-pages", "200001"], {}, "Crawlee"],
  [["frontier", "localhost", "--limit", "-1"], {}, "--limit needs a value"],
  [["audit", "dist"], {}, "no file or folder dist"],
  [["--proxy-url", "socks5://me:secret@localhost"], {}, "--proxy-url"],
])("%j is a usage error that names its cause", async (args, env, cause) => {
  const { status, stderr, stdout } = await runBinary(args, { env });
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(cause)]);
  expect(stderr).not.toContain("secret");
});

test("a local file and standard input are read, gzipped or not", async () => {
  using folder = scratchFolder();
  const xml = urlset(["https://tea.test/a"]);
  writeFileSync(join(folder.path, "map.xml.gz"), gzipSync(xml));
  const expected = { status: 0, stdout: "https://tea.test/a\n", stderr: "" };
  expect(await runBinary(["list", "map.xml.gz"], { cwd: folder.path })).toEqual(expected);
  expect(await runBinary(["list", "-"], { input: xml })).toEqual(expected);
});

test("only the host and port that were typed are trusted", async () => {
  using inner = await serveSite({ "*": urlset(["/secret"]) });
  using outer = await serveSite({ "*": redirectTo(`${inner.origin}/s`) });
  const { status, stderr } = await runBinary(["list", `${outer.origin}/s`]);
  expect([status, stderr, inner.requests.length]).toEqual([1, expect.stringContaining("--allow-host"), 0]);
});

test("a site's text stays text in CSV and on a terminal", async () => {
  const title = '=HYPERLINK("x"),&#27;[2J&#155;\n';
  using site = await serveSite({
    "/feed": `<rss><item><link>{origin}/a&#27;]0;x&#7;</link><title>${title}b</title></item><item><link>bad \x1b[2J\u009b</link></item></rss>`,
    "/page": htmlPage("<p>Red \x1b[31m text</p>", "<title>\x1b[2J</title>"),
  });
  const csv = await runBinary(["list", `${site.origin}/feed`, "--format", "csv"]);
  expect(lines(csv.stdout)[1]).toBe(`"${site.origin}/a%1B]0;x",,,,"'=HYPERLINK(""x""),\ufffd[2J\ufffd b",`);
  const others = [
    ["list", "/feed"],
    ["list", "/feed", "--format=ndjson"],
    ["frontier", "/feed", "--format=json"],
    ["search", "/feed", "hyperlink"],
    ["outline", "/feed"],
    ["fetch", "/page", "--raw"],
  ];
  for (const [command, path, ...rest] of others) {
    const { stdout, stderr } = await runBinary([command, site.origin + path, ...rest]);
    expect([stdout.length > 0, /(?!\n|\t)\p{Cc}/u.test(stdout + stderr)]).toEqual([true, false]);
  }
});

test("crawler formats keep everything but the URL out of the way", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset([{ path: "/a", priority: "1" }]) });
  const record = async (format: string) =>
    JSON.parse((await runBinary(["frontier", site.origin, "--format", format])).stdout);
  const [url, rest] = [`${site.origin}/a`, { source_sitemap: `${site.origin}/sitemap.xml`, priority: "1" }];
  expect(await record("crawlee")).toEqual({ url, uniqueKey: url, userData: rest });
  expect(await record("scrapy-redis")).toEqual({ url, meta: rest });
});

test("a closed pipe ends the run quietly", async () => {
  using site = await serveSite({ "/i": sitemapIndex(series("/s", 500)), "*": urlset(series("/p", 5000)) });
  const script = `("$0" list ${site.origin}/i --recursive; echo "status $?" >&2) | head -1`;
  const child = Bun.spawn(["sh", "-c", script, BINARY], { env: { PATH: process.env.PATH }, stderr: "pipe" });
  expect([await child.stdout.text(), await child.stderr.text()]).toEqual([`${site.origin}/p0\n`, "status 0\n"]);
  expect(site.requests.length).toBeLessThan(100);
});

test("a command announces its waits, and names the files of a site that will not wait", async () => {
  const throttled = (seconds: string) => ({ status: 429, headers: { "retry-after": seconds } });
  using site = await serveSite({ "/i": [throttled("1"), sitemapIndex(["/1", "/2"])], "*": throttled("7200") });
  const { status, stderr } = await runBinary(["list", `${site.origin}/i`, "--recursive"]);
  expect([status, lines(stderr)]).toEqual([
    3,
    [expect.stringContaining("waiting 1 s"), expect.stringContaining("/1:"), expect.stringContaining("/2:")],
  ]);
});

test("configuration files where the binary starts are ignored", async () => {
  using folder = scratchFolder();
  writeFileSync(join(folder.path, "bunfig.toml"), 'preload = ["./run.js"]');
  writeFileSync(join(folder.path, "run.js"), 'console.log("ran")');
  writeFileSync(join(folder.path, ".env"), "REQUEST_TIMEOUT=soon");
  expect(await runBinary(["list", "-"], { cwd: folder.path, input: "<urlset/>" })).toEqual({
    status: 0,
    stdout: "",
    stderr: "",
  });
});

test("a crawl asks for robots.txt once", async () => {
  using site = await serveSite({
    "/": { headers: { "content-type": "text/html" }, body: '<a href="/a">A</a>' },
    "/a": "Tea",
  });
  const { stdout } = await runBinary(["frontier", site.origin]);
  expect([stdout, site.hits("/robots.txt")]).toEqual([`${site.origin}/\n${site.origin}/a\n`, 1]);
});
