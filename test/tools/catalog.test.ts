import { expect, test } from "bun:test";
import { sizeAsJson } from "../../src/base/limits.ts";
import { offerOf, TOOL_NAMES } from "../../src/frontends/mcp/offer.ts";
import { CATALOG } from "../../src/tools/catalog.ts";

test("what a model is shown of all the tools stays under 16 KB", () => {
  const shown = CATALOG.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  expect(sizeAsJson(shown)).toBeLessThan(16_000);
});

test.each(TOOL_NAMES)("%s served alone is still explained, and no other tool is named", (name) => {
  const offer = offerOf([name]);
  const whole = CATALOG.tools.find((tool) => tool.name === name)?.description ?? "";
  expect(offer.instructions).toContain(name);
  expect(offer.tools[0].description).toStartWith(whole.split(". ")[0]);
  const words = JSON.stringify(offer).split(/\W+/);
  expect(TOOL_NAMES.filter((other) => words.includes(other))).toEqual([name]);
});
