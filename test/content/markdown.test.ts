import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { readHtml } from "../../src/content/html/index.ts";

const BASE = "https://plot.test/a/";

function toMarkdown(html: string, url: string): string {
  return readHtml(html, { bytes: new Uint8Array(), contentType: undefined, url, form: "markdown", isWhole: true })
    .content;
}

test.each([
  ["spaces move outside emphasis", "a<b> b </b>c", "a **b** c"],
  ["only real markup is escaped", "<p># a_b 2 * 3 *x* &lt;p&gt;", "\\# a_b 2 * 3 \\*x\\* \\<p>"],
  ["omitted end tags", "<ul><li><p>a<li>b<ol start=3><li>c<li>d</ol></ul>", "- a\n- b\n\n  3. c\n  4. d"],
  ["task lists", "<ul><li><input type=checkbox checked>a</ul>", "- [x] a"],
  ["quotations", "<blockquote><p>a<p>b</blockquote>", "> a\n>\n> b"],
  ["backticks in code", "<code>a`b</code><pre>```</pre>", "`` a`b ``\n\n````\n```\n````"],
  ["a link inside code", "<code><a href=x>f</a>()</code>", `[\`f()\`](${BASE}x)`],
  ["a card", "<a href=x><h3>A</h3><p>b</p></a>", `### [A](${BASE}x)\n\nb`],
  ["script links", '<a href="javascript:go()">a</a>', "a"],
  ["lazy images", '<img src="data:image/gif;base64,AA" data-src=x.png alt=a>', `![a](${BASE}x.png)`],
  ["embedded images", '<img src="data:image/png;base64,AAAA">', ""],
  ["formulas", '<math><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></math>', "$x^2$"],
  ["powers", "10<sup>3</sup>", "10^3"],
  ["code in a list", '<ul><li>a<pre class="brush: js">b\n c</pre></ul>', "- a\n\n  ```js\n  b\n   c\n  ```"],
  ["a language after any prefix", '<pre class="border-r code-jsx">a</pre>', "```jsx\na\n```"],
  ["line numbers", '<pre><span class="linenos">1</span>a</pre>', "```\na\n```"],
  ["layout tables", "<table><tr><td><h2>A</h2><td>b<tr><td>c<td>d</table>", "## A\n\nb\n\nc d"],
  ["a signature in cells", "<table><tr><td>int dig<td>(<td>int depth<td>)</table>", "int dig ( int depth )"],
  ["a label beside a sentence", "<table><tr><td>Note<td>Dig deep.</table>", "Note\n\nDig deep."],
  ["a column of line numbers", "<table><tr><td><pre>9\n10</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```"],
  ["numbers that are data", "<table><tr><td><pre>9\n4</pre><td><pre>a</pre></table>", "```\n9\n4\n```\n\n```\na\n```"],
  ["a class that refuses highlighting", '<pre class="language-nohighlight">a</pre>', "```\na\n```"],
  ["permalink signs", '<h2><a href="#dig">◆ </a>dig</h2>', "## dig"],
  [
    "spans, bars and code in cells",
    "<table><tr><th>A<th>B<tr><td rowspan=2>1|2<td><pre>x\ny</pre><tr><td>z</table>",
    "| A | B |\n| --- | --- |\n| 1\\|2 | `x`<br>`y` |\n|  | z |",
  ],
])("%s", (_name, html, markdown) => {
  expect(toMarkdown(html, BASE)).toBe(markdown);
});

test.each([
  "<div class=line>a</div><div class=line></div><div class=line>b</div>",
  "<div class=ec-line>a</div><div class=ec-line>\n</div><div class=ec-line>b</div>",
  "<span class=line>a</span>\n<span class=line></span>\n<span class=line>b</span>",
  "<span class=line>a\n</span><span class=line>\n</span><span class=line>b\n</span>",
  "<span class=token-line>a<br></span><span class=token-line>\n<br></span><span class=token-line>b<br></span>",
  "a<br><br>b",
])("code keeps its lines: %j", (lines) => {
  expect(toMarkdown(`<pre>${lines}</pre>`, BASE)).toBe("```\na\n\nb\n```");
});

test("no order of tags loses a word", () => {
  const names = "p div ul li table tr td th a b code pre h2 blockquote dt sup br".split(" ");
  const tags = fc.constantFrom(...names.flatMap((name) => [`<${name}>`, `</${name}>`]), "<a href=x>");
  const property = fc.property(fc.array(tags, { maxLength: 60, size: "max" }), (parts) => {
    const markdown = toMarkdown(parts.map((tag, index) => `${tag}w${index}w`).join(""), BASE);
    expect(markdown.match(/w\d+w/g) ?? []).toHaveLength(parts.length);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
