import { expect, test } from "bun:test";
import { MIB } from "../../src/base/limits.ts";
import { Cache } from "../../src/net/http/cache.ts";
import { confirmed, copyOf } from "../../src/net/http/cached-response.ts";
import { until } from "../support/network.ts";
import { openScout, urlsOf } from "../support/scout.ts";
import { type Handler, series, serveSite, sitemapIndex, urlset } from "../support/site.ts";
import { pagesOf, textOf } from "./request-context.ts";

const date = "Sun, 06 Nov 2022 08:00:00 GMT";
const copyWith = (headers: Record<string, string>) => copyOf({ value: 1, bytes: 0 }, new Headers({ date, ...headers }));

test.each<[Record<string, string>, number]>([
  [{}, 60],
  [{ "cache-control": "max-age=30", age: "20" }, 10],
  [{ "cache-control": "max-age=3600", age: "4000" }, 0],
  [{ "cache-control": "max-age=30", expires: "0" }, 30],
  [{ expires: "Sun, 06 Nov 2022 08:00:20 GMT" }, 20],
  [{ expires: "Sun Nov  6 08:00:20 2022", age: "5" }, 15],
  [{ expires: "0" }, 0],
  [{ expires: "2050" }, 0],
  [{ vary: "accept, *" }, 0],
])("%j is fresh for %d s", (headers, seconds) => {
  const { freshUntil, confirmedAt } = copyWith(headers);
  expect(freshUntil - confirmedAt).toBe(seconds * 1000);
});

test("Last-Modified is converted to our clock, and is never in the future", () => {
  const ages = ["07:59:00", "09:00:00"].map((time) => {
    const { confirmedAt, modifiedAt = 0 } = copyWith({ "last-modified": `Sun, 06 Nov 2022 ${time} GMT` });
    return confirmedAt - modifiedAt;
  });
  expect([...ages, copyWith({}).modifiedAt]).toEqual([60_000, 0, undefined]);
});

test("a 304 updates the stored headers, except those of the body", () => {
  const held = copyWith({ etag: "1", link: "kept", age: "99", "content-type": "text/html" });
  const { headers } = confirmed(held, new Headers({ etag: "2", "content-type": "text/plain" }));
  expect(headers.toJSON()).toEqual({ etag: "2", link: "kept", "content-type": "text/html" });
});

test("a retry gets an uncacheable file that outlasted the deadline, and a later call downloads it again", async () => {
  const [headers, slow] = [{ "cache-control": "no-cache" }, Promise.withResolvers<void>()];
  using site = await serveSite({
    "/index.xml": { headers, body: sitemapIndex(["/s.xml"]) },
    "/s.xml": [
      { headers, body: urlset(["/old"]), after: () => slow.promise },
      { headers, body: urlset(["/new"]) },
    ],
  });
  using scout = openScout();
  const args = { sitemap_url: `${site.origin}/index.xml`, recursive: true, refresh: true };
  await scout.call("list_sitemap_urls", args, { deadlineMs: 300 });
  await until(() => site.hits("/s.xml"));
  slow.resolve();
  await Bun.sleep(100);
  const [second, third] = [await scout.all("list_sitemap_urls", args), await scout.all("list_sitemap_urls", args)];
  expect(site.pathsOf([...second.urls, ...third.urls])).toEqual(["/old", "/new"]);
});

const showsCookie: Handler = ({ headers }, response) => response.end(`cookie: ${headers.cookie}`);
const setting =
  (location: string, ...cookies: string[]): Handler =>
  (_, response) =>
    response.writeHead(302, { location, "set-cookie": cookies }).end();

test.each([true, false])("a cookie stays within its chain (cached: %p)", async (usesCache) => {
  using site = await serveSite({ "/in": [setting("/p", "id=1"), setting("/p", "id=2")], "/p": showsCookie });
  using scout = openScout();
  const text = async (path: string) => textOf(await pagesOf(scout, { usesCache })(site.origin + path));
  expect([await text("/in"), await text("/p"), await text("/in")]).toEqual([
    "cookie: id=1",
    "cookie: undefined",
    "cookie: id=2",
  ]);
  expect(site.hits("/in")).toBe(2);
});

test("a cookie is limited to its host, path, scheme and lifetime, and is sent as written", async () => {
  const cookies = [
    'a[0]="x%20y"',
    "b=1; Path=/q",
    "c=1; Secure",
    "d=1",
    "d=; Max-Age=0",
    "e=1; Domain=site.test",
    "f=1; Expires=soon",
  ];
  using other = await serveSite({ "/p": showsCookie });
  using site = await serveSite({
    "/in": setting("/p", ...cookies),
    "/out": setting(`${other.origin}/p`, "a=1"),
    "/p": showsCookie,
  });
  using scout = openScout();
  const texts = [textOf(await pagesOf(scout)(`${site.origin}/in`)), textOf(await pagesOf(scout)(`${site.origin}/out`))];
  expect(texts).toEqual(['cookie: a[0]="x%20y"; f=1', "cookie: undefined"]);
});

test("a robots.txt that redirects to itself with a cookie is obeyed", async () => {
  using site = await serveSite({
    "/robots.txt": (request, response) =>
      request.headers.cookie
        ? response.end("User-agent: *\nDisallow: /")
        : setting("/robots.txt", "seen=1")(request, response),
  });
  using scout = openScout();
  for (let i = 0; i < 2; i++)
    expect((await pagesOf(scout)(`${site.origin}/p`)).error.details.reason).toBe("robots_disallowed");
});

test("clients that page through more than the cache holds do not download a file for each page", async () => {
  const paths = (file: string) => series(`${file}/${"long-".repeat(200)}`, 1200);
  const files = series("/s", 4);
  using site = await serveSite(Object.fromEntries(files.map((file) => [file, urlset(paths(file))])));
  using scout = openScout();
  const { services } = scout;
  services.cache = new Cache(services.client, services.scheduler.files, 3 * MIB, () => 3 * MIB);
  const runs = files.map((file) => ({ file, urls: [] as string[], cursor: undefined }));
  for (let round = 0; round < 6; round++) {
    for (const run of runs) {
      const page = await scout.ok("list_sitemap_urls", {
        sitemap_url: site.origin + run.file,
        limit: 200,
        cursor: run.cursor,
      });
      run.urls.push(...site.pathsOf(urlsOf(page)));
      run.cursor = page.meta.pagination.next_cursor;
    }
    Bun.gc(true);
  }
  expect(runs.map(({ urls }) => urls)).toEqual(files.map(paths));
  expect(Math.max(...files.map(site.hits))).toBeLessThan(3);
});
