import { expect, test } from "bun:test";
import { parseXml, type XmlError } from "@rgrove/parse-xml";
import * as fc from "fast-check";
import { chunksOf } from "../../src/bytes/chunks.ts";
import { XmlJudge } from "../../src/sitemap/well-formed.ts";

async function faultOf(content: string | Buffer, chunkSize = 65_536, encoding = "utf-8") {
  const bytes = Buffer.from(content);
  const starts = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, i) => i * chunkSize);
  const judge = new XmlJudge(encoding);
  await Array.fromAsync(judge.watch(chunksOf(...starts.map((at) => bytes.subarray(at, at + chunkSize)))));
  return judge.fault;
}

function lineByWholeParse(xml: string): number | undefined {
  try {
    parseXml(xml);
    return undefined;
  } catch (error) {
    return (error as XmlError).line;
  }
}

test("judging in pieces agrees with parsing the whole, wherever a piece ends", async () => {
  const sound = [
    "<a b='>'/>",
    '<a c="/">é]]</a>',
    "<!-- <a> -->",
    "<![CDATA[</r>]]]>",
    "<?p <a> ?>",
    "&amp;",
    "\n",
    "]",
  ];
  const broken = ["<a>", "</a>", "</r>", "<", "& ", "&no;", "]]>", "<!--", "<a b=c>", '<a b="<">', "<a", ">", "\x0b"];
  const parts = fc.oneof({ arbitrary: fc.constantFrom(...sound), weight: 12 }, fc.constantFrom(...broken));
  const property = fc.asyncProperty(
    fc.array(parts, { maxLength: 12, size: "max" }),
    fc.integer({ min: 32_700, max: 32_770 }),
    fc.integer({ min: 32_740, max: 32_800 }),
    async (middle, padding, chunkSize) => {
      const xml = `<r><s>${"x".repeat(padding)}${middle.join("")}</s>\n</r>`;
      const [fault, line] = [await faultOf(xml, chunkSize), lineByWholeParse(xml)];
      expect(fault === undefined).toBe(line === undefined);
      // A forbidden character is reported even inside a token that proves broken itself.
      if (!xml.includes("\x0b")) expect(fault?.line).toBe(line);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 600 });
});

test("a fault far into one long line has its column and a short excerpt", async () => {
  const before = `<r>${"<a>🍵</a>".repeat(40_000)}<a>x`;
  const fault = await faultOf(`${before}&y</a></r>`);
  expect(fault).toMatchObject({ line: 1, column: before.length + 1, message: "A bare & must be written &amp;" });
  expect(fault?.excerpt).toMatch(/^.{1,40}&y<\/a><\/r>$/);
});

test("lines may end in any way, and a chunk may end inside a line break", async () => {
  expect((await faultOf("<r>\r\n\r\n\r<a></r>", 1))?.line).toBe(4);
});

test("undecodable bytes are a fault, and a written replacement character is none", async () => {
  const latin = Buffer.from("<r>\ncafé</r>", "latin1");
  expect(await faultOf(latin)).toMatchObject({ line: 2, column: 4, message: "These bytes are not valid UTF-8" });
  expect(await faultOf(latin, 3, "windows-1252")).toBeUndefined();
  expect(await faultOf("\ufeff<r>\ufffd🍵</r>", 1)).toBeUndefined();
});

test("only entities that no DTD can have declared are a fault", async () => {
  const doctype = '<!DOCTYPE r [<!ENTITY tea "<b>">]>';
  expect(await faultOf(`${doctype}<r>${"<a>&tea;</a>".repeat(9000)}</r>`)).toBeUndefined();
  expect(await faultOf('<!DOCTYPE r SYSTEM "r.dtd"><r>&nbsp;</r>')).toBeUndefined();
  expect((await faultOf(`${doctype}<r>&nbsp;</r>`))?.message).toContain("&nbsp;");
});

test("endless nesting is a fault, not a crash", async () => {
  expect((await faultOf(`<r>${"<url>".repeat(200_000)}`))?.message).toContain("end tag of <url>");
});

test("a huge comment is sound until it holds a double hyphen", async () => {
  const start = `<r><!--${"x".repeat(2 ** 21)}`;
  expect(await faultOf(`${start}--></r>`)).toBeUndefined();
  expect(await faultOf(`${start}-- --></r>`)).toMatchObject({ line: 1, column: start.length + 1 });
});
