import { expect, test } from "bun:test";
import { MIB } from "../../src/base/limits.ts";
import { callTool } from "../../src/index.ts";
import { ByteBudget, type Lease } from "../../src/net/budget.ts";
import { CompressedCache } from "../../src/net/http/compressed-cache.ts";
import { serveCrowdCounter } from "../support/crowd.ts";
import { openScout } from "../support/scout.ts";
import { series, serveSite, sitemapIndex, urlset } from "../support/site.ts";

/** Asks for 10 bytes for each holder, named by its age, and tells who has been admitted. */
function askers(budget: ByteBudget, ages: number[], signal?: AbortSignal) {
  const leases = new Map<number, Lease>();
  for (const startedAt of ages)
    budget.take(10, { startedAt }, signal).then(
      (lease) => leases.set(startedAt, lease),
      () => {},
    );
  return { leases, admitted: () => Bun.sleep(0).then(() => [...leases.keys()]) };
}

test("a full budget exempts two holders, and then admits the oldest as room is freed", async () => {
  const { leases, admitted } = askers(new ByteBudget(20), [1, 2, 3, 4, 9, 5, 7]);
  expect(await admitted()).toEqual([1, 2, 3, 4]);
  leases.get(3)?.release();
  leases.get(3)?.release();
  expect(await admitted()).toEqual([1, 2, 3, 4, 5]);
});

test("a lone holder never waits, however much it takes", async () => {
  const [budget, holder] = [new ByteBudget(20), { startedAt: 0 }];
  for (let i = 0; i < 10; i++) await budget.take(1000, holder);
  expect(budget.takeSpare(1, holder)).toBeUndefined();
});

test("a cancelled waiter leaves the queue, and takes nothing", async () => {
  const [budget, cancel] = [new ByteBudget(10), new AbortController()];
  const [first, cancelled] = [askers(budget, [1, 2, 3]), askers(budget, [4], cancel.signal)];
  cancel.abort();
  await first.admitted();
  for (const lease of first.leases.values()) lease.release();
  expect([await cancelled.admitted(), budget.takeSpare(10, { startedAt: 5 })]).toEqual([[], expect.anything()]);
});

test("a deadlock between holders is broken", async () => {
  const budget = new ByteBudget(10, { stallMs: 5 });
  const leases = await Promise.all([1, 2, 3, 4, 5].map((startedAt) => budget.take(10, { startedAt })));
  expect(leases).toHaveLength(5);
});

test("a gauge counts against the budget while its work runs", async () => {
  const [budget, holder] = [new ByteBudget(10), { startedAt: 0 }];
  expect(
    await budget.counting(
      () => 6,
      async () => budget.takeSpare(5, holder),
    ),
  ).toBeUndefined();
  expect(budget.takeSpare(5, holder)).toBeDefined();
});

test("with an empty budget, calls to one host still read every large file and release all their memory", async () => {
  const files = Object.fromEntries(series("/s", 6).map((path) => [path, urlset(series(`${path}/page-`, 2000))]));
  const indexes = Object.fromEntries([0, 2, 4].map((from) => [`/i${from}`, sitemapIndex(series("/s", 2, from))]));
  using site = await serveSite({ ...files, ...indexes });
  using scout = openScout({ concurrency: 1 });
  const [budget, holder] = [scout.services.scheduler.files, { startedAt: 0 }];
  const all = budget.hold(128 * MIB, holder);
  const list = (path: string) =>
    scout.all("list_sitemap_urls", { sitemap_url: site.origin + path, recursive: true, limit: 10_000 });
  const answers = await Promise.all(Object.keys(indexes).map(list));
  all.release();
  expect(answers.map(({ urls }) => urls.length)).toEqual([4000, 4000, 4000]);
  expect(budget.takeSpare(128 * MIB, holder)).toBeDefined();
});

test("nothing is read ahead without room for it", async () => {
  using site = await serveSite({ "/i": sitemapIndex(series("/s", 3)), "*": urlset(series("/p", 200)) });
  using scout = openScout();
  scout.services.scheduler.files.hold(128 * MIB, { startedAt: 0 });
  await scout.ok("list_sitemap_urls", { sitemap_url: `${site.origin}/i`, recursive: true });
  expect(site.requests.map(({ path }) => path)).toEqual(["/i", "/s0"]);
});

test("library calls share a host's limit", async () => {
  using site = await serveCrowdCounter();
  const list = (sitemap_url: string) =>
    callTool("list_sitemap_urls", { sitemap_url }, { concurrency: 2, allowPrivate: true });
  await Promise.all(series(`${site.origin}/`, 6).map(list));
  expect(site.mostAtOnce()).toBe(2);
});

test("the compressed cache returns a copy unchanged, and stores it in less room", async () => {
  const copy = () => ({
    value: {
      text: new Uint8Array(MIB).fill(7),
      rows: { ends: Uint32Array.of(0, 1, 2).subarray(1), none: new Int32Array() },
      nested: [1],
    },
    bytes: MIB,
    headers: new Headers({ etag: "1" }),
    confirmedAt: 1,
    freshUntil: 2,
  });
  const cache = new CompressedCache(10_000);
  await cache.put("a", copy());
  await Bun.sleep(1);
  Bun.gc(true);
  expect(await cache.get("a")).toEqual(copy());
});

test("data that cannot be compressed counts at its full size", async () => {
  const cache = new CompressedCache(10_000);
  await cache.put("a", { value: "x".repeat(MIB), bytes: MIB, headers: new Headers(), confirmedAt: 1, freshUntil: 2 });
  expect(cache.has("a")).toBe(false);
});
