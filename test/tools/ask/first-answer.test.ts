// Answers that come before the site is read. The pages that must not be waited for never answer, so no test here
// depends on how long anything takes.
import { afterEach, expect, setSystemTime, test } from "bun:test";
import { until } from "../../support/network.ts";
import { type Route, series, urlset } from "../../support/site.ts";
import { FACT, firing, home, open, PATIENT_MS, page, pottery, QUESTION } from "./site.ts";

const AT_ONCE = { earliestAnswerMs: 0 };
const GLAZE = "Celadon is a green glaze.";

afterEach(() => setSystemTime());

/** Notes that answer only once the gate is opened. */
function gated(paths: string[]) {
  const gate = Promise.withResolvers<void>();
  const routes: Record<string, Route> = Object.fromEntries(
    paths.map((path) => [path, { ...page(path), after: () => gate.promise }]),
  );
  return { routes, open: gate.resolve };
}

function slowSite() {
  const notes = gated(series("/notes/", 60));
  const listed = [...Object.keys(notes.routes), "/kiln-cooling"];
  const routes = { "/": home([]), "/sitemap.xml": urlset(listed), ...notes.routes, "/kiln-cooling": firing() };
  return { routes, open: notes.open };
}

test("a page that hangs does not keep those after it out of an early answer", async () => {
  const notes = gated(["/notes/0"]);
  using web = await open({ ...pottery(1), ...notes.routes }, AT_ONCE);
  const { data, meta } = await web.ask("37 hours");
  expect([data.results[0].text.includes(FACT), meta.coverage.complete]).toEqual([true, false]);
  notes.open();
  await until(async () => (await web.ask()).meta.coverage.complete);
  expect([(await web.ask()).data.pages_indexed, await web.paths()]).toEqual([3, ["/firing#cooling"]]);
});

test("a slow site is answered from its likeliest pages, and reading goes on", async () => {
  const site = slowSite();
  using web = await open(site.routes, AT_ONCE);
  const { data, meta } = await web.ask();
  const { complete, pages_read, pages_pending } = meta.coverage;
  expect([data.results[0].text.includes(FACT), complete, pages_read]).toEqual([true, false, 2]);
  expect(pages_pending).toBeGreaterThanOrEqual(60);
  site.open();
  await until(async () => (await web.ask()).meta.coverage.complete);
  expect(series("/notes/", 60).map(web.site.hits)).toEqual(Array(60).fill(1));
});

test("the caller's terms choose the pages to read first", async () => {
  using web = await open(slowSite().routes, AT_ONCE);
  expect(await web.paths("hours", { terms: ["cooling"] })).toEqual(["/kiln-cooling#cooling"]);
});

test("a later question does not wait for a passage that fits, and says that pages are unread", async () => {
  using web = await open(slowSite().routes, AT_ONCE);
  await web.ask();
  const { data, meta } = await web.ask("zeppelin");
  expect([data.unmatched_words, meta.warnings.join()]).toEqual([["zeppelin"], expect.stringContaining("still unread")]);
});

test("a first question waits for a passage that fits", async () => {
  const site = slowSite();
  const late = { ...(site.routes["/notes/0" as "/"] as object), body: page("Celadon", `<p>${GLAZE}</p>`).body };
  using web = await open({ ...site.routes, "/notes/0": late }, AT_ONCE);
  const asking = web.paths("green celadon");
  await until(() => web.site.hits("/notes/3"));
  site.open();
  expect(await asking).toEqual(["/notes/0"]);
});

test("a question that nothing fits is answered when its patience is over", async () => {
  using web = await open(slowSite().routes, AT_ONCE);
  const asking = web.ask("zeppelin");
  setSystemTime(Date.now() + PATIENT_MS / 3);
  const { data, meta } = await asking;
  expect([data.results, meta.coverage.complete]).toEqual([[], false]);
});

