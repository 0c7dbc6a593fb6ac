import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { convertPage } from "../../../src/content/convert.ts";
import { documentOf, extractedFrom } from "../../../src/content/document.ts";
import { chunksOf } from "../../../src/tools/pages/chunks.ts";

const URL = "https://tea.example/guide";

async function chunksOfHtml(html: string, size = 2000) {
  const source = {
    bytes: Buffer.from(`<title>Guide</title>${html}`),
    contentType: "text/html; charset=utf-8",
    url: URL,
    isWhole: true,
  };
  const converted = await convertPage({ ...source, form: "markdown", wants: { links: true, sections: true } });
  return chunksOf(URL, documentOf(extractedFrom(converted, URL).text), size);
}

test("a chunk is a section with its heading, and a bare heading goes with the next", async () => {
  const chunks = await chunksOfHtml(
    '<h1>Tea</h1><h2 id="g">Green</h2><p>It is <a href="/s">steamed</a>.</p><h2>End</h2>',
  );
  expect(chunks).toMatchObject([
    { url: `${URL}#g`, page_url: URL, heading: "Tea > Green", text: "# Tea\n\n## Green\n\nIt is steamed." },
    { heading: "Tea > End", text: "## End" },
  ]);
});

test("the size counts characters, not bytes", async () => {
  expect(await chunksOfHtml(`<p>${"茶を飲む。".repeat(40)}</p>`, 200)).toHaveLength(1);
});

test("an id stays when other text comes before it, and repeated text has ids of its own", async () => {
  const section = "<h2>Note</h2><p>Keep it dry.</p>";
  const before = (await chunksOfHtml(section + section)).map(({ id }) => id);
  const after = (await chunksOfHtml(`<h2>New</h2><p>Buy it.</p>${section}${section}`)).map(({ id }) => id);
  expect([new Set(before).size, after.slice(1)]).toEqual([2, before]);
});

test("chunks keep to their size, and together hold every word in order", async () => {
  const wrappers = [
    ...["p", "h1", "h2", "h4", "blockquote"].map(
      (name) => (words: string[]) => `<${name}>${words.join(" ")}</${name}>`,
    ),
    (words: string[]) => `<pre><code class="language-js">${words.join("\n")}</code></pre>`,
    (words: string[]) => `<table><tr><th>A<th>B${words.map((word) => `<tr><td>${word}<td>x`).join("")}</table>`,
    (words: string[]) => `<dl><dt id="${words[0]}">${words[0]}<dd>${words.slice(1).join(" ")}</dl>`,
  ];
  const blocks = fc.array(fc.tuple(fc.constantFrom(...wrappers), fc.integer({ min: 1, max: 80 })), { maxLength: 10 });
  const holds = fc.asyncProperty(blocks, fc.integer({ min: 100, max: 400 }), async (parts, size) => {
    let count = 0;
    const html = parts.map(([wrap, length]) => wrap(Array.from({ length }, () => `w${count++}`))).join("");
    const texts = (await chunksOfHtml(`<body>${html}`, size)).map(({ text }) => text);
    expect(texts.filter(({ length }) => length > size)).toEqual([]);
    expect(texts.join(" ").match(/w\d+/g) ?? []).toEqual(Array.from({ length: count }, (_, i) => `w${i}`));
  });
  await fc.assert(holds, { seed: 1, numRuns: 200 });
});
