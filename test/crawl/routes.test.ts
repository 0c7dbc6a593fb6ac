import { expect, test } from "bun:test";
import { pageKeyOf, routeOf, tidied } from "../../src/urls/names.ts";
import { openScout } from "../support/scout.ts";
import { htmlPage, serveSite } from "../support/site.ts";

test.each([
  ["#/guide", "#/guide"],
  ["#!guide", "#!guide"],
  ["#!/item?id=3#reviews", "#!/item?id=3"],
  ["#/", ""],
  ["#!/", ""],
  ["#guide", ""],
])("the route in %s is '%s'", (fragment, route) => {
  expect(routeOf(`https://example.com/${fragment}`)).toBe(route);
  expect(tidied(`https://example.com/?utm_source=x${fragment}`)).toBe(`https://example.com/${route}`);
  expect(pageKeyOf(`https://example.com/index.html${fragment}`)).toBe(`example.com${route}`);
});

test("routes make no pages on an ordinary site, and are never sent", async () => {
  using site = await serveSite({
    "/": htmlPage('<h1>Home</h1><a href="#/tab">Tab</a><a href="/a#!photo">A</a><a href="/a#/b">B</a>'),
    "/a": htmlPage("<h1>A</h1>"),
  });
  using scout = openScout();
  const { urls } = await scout.all("build_crawl_frontier", { seed_url: site.origin });
  expect([urls, site.hits("/a")]).toEqual([[`${site.origin}/`, `${site.origin}/a`], 1]);
  expect((await scout.ok("fetch", { url: `${site.origin}/a#/b` })).data.url).toBe(`${site.origin}/a`);
});
