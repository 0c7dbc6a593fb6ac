import { expect, test } from "bun:test";
import { Call } from "../../src/base/call.ts";
import { LINKS } from "../../src/crawl/page/details.ts";
import { HttpFetcher } from "../../src/crawl/page/http-fetcher.ts";
import { PageReader } from "../../src/crawl/page/reader.ts";
import { type RunPlan, SiteRun } from "../../src/crawl/run/site-run.ts";
import { openScout, type Scout } from "../support/scout.ts";
import { redirectTo, type Site, series, serveSite } from "../support/site.ts";
import { linking, treeOf } from "./pages.ts";

function crawlOf(
  site: Site,
  { services }: Scout,
  { listed = [], ...plan }: Partial<RunPlan<never>> & { listed?: string[] } = {},
) {
  const reader = new PageReader(new HttpFetcher(services), LINKS);
  const run = new SiteRun({ start: `${site.origin}/`, reader, maxPages: 5000, atOnce: 5, ...plan });
  run.add(listed);
  return run;
}

async function pathsRead(site: Site, crawl: SiteRun<never>) {
  return site.pathsOf((await Array.fromAsync(crawl.steps(new Call()))).map(({ url }) => url));
}

test("every address gets one outcome, and one request", async () => {
  using scout = openScout();
  using site = await serveSite({
    "/": linking("Home", ["/old", "/older", "/new", "/gone", "/broken", "/ring-a", "/ring-b", "/away"]),
    "/old": redirectTo("/new"),
    "/older": redirectTo("/old"),
    "/new": linking("New"),
    "/broken": { status: 501 },
    "/ring-a": redirectTo("/ring-b"),
    "/ring-b": redirectTo("/ring-a"),
    "/away": redirectTo("/photo.png"),
  });
  const crawl = crawlOf(site, scout);
  const outcomes = await Array.fromAsync(crawl.steps(new Call()));
  expect(outcomes.map(({ url, page }) => `${page?.outcome ?? "redirect"} ${site.pathsOf([url])}`)).toEqual([
    "ok /",
    "redirect /old",
    "redirect /older",
    "ok /new",
    "missing /gone",
    "failed /broken",
    "redirect /ring-a",
    "failed /ring-b",
    "redirect /away",
  ]);
  expect(site.requests.map(({ path }) => path).sort()).toEqual(
    ["/robots.txt", ...site.pathsOf(outcomes.map(({ url }) => url))].sort(),
  );
  expect(crawl.counts()).toEqual({ read: 2, failed: 2, pending: 0, left: 0 });
});

test("the order does not depend on when answers arrive, nor on how many are awaited", async () => {
  using scout = openScout();
  using site = await serveSite(treeOf(200));
  const expected = await pathsRead(site, crawlOf(site, scout, { atOnce: 1 }));
  for (const [i, path] of expected.entries())
    Object.assign(site.routes[path], { after: () => Bun.sleep((i * 7) % 11) });
  expect(await pathsRead(site, crawlOf(site, scout, { atOnce: 20 }))).toEqual(expected);
  expect(expected).toHaveLength(200);
});

test("a crawl is carried on after a deadline, a cancellation and a break", async () => {
  using scout = openScout();
  using site = await serveSite(treeOf(100));
  const gate = Promise.withResolvers<void>();
  Object.assign(site.routes["/n/7"], { after: () => gate.promise });
  const crawl = crawlOf(site, scout);
  const urls: string[] = [];
  async function take(call: Call, count = Infinity) {
    for await (const { url } of crawl.steps(call)) if (urls.push(url) === count) break;
  }
  await take(new Call(), 3);
  const cancelled = new Call({ deadlineMs: 100 });
  await expect(take(cancelled)).rejects.toMatchObject({ details: { reason: "deadline" } });
  expect(crawl.counts().pending).toBeGreaterThan(0);
  cancelled.cancel();
  gate.resolve();
  await take(new Call());
  expect(site.pathsOf(urls)).toEqual(["/", ...series("/n/", 99, 1)]);
  expect(crawl.counts()).toEqual({ read: 100, failed: 0, pending: 0, left: 0 });
});

test("listed pages are read, and a priority chooses what fits under the cap", async () => {
  using scout = openScout();
  using site = await serveSite({ "/": linking("Home", ["/a", "/b-key", "/c"]), "*": linking("Any") });
  const priority = (url: string) => Number(url.endsWith("key"));
  const crawl = crawlOf(site, scout, {
    listed: [`${site.origin}/orphan-key`, "https://other.example/key"],
    priority,
    maxPages: 3,
  });
  expect(await pathsRead(site, crawl)).toEqual(["/", "/b-key", "/orphan-key"]);
  expect(crawl.counts()).toEqual({ read: 3, failed: 0, pending: 0, left: 2 });
});

test("a listed page is no trap, though a link led to it first", async () => {
  using scout = openScout();
  const revisions = series("/w?oldid=", 50);
  using site = await serveSite({ "/": linking("Home", revisions), "*": linking("Any") });
  const crawl = crawlOf(site, scout, { listed: revisions.map((path) => site.origin + path) });
  expect(await pathsRead(site, crawl)).toEqual(["/", ...revisions]);
});
