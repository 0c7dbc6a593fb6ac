// Holds the tokenizer and the tree to the HTML standard, as parse5 implements it.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { parse } from "parse5";
import { scanFacts } from "../../src/content/facts/index.ts";
import { parsePage } from "../../src/content/html/parse.ts";
import { BLOCKS, type Node } from "../../src/content/markup/element.ts";
import { propertyChecker } from "../support/properties.ts";
import { convert, ORIGIN } from "./convert.ts";

const holds = propertyChecker({ properties: 2, seed: 7, numRuns: 1500 });

/** An element of either tree. */
type Plain = string | { name: string; attribute(name: string): string | undefined; children: Plain[] };

function standardTree(html: string): Plain {
  const plain = (node): Plain => {
    const attribute = (name) => node.attrs?.find((each) => each.name === name)?.value;
    if (node.tagName === "iframe" && attribute("srcdoc"))
      return { name: "div", attribute, children: [standardTree(attribute("srcdoc"))] };
    const isDrawn = node.namespaceURI?.endsWith("svg");
    const isShape = isDrawn && !/^(?:text|tspan|foreignObject)$/.test(node.tagName);
    const children = (node.childNodes ?? []).filter((child) => !isShape || child.nodeName !== "#text").map(plain);
    return node.value ?? { name: /^(?:xmp|listing)$/.test(node.tagName) ? "pre" : node.nodeName, attribute, children };
  };
  return plain(parse(`<!doctype html>${html}`, { scriptingEnabled: false }));
}

const ourTree = (html: string) => parsePage(html, ORIGIN, {}).body as Node & Plain;
const UNSEEN = /^(?:script|style|title|textarea|iframe|noembed|noframes|template|select|desc)$/;

/** The words that show, each with the link and the emphasis that it stands in. */
function shown(tree: Plain): string[] {
  const textOf = (node: Plain, link: string, style: string): string => {
    if (typeof node === "string") return node.replace(/\d+_/g, (word) => `${word}(${link}${style})`);
    const { name, children } = node;
    if (UNSEEN.test(name) || node.attribute("hidden") !== undefined) return "";
    const styles = [...new Set(/^[bi]$/.test(name) ? style + name : style)].sort().join("");
    const text = children.map((child) => textOf(child, node.attribute("href") ?? link, styles)).join("");
    return BLOCKS.has(name) || name === "br" ? ` ${text} ` : text;
  };
  return textOf(tree, "", "").match(/\S+/g) ?? [];
}

function linksIn(node: Plain): string[] {
  if (typeof node === "string" || node.name === "template") return [];
  const href = node.name === "a" ? node.attribute("href") : undefined;
  return [...new Set([...(href ? [ORIGIN + href] : []), ...node.children.flatMap(linksIn)])].sort();
}

const NAMES = `a a a b i em code span label button div div p p section h1 h2 ul ol li li dl dt dd pre blockquote form
  table table tbody tr tr td td th caption x-card details center`.split(/\s+/);
/** `#` becomes a number of its own. */
const WHOLE_PARTS = [
  ..."<br>|</br>|<hr>|<img src=#>|<input>|<body>|</body>|</html>|<colgroup><col></colgroup>|<a href='/#'/>|<div/>|<p/>|<A HREF=/#>".split(
    "|",
  ),
  ..."<!-- <p># -->|<!-->|<!--->|<!--!># -->|<!-- # --!>|<?php # ?>|<![CDATA[ # > # ]]>|</ #>|</>|< #|<#".split("|"),
  ..."&amp;|&lt|&notit;|&#x41;|<p title='>#'>|</p title='>#'>|<p a=\"'\"b>|<p =>".split("|"),
  "<script>#<p></scripts>#</script >",
  "<script><!--#<script>#</script>#--></script>",
  "<script><!--#</script>",
  "<script><!--><script></script>",
  "<script src=x />#</script>",
  "<style>#<a href=/#></STYLE>",
  "<title>#<b></title-x>#</title>",
  "<textarea>#</p><a href=/#></textarea>",
  "<xmp>#<a href=/#>&amp;</xmp>",
  "<noembed><a href=/#>#</noembed>",
  "<noframes><a href=/#>#</noframes>",
  "<iframe><a href=/#>#</iframe>",
  "<iframe srcdoc='<p>#<a href=/#>#&amp;lt;'>#</iframe>",
  "<template><div><a href=/#>#</section></template>",
  "<select><option>#<option>#</select>",
  "<object><b>#</div></object>",
  "<select><option>#<select>",
  "<select><option>#<input>",
  "<svg/>",
  "<svg><title>#</title><desc>#</desc><g><path/></path>#<a href=/#><text>#<![CDATA[<#&lt;]]></text></a></g></svg>",
  "<svg><foreignObject><p>#<a href=/#>#</a></p></foreignObject><style/></svg>",
  "<math><mi>#</mi><mspace/><mtext><b>#</b></mtext></math>",
  // Drawings and formulas that are left open.
  "<a href=/#><svg><path d=#></a>",
  "<button><svg><use href=x></button>",
  "<svg><g>#<p>",
  "<svg><text>#<span>",
  "<div><math><mrow></div>",
];

