// Pages that scripts draw, as far as that can be tested with no browser. integration/browser.test.ts has the rest.
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { convertPage } from "../../src/content/convert.ts";
import { scanFacts } from "../../src/content/facts/index.ts";
import { isGraphqlQuery, isNeedless, refusalOf } from "../../src/crawl/browser/policy.ts";
import { runBinary, scratchFolder } from "../support/binary.ts";
import { openScout } from "../support/scout.ts";
import { htmlPage, serveSite, urlset } from "../support/site.ts";

const SCRIPT = '<script src="/app.js"></script>';
const PROSE = "The kiln is lit on Mondays, and the pots that go in by noon can be fetched on Thursday. ".repeat(4);
const framed = (main: string) =>
  `<nav><a href="/">Home</a></nav><main>${main}</main><footer>${PROSE}</footer>${SCRIPT}`;
const LATE = framed("<h1>Firings</h1><p>Loading…</p>");
const NO_SUCH_BROWSER = { render: "auto", browser: "/no/such/browser" } as const;

test.each([
  ["missing", LATE],
  ["missing", framed('<h1>Firings</h1><div id="list"></div>')],
  ["missing", framed('<h1>Firings</h1><div class="list-skeleton"></div>')],
  ["missing", framed('<h1>Firings</h1><p>This week:</p><div hx-get="/list" hx-trigger="load"></div>')],
  ["missing", framed("<h1>{{ title }}</h1><p>Fired on {{ pot.day }}</p>")],
  ["whole", framed("<h1>Fields</h1><p>Write <code>{{ pot.colour }}</code></p>")],
  ["missing", `<kiln-app></kiln-app>${SCRIPT}`],
  ["missing", `<div id="storybook-root"></div><h1>No Preview</h1><p>${PROSE}</p>${SCRIPT}`],
  ["whole", `<div id="storybook-root"></div><h1>Button</h1><p>${PROSE}</p>`],
  ["doubtful", framed("<p>Closed until May.</p>")],
  ["doubtful", framed('<h1>Firings</h1><p>This week:</p><ul id="list"></ul>')],
  ["whole", framed("<h1>Firings</h1><p>None this week.</p>")],
  ["whole", framed("<h1>Loading</h1><p>Put the tallest pots at the back.</p>")],
  ["whole", framed("<h1>Firings</h1><p>None this week.</p><div hidden>Loading…</div>")],
  ["whole", framed(`<h1>Firings</h1><p>${PROSE}${PROSE}</p><div id="comments">Loading…</div>`)],
  [
    "whole",
    `${SCRIPT}<noscript>JavaScript is disabled on your browser.</noscript><main><h1>Uses of Kiln</h1>None</main>`,
  ],
  ["whole", `${framed('<template id="B:0"></template>Loading…')}<div hidden id="S:0"><p>${PROSE}</p></div>`],
  ["whole", LATE.replace(SCRIPT, '<script type="application/ld+json">{}</script>')],
])("a page's text is %s: %#", (expected, html) => {
  const { needsScripts, mayNeedScripts } = scanFacts(html, "https://kiln.test/").signals;
  expect(needsScripts ? "missing" : mayNeedScripts ? "doubtful" : "whole").toBe(expected);
});

test.each([
  ["<button><span>Load more</span></button>", true],
  ["<button>Show 20 more</button>", true],
  ['<div hx-get="/2" hx-trigger="revealed"></div>', true],
  ["<p>Loading the list of firings…</p>", true],
  ["<p>Loading comments…</p><pre>Loading glaze...</pre>", false],
  ['<redoc spec-url="/api.json"></redoc>', true],
  ['<h2 id="swagger-ui">Swagger UI</h2>', false],
  ["<button disabled>Load more</button>", false],
  ["<button>Show 4 more comments</button><button>Read more</button>", false],
])("whether %s has more to load", async (markup, expected) => {
  const bytes = Buffer.from(framed(`<p>${PROSE}</p>${markup}`));
  const page = await convertPage({ bytes, contentType: "text/html", url: "https://kiln.test/", form: "markdown" });
  expect(page.facts?.signals.hasMore === true).toBe(expected);
});

