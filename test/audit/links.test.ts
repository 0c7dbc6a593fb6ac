import { describe, expect, test } from "bun:test";
import { type Json, openScout } from "../support/scout.ts";
import { htmlPage, type Route, redirectTo, series, serveSite, urlset } from "../support/site.ts";
import { alternate, audit, countsOf, extended, linksTo, ROBOTS } from "./audit.ts";

const page = (links: string[], head = "", body = "") => htmlPage(`${linksTo(links)}${body}`, head);
const crawl = (listed: string[], routes: Record<string, Route>, args: Json = {}) =>
  audit({ "/sitemap.xml": urlset(listed), ...routes }, { check_links: true, ...args });

test("a sound site has no findings, whatever ways its links take", async () => {
  const copy = page([], "<title>Tea</title>");
  const links = [
    ...["/tea?sort=price", "/tea?utm_source=menu", "/tea/index.html", "/old#leaf", "/print", "/page/2/", "/hidden"],
    ...["/caf%c3%a9#thé", "#", "#TOP", "#/route", "#a=1", "#:~:text=tea", "/menu.pdf#page=2", "/private/a", "/logout"],
  ];
  const { counts, site, meta } = await crawl(["/", "/tea", "/café", "/green"], {
    "/": page(links, "", '<img src="/cup.png">'),
    "/tea": copy,
    "/tea?sort=price": copy,
    "/tea/index.html": copy,
    "/caf%C3%A9": page([], "", '<h2 id="thé">Thé</h2>'),
    "/caf%c3%a9": page([], "", '<h2 id="thé">Thé</h2>'),
    "/old": redirectTo("/green"),
    "/green": page([], "", '<a name="leaf"></a>'),
    "/print": page([], '<link rel="canonical" href="/tea">'),
    "/page/2/": page([]),
    "/hidden": page([], '<meta name="robots" content="noindex">'),
    "/menu.pdf": { headers: { "content-type": "application/pdf" }, body: "%PDF-" },
    "/cup.png": { headers: { "content-type": "image/png" }, body: "PNG" },
  });
  expect([counts, meta.coverage.complete]).toEqual([{}, true]);
  expect(["/private/a", "/logout", "/tea", "/cup.png"].map(site.hits)).toEqual([0, 0, 1, 1]);
});

test("a dead address counts once, at the first place that names it", async () => {
  const { counts, examples, site } = await crawl(["/", "/a"], {
    "/": page(["/a", "/dead", "/dead#x", "/moved", "/ring", "/sorry"], "", '<img src="/gone.png">'),
    "/a": page(["/dead"]),
    "/moved": redirectTo("/nowhere"),
    "/ring": redirectTo("/ring"),
    "/sorry": htmlPage("<h1>Page not found</h1>"),
  });
  expect(counts).toEqual({ link_broken: 5 });
  expect(examples("link_broken")[0]).toEqual({
    sitemap: `${site.origin}/`,
    line: 2,
    url: `${site.origin}/dead`,
    detail: expect.stringMatching(/404.*Also at .*\/a:1$/),
  });
});

test("anchors, orphans and pages that no sitemap lists", async () => {
  const { examples, counts, site } = await crawl(["/", "/a", "/lonely"], {
    "/": page(["/a#nothing", "#neither", "/extra", "/extra/"]),
    "/a": page(["/a#nothing"]),
    "/lonely": page(["/lonely", "/lonely/"]),
    "/lonely/": redirectTo("/lonely"),
    "/extra": page([]),
    "/extra/": page([]),
  });
  const paths = (code: string) => site.pathsOf(examples(code).map(({ url }: Json) => url));
  expect(Object.keys(counts).map(paths)).toEqual([["/#neither", "/a#nothing"], ["/extra"], ["/lonely"]]);
});

test("an alternate that does not load is a broken link of its sitemap", async () => {
  const sitemap = extended([{ path: "/", inner: `${alternate("en", "/")}\n${alternate("de", "/de")}` }]);
  const { examples, site } = await crawl([], { "/sitemap.xml": sitemap, "/": page([]) });
  expect(examples("link_broken")).toMatchObject([{ sitemap: `${site.origin}/sitemap.xml`, line: 4 }]);
});

