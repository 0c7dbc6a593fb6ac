import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { SearchIndex } from "../../src/rank/urls/search-index.ts";

const ORIGIN = "https://example.org";
const OTHER_PAGES = ["/", "/contact", "/legal/imprint", "/shop/kettles", "/shop/toasters"];

type Page = string | { path: string; title?: string; date?: string };

function feed(index: SearchIndex, pages: Page[]): SearchIndex {
  const rows = pages.map((page) => (typeof page === "string" ? { path: page } : page));
  index.add({
    urls: rows.map(({ path }) => new URL(path, ORIGIN).href),
    titles: rows.map(({ title }) => title ?? ""),
    dates: rows.map(({ date }) => date ?? ""),
  });
  return index;
}

function find(pages: Page[], query: string, favouredPath = "/"): string[] {
  const { results } = feed(new SearchIndex(), [...OTHER_PAGES, ...pages]).search(query, { limit: 20, favouredPath });
  return results.map(({ url }) => decodeURI(url.replace(ORIGIN, "")));
}

describe("words", () => {
  test.each([
    ["how do I install it", "/docs/installation"],
    ["policies", "/policy"],
    ["config", "/configuration"],
    ["configuration", "/config"],
    ["environment", "/env"],
    ["data files", "/datafiles"],
    ["datafile", "/data-files"],
    ["order of evaluation", "/orderofevaluation"],
    ["language detection", "/langdetect"],
    ["queueconfiguration", "/queue_config"],
    ["log in", "/login"],
    ["http server", "/api/HTTPServer.html"],
    ["javascript", "/JavaScript"],
    ["RetryPolicy", "/policy-for-retries"],
    ["frequently asked questions", "/faq"],
    ["terms of service", "/tos"],
    ["kubernetes", "/k8s"],
    ["colours", "/colors"],
    ["creme brulee", "/crème-brûlée"],
    ["Économie", "/economie"],
    ["München", "/muenchen"],
    ["strasse", "/straße"],
    ["доставка", "/dostavka"],
    ["фильтры", "/фильтр"],
    ["42mm", "/strap-42-mm"],
    ["42 mm", "/strap-42mm"],
    ["vue", "/vue3"],
    ["4821377", "/item/4821377"],
    ["4.3.0", "/news/4-3-0-released"],
    ["2.3.0", "/release-230.html"],
    ["天気", "/東京の天気予報"],
    ["如何安装数据库", "/数据库的安装"],
    ["설치", "/설치하기"],
    ["ＡＰＩ", "/api"],
    ["C++", "/cpp"],
    ["C#", "/csharp"],
    [".NET", "/dotnet"],
    ["Muenchen", "/münchen"],
    ["Häuser", "/haus"],
    ["серверами", "/сервер"],
    ["kbuernetes", "/kubernetes"],
    ["episode 12", "/podcast/12"],
    ["what changed in version 7", "/releases/7.0"],
    ["create", "/create-a-team"],
    ["1.3", "/docs/1.3/intro"],
    ["about", "/about"],
    ["billing", "/#/settings/billing"],
    ["otters", "/index.php?title=Sea_otter"],
  ])("%s finds %s", (query, path) => {
    expect(find([path], query)).toEqual([path]);
  });

  test.each([
    ["zeppelin", "/zebra"],
    ["port", "/support"],
    ["structured", "/unstructured"],
    ["install", "/uninstalling"],
    ["synchronous", "/asynchronous"],
    ["cartography", "/car"],
    ["42", "/item-420"],
    ["3", "/docs/1.3.0/intro"],
    ["how to fly", "/how-to-swim"],
    ["how to get a zeppelin", "/get-started"],
    ["pizza 4", "/step-4-layouts"],
    ["taxes in 2024", "/2024/spring-fair"],
    ["zeppelin 1.3", "/docs/1.3/intro"],
    ["zeppelin in German", "/de/intro"],
    ["html", "/page.html"],
    ["example", "/page"],
    ["?!", "/page"],
  ])("%s does not find %s", (query, path) => {
    expect(find([path], query)).toEqual([]);
  });
});

