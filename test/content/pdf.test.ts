import { expect, test } from "bun:test";
import { deflateSync } from "node:zlib";
import { JAPANESE_PDF, pdfOf } from "../support/pdf.ts";
import { convert } from "./convert.ts";

const read = (bytes: Buffer) => convert(bytes, { contentType: "application/pdf" });
const lines = (count: number) =>
  `BT /F 9 Tf 20 780 Td 10 TL ${Array.from({ length: count }, (_, i) => `(Row ${i * i} of beans) '`).join("\n")} ET`;

test("a font that only names its character map is read", async () => {
  expect(await read(JAPANESE_PDF)).toMatchObject({ content: "緑茶の淹れ方", warnings: [] });
});

test.each([
  ["cut short", deflateSync(lines(70)).subarray(0, 200), "/FlateDecode"],
  ["cut inside a text", Buffer.from(lines(70).split("of beans) ' ET")[0]), undefined],
  ["not what its filter says", Buffer.from(lines(70)), "/FlateDecode"],
])("a page whose content is %s is named", async (_, content, filter) => {
  const { content: text, warnings } = await read(pdfOf([{ content: lines(1) }, { content, filter }]));
  expect(text).toStartWith("Row 0 of beans");
  expect(warnings).toEqual([expect.stringMatching(/1 of the PDF's 2 pages \(2\).*damaged/)]);
});

const endless = Buffer.alloc(80 << 20, " ");

test.each([
  ["[/FlateDecode /FlateDecode]", () => deflateSync(deflateSync(endless, { level: 1 }))],
  ["[/FlateDecode /RunLengthDecode]", () => deflateSync(Buffer.alloc(2 << 20, "\x81 ", "latin1"))],
])("content that inflates without end through %s is refused", async (filter, pack) => {
  await expect(read(pdfOf([{ content: pack(), filter }]))).rejects.toMatchObject({ details: { reason: "too_large" } });
});
