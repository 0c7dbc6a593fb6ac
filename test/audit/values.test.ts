import { expect, test } from "bun:test";
import { absoluteUrlOf } from "../../src/audit/values.ts";
import { SeededRandom } from "../../src/base/random.ts";
import { normalForm } from "../../src/sitemap/location.ts";

test("a URL that is spared the parser comes out as the parser would give it", () => {
  const random = new SeededRandom();
  const pick = (choices: string[]) => choices[random.below(choices.length)];
  const origins = [
    "https://tea.test",
    "http://tea.test:80",
    "https://Tea.test",
    "http://1.2.3",
    "http://a",
    "https://u@tea.test",
    "http://a?b",
  ];
  const pieces = [..."///aZ0_.~%!$&()*+,;=:@-?#'\\ é^|", "..", "%2e", "%2E", "#/", "#!"];
  for (let i = 0; i < 30_000; i++) {
    const text = `${pick(origins)}/${Array.from({ length: random.below(6) }, () => pick(pieces)).join("")}`;
    expect([text, absoluteUrlOf(text)]).toEqual([text, normalForm(text)]);
  }
});
