// Pages with enough around their content for the model to judge them.

import { expect, test } from "bun:test";
import { worded } from "../../src/base/message.ts";
import { choose } from "../../src/content/extract/choice.ts";
import { survey } from "../../src/content/extract/index.ts";
import type { Layout } from "../../src/content/extract/layout.ts";
import { judge, neighbourColumns, ownColumns } from "../../src/content/extract/model/judge.ts";
import TREES from "../../src/content/extract/model/trees.json";
import { parsePage } from "../../src/content/html/parse.ts";
import { tidy } from "../../src/content/html/tidy.ts";
import { convert, ORIGIN } from "./convert.ts";

const DATED =
  '<meta property="og:type" content="article"><meta property="article:published_time" content="2025-05-01">';
const CROPS = "beans leeks kale peas onions radishes turnips squash chard garlic lettuce parsnips".split(" ");
const times = (count: number, part: (crop: string, place: number) => string) =>
  Array.from({ length: count }, (_, place) => part(CROPS[place % CROPS.length], place)).join("\n");
const prose = (count: number) =>
  times(
    count,
    (crop) =>
      `<p>The ${crop} went in late this year, since the ground stayed cold until May. Even so, most plots had a fair crop of ${crop} by August, the committee said.</p>`,
  );
const links = (count: number) =>
  `<ul>${times(count, (crop, place) => `<li><a href="/${place}">Menu ${crop}</a>`)}</ul>`;
const site = (body: string, head = "") =>
  `<title>A late spring</title>${head}<div class="top">${links(60)}</div><div class="page"><h1>A late spring</h1>${body}</div>
  <div class="footer">${links(30)}<p>© 2025 Plot News. All rights reserved.</p></div>`;
const teasers = `<div class="more"><h2>Related stories</h2>${times(6, (crop) => `<div class="card"><a href="/${crop}"><h3>Teaser on ${crop}</h3></a><p>Teaser: why ${crop} fail…</p></div>`)}</div>`;

test("a story keeps its every part, and loses what is around it", async () => {
  const story = `<div class="text"><p>Frost came twice.</p>${prose(4)}<h2 class="header-anchor">Who pays</h2>
    <p><a href="/a">The council denied it all on Friday.</a></p><figure><img src="/bed.jpg" alt="Bed"></figure>
    <pre><span class="comment"># water first</span><div>sow()</div></pre><ul><li>Rake<li>Hoe</ul>${prose(4)}<p>It is over.</p></div>`;
  const { content, warnings } = await convert(site(story + teasers, DATED));
  expect(content).toMatch(/^Frost came twice\..*It is over\.$/s);
  for (const part of [
    "## Who pays",
    "denied it all",
    `![Bed](${ORIGIN}/bed.jpg)`,
    "# water first\nsow()",
    "- Rake\n- Hoe",
  ]) {
    expect(content).toContain(part);
  }
  expect(warnings).toEqual([]);
});

test("a warning says how to get many comments that were left out", async () => {
  const comments = times(
    12,
    (crop) =>
      `<div class="comment"><a href="/u">Sam</a><p>Comment: my ${crop} did no better than that, and I gave them all the water and muck that anyone could have wished for, day after day.</p></div>`,
  );
  const html = site(
    `<div class="entry-content">${prose(8)}</div><div id="comments"><h2>12 comments</h2>${comments}</div>`,
    DATED,
  );
  const [main, whole] = [await convert(html), await convert(html, { isWhole: true })];
  expect([main.content.includes("Comment:"), main.warnings.map((text) => worded(text))]).toEqual([
    false,
    [expect.stringContaining("whole: true")],
  ]);
  expect([whole.content.match(/Comment:/g)?.length, whole.warnings]).toEqual([12, []]);
});

