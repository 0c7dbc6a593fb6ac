import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import robotsParser from "robots-parser";
import { type AgentRules, parseRobots } from "../../../src/net/robots/rules.ts";

const ROBOTS_URL = "https://shop.test/robots.txt";
const at = (path: string): string => new URL(`https://shop.test${path}`).href;
const rulesFor = (text: string, agent = "scout"): AgentRules => parseRobots(text, ROBOTS_URL).forAgent(agent);

describe("rules", () => {
  const cases: [lines: string, refused: string[], allowed: string[]][] = [
    ["Disallow: /cart", ["/cart", "/carts/1"], ["/Cart", "/my/cart"]],
    ["Disallow: /\nAllow: /$\nAllow: /help", ["/a", "/?a"], ["/", "/help/1", "/robots.txt"]],
    ["Disallow: /same\nAllow: /same\nDisallow: /same/not", ["/same/not"], ["/same"]],
    ["Disallow:\nDisallow: cart", [], ["/", "/cart"]],
    ["Disallow: *.zip$", ["/a.zip", "/a.zip#/b"], ["/a.zip?b"]],
    ["Disallow: /*?", ["/a?", "/a?b"], ["/a", "/a%3F", "/a#/b?c"]],
    ["Disallow: /ab*b$", ["/abb"], ["/ab"]],
    ["Disallow: /café", ["/café", "/caf%c3%a9"], ["/cafe"]],
    ["Disallow: /%7euser/a b", ["/~user/a b", "/%7E%75ser/a%20b"], ["/~user%2Fa b"]],
    ["Disallow: /*?f[a]='|", ["/?f[a]='|", "/?f%5Ba%5D=%27%7c"], ["/?fa="]],
    ["Disallow: /a%2A\nDisallow: /b$c", ["/a*", "/b$c", "/b%24c"], ["/ab", "/b"]],
    ["Disallow: /go?to=https://x", ["/go?to=https://x", "/go?to=https%3A%2F%2Fx"], ["/go?to=x"]],
    ["Disallow: /100%", ["/100%", "/100%25"], ["/100"]],
    ["Disallow: /\nAllow: /help/index.html", ["/help/a"], ["/help/", "/help/index.html"]],
    ["Dissalow: /a\ndisallow /b\nDISALLOW\t: /c # why\nDisallow all of /d", ["/a", "/b", "/c"], ["/d"]],
  ];
  test.each(cases)("%j", (lines, refused, allowed) => {
    const { allows } = rulesFor(`User-agent: *\n${lines}`);
    expect([...refused, ...allowed].filter((path) => allows(at(path)))).toEqual(allowed);
  });

  test("a refusal quotes its line, whatever the line ends", () => {
    const { refusal } = rulesFor("\uFEFFuser agent: *\r\n\rDisallow: /a\n  disalow : /a/ü # secret");
    expect(refusal(at("/a/ü"))).toEqual({ rule: "disalow : /a/ü", line: 4 });
    expect(refusal(at("/b"))).toBeUndefined();
  });

  test("agrees with robots-parser shown the whole file", () => {
    const text = (...units: string[]): fc.Arbitrary<string> =>
      fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
    const letters = fc.constantFrom("ab/", "abcdefghijkl/");
    const rule = (alphabet: string): fc.Arbitrary<string> =>
      fc
        .tuple(fc.constantFrom("Allow: /", "Disallow: /", "Disallow: *"), text(...alphabet, "*"), fc.boolean())
        .map(([start, body, anchored]) => start + body + (anchored ? "$" : ""));
    const sites = letters.chain((alphabet) =>
      fc.tuple(
        fc.array(rule(alphabet), { maxLength: 80, size: "max" }),
        fc.array(text(...alphabet), { minLength: 20 }),
      ),
    );
    const agrees = fc.property(sites, ([lines, paths]) => {
      const file = ["User-agent: *", ...lines].join("\n");
      const [ours, theirs] = [rulesFor(file), robotsParser(ROBOTS_URL, file)];
      const urls = paths.map((path) => at(`/${path}`));
      expect(urls.filter((url) => ours.allows(url))).toEqual(urls.filter((url) => theirs.isAllowed(url)));
    });
    fc.assert(agrees, { seed: 1, numRuns: 300 });
  });

  test("tens of thousands of rules, and hostile stars", () => {
    const lines = Array.from({ length: 20_000 }, (_, n) => `Disallow: /item/${n}/\nDisallow: /*?key${n}=`);
    const hostile = `Disallow: /${"*a".repeat(300)}*b\nDisallow: /${"*".repeat(9000)}z`;
    const { allows } = rulesFor(`User-agent: *\n${lines.join("\n")}\n${hostile}`);
    const long = `/${"a".repeat(2000)}`;
    const paths = ["/item/19999/", "/x?key777=1", `${long}b`, `${long}z`, "/item/20000/", long];
    expect(paths.map(at).filter(allows)).toEqual([at("/item/20000/"), at(long)]);
  });
});

