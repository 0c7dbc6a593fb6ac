import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { passagesOf, shortenedPassage } from "../../src/rank/passages/split.ts";

const textsOf = (content: string, size: number) =>
  Array.from(passagesOf({ content, headings: [], sections: new Map() }, size), ({ text }) => text);

test("a passage has the headings above it, and the nearest anchor", () => {
  const content = "Lead.\n\n## Clay\n\n### Stoneware\n\nDense.\n\n`wedge()`\n\nKneads.\n\n## Closed on Sundays";
  const headings = [
    { title: "Clay", level: 2, anchor: "clay", start: content.indexOf("## Clay") },
    { title: "Stoneware", level: 3, start: content.indexOf("### S") },
    { title: "wedge()", level: 7, anchor: "wedge", start: content.indexOf("`wedge") },
    { title: "Closed on Sundays", level: 2, start: content.indexOf("## Closed") },
  ];
  expect([...passagesOf({ content, headings, sections: new Map() })]).toEqual([
    { headings: [], text: "Lead." },
    { headings: ["Clay", "Stoneware"], anchor: "clay", text: "Dense." },
    { headings: ["Clay", "Stoneware", "wedge()"], anchor: "wedge", text: "`wedge()`\n\nKneads." },
    { headings: ["Closed on Sundays"], text: "## Closed on Sundays" },
  ]);
});

test("a code block stays whole where it fits, and is fenced on both sides of a cut", () => {
  const block = "```py\nfire(1)\n\nfire(2)\n```";
  expect(textsOf(`Before the code.\n\n${block}`, 30)).toEqual(["Before the code.", block]);
  expect(textsOf(block, 16)).toEqual(["```py\nfire(1)\n```", "```py\nfire(2)\n```"]);
  expect(shortenedPassage(block, 16)).toBe("```py\nfire(1)\n\n```\n…");
});

test("each part of a table has its head", () => {
  const head = "| Cone | Heat |\n|---|---|\n";
  const parts = textsOf(head + "| 6 | 1222 |\n".repeat(40), 150);
  expect([parts.length > 2, parts.every((part) => part.startsWith(head))]).toEqual([true, true]);
});

test("any prose is cut without loss, into well-formed passages within the size", () => {
  const bits = fc.constantFrom("word", " ", ". ", "\n", "\n\n", "窯。", "😀", "x".repeat(300));
  fc.assert(
    fc.property(fc.array(bits, { maxLength: 200, size: "max" }), (parts) => {
      const texts = textsOf(parts.join(""), 120);
      expect(texts.join("").replace(/\s/g, "")).toBe(parts.join("").replace(/\s/g, ""));
      expect(texts.filter((text) => !text.isWellFormed() || Buffer.byteLength(text) > 120)).toEqual([]);
    }),
    { seed: 1 },
  );
});
