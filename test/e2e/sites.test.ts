// Commands on many sites, and with headers.
import { expect, test } from "bun:test";
import { runBinary } from "../support/binary.ts";
import { serveSite, urlset } from "../support/site.ts";

const linesOf = (text: string) => text.trimEnd().split("\n");
const serveOne = () => serveSite({ "/sitemap.xml": urlset(["/a"]) });
const onSites = (command: string, input: string | Uint8Array, ...flags: string[]) =>
  runBinary([command, "--sites", "-", "--allow-private", ...flags], { input });

test("sites run side by side, and one that fails is named while the rest go on", async () => {
  const bothAsked = Promise.withResolvers<void>();
  let asked = 0;
  const after = () => (++asked === 2 ? bothAsked.resolve() : bothAsked.promise);
  using one = await serveSite({ "/sitemap.xml": { body: urlset(["/a"]), after } });
  using two = await serveSite({ "/sitemap.xml": { body: urlset(["/b"]), after } });
  const input = `${one.origin.replace("//", "//me:hush@")}\nftp://old.test\n${two.origin}`;
  const { stdout, stderr, status } = await onSites("frontier", input, "--format", "ndjson");
  const records = linesOf(stdout).map((line) => JSON.parse(line));
  expect(records.map(({ site, url }) => url.replace(site, "")).sort()).toEqual(["/a", "/b"]);
  expect([status, stderr]).toEqual([3, expect.stringContaining("error: ftp://old.test: ")]);
  expect(stdout + stderr).not.toContain("hush");
});

test("a file as a spreadsheet saves it gives one CSV header, and each site once", async () => {
  using one = await serveOne();
  using two = await serveOne();
  const text = `\ufeffURL\r\n"${one.origin}"\r\n\r\n# shops\r\n ${two.origin} # new\r\n${one.origin}\r\n`;
  const { stdout, status } = await onSites("discover", Buffer.from(text, "utf16le"), "--format", "csv");
  const [header, ...sites] = linesOf(stdout).map((line) => line.split(",").at(-1));
  expect([status, header, sites.sort()]).toEqual([0, "site", [one.origin, two.origin].sort()]);
});

test("a view is headed by its site, and a JSON answer names it", async () => {
  using site = await serveOne();
  expect((await onSites("outline", site.origin)).stdout).toStartWith(`==> ${site.origin} <==\n`);
  expect(JSON.parse((await onSites("audit", site.origin, "--format", "json")).stdout)).toMatchObject({
    site: site.origin,
    ok: true,
  });
});

test("a private host in the file is not trusted, and a bad flag is one error", async () => {
  using site = await serveOne();
  const { status, stderr } = await runBinary(["frontier", "--sites", "-"], { input: site.origin });
  expect([status, stderr, site.requests]).toEqual([3, expect.stringContaining("--allow-host"), []]);
  const bad = await onSites("frontier", `${site.origin}\n${site.origin}/b`, "--modified-since", "lately");
  expect([bad.status, linesOf(bad.stderr).length]).toEqual([2, 1]);
});

test("a header goes to the target, and is not shown", async () => {
  using site = await serveSite({
    "/s.txt": (request, response) => void response.end(`https://a.test/${request.headers["x-pass"]?.length}\n`),
  });
  const { stdout, stderr } = await runBinary([
    "list",
    `${site.origin}/s.txt`,
    "-H",
    "X-Pass: hush",
    "--format",
    "json",
  ]);
  expect(JSON.parse(stdout).data.urls).toEqual([{ loc: "https://a.test/4" }]);
  expect(stdout + stderr).not.toContain("hush");
});

test("a URL cannot reorder a terminal's text", async () => {
  const input = "<urlset><url><loc>https://a.test/é\u202efdp.exe\u009b</loc></url></urlset>";
  expect((await runBinary(["list", "-"], { input })).stdout).toBe("https://a.test/é%E2%80%AEfdp.exe%C2%9B\n");
});
