import { describe, expect, test } from "bun:test";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { CUT_OFF } from "../../src/sitemaps/parse/read.ts";
import { read } from "../support/read.ts";
import { series, urlset } from "../support/site.ts";

const [A, B] = ["https://tea.test/a", "https://tea.test/b"];
const MANY = series("https://tea.test/page/", 30_000);
const xml = Buffer.from(urlset(MANY));

describe("compression", () => {
  const named = Buffer.concat([
    Buffer.from([0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3]),
    Buffer.from("map.xml\0"),
    gzipSync(xml).subarray(10),
  ]);

  test.each([
    ["gzip without a label", gzipSync(xml), undefined],
    ["gzip with a file name", named, undefined],
    ["plain bytes labelled gzip", xml, "gzip"],
    ["gzip twice", gzipSync(gzipSync(xml)), "gzip"],
    [
      "several members",
      Buffer.concat([gzipSync(xml.subarray(0, 777)), gzipSync(""), gzipSync(xml.subarray(777))]),
      undefined,
    ],
    ["text after the trailer", Buffer.concat([gzipSync(xml), Buffer.from("\n<!-- cached -->")]), undefined],
    ["no trailer", gzipSync(xml).subarray(0, -8), undefined],
    ["deflate", deflateSync(xml), "deflate"],
    ["deflate without its wrapper", deflateRawSync(xml), "deflate"],
    ["plain bytes labelled Brotli", xml, "br"],
    ["a list of codings", brotliCompressSync(gzipSync(xml)), "gzip, br"],
    ["a mark and a blank line before gzip", Buffer.concat([Buffer.from("\ufeff\r\n"), gzipSync(xml)]), undefined],
    [
      "padded members",
      Buffer.concat([gzipSync(xml.subarray(0, 777)), Buffer.alloc(30_000), gzipSync(xml.subarray(777))]),
      undefined,
    ],
    ["gzip inside Brotli", brotliCompressSync(gzipSync(xml)), "br"],
    ["Zstandard", Bun.zstdCompressSync(xml), "zstd"],
  ])("%s", async (_, bytes, contentEncoding) => {
    for (const chunks of [
      [bytes],
      [bytes.subarray(0, 1), bytes.subarray(1, -9), bytes.subarray(-9, -8), bytes.subarray(-8)],
    ]) {
      const { locs, file } = await read(chunks, { contentEncoding });
      expect([locs.length, locs.at(-1), file.isCut]).toEqual([MANY.length, MANY.at(-1), false]);
    }
  });

  test.each([
    ["XML", xml],
    ["a text list", Buffer.from(MANY.join("\n"))],
  ])("truncated %s gives every complete entry", async (_, content) => {
    const packed = gzipSync(content);
    const { locs, file } = await read(packed.subarray(0, packed.length * 0.6));
    expect(locs.length).toBeGreaterThan(MANY.length / 2);
    expect([locs, file.isCut]).toEqual([MANY.slice(0, locs.length), true]);
  });

  test("data that fails its checksum is not trusted", async () => {
    const stored = gzipSync(urlset([A]), { level: 0 });
    stored.write("X", stored.indexOf("/a<") + 1);
    await expect(read(stored)).rejects.toMatchObject({
      code: "PARSE_ERROR",
      details: { reason: "damaged_compression" },
    });
  });

  test("a decompression bomb is refused at the limit", async () => {
    const bomb = [gzipSync("<urlset>"), ...Array(40).fill(gzipSync(Buffer.alloc(8 << 20, " ")))];
    await expect(read(bomb)).rejects.toMatchObject({
      details: { reason: "too_large" },
      message: expect.stringContaining("256 MiB"),
    });
  });

  test("a flood of tiny entries is refused at the limit", async () => {
    const bomb = [gzipSync("<urlset>"), ...Array(9).fill(gzipSync("<url/>".repeat(1_000_000)))];
    await expect(read(bomb)).rejects.toMatchObject({ details: { reason: "too_large", limit_entries: 8_000_000 } });
  });
});

