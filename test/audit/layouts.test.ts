import { expect, test } from "bun:test";
import { Layouts } from "../../src/audit/layouts.ts";
import { Namespaces } from "../../src/audit/namespaces.ts";
import { SeededRandom } from "../../src/base/random.ts";
import { type DetailElement, parseDetails } from "../../src/sitemaps/parse/details.ts";
import type { SitemapFile } from "../../src/sitemaps/parse/file.ts";

const plain = (element?: DetailElement): unknown =>
  element && [
    element.qualifiedName,
    element.name,
    element.line,
    element.text,
    element.attributes,
    element.children.map(plain),
  ];

test("a reused layout holds what parsing the entry anew would give", () => {
  const random = new SeededRandom();
  const pick = (choices: string[]) => choices[random.below(choices.length)];
  const value = () => pick(["", " a ", "b\nc", "([^x]*)", "$1", "茶"]);
  const record = (depth: number, name: string) => {
    const attributes = Array.from({ length: random.below(6) >> 1 }, () => [pick(["href", "HREF", "xmlns:x"]), value()]);
    return `\x1e${[depth, random.below(999), name, ...attributes.flat(), value()].join("\x1f")}`;
  };
  const layouts = new Layouts(new Namespaces({ format: "urlset" } as SitemapFile));
  const seen = new Set<unknown>();
  for (let i = 0; i < 5000; i++) {
    const children = Array.from({ length: random.below(3) }, () => record(1 + random.below(2), pick(["loc", "x:a.b"])));
    const details = record(0, "url") + children.join("");
    const layout = layouts.of(details);
    seen.add(layout);
    expect(plain(layout.entry)).toEqual(plain(parseDetails(details)));
  }
  expect(seen.size).toBeLessThan(4000);
});
