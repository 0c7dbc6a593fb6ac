import { expect, test } from "bun:test";
import { dated } from "../test/changes/tracking.ts";
import { runBinary } from "../test/support/binary.ts";
import { temporaryFolder } from "../test/support/folders.ts";
import { serveSite } from "../test/support/site.ts";
import { startRedis } from "./support/redis-server.ts";

const KEY = "tea:start_urls";

test("a daily job pushes each new or changed URL once, and none is lost on a day when Redis refuses", async () => {
  const dates: Record<string, string> = { "/a": "2025-01-01", "/b": "2025-01-02", "/c": "2025-01-03" };
  using site = await serveSite({ "/robots.txt": "User-agent: *\nDisallow: /private" });
  using store = temporaryFolder();
  await using redis = await startRedis();

  async function day(news: Record<string, string> = {}) {
    site.routes["/sitemap.xml"] = dated(Object.assign(dates, news));
    return (await runBinary(["changes", site.origin, "--to", redis.url, "--key", KEY, "--store", store.path])).status;
  }

  async function taken() {
    const records: string[] = (await redis.client.send("LPOP", [KEY, "100"])) ?? [];
    return records.map((record) => JSON.parse(record.replace(site.origin, "")));
  }

  expect([await day(), await taken()]).toEqual([0, []]);
  delete dates["/c"];
  expect(await day({ "/b": "2025-02-01", "/d": "2025-02-02", "/private": "2025-02-03" })).toBe(0);
  expect(await taken()).toEqual([
    { url: "/d", meta: { change: "added", last_modified: "2025-02-02" } },
    { url: "/b", meta: { change: "changed", last_modified: "2025-02-01" } },
  ]);
  await redis.client.set(KEY, "not a list");
  expect(await day({ "/e": "2025-03-01" })).toBe(1);
  await redis.client.del(KEY);
  expect(await day({ "/f": "2025-03-02" })).toBe(0);
  expect((await taken()).map(({ url }) => url)).toEqual(["/e", "/f"]);
  expect([await day(), await taken()]).toEqual([0, []]);
});