test("cancelling stops the reading, and the next question goes on from what was stored", async () => {
  const site = slowSite();
  using web = await open(site.routes);
  const cancel = new AbortController();
  const asking = web.scout.error("ask_site", { url: web.site.origin, question: QUESTION }, { signal: cancel.signal });
  await until(() => web.site.hits("/notes/3"));
  cancel.abort();
  expect((await asking).details.reason).toBe("cancelled");
  expect([web.scout.services.indexings.find(() => true), web.site.hits("/notes/30")]).toEqual([undefined, 0]);
  site.open();
  expect([(await web.ask()).data.pages_indexed, web.site.hits("/sitemap.xml")]).toEqual([62, 1]);
});

const NAMES = series("n/", 60);
const SPHINX = '<link rel="search" title="Search" href="search.html">';
const MKDOCS = '<meta name="generator" content="mkdocs-1.6.1">';
const sphinxIndex = JSON.stringify({ docnames: NAMES, terms: { kiln: 50, celadon: [55] }, titleterms: { cool: [50] } });
const mkdocsIndex = JSON.stringify({
  docs: NAMES.map((name, i) => ({
    location: `${name}.html#a`,
    title: "",
    text: i === 50 ? `<p>${FACT}</p>` : "A note.",
  })),
});

/** Its addresses tell nothing, and only the page with the fact answers. */
function manual(head: string, file: string, body: string, more: Record<string, Route> = {}) {
  const notes = gated(NAMES.map((name) => `/docs/${name}.html`));
  const routes = {
    ...notes.routes,
    "/docs/": page("Manual", undefined, Object.keys(notes.routes).slice(0, 45), head),
    "/docs/n/50.html": firing(),
    [`/docs/${file}`]: { headers: { "content-type": "text/javascript" }, body },
    ...more,
  };
  return { routes, open: notes.open };
}

test.each([
  ["Sphinx", SPHINX, "searchindex.js", `Search.setIndex(${sphinxIndex})`],
  ["an old Sphinx", SPHINX, "searchindex.js", `Search.setIndex(${sphinxIndex.replace(/"(\w+)":/g, "$1:")})`],
  ["MkDocs", MKDOCS, "search/search_index.json", mkdocsIndex],
])("the search index of %s tells the likeliest pages, even of a huge site", async (_, head, file, body) => {
  const sitemap = urlset(NAMES.map((name) => `/docs/${name}.html`));
  using web = await open(manual(head, file, body, { "/sitemap.xml": sitemap }).routes, AT_ONCE);
  for (const max_pages of [2, 100])
    expect(await web.paths(QUESTION, { url: `${web.site.origin}/docs/`, max_pages })).toEqual([
      "/docs/n/50.html#cooling",
    ]);
});

test("a page that the index names is read before any link to it is found", async () => {
  using web = await open(manual(SPHINX, "searchindex.js", `Search.setIndex(${sphinxIndex})`).routes, AT_ONCE);
  expect(await web.paths(QUESTION, { url: `${web.site.origin}/docs/` })).toEqual(["/docs/n/50.html#cooling"]);
});

test.each([
  ["code", 'Search.setIndex({docnames: (() => ["n/50"])(), terms: {kiln: 0}, titleterms: {}})', {}],
  ["damaged", 'Search.setIndex({"docnames": ["n/50"], "terms": {"kiln": [7, "x", null]}, "titleterms": {}})', {}],
  ["forbidden", `Search.setIndex(${sphinxIndex})`, { "/robots.txt": "User-agent: *\nDisallow: /docs/searchindex.js" }],
])("an index that is %s is passed over", async (_, body, more) => {
  const site = manual(SPHINX, "searchindex.js", body, more);
  site.open();
  using web = await open(site.routes);
  const { data, meta } = await web.ask(QUESTION, { url: `${web.site.origin}/docs/` });
  expect([data.pages_indexed, meta.coverage.complete, web.site.hits("/docs/n/50.html")]).toEqual([46, true, 0]);
});

test("the sources of Sphinx's pages are read last", async () => {
  const sources = series("/_sources/kiln-", 40);
  using web = await open({ "/": home([...sources, "/firing"]), "/firing": firing(), "*": page("Source") });
  expect(await web.paths(QUESTION, { max_pages: 2 })).toEqual(["/firing#cooling"]);
});
