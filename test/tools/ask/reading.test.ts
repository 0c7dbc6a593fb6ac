import { afterEach, expect, setSystemTime, test } from "bun:test";
import { closedOrigin } from "../../support/network.ts";
import { openScout } from "../../support/scout.ts";
import { type Handler, htmlPage, redirectTo, series, urlset } from "../../support/site.ts";
import { FACT, firing, home, open, PATIENT_MS, page, pottery, QUESTION, tagged } from "./site.ts";

const HOUR = 3_600_000;

afterEach(() => setSystemTime());

test("stored pages serve another process, a directory and narrower rules with no request", async () => {
  using web = await open(pottery(5));
  await web.ask();
  const requests = web.site.requests.length;
  using other = openScout({ store: web.scout.services.store.folder, deadlineMs: PATIENT_MS });
  const indexed = async (path: string, args = {}) =>
    (await other.ok("ask_site", { url: web.site.origin + path, question: QUESTION, ...args })).data.pages_indexed;
  expect([
    await indexed("/"),
    await indexed("/notes/1"),
    await indexed("/", { rules: { exclude: ["/notes"] } }),
  ]).toEqual([7, 5, 2]);
  expect(web.site.requests).toHaveLength(requests);
});

test("only the directory is read, and nothing that the rules exclude or robots.txt forbids", async () => {
  using web = await open({
    "/robots.txt": "User-agent: *\nDisallow: /docs/secret\n",
    "/docs/": home(["/docs/firing", "/docs/old", "/docs/secret", "/shop"]),
    "/docs/firing": firing(),
    "*": page("Other", "<p>A kiln.</p>"),
  });
  expect(await web.paths(QUESTION, { url: `${web.site.origin}/docs/`, rules: { exclude: ["old"] } })).toEqual([
    "/docs/firing#cooling",
  ]);
  expect(["/docs/old", "/docs/secret", "/shop"].map(web.site.hits)).toEqual([0, 0, 0]);
});

test("a nofollow link is not followed from a stored page either", async () => {
  const start = page("Home", '<p>A kiln. <a rel="nofollow" href="/advert">Buy</a></p>', ["/closed"]);
  const closed = page("Closed", "<p>A kiln.</p>", ["/behind"], '<meta name="robots" content="nofollow">');
  using web = await open({ "/": tagged(() => start.body), "/closed": tagged(() => closed.body), "*": firing() });
  for (const refresh of [false, true]) expect((await web.ask("kiln", { refresh })).data.pages_indexed).toBe(2);
  expect(["/closed", "/advert", "/behind"].map(web.site.hits)).toEqual([2, 0, 0]);
});

test("what was read against robots.txt serves no caller who obeys it", async () => {
  using web = await open({ ...pottery(1), "/robots.txt": "User-agent: *\nDisallow: /firing\n" });
  using heedless = openScout({ store: web.scout.services.store.folder, deadlineMs: PATIENT_MS, ignoreRobots: true });
  expect((await heedless.ok("ask_site", { url: web.site.origin, question: QUESTION })).data.results).toHaveLength(1);
  expect(await web.paths()).toEqual([]);
});

