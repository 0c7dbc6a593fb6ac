// What a browser shows by layout, icons or scripts must keep its meaning as text.
import { expect, test } from "bun:test";
import { convert, ORIGIN } from "./convert.ts";

const masked = (text: string) => Buffer.from([7, ...Buffer.from(text).map((byte) => byte ^ 7)]).toString("hex");
const cell = (html: string) => `<table><tr><th>A<th>B<tr><td>x<td>${html}</table>`;
const row = (text: string) => `| A | B |\n| --- | --- |\n| x | ${text} |`;

test.each([
  ["a query", '<a href="/s?a=1&amp;reg_id=2&copy=3">s</a>', `[s](${ORIGIN}/s?a=1&reg_id=2&copy=3)`],
  [
    "words in a form",
    "<form><div>Sold out</div><input type=submit></form><form>Find <input name=q></form>",
    "Sold out",
  ],
  ["a price in a form", "<form><span>£4.50</span><button>Buy</button></form>", "£4.50"],
  [
    "the options of an order",
    '<form><p><select><option value="">Pick<option>1 kg, £4<option>5 kg, £15</select></form>',
    "1 kg, £4 / 5 kg, £15",
  ],
  [
    "options that only steer",
    '<form><p>a<select name=sort_by><option>Newest</select><select><option value="/v2">v2</select></form>',
    "a",
  ],
  [
    "fields to copy from",
    '<input readonly value="npm i a"><input value=b><textarea readonly>c\nd</textarea><textarea>e</textarea>',
    "`npm i a`\n\n```\nc\nd\n```",
  ],
  ["a cell with a sprite", cell('<svg><use href="#icon-check"/></svg>'), row("✓")],
  ["a cell with a fixed box", cell("<input type=checkbox disabled>"), row("✗")],
  [
    "slots",
    "<x-y><template shadowrootmode=open><p><slot name=n></slot> b <slot>x</slot> <slot name=m>d</slot></p></template>c<span slot=n>a</span></x-y>",
    "a b c d",
  ],
  ["a drawing's lines", "<svg><text><tspan x=0>a</tspan><tspan x=0>b</tspan><tspan>c</tspan></text></svg>", "a b c"],
  ["an embedded file", '<object data="/a.pdf" title="Plan"></object>', `[Plan](${ORIGIN}/a.pdf)`],
  ["a masked link", `<a href="/cdn-cgi/l/email-protection#${masked("a@b.test")}">Sam</a>`, "[Sam](mailto:a@b.test)"],
  ["powers in code", "<code>2<sup>32</sup></code><pre>2<sup>n+1</sup></pre>", "`2^32`\n\n```\n2^(n+1)\n```"],
  ["a power in brackets", "2<sup>(n)</sup>", "2^(n)"],
  [
    "scripts before a symbol",
    "<math><mn>2</mn><mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts></math>",
    "$2{}_6^{14}C$",
  ],
  ["a footer written first", "<table><tfoot><tr><td>x<td>9</tfoot><thead><tr><th>A<th>B</table>", row("9")],
  ["a cell for screen readers", cell('<svg></svg><span class="sr-only">Not included</span>'), row("Not included")],
  ["a cell with a titled drawing", cell("<svg><title>Yes</title><path/></svg>"), row("Yes")],
  ["a cell with an icon font", cell('<i class="fa fa-check"></i>'), row("✓")],
  ["a shadow root", '<x-y><template shadowrootmode="open"><p>a</p></template></x-y><template>b</template>', "a"],
  [
    "a drawing's text",
    "<svg><title>t</title><g><text>ON</text><text><tspan>ERROR</tspan></text></g></svg>",
    "ON ERROR",
  ],
  ["a drawing left open", "<svg><path d=a><p>a", "a"],
  [
    "a frame",
    '<iframe src="/t" title="Tides">old</iframe><iframe src="/x" width=0 height=0></iframe>',
    `[Tides](${ORIGIN}/t)`,
  ],
  [
    "a masked address",
    `<pre>npm i <a href="/cdn-cgi/l/email-protection" data-cfemail="${masked("a@1.0")}">[…]</a></pre>`,
    "```\nnpm i a@1.0\n```",
  ],
  ["raised and lowered text", "101<sub>2</sub> 2<sup>n+1</sup> x<sub>i</sub> 1<sup>st</sup>", "101₂ 2^(n+1) x_i 1st"],
  [
    "MathML",
    "<math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>v</mi><mn>10</mn></msup></math>",
    "$\\frac{1}{2}v^{10}$",
  ],
  [
    "a span of all rows",
    "<table><tr><th>A<th>B<tr><td rowspan=0>a<td>b<tr><td>c</table>",
    "| A | B |\n| --- | --- |\n| a | b |\n|  | c |",
  ],
  [
    "a span past its group",
    "<table><thead><tr><th rowspan=3>A<th>B<tbody><tr><td>a<td>b</table>",
    "| A | B |\n| --- | --- |\n| a | b |",
  ],
  ["an item's own number", "<ol><li>a<li value=7>b<li>c</ol>", "1. a\n7. b\n8. c"],
  ["a reversed list", "<ol reversed><li>a<li>b</ol>", "2. a\n1. b"],
  ["a list beside its item", "<ul><li>a</li><ul><li>b</ul></ul>", "- a\n  - b"],
  [
    "contents made of terms",
    "<dl><dt><a href=/a>a</a><dd><dl><dt><a href=/b>b</a></dl></dl>",
    `- [a](${ORIGIN}/a)\n  - [b](${ORIGIN}/b)`,
  ],
  [
    "a note",
    '<div class="admonition"><p class="admonition-title">Note</p><p>a</p></div><p>b',
    "> **Note**\n>\n> a\n\nb",
  ],
  [
    "a signature",
    '<dl><dt class="sig">dig(<em>*args</em>)<a class="viewcode-link" href="/s">[source]</a></dl>',
    "`dig(*args)`",
  ],
  [
    "a version beside a heading",
    '<p>a<div id=f><span class=since title="Since 1.6">1.6</span><h4>f</h4></div>',
    "a\n\n#### f\n\nSince 1.6",
  ],
  [
    "badges",
    'dig<span class="badge">new</span><p><span>In stock</span><span>31</span><span>4.5</span>',
    "dig new\n\nIn stock 31 4.5",
  ],
  ["a word in parts", "<span>T</span><span>ea</span> <b>a</b><b>b</b>", "Tea **ab**"],
  [
    "tabs that show icons",
    '<div><input type=radio><label title="Linux">\uf17c</label><input type=radio><label title="Mac">\uf179</label><div>a</div><div>b</div></div>',
    "**Linux**\n\na\n\n**Mac**\n\nb",
  ],
  [
    "a link that runs code",
    `<div><pre>a</pre><a href="https://play.test/?code=${"a".repeat(2000)}">Run</a></div>`,
    "```\na\n```",
  ],
  ["line numbers beside code", '<div><pre class="line-numbers">1\n2</pre><pre>a\nb</pre></div>', "```\na\nb\n```"],
  ["a second body tag", "<body><blockquote>a<body><p>b</blockquote>", "> a\n>\n> b"],
])("%s", async (_name, html, markdown) => {
  expect((await convert(html)).content).toBe(markdown);
});