test("max_pages is exact, makes the audit incomplete, and withholds orphans", async () => {
  const paths = series("/p", 9);
  const routes = Object.fromEntries(["/", ...paths].map((path) => [path, page([], "", path)]));
  const { counts, meta, site } = await crawl(["/", ...paths], routes, { max_pages: 4 });
  expect([counts, meta.coverage.complete, meta.coverage.pages_left]).toEqual([{}, false, 6]);
  expect(paths.filter(site.hits)).toHaveLength(3);
});

test("a site in a directory is not blamed for its neighbours, but its links to them are checked", async () => {
  const routes = {
    "/robots.txt": "Sitemap: {origin}/docs/sitemap.xml",
    "/docs/sitemap.xml": urlset(["/docs/"]),
    "/docs/": page(["/blog/", "/gone/"]),
    "/blog/": page(["/blog/dead"]),
  };
  const { counts, site } = await audit(routes, { url: "/docs/", check_links: true });
  expect([counts, site.hits("/blog/dead")]).toEqual([{ link_broken: 1 }, 0]);
});

test("one sitemap of several, or none, does not make pages unlisted", async () => {
  const routes = { "/": page(["/a"]), "/a": page([]), "/sitemap-1.xml": urlset(["/"]) };
  expect((await crawl(["/", "/a"], routes, { url: "/sitemap-1.xml" })).counts).toEqual({});
  expect((await audit({ ...routes, "/robots.txt": "" }, { check_links: true })).counts).toEqual({ no_sitemap: 1 });
});

test("what exclude matches is neither requested nor judged", async () => {
  const { counts, site, meta } = await crawl(
    ["/", "/api/a"],
    { "/": page(["/api/b"]) },
    { rules: { exclude: ["/api"] } },
  );
  expect([counts, meta.coverage.complete, site.hits("/api/a"), site.hits("/api/b")]).toEqual([{}, true, 0, 0]);
});

test("a staging server is asked for production's links", async () => {
  using production = await serveSite();
  const at = (path: string) => production.origin + path;
  const routes = {
    "/": page([at("/a"), at("/dead"), "/old"]),
    "/a": page([]),
    "/old": redirectTo(at("/new")),
    "/new": page(["/lost"]),
  };
  const { counts } = await crawl([at("/"), at("/a")], routes, { stands_for: production.origin });
  expect([counts, production.requests]).toEqual([{ link_broken: 2, page_not_listed: 1 }, []]);
});

test("the links of pages on a further host that serves a sitemap are checked too", async () => {
  using shop = await serveSite({ "/sitemap.xml": urlset(["/cups"]), "/cups": page(["/dead"]) });
  const { examples } = await crawl(["/"], {
    "/robots.txt": `${ROBOTS}Sitemap: ${shop.origin}/sitemap.xml`,
    "/": page([]),
  });
  expect(examples("link_broken")).toMatchObject([{ sitemap: `${shop.origin}/cups`, url: `${shop.origin}/dead` }]);
});

test("calling again carries on, and requests no page twice", async () => {
  const paths = series("/p", 12);
  const slow = (links: string[]) => ({ ...page(links), after: () => Bun.sleep(120) });
  const pages = Object.fromEntries(paths.map((path) => [path, slow([`${path}.png`])]));
  using site = await serveSite({
    "/robots.txt": ROBOTS,
    "/sitemap.xml": urlset(["/", ...paths]),
    "/": slow(paths),
    ...pages,
  });
  using scout = openScout({ deadlineMs: 200, concurrency: 2 });
  const audits: Json[] = [];
  while (!audits.at(-1)?.meta.coverage?.complete)
    audits.push(await scout.call("audit_sitemaps", { url: site.origin, check_links: true, ignore: ["title_missing"] }));
  expect([audits.length > 1, countsOf(audits.at(-1))]).toEqual([true, { link_broken: 12 }]);
  expect(paths.flatMap((path) => [site.hits(path), site.hits(`${path}.png`)])).toEqual(Array(24).fill(1));
});

