import { expect, test } from "bun:test";
import { pdfOf } from "../support/pdf.ts";
import { convert, ORIGIN } from "./convert.ts";

/** A PDF with a page for each text; an empty text makes a page without any. */
function pdf(texts: string[], trailer = ""): Buffer {
  return pdfOf(
    texts.map((text) => ({ content: text && `BT /F 12 Tf 20 700 Td (${text}) Tj ET` })),
    trailer,
  );
}

const ENCRYPTION = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${"ab".repeat(32)}> /U <${"cd".repeat(32)}> >>`;

test("a PDF becomes text, and names the pages without any", async () => {
  expect(await convert(pdf(["Beans", "", "Peas"]), { contentType: "application/octet-stream" })).toMatchObject({
    content: "Beans\n\nPeas",
    contentType: "application/pdf",
    title: "Seed list",
    warnings: [expect.stringContaining("1 of the PDF's 3 pages (2)")],
  });
});

test("a PDF has links", async () => {
  const { content } = await convert(pdf([`See ${ORIGIN}/peas.`]), { form: "links" });
  expect(content).toBe(`- [${ORIGIN}/peas](${ORIGIN}/peas)`);
});

test.each([
  ["scanned", pdf([""]), "application/pdf"],
  ["encrypted", pdf(["Beans"], ENCRYPTION), "application/pdf"],
  ["damaged", "%PDF-1.4\nnothing more", "application/pdf"],
  ["image/png", Buffer.from("89504e470d0a1a0a", "hex"), "text/html"],
  ["video/mp4", "ftyp", "video/mp4"],
  ["binary", new Uint8Array(100), undefined],
])("an unreadable body says why: %s", async (cause, body, contentType) => {
  const error = { code: "PARSE_ERROR", message: expect.stringContaining(cause) };
  await expect(convert(body, { contentType })).rejects.toMatchObject(error);
});

test.each([
  [undefined, "<!-- a --> <!DOCTYPE html><p>Beans", "text/html", "Beans"],
  ["application/octet-stream", "<p>Beans", "text/html", "Beans"],
  ["application/pdf", "<html>Sign in", "text/html", "Sign in"],
  ["application/xhtml+xml", '<html><script src="a"/><p>Beans</p></html>', "application/xhtml+xml", "Beans"],
  [undefined, '{"a": "<b>"}', "application/json", '{"a": "<b>"}'],
  ["Text/Plain; charset=utf-8", "<p>Beans", "text/plain", "<p>Beans"],
  ["application/toml", "a = 1\n", "application/toml", "a = 1\n"],
  ["image/svg+xml", "<svg/>", "image/svg+xml", "<svg/>"],
  ["text/markdown", "# A\n\n[b](c)\n", "text/markdown", "# A\n\n[b](c)\n"],
])("%s with %j is %s", async (header, body, contentType, content) => {
  expect(await convert(body, { contentType: header })).toMatchObject({ contentType, content });
});

test("UTF-16 text is not taken for binary", async () => {
  expect((await convert(Buffer.from("\ufeffBeans", "utf16le"), { contentType: undefined })).content).toBe("Beans");
});

test("a Markdown page has a title and links", async () => {
  const text = "# Seeds\n[a](c.md) ![i](i.png) [again](c.md#x)\n```\n[no](no)\n```\n[r]: /r 'R'\n";
  expect(await convert(text, { contentType: "text/markdown", form: "links" })).toMatchObject({
    title: "Seeds",
    content: `- [a](${ORIGIN}/a/c.md)\n- [again](${ORIGIN}/a/c.md#x)\n- [r](${ORIGIN}/r)`,
  });
});