describe("encodings", () => {
  const declared = (name: string) => urlset(["https://tea.test/thé"]).replace("UTF-8", name);
  const undeclared = "<urlset><url><loc>https://tea.test/thé</loc></url></urlset>";

  test.each([
    ["UTF-8 with a mark", Buffer.from(`\ufeff${undeclared}`), undefined],
    ["UTF-16LE with a mark", Buffer.from(`\ufeff${undeclared}`, "utf16le"), undefined],
    ["UTF-16BE with a mark", Buffer.from(`\ufeff${undeclared}`, "utf16le").swap16(), undefined],
    ["a UTF-16 text list", Buffer.from("\ufeffhttps://tea.test/thé\r\n", "utf16le"), undefined],
    ["UTF-8 that declares UTF-16", Buffer.from(declared("utf-16")), undefined],
    ["Latin-1 by declaration", Buffer.from(declared("ISO-8859-1"), "latin1"), undefined],
    ["Latin-1 by a late declaration", Buffer.from(`\n\n${declared("ISO-8859-1")}`, "latin1"), undefined],
    ["Latin-1 by header", Buffer.from(undeclared, "latin1"), 'text/xml; charset="windows-1252"'],
    ["a mark over the header", Buffer.from(`\ufeff${undeclared}`), "text/xml; charset=iso-8859-1"],
    ["a header that corrects the declaration", Buffer.from(declared("UTF-8"), "latin1"), "text/xml; charset=latin1"],
    ["an unknown charset", Buffer.from(undeclared), "application/gzip; charset=binary"],
  ])("%s", async (_, bytes, contentType) => {
    expect((await read(gzipSync(bytes), { contentType })).locs).toEqual(["https://tea.test/thé"]);
  });

  test("a retired encoding is named as the cause", async () => {
    await expect(read(declared("ISO-2022-KR"))).rejects.toMatchObject({
      code: "PARSE_ERROR",
      message: expect.stringContaining("retired encoding"),
    });
  });

  test("Shift_JIS, split inside a character", async () => {
    const [before, after] = urlset(["https://tea.test/@"]).replace("UTF-8", "Shift_JIS").split("@");
    const chunks = [Buffer.from(`${before}\x92`, "latin1"), Buffer.from(`\x83${after}`, "latin1")];
    expect((await read(chunks)).locs).toEqual(["https://tea.test/茶"]);
  });
});

test("URLs whose escapes may stand for ASCII are marked", async () => {
  const paths = ["a", "чай", "%d1%87", "%61", "a b", "茶%2F", "İ", "%e2%84%aa"];
  const { file } = await read(urlset(paths.map((path) => `https://tea.test/${path}`)));
  expect(paths.filter((_, row) => file.asciiEscapes?.[row])).toEqual(paths.slice(3));
});

test("no host or path is invented for an odd relative location", async () => {
  const { locs, leftOut } = await read(urlset(["index.php/a", encodeURIComponent(A), "tea.test/b"]));
  expect([locs, leftOut]).toEqual([["https://tea.test/maps/index.php/a", B], 1]);
});

test("an entry past a limit is reported, and keeps its complete fields", async () => {
  const image = `<image:image><image:loc>${A}.png</image:loc></image:image>`;
  const entries = [
    `<loc>${A}</loc>${image.repeat(90_000)}`,
    `<loc>${B}</loc>${image}`,
    `<loc>${A}/1</loc><lastmod>${"1".repeat(40_000)}</lastmod>`,
    `<loc>${A}/2</loc><xhtml:link href="${"a".repeat(20_000)}"/>`,
  ];
  const {
    file,
    entries: [first, second],
  } = await read(`<urlset><url>${entries.join("</url><url>")}</url></urlset>`, { level: "details" });
  expect(file.oversized.examples.map(({ written }) => written)).toEqual([A, `${A}/1`, `${A}/2`]);
  expect(new Set(first.images?.map(({ loc }) => loc))).toEqual(new Set([`${A}.png`]));
  expect(second.images).toHaveLength(1);
});

test("a location past the limit is named by its number", async () => {
  const urls = [A, `${A}/${"a".repeat(40_000)}`, B];
  for (const content of [urlset(urls), urls.join("\n")]) {
    const { locs, file } = await read(content);
    expect([locs, file.oversized.examples]).toEqual([[A, B], [{ written: "entry number 2" }]]);
  }
});