const STORY = "The quay is rebuilt before winter, and the boats move to the ferry berth meanwhile.";
const json = (data: unknown) =>
  `<script type="application/ld+json">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`;

test.each([
  ["a script's data", { props: { html: `<h2>Why</h2>${`<p>${STORY}</p>`.repeat(12)}` } }, "## Why\n\nThe quay"],
  ["an article's body", { "@type": "NewsArticle", articleBody: `${STORY}\n${STORY}` }, `${STORY}\n\n${STORY}`],
])("a body that is only in %s is read", async (_name, data, start) => {
  const { content, warnings } = await convert(`<p>By Sam</p>${json(data)}`);
  expect(content).toStartWith(`By Sam\n\n${start}`);
  expect(warnings).toEqual([expect.stringContaining("embeds")]);
});

test.each([['window.__STATE__ = {"post": POST};'], ["self.__next_f.push([1,POST])"]])(
  "a body that is only in %s is read",
  async (script) => {
    const { content } = await convert(
      `<p>By Sam</p><script>${script.replace("POST", JSON.stringify(`${STORY} `.repeat(9)))}</script>`,
    );
    expect(content).toStartWith(`By Sam\n\n${STORY}`);
  },
);

test("a body that the page shows is not repeated from its data", async () => {
  const page = await convert(`<p>${STORY} ${STORY}</p>${json({ articleBody: `${STORY} ${STORY}` })}`);
  expect(page).toMatchObject({ content: `${STORY} ${STORY}`, warnings: [] });
});

test("a body in many pieces of data is flagged", async () => {
  const { warnings } = await convert(
    `<p>By Sam</p>${json(Array.from({ length: 12 }, (_, place) => `${place} ${STORY} ${STORY}`))}`,
  );
  expect(warnings).toEqual([expect.stringContaining("raw")]);
});

test("a charset counts wherever it is declared, and bytes that do not decode are flagged", async () => {
  const late = `<script>${"a();".repeat(2000)}</script><meta charset="windows-1252"><p>Fähre`;
  expect(await convert(Buffer.from(late, "latin1"))).toMatchObject({ content: "Fähre", warnings: [] });
  expect((await convert(Buffer.from("<p>Fähre", "latin1"))).warnings).toEqual([expect.stringContaining("UTF-8")]);
  expect((await convert("<p>\ufffd is the replacement character")).warnings).toEqual([]);
});

test("past the limit on elements, the text is kept and a warning says so", async () => {
  const { content, warnings } = await convert(`${"<i></i>".repeat(300_000)}<h2>a</h2><p>b`);
  expect([content, warnings]).toEqual(["a\nb", [expect.stringContaining("300,000")]]);
});
