import { expect, test } from "bun:test";
import { parseXml, type XmlError } from "@rgrove/parse-xml";
import * as fc from "fast-check";
import { chunksOf } from "../../src/base/bytes/chunks.ts";
import { StrictXmlCheck } from "../../src/sitemaps/parse/well-formed.ts";
import { withScanner } from "../../src/sitemaps/scanner/scanner.ts";

const scanner = await withScanner((scanner) => scanner);
/** Even the shortest, so that runs and faults meet in every way. */
const plainRuns = (chunk: Uint8Array) => scanner.plainRuns(chunk, 1);

async function faultOf(content: string | Buffer, chunkSize = 65_536, encoding = "utf-8", isVouched = true) {
  const bytes = Buffer.from(content);
  const starts = Array.from({ length: Math.ceil(bytes.length / chunkSize) }, (_, i) => i * chunkSize);
  const check = new StrictXmlCheck(encoding, isVouched ? plainRuns : () => []);
  await Array.fromAsync(check.watch(chunksOf(...starts.map((at) => bytes.subarray(at, at + chunkSize)))));
  return check.fault;
}

function lineByWholeParse(xml: string): number | undefined {
  try {
    parseXml(xml);
    return undefined;
  } catch (error) {
    return (error as XmlError).line;
  }
}

test("checking in pieces agrees with parsing the whole, wherever a piece ends", async () => {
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

test("the scanner clears typical entries, so that the strict parser can skip them", () => {
  const entry = `<url>\r\n\t<loc><![CDATA[https://tea.test/?a&b]]></loc><xhtml:link rel='alternate' href="/é?a&amp;b" />
    <image:image><image:title>Tea &#8211; &gt; 🍵</image:title></image:image></url>\n`;
  const runs = [...plainRuns(Buffer.from(`<urlset>${entry.repeat(50)}</urlset>`))];
  expect(runs).toEqual([{ start: 8, end: 8 + 50 * Buffer.byteLength(entry), lineBreaks: 150 }]);
});

test("skipping cleared entries changes no result, line or column", async () => {
  const mostly = (sound: string[], broken: string[]) =>
    fc.oneof({ arbitrary: fc.constantFrom(...sound), weight: 60 }, fc.constantFrom(...broken));
  const some = (part: fc.Arbitrary<string>, maxLength: number) =>
    fc.array(part, { maxLength, size: "max" }).map((parts) => parts.join(""));
  const text = mostly(
    [
      "a",
      " ",
      "\n",
      "\r",
      "\r\n",
      "\t",
      "é",
      "🍵",
      "\ufeff",
      "\ufffd",
      ">",
      "]",
      "&amp;",
      "&lt;",
      "&#65;",
      "&#xe9;",
      "&#10;",
    ],
    "& &AMP; &Lt; &#X41; &#0; &#8; &#xFFFE; &#xD800; &#x110000; &#; &#x; &#6a; &nbsp; ]]> \x01 \ufffe \uffff <".split(
      " ",
    ),
  );
  const attribute = fc
    .tuple(
      mostly([" a=", " b=", "\nx:c=", " aa=", " d = ", " e=", " f=", " g="], ["a=", " 1=", " a", " xml:space=", " ="]),
      mostly(['""', "''"], ["\"'", "  "]),
      some(text, 2),
    )
    .map(([name, quotes, value]) => name + quotes[0] + value + quotes[1]);
  const section = mostly(
    ["<![CDATA[<a>&]]>", "<![CDATA[]]>", "<![CDATA[]]]>", "<!-- <a/><a/> -->", "<?p <a/><a/> ?>"],
    ["<![cdata[a]]>", "<![CDATA[]>", "<![CDATA[", "<!--", "<!-- -- -->", "<?xml ?>", "</r>", "<a>"],
  );
  const { element } = fc.letrec<{ element: string }>((tie) => ({
    element: fc
      .tuple(
        mostly(["url", "x:a-b.c_1", "é", "a".repeat(20)], ["1a", "-a", "a$", " a"]),
        some(attribute, 2),
        some(fc.oneof({ maxDepth: 3 }, text, text, section, tie("element")), 3),
        mostly(["></N>", "></N>", "></N >", "/>", " />"], ["></Na>", "></URL>", "></N", "/ >", ">", "></>"]),
      )
      .map(([name, attributes, content, end]) => {
        const rest = end.startsWith(">") ? `>${content}${end.slice(1).replace("N", name)}` : end;
        return `<${name}${attributes}${rest}`;
      }),
  }));
  const body = some(fc.oneof({ arbitrary: element, weight: 4 }, text), 6);
  const damage = fc.option(fc.tuple(fc.nat(), fc.nat(255)), { freq: 2 });
  const verdicts = { sound: 0, faulty: 0 };
  const property = fc.asyncProperty(
    body,
    mostly(["</r>"], ["", "</r><a/><a/>"]),
    damage,
    fc.integer({ min: 20, max: 900 }),
    async (entries, end, edit, chunkSize) => {
      const bytes = Buffer.from(`<r>${entries}${end}`);
      if (edit) bytes[edit[0] % bytes.length] = edit[1];
      const [vouched, strict] = [await faultOf(bytes, chunkSize), await faultOf(bytes, chunkSize, "utf-8", false)];
      expect([vouched?.message, vouched?.line, vouched?.column]).toEqual([
        strict?.message,
        strict?.line,
        strict?.column,
      ]);
      verdicts[strict ? "faulty" : "sound"]++;
    },
  );
  await fc.assert(property, { seed: 19, numRuns: 3000 });
  expect(Math.min(verdicts.sound, verdicts.faulty)).toBeGreaterThan(500);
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

test("undecodable bytes are a fault, but a literal replacement character is not", async () => {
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

test("a huge comment is valid unless it holds a double hyphen", async () => {
  const start = `<r><!--${"x".repeat(2 ** 21)}`;
  expect(await faultOf(`${start}--></r>`)).toBeUndefined();
  expect(await faultOf(`${start}-- --></r>`)).toMatchObject({ line: 1, column: start.length + 1 });
});
