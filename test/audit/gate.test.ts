import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { runBinary } from "../support/binary.ts";
import { series, serveSite, urlset } from "../support/site.ts";
import { builtSite, linksTo, ROBOTS } from "./audit.ts";

const pagesWith = (count: number, html: string) =>
  Object.fromEntries(series("dist/p", count).map((name) => [`${name}.html`, html]));

function project(files: Record<string, string>) {
  const folder = builtSite({
    "dist/robots.txt": ROBOTS,
    "dist/sitemap.xml": urlset(["/"]),
    "dist/index.html": "<title>Tea</title>",
    ...files,
  });
  return Object.assign(folder, {
    audit: (...flags: string[]) => runBinary(["audit", "dist", ...flags], { cwd: folder.path }),
    write: (name: string, text: string | Buffer) => writeFileSync(join(folder.path, name), text),
    read: (name: string) => readFileSync(join(folder.path, name), "utf8"),
  });
}

describe("a baseline", () => {
  const [USE, UPDATE] = [
    ["--baseline", "known.json"],
    ["--baseline", "known.json", "--update-baseline"],
  ];

  test("knows a finding by its code, address and page, and a menu's link by the first two", async () => {
    using site = project({ ...pagesWith(21, linksTo(["/menu"])), "dist/a.html": linksTo(["/z", "/dead"]) });
    expect((await site.audit(...UPDATE)).status).toBe(0);
    expect(JSON.parse(site.read("known.json")).findings).toEqual([
      { code: "link_broken", url: "/dead", page: "a.html" },
      { code: "link_broken", url: "/menu" },
      { code: "link_broken", url: "/z", page: "a.html" },
    ]);
    site.write("dist/a.html", `\n\n${linksTo(["/menu", "/dead?again"])}`);
    const moved = await runBinary(["audit", join(site.path, "dist"), "--baseline", join(site.path, "known.json")]);
    expect([moved.status, moved.stdout]).toEqual([0, expect.stringContaining("2 known findings; 1 now mended")]);
    site.write("dist/b.html", linksTo(["/dead"]));
    const { status, stdout } = await site.audit(...USE, "--format", "ndjson");
    expect([status, JSON.parse(stdout).sources]).toEqual([1, [{ page: "dist/b.html", line: 1, text: "Link" }]]);
  });

  test("knows a build's date on all URLs, whichever of them comes first", async () => {
    const paths = series("/p", 12);
    const dated = (listed: string[]) =>
      urlset(listed.map((path) => `https://tea.test${path}`)).replaceAll(
        "</loc>",
        "</loc><lastmod>2024-03-01</lastmod>",
      );
    using site = project({ ...pagesWith(12, "Tea"), "dist/sitemap.xml": dated(paths) });
    await site.audit(...UPDATE);
    expect(site.read("known.json")).toContain("uniform_lastmod");
    site.write("dist/sitemap.xml", dated(paths.toReversed()));
    expect((await site.audit(...USE, "--fail-on", "uniform_lastmod")).status).toBe(0);
  });

  test("keeps the findings that an update did not look for", async () => {
    using site = project({ "dist/a.html": linksTo(["/dead"]) });
    await site.audit(...UPDATE);
    await site.audit(...UPDATE, "--ignore", "link_broken");
    expect((await site.audit(...USE)).status).toBe(0);
  });

  test("that is missing or damaged is named, and one that Windows saved is read", async () => {
    using site = project({ "dist/a.html": linksTo(["/dead"]) });
    const refusal = { status: 2, stderr: expect.stringContaining("known.json") };
    expect(await site.audit(...USE)).toMatchObject(refusal);
    for (const text of ["", "<<<<<<< HEAD", "[]"]) {
      site.write("known.json", text);
      expect(await site.audit(...USE)).toMatchObject(refusal);
    }
    await site.audit(...UPDATE);
    site.write("known.json", Buffer.from(`\ufeff${site.read("known.json").replaceAll("\n", "\r\n")}`, "utf16le"));
    expect([(await site.audit(...USE)).status, (await site.audit("--update-baseline")).status]).toEqual([0, 2]);
  });

  test("loses nothing to an incomplete audit", async () => {
    using site = project({ "dist/z.html": linksTo(["/dead"]) });
    await site.audit(...UPDATE);
    const before = site.read("known.json");
    expect([(await site.audit(...UPDATE, "--max-pages", "1")).status, site.read("known.json")]).toEqual([3, before]);
  });

  test("holds for the same site on another port", async () => {
    const routes = { "/robots.txt": ROBOTS, "/sitemap.xml": urlset(["/gone"]) };
    using first = await serveSite(routes);
    using second = await serveSite(routes);
    using folder = builtSite({});
    const statusOf = async (origin: string, flags: string[]) =>
      (await runBinary(["audit", origin, "--check-pages", "1", ...flags], { cwd: folder.path })).status;
    expect([
      await statusOf(first.origin, UPDATE),
      await statusOf(second.origin, USE),
      await statusOf(second.origin, []),
    ]).toEqual([0, 0, 1]);
  });
});

describe("formats", () => {
  const hostile = '<a href="htps://a\n::error::100%">the &lt;b&gt; \uffff]]> price</a><a href="#none">x</a>';

  test("github has a command for each page, and one for a menu", async () => {
    using site = project({ ...pagesWith(21, linksTo(["/menu"])), "dist/a,b.html": hostile, "dist/c.html": hostile });
    const lines = (await site.audit("--format", "github")).stdout.trim().split("\n");
    expect(lines.slice(0, -1).map((line) => line.split("::")[1])).toEqual([
      "error file=dist/a%2Cb.html,line=1,title=link_invalid",
      "error file=dist/c.html,line=1,title=link_invalid",
      "error file=dist/p0.html,line=1,title=link_broken",
      "warning file=dist/a%2Cb.html,line=2,title=anchor_broken",
      "warning file=dist/c.html,line=2,title=anchor_broken",
    ]);
    expect(lines[0]).toContain("100%25");
  });

  test("junit is XML in which only what fails the gate is a failure", async () => {
    using site = project({ "dist/a.html": hostile });
    const reportOf = async (...flags: string[]) =>
      parseXml((await site.audit("--format", "junit", ...flags)).stdout).root;
    const report = await reportOf();
    expect(report?.attributes).toMatchObject({ tests: "3", failures: "1", skipped: "1", errors: "0" });
    expect(report?.text).toContain("dist/a.html:1: the <b> ");
    expect((await reportOf("--fail-on", "warning"))?.attributes.failures).toBe("2");
    expect((await reportOf("--max-pages", "1"))?.attributes.errors).toBe("1");
  });

  test("ndjson and the HTML report have every page that holds a link", async () => {
    using site = project(pagesWith(150, '<a href="/dead">Our &lt;prices&gt;</a>'));
    expect(JSON.parse((await site.audit("--format", "ndjson")).stdout).sources).toHaveLength(150);
    const { stdout } = await site.audit("--format", "html");
    expect([stdout.includes("In 150 files"), stdout.match(/Our &lt;prices&gt;/g)?.length]).toEqual([true, 150]);
  });
});
