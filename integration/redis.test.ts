import { expect, test } from "bun:test";
import { runBinary } from "../test/support/binary.ts";
import { type Handler, series, serveSite, sitemapIndex, urlset } from "../test/support/site.ts";
import { startRedis } from "./support/redis-server.ts";

const KEY = "tea:start_urls";

const push = (origin: string, url: string, ...flags: string[]) =>
  runBinary(["frontier", origin, "--to", url, "--key", KEY, ...flags]);

test("a million URLs arrive once each, in the order in which Scrapy-Redis takes them", async () => {
  const [files, rows] = [20, 50_000];
  const file: Handler = ({ url = "" }, response) => {
    if (!url.startsWith("/maps/")) return response.writeHead(404).end();
    response.end(site.fill(urlset(series("/page/", rows, Number(url.slice("/maps/".length)) * rows))));
  };
  using site = await serveSite({ "/sitemap.xml": sitemapIndex(series("/maps/", files)), "*": file });
  await using redis = await startRedis();
  expect(await push(site.origin, redis.url)).toEqual({
    status: 0,
    stdout: "",
    stderr: expect.stringMatching(/^1000000 URLs were pushed/),
  });
  expect(await redis.client.llen(KEY)).toBe(files * rows);
  for (let i = 0; i < files; i++) {
    // Scrapy-Redis takes from the head of the list.
    const records: string[] = await redis.client.send("LPOP", [KEY, `${rows}`]);
    expect(records.map((record) => JSON.parse(record).url)).toEqual(series(`${site.origin}/page/`, rows, i * rows));
  }
});

test("the records are those of --format scrapy-redis, after what the list held", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset([{ path: "/a", lastmod: "2024-05-01" }, "/b"]) });
  await using redis = await startRedis("p@ss/word");
  await redis.client.rpush(KEY, "earlier");
  expect((await push(site.origin, redis.url)).status).toBe(0);
  const printed = await runBinary(["frontier", site.origin, "--format", "scrapy-redis"]);
  const records = await redis.client.lrange(KEY, 0, -1);
  expect(records).toEqual(["earlier", ...printed.stdout.trim().split("\n")]);
  expect(JSON.parse(records[1])).toEqual({
    url: `${site.origin}/a`,
    meta: { source_sitemap: `${site.origin}/sitemap.xml`, last_modified: "2024-05-01" },
  });
});

test.each([
  ["dies", "SIGKILL"],
  ["stops answering", "SIGSTOP"],
] as const)("when Redis %s, the count so far is told and the status is 1", async (_, signal) => {
  await using redis = await startRedis();
  async function stopRedis() {
    while ((await redis.client.llen(KEY)) < 3000) await Bun.sleep(5);
    redis.server.kill(signal);
    await Bun.sleep(50);
  }
  using site = await serveSite({
    "/sitemap.xml": sitemapIndex(["/a.xml", "/b.xml"]),
    "/a.xml": urlset(series("/a", 3000)),
    "/b.xml": { body: urlset(["/b"]), after: stopRedis },
  });
  const { status, stderr } = await push(site.origin, redis.url, "--timeout", "3000");
  expect(stderr).toMatch(/^3000 URLs were pushed.*\nerror: Redis/);
  expect(status).toBe(1);
});

test("a Redis that refuses is an error that shows no password", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
  await using redis = await startRedis("right");
  await redis.client.set(KEY, "not a list");
  const refusals = [
    [redis.url.replace("right", "mistaken"), /WRONGPASS/],
    [redis.url.replace(":right@", ""), /NOAUTH/],
    [redis.url.replace(/2$/, "99"), /DB index/],
    [redis.url, /WRONGTYPE/],
  ] as const;
  for (const [url, cause] of refusals) {
    const { status, stderr } = await push(site.origin, url);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/right|mistaken/);
    expect(status).toBe(1);
  }
});

test("without Redis the site is not asked", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
  await using redis = await startRedis();
  redis.server.kill("SIGKILL");
  await redis.server.exited;
  expect(await push(site.origin, redis.url)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^0 URLs/) });
  expect((await push(site.origin, redis.url.replace(/2$/, "tea"))).status).toBe(2);
  expect(site.requests).toEqual([]);
});

test("the database may be given as ?db=", async () => {
  using site = await serveSite({ "/sitemap.xml": urlset(["/a"]) });
  await using redis = await startRedis();
  expect((await push(site.origin, redis.url.replace(/\/2$/, "?db=2"))).status).toBe(0);
  expect(await redis.client.llen(KEY)).toBe(1);
});