describe("text lists", () => {
  test.each([
    ["line feeds", `${A}\n${B}`],
    ["carriage returns", `${A}\r${B}\r`],
    ["blank lines, spaces and a mark", `\ufeff  ${A} \r\n\r\n\t${B}\r\n`],
    ["a heading and a comment", `# Our pages\nURL\n${A}\n${B}\n`],
    ["a spreadsheet's quotes and cells", `"${A}","2024"\n${B}\t2024\n`],
    ["a table under its heading", `URL;Changed\n${A};2024\n"${B}";\n`],
    ["a page's line breaks", `${A}<br>${B}<br />\n`],
    ["a comment after a URL", `${A} # old\n${B}\n`],
    ["a path", `${A}\n/b\n`],
    ["a notice", `<br />\n<b>Notice</b>: see https://php.test<br />\n${A}\n${B}\n`],
  ])("%s", async (_, text) => {
    const { locs, file } = await read(text);
    expect([locs, file.format, file.isCut]).toEqual([[A, B], "text", false]);
  });

  test.each([
    ["spaces round the heading", ` url , lastmod \n${A},2026-01-02\n${B},2026-01-03\n`],
    ["URLs in a later column", `Title,Address,Clicks\n"Tea, ""green""",${A},4\nPots,${B},9\n`],
    ["any heading", `Seite;Klicks\r\n${A};4,5\r\n${B};9\r\n`],
    ["no heading", `${A},2026-01-02\n${B},2026-01-03`],
    ["no heading, and a later column", `1\t${A}\n2\t${B}\n`],
    ["two columns of URLs", `Image,URL\nhttps://tea.test/a.png,${A}\n,${B}\n`],
    ["a title and empty rows", `\ufeffsep=;\nPages, 1/2/2026;;\n;;\nId;Link;\n1;${A};\n;;\n2; "${B}" ;\n`],
    ["a cell of two lines", `Note,URL\n"Tea,\ngreen",${A}\nPots,${B}\n`],
    ["a comma without quotes before the URL", `Title,URL\nTea, green,${A}\nPots,${B}\n`],
    ["Markdown", `| Page | URL |\n|---|---|\n| Tea | ${A} |\n| Pots | ${B} |\n`],
    ["a quotation in a bare cell", `"Green" tea\t${A}\nPots\t${B}\n`],
    ["a space before a quoted cell", `Id, Title, URL\n1, "Tea, ""green"" tea", ${A}\n2, Pots, ${B}\n`],
    ["a total", `Page,Clicks\n${A},1\n${B},2\nTotal,3\n`],
    ["commas after the URLs", `${A},\n${B},\n`],
    ["one row of URLs", `${A},${B}`],
  ])("a table with %s", async (_, text) => {
    const { locs, file, leftOut } = await read(text);
    expect([locs, leftOut, file.strayLines]).toEqual([[A, B], 0, undefined]);
  });

  test("commas inside URLs do not make a list a table", async () => {
    const urls = [`${A},12345,tea.html`, `${B},67890,pots.html`, `${A}?both=${A},${B}`];
    expect((await read(`URL\n${urls.join("\n")}`)).locs).toEqual(urls);
  });

  test("where a comma may belong to the URL, the file's type decides", async () => {
    const text = `${A},12\n${B},Pots\n`;
    expect((await read(text)).locs).toEqual([`${A},12`, `${B},Pots`]);
    expect((await read(text, { contentType: "text/csv" })).locs).toEqual([A, B]);
  });

  test("a row without a certain URL is counted, with its line", async () => {
    const { locs, file } = await read(`url,note\n${A},"x\ny"\n${A},b,c\n,lost\n${B},z\n`, { level: "details" });
    expect([locs, file.strayLines?.examples.map(({ line }) => line)]).toEqual([
      [A, B],
      [4, 5],
    ]);
  });

  test.each([`Pots,${B}\n`, `Pots,${B}\nCups",${B}\n`])("a quote that swallows rows is named (%#)", async (rest) => {
    await expect(read(`title,url\nTea,${A}\n"Tea,${A}\n${rest}`)).rejects.toThrow("quote on line 3");
  });

  test.each([`Pots,${B}`, `Pots,"${B}`])("the last row of a broken table is dropped (%#)", async (last) => {
    const { locs, file } = await read([Buffer.from(`title,url\nTea,${A}\n${last}`), CUT_OFF]);
    expect([locs, file.isCut]).toEqual([[A], true]);
  });

  test("a table longer than a chunk is read whole", async () => {
    const rows = MANY.map((url, i) => `"Thé, no. ${i}",${url}`);
    expect((await read(gzipSync(["title,url", ...rows].join("\r\n")))).locs).toEqual(MANY);
  });

  test.each([
    `- Tea: ${A}\n- Pots: ${B}`,
    `# Shop\n\n* **Tea**: <${A}>.\n* **Pots:** ${B} (new)`,
    `# Shop\n1. Tea (${A})\n2. Pots – ${B}: all of them`,
    `# Shop\nTea: ${A}\nPots: ${B}`,
  ])("llms.txt may label bare URLs (%#)", async (text) => {
    expect((await read(text)).entries).toEqual([
      { loc: A, title: "Tea" },
      { loc: B, title: "Pots" },
    ]);
  });

  test("links behind a fence that never closes are counted", async () => {
    const { locs, file } = await read(`# Shop\n- [Tea](${A})\n~~~\n- [Pots](${B})`);
    expect([locs, file.strayLines?.count]).toEqual([[A], 1]);
  });

  test("the last line of a broken download is dropped", async () => {
    const { locs, file } = await read([Buffer.from(`${A}\n${B}`), CUT_OFF]);
    expect([locs, file.isCut]).toEqual([[A], true]);
  });

  test("without a length, only a line break or compression shows that the last line is whole", async () => {
    const bodies = [`${A}\n${B}`, `${A}\n${B}\n`, gzipSync(`${A}\n${B}`)];
    const results = await Promise.all(bodies.map((body) => read(body, { isUnframed: true })));
    expect(results.map(({ locs, file }) => [locs.length, file.isCut])).toEqual([
      [1, true],
      [2, false],
      [2, false],
    ]);
  });

  test("llms.txt gives no link from code or comments, and no incomplete one", async () => {
    const lines = [
      "# Tea",
      "- [`Pot`](/a?b=1&amp;c=2), unlike `[this](/code)` <!-- [or this](/comment) -->",
      ...["~~~", "```", "- [Fenced](/fenced)", "~~~", "<!--", "- [Old](/old)", "-->", "```one line```"],
      "- [Cups \\]](/tea cups)",
      `[1]: ${B}`,
      "- [Cut](/hal",
    ];
    const { locs, leftOut } = await read(lines.join("\n"));
    expect([locs, leftOut]).toEqual([["https://tea.test/a?b=1&c=2", "https://tea.test/tea%20cups", B], 1]);
  });

  test("llms.txt gives its links with their titles", async () => {
    const lines = [
      "# Tea",
      "> Not a <urlset>, and ![a logo](/logo.png) is no page.",
      "## Guides",
      `- [Brewing [v2]](${A}): with [a mail](mailto:a@tea.test)`,
      '* [Pots](/wiki/Pot_(tea).md "Pots")',
      "```",
      "- [Example](https://example.test/)",
      "```",
      `- Cups: ${B}`,
    ];
    expect((await read(lines.join("\n"))).entries).toEqual([
      { loc: A, title: "Brewing [v2]" },
      { loc: "https://tea.test/wiki/Pot_(tea).md", title: "Pots" },
      { loc: B, title: "Cups" },
    ]);
  });
});

test.each([
  ["", "empty"],
  [
    `<!doctype html><html><body>\n${A}\n<pre><urlset><url><loc>${A}</loc></url></urlset></pre><feed></feed>`,
    "an HTML page",
  ],
  [`<?xml version="1.0"?><products><product><url>${A}</url></product></products>`, "XML with the root <products>"],
  [`{"urls": [\n"${A}"\n]}`, "JSON"],
  [`User-agent: *\nSitemap: ${A}`, "a robots.txt file"],
  ["%PDF-1.7\n\x01", "a PDF"],
  ["\x89PNG\r\n\x1a\n\0\0", "binary data"],
  [`# Rules\nUser-agent: *\nSitemap: ${A}`, "a robots.txt file"],
  [`Hello.\nFor more, ${A} is the place.\nBye.`, "text without URLs"],
  ["Not found", "text without URLs"],
])("%j is not a sitemap but %s", async (content, found) => {
  await expect(read(content)).rejects.toMatchObject({
    code: "PARSE_ERROR",
    details: { found },
    message: expect.stringContaining(found),
  });
});
