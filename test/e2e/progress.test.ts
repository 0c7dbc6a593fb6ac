import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, scratchFolder } from "../support/binary.ts";
import { type Handler, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

/** Twelve of these, one at a time, outlast the wait before the first bar. */
const slowPage: Handler = async (request, response) => {
  await Bun.sleep(60);
  response.writeHead(request.url?.startsWith("/p/") ? 200 : 404, { "content-type": "text/html" });
  response.end(`<title>${request.url}</title><p>About tea, at ${request.url}.</p>`);
};

const serveSlowSite = () => serveSite({ "/sitemap.xml": urlset(series("/p/", 12)), "*": slowPage });

async function onTerminal(args: string[]) {
  let shown = "";
  const child = Bun.spawn([BINARY, ...args, "--concurrency", "1"], {
    env: {},
    terminal: {
      cols: 100,
      data: (_, bytes) => {
        shown += Buffer.from(bytes).toString();
      },
    },
  });
  await child.exited;
  child.terminal?.close();
  return shown;
}

test.each([
  ["audit", "--check-pages", "12"],
  ["check", "--format", "json"],
])("%s %s %s shows how many pages are left", async (command, ...flags) => {
  using site = await serveSlowSite();
  expect(await onTerminal([command, site.origin, ...flags])).toMatch(/░ \d+\/12 pages/);
});

test("a count that came early is shown while a slow file is awaited", async () => {
  const slowFile: Handler = (_, response) => setTimeout(() => response.end("<urlset></urlset>"), 1000);
  using site = await serveSite({ "/i": sitemapIndex(["/slow"]), "/slow": slowFile });
  expect(await onTerminal(["outline", `${site.origin}/i`])).toContain("1/2 sitemaps");
});

test("--sites shows progress before any site has ended", async () => {
  using site = await serveSlowSite();
  using folder = scratchFolder();
  const file = join(folder.path, "sites.txt");
  writeFileSync(file, site.origin);
  const shown = await onTerminal(["audit", "--sites", file, "--check-pages", "12", "--allow-private"]);
  expect(shown).toMatch(/0\/1 sites, [1-9]\d* sitemaps and pages/);
});
