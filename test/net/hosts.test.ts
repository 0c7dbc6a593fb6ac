import { expect, test } from "bun:test";
import { Host } from "../../src/net/host.ts";
import { serveCrowdCounter } from "../support/crowd.ts";
import { openClient } from "../support/network.ts";
import { openScout } from "../support/scout.ts";
import { series, serveSite } from "../support/site.ts";

const ticket = (more = {}) => ({ signal: new AbortController().signal, concurrency: 8, waitUntil: Infinity, ...more });
const now = async () => performance.now();

async function mostAtOnce(host: Host) {
  let [running, most] = [0, 0];
  const request = async () => {
    most = Math.max(most, ++running);
    await Bun.sleep(1);
    running--;
  };
  await Promise.all(series("", 20).map(() => host.send(ticket(), request)));
  return most;
}

test("a 429 halves one host's limit, and successes restore it", async () => {
  const host = new Host("a");
  host.throttled(50, 8);
  host.throttled(50, 8);
  expect(await mostAtOnce(host)).toBe(4);
  for (let i = 0; i < 100; i++) host.answered();
  expect(await mostAtOnce(host)).toBe(8);
});

test("the limit holds over all calls", async () => {
  using site = await serveCrowdCounter();
  using scout = openScout({ concurrency: 2 });
  await Promise.all(series(`${site.origin}/`, 8).map((sitemap_url) => scout.ok("list_sitemap_urls", { sitemap_url })));
  expect(site.mostAtOnce()).toBe(2);
});

test("a 429 pauses the whole host and no other, for an hour at most", async () => {
  using site = await serveSite({ "/a": { status: 429, headers: { "retry-after": "999999" } }, "/b": "b" });
  using other = await serveSite({ "/": "other" });
  const client = openClient();
  expect((await client.failure(`${site.origin}/a`)).details.retry_after).toBe(999_999);
  const { code, details } = await client.failure(`${site.origin}/b`);
  expect([code, site.requests.length, await client.text(other.origin)]).toEqual(["RATE_LIMITED", 1, "other"]);
  expect(details.retry_after).toBeWithin(3500, 3601);
});

test("pages keep their delay after a pause", async () => {
  const host = new Host("a");
  host.throttled(150, 8);
  const times = await Promise.all(series("", 4).map(() => host.send(ticket({ delayMs: 40 }), now)));
  expect(Math.min(...times.slice(1).map((at, i) => at - times[i]))).toBeGreaterThan(35);
});

test("a cancelled or refused page uses no Crawl-delay turn, and a waiting one blocks no other file", async () => {
  const [host, cancel, minutes] = [new Host("a"), new AbortController(), [] as number[]];
  const page = (more = {}) => {
    const onWait = (_: string, ms: number) => minutes.push(Math.round(ms / 60_000));
    return host.send(ticket({ delayMs: 60_000, concurrency: 1, onWait, ...more }), now).catch((error) => error);
  };
  await page();
  const cancelled = [page({ signal: cancel.signal }), page({ signal: cancel.signal })];
  expect((await page({ waitUntil: Date.now() + 150_000 })).details).toEqual({
    reason: "crawl_delay",
    retry_after: 180,
  });
  await host.send(ticket({ concurrency: 1 }), now);
  cancel.abort();
  await Promise.all(cancelled);
  expect([minutes, (await page({ waitUntil: 0 })).details.retry_after]).toEqual([[1, 2], 60]);
});

test("a page with a deadline goes ahead of a crawl, whose long queue is not refused", async () => {
  const [host, order] = [new Host("a"), [] as string[]];
  const page = (name: string, more: object) =>
    host.send(ticket({ delayMs: 50, ...more }), async () => order.push(name));
  const crawl = series("crawl", 5).map((name) => page(name, { isBackground: true, waitUntil: Date.now() + 120 }));
  await Promise.all([page("fetch", { waitUntil: Date.now() + 120 }), ...crawl]);
  expect(order).toEqual(["crawl0", "fetch", ...series("crawl", 4, 1)]);
});