describe("order", () => {
  test.each([
    ["more of the query", "install windows", "/install/windows", "/windows"],
    ["a name that says nothing else", "themes", "/themes", "/themes-we-liked-this-year"],
    ["the name over a directory", "plugins", "/docs/plugins", "/plugins/hooks"],
    ["the query's word order", "water filter", "/water-filter", "/filter-water"],
    ["the word over a longer one", "cat", "/cat", "/catalogue"],
    ["a page over a tag", "rust", "/blog/learning-rust", "/tags/rust"],
    ["the first page of a list", "recipes", "/recipes/soup", "/recipes/page/2"],
    ["the newer version", "intro", "/docs/1.10/intro", "/docs/1.9/intro"],
    ["a release over a preview", "intro", "/docs/2.0/intro", "/docs/next/intro"],
    ["a release when 'main' is an adjective", "main features", "/docs/features", "/docs/main/features"],
    ["the preview named", "features in the next version", "/docs/next/features", "/docs/features"],
    ["a name with its sign", "C#", "/learn/csharp", "/learn/c"],
    ["the stable version", "intro", "/en/stable/intro", "/en/4.2/intro"],
    ["the version named", "intro 1.9", "/docs/1.9.2/intro", "/docs/intro"],
    ["the topic over the site's name", "hooks in Example", "/plugins/hooks", "/example"],
    ["a directory's front page", "parser", "/api/parser/package-summary.html", "/api/parser/ParserFactory.html"],
    ["English", "intro", "/en/intro", "/de/intro"],
    ["English by host", "intro", "https://en.example.org/intro", "https://de.example.org/intro"],
    ["English by query", "intro", "/intro", "/intro?hl=de"],
    ["the language named", "intro in German", "/de/intro", "/en/intro"],
    ["English when 'it' is a pronoun", "install it", "/install", "/it/install"],
  ])("prefers %s", (_, query, better, worse) => {
    expect(find([worse, better], query)).toEqual([better, worse]);
  });

  test("copies and moved pages rank below every other match", () => {
    const copies = ["/docs/2.0/ops/queue-config", "/docs/1.0/queue-config", "/docs/next/ops/queue-config"];
    const found = find([...copies, "/blog/a-long-queue-at-the-door", "/docs/ops/queue-config"], "queue config");
    expect(found.slice(0, 2)).toEqual(["/docs/ops/queue-config", "/blog/a-long-queue-at-the-door"]);
    expect(found.slice(2).sort()).toEqual(copies.sort());
  });

  test.each(["v1-2", "v1_2", "1-2", "r1.2.0", "release-1.2"])("%s is a version", (version) => {
    const pages = ["/docs/keys", "/blog/where-we-keep-our-keys", `/docs/${version}/keys`];
    expect(find(pages, "keys")).toEqual(pages);
    expect(find(pages, "keys 1.2")[0]).toBe(pages[2]);
  });

  test("release notes are not copies of one another", () => {
    const pages = ["/releases/1.0", "/releases/2.0", "/blog/how-we-release-our-software"];
    expect(find(pages, "releases")).toEqual([pages[1], pages[0], pages[2]]);
  });

  test("pages under the given path are favoured, old versions too", () => {
    expect(find(["/blog/setup", "/docs/setup"], "setup", "/docs/")[0]).toBe("/docs/setup");
    expect(find(["/docs-old/setup", "/docs/a/setup-in-short"], "setup", "/docs")[0]).toBe("/docs/a/setup-in-short");
    expect(find(["/docs/setup", "/docs/1.0/setup", "/docs/2.0/setup"], "setup", "/docs/1.0")[0]).toBe(
      "/docs/1.0/setup",
    );
  });

  test("dates break ties, and lead when the query asks for the latest", () => {
    const pages = [
      { path: "/report", date: "2019-01-01" },
      { path: "/spring-report", date: "2020-01-01" },
      { path: "/autumn-report", date: "2024-01-01" },
    ];
    expect(find(pages, "report")).toEqual(["/report", "/autumn-report", "/spring-report"]);
    expect(find(pages, "latest report")[0]).toBe("/autumn-report");
  });
});