test.each([
  ["<figure><svg><text>Seed tray</text><text>Cold frame</text></svg></figure>", "Seed tray Cold frame"],
  ["<div>It thawed.</div>", "It thawed."],
  ["<div><blockquote>We lost it all.</blockquote></div>", "> We lost it all."],
  ["<div><math><msup><mi>m</mi><mn>2</mn></msup></math></div>", "$m^2$"],
  ["<div><ul><li>Rake<li>Hoe</ul></div>", "- Rake\n- Hoe"],
  ['<div><table><tr><th>Crop<th>Kg<tr><td><a href="#k">Kale</a><td>4</table></div>', "| Crop | Kg |"],
  ["<details><summary>Why?</summary><p>Rain.</p></details>", "Why?"],
])("a story keeps what stands between its paragraphs: %s", async (part, markdown) => {
  const { content } = await convert(site(`<div class="text">${prose(4)}${part}${prose(4)}</div>`, DATED));
  expect(content).toContain(markdown);
});

test.each([
  [
    "a grid of prices",
    `<div>${times(12, (crop) => `<div><h3><a href="/s">Seed of ${crop}</a></h3><div>£2</div></div>`)}</div>`,
    ["Seed of kale", "£2"],
  ],
  [
    "the name of a card whose description is kept",
    `<a href="/k"><div>Kale</div><p>${"It stands through the frost, and is the sweeter for it. ".repeat(3)}</p></a>`,
    ["Kale"],
  ],
  [
    "a table that the text leads to",
    "<div><table><tr><td>Week<td>Task<tr><td>One<td>Dig</table></div>",
    ["Week", "Dig"],
  ],
])("%s is kept although the model doubts it", (_name, part, texts) => {
  const { layout } = survey(parsePage(site(`<div>${prose(12)}</div>${part}`), ORIGIN, {}), "");
  if (!layout) throw new Error("The page is not judged.");
  const kept = choose(
    layout,
    Float32Array.from(layout.blocks, ({ length }) => (length > 100 ? 1 : 0.12)),
  );
  const keptTexts = layout.blocks.filter((_, row) => kept[row]).map(({ text }) => text);
  expect(keptTexts).toEqual(expect.arrayContaining(texts));
  expect(keptTexts).not.toContain("Menu kale");
});

test("a product keeps the stock and sizes in its order form", async () => {
  const form =
    "<form><div>£4.50</div><div>Only 2 left</div><div><select><option>Small<option>Large</select></div></form>";
  const { content } = await convert(site(form + prose(3), '<meta property="og:type" content="product">'));
  expect(content).toContain("£4.50\n\nOnly 2 left\n\nSmall / Large");
});

test("a thread keeps its short replies", async () => {
  const post = (text: string) =>
    `<div class="post"><div class="user"><a href="/u">sam</a></div><div class="message">${text}</div></div>`;
  const { content } = await convert(
    site(post(prose(3)) + post("<p>Use fleece.</p>") + post(prose(2)) + post("<p>Thanks!</p>")),
  );
  expect(content).toMatch(/Use fleece\..*Thanks!/s);
  expect(content).not.toContain("Menu");
});

test("a shop's list keeps each name and price", async () => {
  const cards = times(
    24,
    (crop, place) =>
      `<div class="product"><a href="/p${place}"><h3>Seed of ${crop}</h3></a><div class="price">£${place + 1}.50</div></div>`,
  );
  const { content } = await convert(site(`<div class="grid">${cards}</div>`));
  expect([content.match(/Seed of/g)?.length, content.match(/£\d+\.50/g)?.length, content.includes("Menu")]).toEqual([
    24,
    24,
    false,
  ]);
});

test("a table keeps all its cells", async () => {
  const table = `<table><tr><th>Crop<th>Rows${times(12, (crop, place) => `<tr><td><a href="/${crop}">${crop}</a><td>${place}`)}</table>`;
  const { content } = await convert(site(`<div class="text">${prose(3)}${table}${prose(3)}</div>`, DATED));
  expect(content.match(/^\| \[\w+\]\(\S+\) \| \d+ \|$/gm)).toHaveLength(12);
});

test("the trees ask only about features that exist", () => {
  const { layout } = survey(parsePage(site(prose(3)), ORIGIN, {}), "");
  if (!layout) throw new Error("The page is not judged.");
  const known = Object.keys({ ...ownColumns(layout), ...neighbourColumns(layout, judge(layout)) });
  expect(known).toEqual(expect.arrayContaining([...TREES.first, ...TREES.second].flatMap(({ features }) => features)));
});

