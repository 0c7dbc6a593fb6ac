import { expect, test } from "bun:test";
import { runBinary } from "../support/binary.ts";
import { JAPANESE_PDF } from "../support/pdf.ts";
import { serveSite } from "../support/site.ts";

test("the executable holds the character maps", async () => {
  using site = await serveSite({ "/tea.pdf": { body: JAPANESE_PDF } });
  const { stdout, stderr } = await runBinary(["fetch", `${site.origin}/tea.pdf`]);
  expect([stdout, stderr]).toEqual([expect.stringContaining("緑茶の淹れ方"), ""]);
});