describe("the index", () => {
  const options = { limit: 3, favouredPath: "/" };

  test("returns titles and dates, and keeps a URL's first title", () => {
    const index = feed(new SearchIndex(), ["/p/1", { path: "/p/2", title: "Bridge reopens", date: "2024-05-01" }]);
    index.setTitle(0, "Rotating keys");
    index.setTitle(1, "Rotating doors");
    expect(index.search("rotate", options).results).toEqual([
      { url: `${ORIGIN}/p/1`, score: expect.any(Number), title: "Rotating keys" },
    ]);
    expect(index.search("reopening", options).results).toMatchObject([
      { url: `${ORIGIN}/p/2`, title: "Bridge reopens", last_modified: "2024-05-01" },
    ]);
  });

  test.each([
    ["/keys/", "/keys/index.md"],
    ["/keys", "/keys.md"],
    ["/keys.html", "/keys.html.md"],
    ["/keys/", "/keys/index.html.md"],
  ])("%s and %s are one result, whichever comes first", (page, copy) => {
    const index = feed(new SearchIndex(), [{ path: copy, title: "Rotation" }, "/c--.md", "/c"]);
    expect(index.search("keys", options).results).toMatchObject([{ url: ORIGIN + copy }]);
    feed(index, [page]);
    for (const query of ["keys", "rotation"]) {
      expect(index.search(query, options)).toMatchObject({
        total_matches: 1,
        results: [{ url: ORIGIN + page, title: "Rotation" }],
      });
    }
    expect(index.search("c", options).total_matches).toBe(2);
  });

  test("names the words that no match has", () => {
    const index = feed(new SearchIndex(), ["/install/windows", "/datafiles"]);
    expect(index.search("how to use and install it on Solaris", options).unmatched_words).toEqual(["Solaris"]);
    expect(index.search(`${"install ".repeat(30)}windows`, options).unmatched_words).toEqual(["windows"]);
    expect(index.search("installing data files", options).unmatched_words).toBeUndefined();
  });

  test("ranks everything before cutting, between batches too", () => {
    const index = new SearchIndex();
    for (let batch = 0; batch < 5; batch++) {
      feed(index, []);
      feed(
        index,
        Array.from({ length: 3000 }, (_, i) => `/parts/bolt-x${batch * 3000 + i}`),
      );
      const { total_matches, results } = index.search(`bolt x${index.size - 1}`, options);
      expect([total_matches, results.length]).toEqual([index.size, 3]);
      expect(results[0].url).toBe(`${ORIGIN}/parts/bolt-x${index.size - 1}`);
    }
    expect(index.bytes).toBeLessThan(index.size * 150);
  });

  test("answers any query on any site with falling, positive scores", () => {
    const piece = fc.oneof(
      fc.constantFrom("docs", "1.2", "v2", "next", "de", "/", "/", "-", "?", "%", "12345", " ", "的", "Data"),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(""));
    const property = fc.property(fc.array(text), text, text, (paths, query, favouredPath) => {
      const pages = paths.map((path) => ({ path: `${ORIGIN}/${path}`, title: path.slice(5) }));
      const { total_matches, results } = feed(new SearchIndex(), pages).search(query, { limit: 5, favouredPath });
      const scores = results.map(({ score }) => score);
      expect(scores).toHaveLength(Math.min(5, total_matches));
      expect(scores).toEqual(scores.filter((score) => score > 0).sort((a, b) => b - a));
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
  });
});