const name = fc.constantFrom(...NAMES);
const startTag = (tag: string, isHidden: boolean) =>
  `<${tag}${tag === "a" ? " href=/#" : ""}${isHidden && !/^(?:b|i|em|code)$/.test(tag) ? " hidden" : ""}>`;
const rarely = fc.nat(9).map((number) => number === 9);
const leaf = fc.oneof(
  { arbitrary: fc.constantFrom("#", "# ", " #", "\n"), weight: 4 },
  { arbitrary: fc.constantFrom(...WHOLE_PARTS), weight: 2 },
  name.map((tag) => `</${tag}>`),
);
/** Elements that mostly nest, with end tags that are missing or stray. */
const { markup } = fc.letrec<{ markup: string; element: string }>((tie) => ({
  markup: fc
    .array(fc.oneof({ maxDepth: 4, depthSize: "large" }, leaf, tie("element")), { maxLength: 5 })
    .map((parts) => parts.join("")),
  element: fc
    .tuple(name, rarely, tie("markup"), fc.boolean())
    .map(([tag, isHidden, inner, isOpen]) => startTag(tag, isHidden) + inner + (isOpen ? "" : `</${tag}>`)),
}));
const soup = fc
  .array(
    fc.oneof(
      leaf,
      fc.tuple(name, rarely).map((tag) => startTag(...tag)),
    ),
    { maxLength: 30, size: "max" },
  )
  .map((parts) => parts.join(""));

test.each([
  ["nested elements", markup],
  ["tags in any order", soup],
])("%s show the text and have the links that the standard gives them", (_name, pages) =>
  holds(
    fc.property(pages, (page) => {
      let count = 0;
      const html = page.replace(/(?<!&)#/g, () => `${count++}_`);
      const [ours, standard] = [ourTree(html), standardTree(html)];
      expect(shown(ours)).toEqual(shown(standard));
      expect(linksIn(ours)).toEqual(linksIn(standard));
      const found = scanFacts(html, ORIGIN, { links: true }).links.map(({ url }) => url);
      expect([...new Set(found)].sort()).toEqual(linksIn(ours));
    }),
  ),
);

test.each([
  ["an open dialog", "<dialog open>Closed today</dialog><dialog>Subscribe</dialog>", "Closed today"],
  ["a slash that ends no link", '<a href="/x"/>label</a>', `[label](${ORIGIN}/x)`],
  ["an icon that closes itself", '<p><i class="material-icons"/>Dig<p>deep', "Dig\n\ndeep"],
  ["an icon that is left open", '<p><i class="material-icons"></p><p>Dig', "*Dig*"],
  ["a sample in xmp", "<xmp><b>&amp;</b></xmp>", "```\n<b>&amp;</b>\n```"],
  ["a frame that is never closed", "<iframe><p>Dig", "Dig"],
])("%s", async (_name, html, markdown) => {
  expect((await convert(html, { isWhole: true })).content).toBe(markdown);
});

test("XHTML has CDATA, and elements that close themselves", async () => {
  const html = '<script src="a.js"/><a href="/x"/><pre><![CDATA[a < b &amp; c]]></pre><script>go()</script>';
  const { content } = await convert(html, { contentType: "application/xhtml+xml" });
  expect(content).toBe("```\na < b &amp; c\n```");
});

test("the text after an unclosed drawing counts for a crawl too", () => {
  expect(scanFacts("<a href=/><svg></a><h1>Tea</h1>", ORIGIN).signals).toMatchObject({ heading: "Tea", textLength: 3 });
});

test.each(["<table><td>", "<b><div></b>", "<form><div></form>", "<svg><foreignObject>", "<a href=x><table>"])(
  "endless %s keeps its words",
  async (tags) => {
    const { content } = await convert(`${tags}word `.repeat(20_000), { isWhole: true });
    expect(content.match(/word/g)?.length).toBe(20_000);
  },
);
