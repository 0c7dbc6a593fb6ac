import { expect, test } from "bun:test";
import { deflateSync } from "node:zlib";
import { runBinary } from "../support/binary.ts";
import { JAPANESE_PDF, pdfOf } from "../support/pdf.ts";
import { serveSite } from "../support/site.ts";

test("the executable holds the character maps", async () => {
  using site = await serveSite({ "/tea.pdf": { body: JAPANESE_PDF } });
  const { stdout, stderr } = await runBinary(["fetch", `${site.origin}/tea.pdf`]);
  expect([stdout, stderr]).toEqual([expect.stringContaining("緑茶の淹れ方"), ""]);
});

test("the executable's PDF.js tells of damage, and of content that inflates without end", async () => {
  const whole = { content: "BT /F 12 Tf 20 700 Td (Green tea) Tj ET" };
  const endless = deflateSync(Buffer.alloc(2 << 20, "\x81 ", "latin1"));
  using site = await serveSite({
    "/damaged.pdf": { body: pdfOf([whole, { content: "no flate stream", filter: "/FlateDecode" }, whole]) },
    "/endless.pdf": { body: pdfOf([{ content: endless, filter: "[/FlateDecode /RunLengthDecode]" }]) },
  });
  expect((await runBinary(["fetch", `${site.origin}/damaged.pdf`])).stderr).toMatch(/\(2\).*damaged/);
  expect((await runBinary(["fetch", `${site.origin}/endless.pdf`])).stderr).toContain("64 MiB");
});