test("of a huge site, the likeliest pages for each question are read", async () => {
  const notes = series("/notes/", 3000);
  const note: Handler = (request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(page(`${request.url}`).body);
  using web = await open({
    "/sitemap.xml": urlset([...notes, "/kiln-cooling", "/glazes/celadon"]),
    "/": home([]),
    "/kiln-cooling": firing(),
    "/glazes/celadon": page("Celadon", "<p>Celadon is green.</p>"),
    ...Object.fromEntries(notes.map((path) => [path, note])),
  });
  const { data, meta } = await web.ask(QUESTION, { max_pages: 1000 });
  expect([data.results[0].text.includes(FACT), data.pages_indexed, meta.coverage.complete]).toEqual([true, 200, false]);
  expect(meta.warnings).toEqual([expect.stringContaining("raise max_pages to 3002")]);
  const requests = web.site.requests.length;
  await web.ask(QUESTION, { max_pages: 1000 });
  expect(web.site.requests).toHaveLength(requests);
  expect(await web.paths("celadon", { max_pages: 1000 })).toEqual(["/glazes/celadon"]);
  const narrowed = await web.ask("celadon", { max_pages: 1000, rules: { include: ["/glazes"] } });
  expect([narrowed.meta.coverage.complete, web.site.hits("/sitemap.xml")]).toEqual([true, 1]);
  expect(web.site.requests.filter(({ path }) => path.startsWith("/notes/"))).toHaveLength(198);
});

test("the cap leaves pages out, says so, and a higher one reads only the rest", async () => {
  using web = await open(pottery(20));
  const { data, meta } = await web.ask(QUESTION, { max_pages: 10 });
  expect([data.pages_indexed, meta.coverage.complete, meta.coverage.pages_left]).toEqual([10, false, 12]);
  expect((await web.ask()).meta.coverage.complete).toBe(true);
  expect(series("/notes/", 20).map(web.site.hits)).toEqual(Array(20).fill(1));
});

test.each(["refresh", "a day later"])(
  "%s: what changed is downloaded, and what is gone, forbidden or unlinked leaves",
  async (when) => {
    let fact = FACT;
    const same = tagged(() => page("Same", "<p>A kiln that stays.</p>", ["/behind"]).body);
    const doomed = ["/gone", "/disallowed", "/unlinked", "/moved"];
    using web = await open({
      "/": home(["/firing", "/same", ...doomed]),
      "/firing": tagged(() => firing(fact).body),
      "/same": same,
      ...Object.fromEntries([...doomed, "/behind"].map((path) => [path, page(path, `<p>The kiln of ${path}.</p>`)])),
    });
    expect(await web.paths("kiln", { limit: 20 })).toHaveLength(7);
    fact = "The kiln cools overnight.";
    Object.assign(web.site.routes, {
      "/": home(["/firing", "/same", ...doomed.filter((path) => path !== "/unlinked")]),
      "/gone": { status: 404 },
      "/moved": redirectTo("/same"),
      "/robots.txt": "User-agent: *\nDisallow: /disallowed\n",
    });
    setSystemTime(Date.now() + 23 * HOUR);
    expect(await web.paths("overnight")).toEqual([]);
    if (when !== "refresh") setSystemTime(Date.now() + 2 * HOUR);
    expect((await web.paths("kiln", { limit: 20, refresh: when === "refresh" })).sort()).toEqual([
      "/behind",
      "/firing#cooling",
      "/same",
    ]);
    expect([await web.paths("overnight"), await web.paths("37"), same.sent]).toEqual([["/firing#cooling"], [], 1]);
  },
);

test("a page that fails keeps its stored text, makes the answer incomplete, and is tried again", async () => {
  using web = await open(pottery(2));
  await web.ask();
  web.site.routes["/firing"] = { status: 501 };
  const { data, meta } = await web.ask(QUESTION, { refresh: true });
  expect([data.results.length, meta.coverage.complete, meta.coverage.pages_failed]).toEqual([1, false, 1]);
  expect(meta.warnings.join()).toContain("/firing could not be read");
  web.site.routes["/firing"] = firing();
  expect((await web.ask()).meta.coverage.complete).toBe(true);
});

test("a page that goes on failing is not asked for with every question", async () => {
  using web = await open({ ...pottery(2), "/notes/0": { status: 501 } });
  for (let round = 0; round < 4; round++) expect((await web.ask()).meta.coverage.pages_failed).toBe(1);
  expect([web.site.hits("/notes/0"), web.site.hits("/notes/1")]).toEqual([2, 1]);
});

test("a site that cannot be reached is an error, unless its pages are stored", async () => {
  using web = await open(pottery(2));
  expect((await web.scout.error("ask_site", { url: await closedOrigin(), question: QUESTION })).code).toBe(
    "UPSTREAM_ERROR",
  );
  await web.ask();
  web.site.close();
  const { data, meta } = await web.ask(QUESTION, { refresh: true });
  expect([data.results.length, meta.coverage.complete]).toEqual([1, false]);
});

test("a missing start page is explained, and not remembered", async () => {
  using web = await open({});
  const { meta } = await web.ask();
  expect([meta.coverage.complete, meta.warnings.join()]).toEqual([false, expect.stringContaining("page is missing")]);
  Object.assign(web.site.routes, pottery(1));
  expect(await web.paths()).toEqual(["/firing#cooling"]);
});

test.each([
  ["forbidden", { status: 403 }],
  ["built by scripts", htmlPage('<div id="root"></div><script src="/app.js"></script>')],
])("the answer from a site that is %s is incomplete", async (_, start) => {
  using web = await open({ "/": start });
  expect((await web.ask()).meta.coverage.complete).toBe(false);
});

test("Markdown that is served as a download is read", async () => {
  const download = (body: string) => ({ headers: { "content-type": "application/octet-stream" }, body });
  using web = await open({
    "/": home([]),
    "/llms.txt": "# Pots\n\n- [Firing](/firing.md)\n",
    "/firing.md": download(`## Cooling\n\n${FACT}`),
  });
  expect(await web.paths()).toEqual(["/firing.md#cooling"]);
});

test("a refresh checks the pages that a failure hides", async () => {
  using web = await open({
    "/": home(["/hub"]),
    "/hub": home(["/firing", "/gone"]),
    "/firing": firing(),
    "/gone": page("Gone", "<p>A kiln.</p>"),
  });
  expect(await web.paths("kiln")).toHaveLength(2);
  Object.assign(web.site.routes, { "/hub": { status: 501 }, "/gone": { status: 404 } });
  expect(await web.paths("kiln", { refresh: true })).toEqual(["/firing#cooling"]);
});

test.each(["links", "a sitemap"])("a refresh that %s would take past max_pages keeps no unchecked page", async (by) => {
  const paths = ["/kiln", ...series("/notes/", 20)];
  const start = by === "links" ? { "/": home(paths) } : { "/": home([]), "/sitemap.xml": urlset(paths) };
  using web = await open({ ...pottery(20), ...start, "/kiln": firing() });
  expect(await web.paths(QUESTION, { max_pages: 5 })).toEqual(["/kiln#cooling"]);
  web.site.routes["/robots.txt"] = "User-agent: *\nDisallow: /kiln\n";
  expect(await web.paths(QUESTION, { max_pages: 5, refresh: true })).toEqual([]);
});

test("addresses that fold into one page give it once", async () => {
  const canonical = page("Firing", `<p>${FACT}</p>`, [], '<link rel="canonical" href="/firing">');
  using web = await open({
    "/": home(["/firing?a=1", "/firing", "/old"]),
    "/firing?a=1": canonical,
    "/firing": canonical,
    "/old": redirectTo("/firing"),
  });
  for (const refresh of [false, true]) {
    const { data } = await web.ask(QUESTION, { refresh });
    expect([data.pages_indexed, data.results.length, data.results[0].url]).toEqual([2, 1, `${web.site.origin}/firing`]);
  }
});

test("what credentials opened serves only the same credentials", async () => {
  const login = `Basic ${btoa("ann:sesame")}`;
  using web = await open({
    "/": (request, response) =>
      request.headers.authorization === login
        ? response.writeHead(200, { "content-type": "text/html" }).end(firing().body)
        : response.writeHead(401).end(),
  });
  const as = (user: string) => web.paths(QUESTION, { url: web.site.origin.replace("//", `//${user}`) });
  expect([await as("ann:sesame@"), await as(""), await as("ann:guess@"), await as("ann:sesame@")]).toEqual([
    ["/#cooling"],
    [],
    [],
    ["/#cooling"],
  ]);
});

test("the address guard stands before a stored site, and before the site that one redirects to", async () => {
  using inner = await open(pottery(1));
  using web = await open({ "/": redirectTo(`${inner.site.origin}/`) });
  expect((await web.ask()).data.results).toHaveLength(1);
  const { folder: store } = web.scout.services.store;
  for (const allowedHosts of [[], [{ host: "127.0.0.1", port: web.site.port }]]) {
    using guarded = openScout({ store, allowPrivate: false, allowedHosts });
    expect((await guarded.error("ask_site", { url: web.site.origin, question: QUESTION })).details.reason).toBe(
      "private_address",
    );
  }
});

test("a sitemap's own address stands for the pages that it lists", async () => {
  using web = await open({ "/maps/kilns.xml": urlset(["/firing"]), "/firing": firing(FACT, ["/shop"]) });
  expect(await web.paths(QUESTION, { url: `${web.site.origin}/maps/kilns.xml` })).toEqual(["/firing#cooling"]);
  expect(web.site.hits("/shop")).toBe(0);
});