describe("groups", () => {
  const file = parseRobots(
    [
      "Disallow: /orphan",
      "User-agent: Slow/2.0",
      "Crawl-delay: 2.5",
      "Sitemap: /map.xml",
      "User-agent: bot9",
      "Disallow: /a",
      "User-agent: *",
      "Disallow: /b",
      "Crawl-delay: never",
      "Crawl-delay: 1",
      "User-agent: SLOW",
      "Disallow: /c",
      "User-agent: free",
    ].join("\n"),
    ROBOTS_URL,
  );
  test.each([
    ["slow/1.0 (+https://slow.test)", ["/a", "/c"], 2.5],
    ["Bot9", ["/a"], undefined],
    ["bot", ["/b"], 1],
    ["constructor", ["/b"], 1],
    ["free", [], undefined],
  ])("%s", (agent, refused, delay) => {
    const { allows, crawlDelay } = file.forAgent(agent);
    expect(["/orphan", "/a", "/b", "/c"].filter((path) => !allows(at(path)))).toEqual(refused);
    expect(crawlDelay).toBe(delay);
  });

  test("agents under one group share its compiled rules", () => {
    expect(file.forAgent("one")).toBe(file.forAgent("two"));
  });
});

describe("sitemaps", () => {
  test("are resolved, in order and unique", () => {
    const lines = [
      "Sitemap: /a.xml",
      "site-map:b.xml # main",
      "Sitemap https://shop.test/a.xml",
      "Sitemap: <https://cdn.test/c.xml>",
      "Sitemap: www.shop.test/d.xml",
      "Sitemap: https://shop.test/e.xml, https://shop.test/f.xml",
      "Sitemap: ftp://shop.test/g.xml",
      "Sitemap:",
      "Sitemap below",
    ];
    expect(parseRobots(lines.join("\n"), ROBOTS_URL).sitemaps).toEqual([
      at("/a.xml"),
      at("/b.xml"),
      "https://cdn.test/c.xml",
      "https://www.shop.test/d.xml",
      at("/e.xml"),
      at("/f.xml"),
    ]);
  });

  test("those that cannot be requested are named", () => {
    const { unusableSitemaps } = parseRobots("Sitemap:\nSitemap: ftp://me:secret@shop.test/a.xml", ROBOTS_URL);
    expect(unusableSitemaps).toEqual([{ written: "ftp://shop.test/a.xml", line: 2 }]);
  });

  test("a page's prose declares nothing, but rules wrapped in a page count", () => {
    const page =
      "<html><a>Sitemap: all pages</a><script>\nsitemap: true,\n</script><p>User-agent: *<br>Disallow: /a</p>";
    expect(parseRobots(page, ROBOTS_URL).sitemaps).toEqual([]);
    expect(rulesFor(page).refusal(at("/a"))).toEqual({ rule: "Disallow: /a", line: 3 });
  });
});
