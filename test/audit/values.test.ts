import { expect, test } from "bun:test";
import { isWrongOrigin } from "../../src/audit/scope.ts";
import { absoluteUrlOf } from "../../src/audit/values.ts";
import { SeededRandom } from "../../src/base/random.ts";
import { normalForm } from "../../src/urls/normal-form.ts";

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

test("only a developer's addresses are wrong for any site", () => {
  const wrong = [
    "0.0.0.0",
    "127.0.0.2",
    "10.1.2.3",
    "172.31.0.1",
    "192.168.1.5",
    "[::1]",
    "[::]",
    "[fd00::1]",
    "a.local",
  ];
  const others = ["172.32.0.1", "203.0.113.5", "[2001:db8::1]", "local.test", "localhost.test"];
  expect([...wrong, ...others].filter((host) => isWrongOrigin(`http://${host}`, []))).toEqual(wrong);
});
