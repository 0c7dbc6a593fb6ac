// Renders our Markdown again, and holds the result to the page that it was made from.
import { expect, test } from "bun:test";
import { HtmlRenderer, Parser } from "commonmark";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { parseFragment } from "parse5";
import { readHtml } from "../../src/content/html/index.ts";
import { propertyChecker } from "../support/properties.ts";
import { ORIGIN } from "./convert.ts";

const holds = propertyChecker({ properties: 3, seed: 11, numRuns: 300 });

function read(html: string) {
  const source = { bytes: new Uint8Array(), contentType: undefined, url: ORIGIN, isWhole: true };
  return readHtml(html, { ...source, form: "markdown", wants: { linkPlaces: true } });
}

const STRUCTURE = /^(?:a|blockquote|code|h\d|img|li|ol|pre|t[dh]|ul)$/;
const EMPHASIS = { b: "strong", strong: "strong", i: "em", em: "em", s: "s" };

/** Each visible character with the structure around it, and with its emphasis. */
function characters(html: string) {
  const found: { place: string; emphasis: string[] }[] = [];
  const visit = (node, path: string, emphasis: string[]) => {
    const { tagName: name, attrs = [], childNodes = [] } = node;
    const attribute = (wanted) => attrs.find((each) => each.name === wanted)?.value;
    for (const character of (node.value ?? "").replace(/\s/g, ""))
      found.push({ place: `${path} ${character}`, emphasis });
    const isKnown =
      !name || STRUCTURE.test(name) || name in EMPHASIS || /^(?:p|br|span|table|thead|tbody|tr)$/.test(name);
    if (!isKnown || node.nodeName === "#comment") found.push({ place: node.nodeName, emphasis });
    const address = decodeURI(attribute("href") ?? attribute("src") ?? "");
    const step = STRUCTURE.test(name) ? `/${name}${address}` : "";
    if (name === "img") found.push({ place: path + step, emphasis: [] });
    for (const child of childNodes)
      visit(child, path + step, name in EMPHASIS ? [...emphasis, EMPHASIS[name]] : emphasis);
  };
  visit(parseFragment(html), "", []);
  return found;
}

const SIGNS = [
  ...'aab1é注*_`~\\<>&[]()!#-+=|:.;/@"€😀，',
  ..."   ",
  ..."** __ ``` ~~ --- 1. 2) ]( ]: amp; #35; script <!-- a.test http://".split(" "),
];
const text = fc
  .array(fc.constantFrom(...SIGNS), { minLength: 1, maxLength: 4 })
  .map((signs) => signs.join("").replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
const address = fc
  .constantFrom("a", "a_(b)", "a)", "?a\\", "?a&amp;copy;", "?a*b*`")
  .map((path) => `${ORIGIN}/${path}`);
const joined = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(""));
const wrapped = (names: string[], inner: fc.Arbitrary<string>) =>
  fc.tuple(fc.constantFrom(...names), inner).map(([name, html]) => `<${name}>${html}</${name.split(" ")[0]}>`);

function inline(styles: string[], depth: number, isInLink = false): fc.Arbitrary<string> {
  const parts = [text, text, wrapped(["code"], text)];
  if (depth > 0) parts.push(...Array(2).fill(wrapped(styles, inline(styles, depth - 1, isInLink))));
  if (depth > 0 && !isInLink) {
    const link = fc
      .tuple(address, inline(styles, depth - 1, true))
      .map(([url, label]) => `<a href="${url}">${label}</a>`);
    const image = fc.tuple(address, text).map(([url, alt]) => `<img src="${url}" alt='${alt}'>`);
    parts.push(link, fc.oneof(image, fc.constant("<br>")));
  }
  return joined(fc.oneof(...parts), 3);
}

function blocks(line: fc.Arbitrary<string>, depth: number, others: fc.Arbitrary<string>[]): fc.Arbitrary<string> {
  const code = joined(fc.oneof(text, fc.constant("\n")), 4).map((lines) => `<pre><code>${lines}</code></pre>`);
  // A heading without text is written as a paragraph.
  const heading = fc.tuple(text, line).map(([start, rest]) => `<h2>${start.trim() || "a"}${rest}</h2>`);
  const parts = [line, wrapped(["p"], line), heading, code, ...others];
  if (depth > 0) {
    const inner = blocks(line, depth - 1, others);
    parts.push(wrapped(["blockquote"], inner), wrapped(["ul", "ol", "ol start=3"], joined(wrapped(["li"], inner), 2)));
  }
  return joined(fc.oneof(...parts), 3);
}

function rendersAgain(pages: fc.Arbitrary<string>, render: (markdown: string) => string) {
  return holds(
    fc.property(pages, (body) => {
      // The first heading would be taken for the title.
      const html = `<h2>Beans</h2>${body}`;
      const { content, links } = read(html);
      const [page, again] = [characters(html), characters(render(content))];
      expect(
        again.map(({ place }) => place),
        content,
      ).toEqual(page.map(({ place }) => place));
      for (const [index, { emphasis }] of again.entries())
        expect(page[index].emphasis, content).toContainValues(emphasis);
      for (const { from, start, end, to } of links) {
        expect(content.slice(from, to)).toMatch(/^!?\[.*\]\(\S+ ?\)$/);
        expect(content.slice(start, end)).toStartWith(ORIGIN);
      }
    }),
  );
}

const renderCommonMark = (markdown: string) => new HtmlRenderer().render(new Parser().parse(markdown));

test("one line keeps its text, whatever signs stand beside its marks", () =>
  rendersAgain(inline(["b", "i", "span"], 3), renderCommonMark));

test("CommonMark gives back the page's text, links and structure, and no other markup", () =>
  rendersAgain(blocks(inline(["b", "i", "span"], 1), 2, []), renderCommonMark));

test("so does a renderer with GitHub's tables and strikethrough", () => {
  const line = inline(["b", "i", "s"], 2);
  const table = fc.tuple(line, line).map(([head, cell]) => `<table><tr><th>a<th>${head}<tr><td>${cell}<td>b</table>`);
  const renderer = new MarkdownIt({ html: true });
  return rendersAgain(blocks(line, 1, [table]), (markdown) => renderer.render(markdown));
});

test.each([
  ["<b>Note:</b>Text, 这是<i>「重点」</i>的", "**Note**:Text, 这是「*重点*」的"],
  ["<b>Note:</b> un<i>done</i>, <b><i>both</i></b>", "**Note:** un*done*, ***both***"],
  ["1986. What<br>2. a year<br>1. more", "1986\\. What\n2. a year\n1\\. more"],
  ["Add <span>&lt;</span>script> or &amp;lt;", "Add \\<script> or \\&lt;"],
  ["[1]: Smith", "\\[1]: Smith"],
  ["<h2>Part #</h2><h2>C#</h2>", "## Part \\#\n\n## C#"],
  ["<ul><li>Steps<ol start=3><li>Moor</ol></ul>", "- Steps\n\n  3. Moor"],
  ["<ol start=-1><li>Moor</ol>", "-1. Moor"],
  ['<math alttext="a<script>"></math>', "$a< script>$"],
])("%s", (html, markdown) => {
  expect(read(html).content).toBe(markdown);
});

test.each([
  "AT&T, a < b, 2 * 3, [1], ~5, #1, 1.5 and C:\\dir\\",
  "Delete *.txt, *.log and snake_case, or press `",
  "[Update] Sign here: ________, and here: ________",
])("no escape is wasted on %s", (words) => {
  expect(read(`<p>${words.replace("<", "&lt;")}</p>`).content).toBe(words);
});