const comment = (html: string) => `<li><article class="comment-body"><div>${html}</div></article>`;

test.each([
  ["names its body", "entry-content", `<h1>My view</h1>${prose(12)}<pre>sow()</pre><pre>reap()</pre>`, false],
  ["does not", "words", prose(12), true],
])("a short post that %s is not displaced by a long comment", async (_name, bodyClass, long, keepsComments) => {
  const post = `<article><h1>Notice</h1><div class="${bodyClass}"><p>The show is off.</p></div></article>`;
  const comments = `<div id="comments"><ol>${comment(long)}${comment("<p>A pity.</p>")}</ol></div>`;
  for (const menu of ["", `<nav>${links(90)}</nav>`]) {
    const { content, warnings } = await convert(`${menu}<main>${post}${comments}</main>`);
    expect(content).toContain("The show is off.");
    expect([content.includes("went in late"), warnings.length]).toEqual([keepsComments, keepsComments ? 0 : 1]);
  }
});

test.each([
  ["<aside>", "</aside>", "div"],
  ['<div id="sidebar">', "</div>", "div"],
  ['<div class="col-4">', "</div>", "main"],
])("a sidebar in %s has no say in how the content is judged", (open, close, holder) => {
  const chancesBeside = (sidebar: string) => {
    const figure = '<figure><img src="/a.jpg"><figcaption>The beds in May.</figcaption></figure>';
    const html = `<nav>${links(60)}</nav><${holder}><h1>Spring</h1>${prose(6)}${figure}${prose(6)}</${holder}>${open}${sidebar}${close}`;
    const page = parsePage(html, ORIGIN, {});
    tidy(page.body);
    return judge(survey(page, "Spring").layout as Layout);
  };
  expect(chancesBeside(links(30) + prose(3))).toEqual(chancesBeside(links(2)));
});

test.each([
  '<div role="alert">This version is no longer maintained.</div>',
  '<div id="outdated-warning">Diese Fassung wird nicht mehr gepflegt.</div>',
  '<aside class="md-banner">This is an unstable preview.</aside>',
])("a notice above a page or a manual heads its content: %s", async (notice) => {
  for (const head of ["", '<meta name="generator" content="Sphinx">']) {
    const { content } = await convert(`${head}${notice}<nav>${links(90)}</nav><main><h1>Spring</h1>${prose(4)}</main>`);
    expect(content).toStartWith(`> ${notice.replace(/<.*?>/g, "")}\n\n`);
  }
});

test("other banners stay out", async () => {
  const banners = '<div class="banner">Seeds are half price!</div><div role="alert">Your browser is outdated.</div>';
  const { content } = await convert(`${banners}<main><h1>Spring</h1>${prose(4)}</main>`);
  expect(content).not.toMatch(/half price|browser/);
});

test("a carousel's copy of a paragraph goes, and a paragraph that the text repeats stays", async () => {
  const slide = `<div class="slide">${prose(1)}</div>`;
  const count = async (html: string) => (await convert(site(html))).content.match(/The beans went/g)?.length;
  expect([await count(`<div>${prose(6)}${slide}</div>`), await count(`<div>${prose(6)}${prose(1)}</div>`)]).toEqual([
    1, 2,
  ]);
});

test("cards that are named as a menu are kept where they are most of a page", async () => {
  const cards = times(
    9,
    (crop) => `<a href="/${crop}"><h3>Advice</h3><p>How to get a heavy crop of ${crop} from a small plot</p></a>`,
  );
  const { content } = await convert(site(`${prose(2)}<div class="nav-cards">${cards}</div>`));
  expect(content.match(/heavy crop/g)).toHaveLength(9);
});

test("prose that dwarfs the content brings a warning, whatever its name", async () => {
  const { warnings } = await convert(
    `<main><h1>Spring</h1>${prose(2)}</main><footer>${prose(5)}</footer><footer>${prose(5)}</footer>`,
  );
  expect(warnings.map((text) => worded(text))).toEqual([expect.stringContaining("whole: true")]);
});