describe("a page's requests", () => {
  test.each([
    [{ query: "{ pots }" }, true],
    [
      {
        query:
          'query A($a: In = { b: "}" }) { pots(note: "mutation {") { ...F } } # mutation\nfragment F on Pot { id }',
      },
      true,
    ],
    [[{ query: "{ a }" }, { query: "query { b }" }], true],
    [{ query: "mutation { pay }" }, false],
    [{ query: "{ a } mutation B { pay }" }, false],
    [{ query: '{ a(b: "{") } #\rmutation B { pay }' }, false],
    [{ query: "subscription { pots }" }, false],
    [[{ query: "{ a }" }, { query: "mutation { b }" }], false],
    [{ query: "green tea" }, false],
    [{ id: "stored-query" }, false],
    [null, false],
  ])("whether %j is only a GraphQL query", (body, expected) => {
    expect(isGraphqlQuery(JSON.stringify(body), "application/json")).toBe(expected);
  });

  test.each([
    ["made", "Fetch", "GET", "https://api.other.test/pots"],
    ["made", "Document", "GET", "https://docs.kiln.test/frame"],
    ["refused", "Document", "GET", "https://notkiln.test/frame"],
    ["refused", "Fetch", "DELETE", "https://kiln.test/pots/1"],
    ["refused", "Fetch", "POST", "https://kiln.test/pots"],
    ["refused", "XHR", "GET", "https://kiln.test/logout"],
    ["refused", "XHR", "GET", "https://kiln.test/pots/1?_method=PUT"],
    ["refused", "Fetch", "GET", "https://kiln.test/graphql?query=mutation+Fire{fire}"],
    ["made", "Fetch", "GET", "https://kiln.test/search?query=mutation+testing"],
    ["refused", "Script", "GET", "file:///app.js"],
    ["needless", "Font", "GET", "https://kiln.test/font"],
    ["needless", "Fetch", "GET", "https://kiln.test/pot.png"],
  ])("one is %s: %s %s %s", (expected, resourceType, method, url) => {
    const paused = { requestId: "", frameId: "", resourceType, request: { url, method, headers: {} } };
    const refusal = refusalOf(paused, new URL("https://www.kiln.test/"));
    expect(isNeedless(paused) ? "needless" : refusal ? "refused" : "made").toBe(expected);
  });
});

describe("with no browser", () => {
  test.each([
    [NO_SUCH_BROWSER, {}, "/no/such/browser did not start (there is no such program)"],
    [{ render: "auto" } as const, { render: "never" }, "--render auto"],
    [{ render: "never" } as const, { render: "always" }, "--render auto"],
  ])("fetch says what is missing: %j %j", async (settings, args, remedy) => {
    using site = await serveSite({ "/": htmlPage(LATE) });
    using scout = openScout(settings);
    const { meta } = await scout.ok("fetch", { url: site.origin, ...args });
    expect([meta.coverage.complete, meta.warnings.join()]).toEqual([false, expect.stringContaining(remedy)]);
  });

  test.each([
    ["--render auto", {}, true],
    ["--browser", { SITEMAP_SCOUT_RENDER: "auto", SITEMAP_SCOUT_BROWSER: "/no/such/browser" }, false],
  ])("each command says so once, with %s as the remedy, however many pages need one", async (remedy, env, isListed) => {
    const app = htmlPage('<div id="root"></div><script src="/app.js"></script>');
    const home = htmlPage(framed(`<h1>Firings</h1><p>${PROSE}</p><a href="/a">A</a> <a href="/b">B</a>`));
    const sitemap = isListed ? urlset(["/", "/a"]) : { status: 404 };
    using site = await serveSite({ "/sitemap.xml": sitemap, "/": isListed ? app : home, "/a": app, "/b": app });
    const commands = [["fetch"], ["ask", "kiln"], ["save", "copy"], ["pages"], ["changes", "--content"]];
    for (const [name, ...args] of commands) {
      const { status, stderr } = await runBinary([name, site.origin + (name === "fetch" ? "/a" : ""), ...args], {
        env,
      });
      const warnings = stderr.match(/^warning: .*(?:browser|JavaScript|be read|No page).*/gm);
      expect([name, status, warnings]).toEqual([name, 3, [expect.stringContaining(remedy)]]);
      if (name !== "fetch") expect(stderr).toContain("1 other page");
    }
  });

  test("a short page that is whole is complete", async () => {
    using site = await serveSite({ "/": htmlPage(framed("<p>Closed until May.</p>")) });
    using scout = openScout(NO_SUCH_BROWSER);
    const { meta, data } = await scout.ok("ask_site", { url: site.origin, question: "closed" });
    expect([meta.coverage.complete, data.results[0].text]).toEqual([true, expect.stringContaining("until May")]);
  });

  test("a page that has become a shell keeps its text in every command, which is incomplete", async () => {
    using folder = scratchFolder();
    using site = await serveSite({ "/": htmlPage(framed(`<h1>Firings</h1><p>${PROSE}</p>`)) });
    const commands = [
      ["save", site.origin, "copy"],
      ["changes", site.origin, "--content"],
      ["pages", site.origin],
      ["ask", site.origin, "kiln", "--refresh"],
    ];
    const runAll = () =>
      Array.fromAsync(commands, (args) => runBinary([...args, "--store", "store"], { cwd: folder.path }));
    expect((await runAll()).map(({ status }) => status)).toEqual([0, 0, 0, 0]);
    site.routes["/"] = htmlPage(LATE);
    const outcomes = await runAll();
    for (const { status, stderr } of outcomes)
      expect([status, stderr]).toEqual([3, expect.stringContaining("--render auto")]);
    expect(outcomes.map(({ stdout }) => stdout).join()).not.toContain("Loading");
    for (const text of [outcomes[3].stdout, readFileSync(join(folder.path, "copy/index.md"), "utf8")])
      expect(text).toContain("on Mondays");
  });

  test("an audit of links says that it could not see them", async () => {
    using site = await serveSite({ "/": htmlPage(LATE) });
    using scout = openScout(NO_SUCH_BROWSER);
    const { meta } = await scout.ok("audit_sitemaps", { url: site.origin, check_links: true });
    expect([meta.coverage.complete, meta.warnings.join()]).toEqual([
      false,
      expect.stringContaining("/no/such/browser"),
    ]);
  });
});
