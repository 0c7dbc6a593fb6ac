import { expect, test } from "bun:test";
import type { Outline } from "../../../src/schemas/outline.ts";
import { drawOutline } from "../../../src/tools/outline/draw.ts";
import { OutlineBuilder } from "../../../src/tools/outline/outline.ts";

function outlineOf(paths: string[]): Outline {
  const builder = new OutlineBuilder("/", Date.parse("2025-06-15"));
  const urls = paths.map((path) => new URL(path, "https://example.org").href);
  builder.add({ urls, dates: paths.map((_, i) => (i % 2 ? "2025-06-14" : "2020-01-01")) });
  return builder.build();
}

test("draws a tree with proportional bars, and a histogram", () => {
  const paths = ["/docs/api/a", "/docs/api/b", "/docs/faq/c", "/docs/cli/d", "/blog/e", "/blog/f", "/about"];
  expect(drawOutline(outlineOf(paths), 60).split("\n")).toEqual([
    "/  7 URLs",
    "├─ docs/    4  ████████████  /docs/{name}/{slug}",
    "│  └─ api/  2  ██████",
    "├─ blog/    2  ██████        /blog/{slug}",
    "└─ (other)  1  ███           /{slug}",
    "",
    "Freshness: the dates look plausible",
    "  last 7 days     3  █████████",
    "  8 to 30 days    0",
    "  31 to 365 days  0",
    "  older           4  ████████████",
    "",
    "Hosts: example.org (7)",
    "",
  ]);
});

test.each([10, 40, 80])("fits %d columns with long, wide names", (columns) => {
  const drawing = drawOutline(outlineOf([`/${"語".repeat(60)}/a`, "/de/b"]), columns);
  expect(Math.max(...drawing.split("\n").map((line) => Bun.stringWidth(line)))).toBeLessThanOrEqual(columns);
});

test("an empty outline is one line", () => {
  expect(drawOutline(outlineOf([]), 80)).toBe("/  0 URLs\n");
});