describe("other hosts", () => {
  const elsewhere = () =>
    serveSite({
      "/fine": htmlPage("Fine"),
      "/moved": redirectTo("/fine"),
      "/members": { status: 401 },
      "/shy": { status: 403 },
      "/busy": { status: 429, headers: { "retry-after": "600" } },
    });

  test("are not contacted by default, not even through a redirect", async () => {
    using other = await elsewhere();
    const { counts } = await crawl(["/"], {
      "/": page([`${other.origin}/gone`, "/out"]),
      "/out": redirectTo(`${other.origin}/gone`),
    });
    expect([counts, other.requests]).toEqual([{ link_to_development: 1 }, []]);
  });

  test("with check_external, a missing page or host is broken, and a refusal is not", async () => {
    using other = await elsewhere();
    using throttling = await elsewhere();
    using closed = await serveSite();
    closed.close();
    const links = ["/fine#any", "/moved", "/members", "/shy", "/gone"].map((path) => other.origin + path);
    const routes = { "/": page([...links, `${throttling.origin}/busy`, `${closed.origin}/`]) };
    const { examples, meta } = await crawl(["/"], routes, { check_external: true });
    expect(examples("link_broken").map(({ url }: Json) => url)).toEqual([`${other.origin}/gone`, `${closed.origin}/`]);
    expect([meta.coverage.complete, meta.warnings.join()]).toEqual([true, expect.stringContaining("3 external links")]);
  });
});

test("a listed URL with tracking parameters is no orphan, and a login needs no entry", async () => {
  const { counts } = await crawl(["/", "/a?utm_source=map"], {
    "/": page(["/a?utm_source=map", "/account"]),
    "/a": page([]),
    "/a?utm_source=map": page([]),
    "/account": redirectTo("/login?next=account"),
    "/login?next=account": page([], "<title>Sign in</title>", '<input type="password">'),
  });
  expect(counts).toEqual({});
});

test("an error page is known even if unknown addresses are redirected to it", async () => {
  const toErrorPage = redirectTo("/errors/404");
  const { counts } = await crawl(["/", "/gone"], {
    "/": page(["/dead"]),
    "/sitemap-scout-probe-of-an-unknown-address": toErrorPage,
    "/gone": toErrorPage,
    "/dead": toErrorPage,
    "/errors/404": htmlPage("<h1>The pot is empty</h1>"),
  });
  expect(counts).toEqual({ page_soft_404: 1, link_broken: 1 });
});

test("the cap is told of once", async () => {
  const listed = ["/", "/a", "/b", "/c"];
  const { meta } = await crawl(listed, { "/": page(listed), "/a": page([]) }, { max_pages: 2 });
  expect([meta.coverage.complete, meta.warnings]).toEqual([false, [expect.stringContaining("max_pages")]]);
});

test("a code that was not looked for is said to be so", async () => {
  const routes = { "/sitemap.xml": urlset(["/"]), "/": page([]) };
  const warningsOf = async (args: Json) => (await audit(routes, args)).meta.warnings;
  const unsought = [expect.stringContaining("was not looked for")];
  expect(await warningsOf({ code: "link_broken", check_pages: 1 })).toEqual(unsought);
  expect(await warningsOf({ code: "page_broken" })).toEqual(unsought);
  expect(await warningsOf({ code: "no_urls", ignore: ["no_urls"] })).toEqual(unsought);
  expect(await warningsOf({ code: "page_broken", check_pages: 1 })).toEqual([]);
  expect(await warningsOf({ code: "hreflang_no_self" })).toEqual([]);
});

test("no page is called an orphan if an excluded one may link to it", async () => {
  const routes = { "/": page(["/menu", "/cup.png"]), "/menu": page(["/a"]), "/a": page([]), "/cup.png": "PNG" };
  const { counts, meta } = await crawl(["/", "/a"], routes, { rules: { exclude: ["/menu"] } });
  expect([counts, meta.warnings]).toEqual([{}, [expect.stringContaining("Orphans were not looked for")]]);
  const withoutImages = await crawl(
    ["/", "/menu", "/a", "/b"],
    { ...routes, "/b": page([]) },
    { rules: { exclude: ["/cup.png"] } },
  );
  expect(withoutImages.counts).toEqual({ orphan_page: 1 });
});

test("what comes without a type is a page only if it is HTML", async () => {
  const routes = { "/": page(["/data", "/extra"]), "/data": '{"tea": 1}', "/extra": "<!doctype html><p>Extra" };
  const { examples, site } = await crawl(["/"], routes);
  expect(examples("page_not_listed").map(({ url }) => url)).toEqual([`${site.origin}/extra`]);
});
