import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { matchByPositions } from "../../src/urls/patterns/pieces.ts";
import { parseGlob } from "../../src/urls/patterns/syntax.ts";
import { compilePatterns } from "../../src/urls/patterns.ts";

const at = (path: string): string => new URL(path, "https://shop.test").href;

const CASES: [pattern: string, matched: string[], passedOver: string[]][] = [
  ["/help", ["/help", "/HELP/a/b", "/help?x", "/help#/a"], ["/help-old", "/en/help", "/"]],
  ["/help/", ["/help/", "/help/a"], ["/help", "/helper"]],
  ["/", ["/", "/a"], []],
  ["help", ["/en/helper", "https://help.test/"], ["/hel/p"]],
  ["http://", ["http://shop.test/a"], ["/a"]],
  ["/help/*", ["/help/", "/help/a/b?c"], ["/help", "/en/help/a"]],
  ["help/*", [], ["/help/a"]],
  ["/*.html", ["/a.html", "/a.html#/route"], ["/a.html?x"]],
  ["/#/cart/*", ["/#/cart/1"], ["/cart/1"]],
  ["**.{png,jpeg}", ["/.a/b.PNG", "/b.jpeg"], ["/b.png?x", "/bxpng"]],
  ["{/a,/bb}", ["/a/1", "/bb"], ["/x/a", "/ab"]],
  ["{,/en}/a/*", ["/a/1", "/en/a/1"], ["/de/a/1"]],
  ["/a{,/*}", ["/a", "/a/1"], ["/ab"]],
  ["/*{wxyz,x}*yz", ["/wxyz"], ["/wyz"]],
  ["/{a,b{c,d{e,}}}", ["/a", "/bc", "/bde", "/bd"], ["/b"]],
  ["*?q=[1]+(a|b)!$^\\*", ["/?q=[1]+(a|b)!$^\\"], ["/xq=1a"]],
  ["/{id}/{a,b", ["/{id}/{a,b"], ["/id/a"]],
  ["/v{1..3}", ["/v{1..3}"], ["/v2"]],
  ["/ÉTÉ/*", ["/été/1", "/e\u0301te\u0301/%zz%E9"], ["/ete/1"]],
  ["/οδος*", ["/ΟΔΟΣ", "/ΟΔΟΣΑ"], []],
  ["/%c3%a9/ü%20x", ["/É/ü x"], []],
  ["*%2F*", ["/a%2fb"], ["/a/b"]],
  ["*c++*", ["/c%2B%2B"], ["/c"]],
  ["*.bücher.test/*", ["https://www.bücher.test/a"], ["/a"]],
  ["https://shop.test:443/a/*", ["/a/1"], ["/b/1"]],
  ["HTTPS://Shop.test", ["/"], ["/a"]],
  ["https://shop.test:443/x/../%7Ea b#top", ["/~a%20b", "/%7ea b"], ["/~a%20b/c"]],
  ["https://bücher.test/ä", ["https://bücher.test/Ä"], ["/ä"]],
  ["https://shop.test/a%2Fb", ["/a%2fb"], ["/a/b"]],
  ["http{s,}://shop.test/{a,b}", ["/a", "http://shop.test/b"], ["/ab"]],
];

test.each(CASES)("%s", (pattern, matched, passedOver) => {
  const matches = compilePatterns([pattern]);
  expect([...matched, ...passedOver].filter((path) => matches(at(path)))).toEqual(matched);
});

test("any one of several patterns is enough, and none matches nothing", () => {
  const matches = compilePatterns(["/a", "*.zip", "https://shop.test/c"]);
  expect(["/a/1", "/b.zip", "/c", "/d"].map(at).map(matches)).toEqual([true, true, true, false]);
  expect(compilePatterns([])(at("/"))).toBe(false);
});

test("an empty pattern is refused", () => {
  expect(() => compilePatterns([" "])).toThrow(expect.objectContaining({ code: "INVALID_INPUT" }));
});

test.each([
  `${"*a".repeat(400)}*b`,
  `*${"{a,aa}".repeat(160)}b`,
  `/${"{*a,a*}".repeat(140)}b`,
  `*${"{a,".repeat(240)}a${"}".repeat(240)}b`,
  `${"{,}".repeat(300)}*b`,
])("a pattern built to explode is answered (%#)", (pattern) => {
  const matches = compilePatterns([pattern]);
  const long = at("a".repeat(1000));
  expect([matches(long), matches(`${long}b`)]).toEqual([false, true]);
});

test("agrees with a regular expression on small patterns", () => {
  const { glob } = fc.letrec<{ glob: string; group: string }>((tie) => ({
    glob: fc
      .array(fc.oneof({ maxDepth: 2 }, fc.constantFrom("a", "b", "ab", "/", "*"), tie("group")), { maxLength: 4 })
      .map((parts) => parts.join("")),
    group: fc.array(tie("glob"), { minLength: 2, maxLength: 3 }).map((choices) => `{${choices.join()}}`),
  }));
  const paths = fc.string({ unit: fc.constantFrom("a", "b", "/"), maxLength: 6 });
  const agrees = fc.property(glob, glob, paths, (before, after, path) => {
    const pattern = `/${before}*${after}`;
    const source = pattern.replaceAll("*", ".*").replaceAll("{", "(?:").replaceAll("}", ")").replaceAll(",", "|");
    const expected = new RegExp(`^${source}$`).test(`/${path}`);
    expect(compilePatterns([pattern])(`https://shop.test/${path}`)).toBe(expected);
    expect(matchByPositions(parseGlob(pattern), "$")(`/${path}`, 0)).toBe(expected);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});
