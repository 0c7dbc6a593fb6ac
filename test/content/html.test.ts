import { expect, test } from "bun:test";
import { convert, fixture, ORIGIN } from "./convert.ts";

const SENTENCE = "The beans climbed the poles in a week, and by August they shaded the whole of the north bed.";

test("documentation keeps its structure and loses its boilerplate", async () => {
  const page = await convert(await fixture("guide.html"));
  expect(page).toMatchObject({ title: "Watering", contentType: "text/html", warnings: [] });
  expect(page.content.split("\n\n")).toEqual([
    `The timer opens each valve in turn. Read [about valves](${ORIGIN}/manual/valves) before you change the schedule.`,
    "## Install",
    "**Linux**",
    "```sh\n./install-timer\n```",
    "**Windows**",
    "```powershell\n.\\Install-Timer.ps1\n```",
    "```yaml\nbeds:\n  north: 20\n```",
    "> Drain the pipes before winter.",
    "## Pagination",
    "The log shows ten days at a time.",
    "| Bed | Minutes |\n| --- | --- |\n| North | 20 |",
    `![The timer](${ORIGIN}/manual/v2/img/timer.png)`,
  ]);
});

test("an article is its story alone, on any site", async () => {
  const html = await fixture("story.html");
  const page = await convert(html);
  expect(page.title).toBe("Ferry returns after repairs");
  expect(page.content).toMatch(/^The island ferry.*added again\.$/s);
  expect(await convert(html, { url: "https://github.com/a/b/issues/1" })).toEqual(page);
});

test("a thread keeps every post", async () => {
  const posts = [30, 1, 1].map((length, index) => `<article><p>Post ${index}. ${SENTENCE.repeat(length)}</article>`);
  expect((await convert(`<main>${posts.join("")}</main>`)).content.match(/Post \d/g)).toHaveLength(3);
});

test("a listing keeps its entries, even if it calls itself an article", async () => {
  const entries = Array.from({ length: 60 }, (_, index) => `<li><a href="/${index}">Seed packet number ${index}</a>`);
  const html = `<meta property="og:type" content="article"><div><h1>Seeds</h1><p>${SENTENCE.repeat(6)}</div>
    <div><div><ul>${entries.join("")}</ul></div></div>`;
  expect((await convert(html)).content.match(/Seed packet/g)).toHaveLength(60);
});

test("a page of nothing but navigation keeps it", async () => {
  const html = `<main><nav>${'<a href="/x">A chapter of the book</a>'.repeat(20)}</nav></main>`;
  expect((await convert(html)).content).toContain(`[A chapter of the book](${ORIGIN}/x)`);
});

test("streamed parts take their places", async () => {
  const html = `<main><p>${SENTENCE}</p><!--$?--><template id="B:0"></template>Loading<!--/$--><p>Last</p></main>
    <div hidden id="S:0"><p>Late</p></div>`;
  expect((await convert(html)).content).toBe(`${SENTENCE}\n\nLate\n\nLast`);
});

test.each([
  ['<div id="root"></div><script src="app.js"></script>', /JavaScript/],
  ["<noscript>Please enable JavaScript.</noscript><p>Allotment", /JavaScript/],
  ['<meta http-equiv="refresh" content="0; url=/new">', /forwards to https:\/\/plot\.test\/new/],
  ["", /no text/],
])("a shell says where its content is: %j", async (html, warning) => {
  expect((await convert(html)).warnings).toEqual([expect.stringMatching(warning)]);
});

test.each([
  ["many elements", `<nav>Menu</nav>${"<p>word</p>".repeat(80_000)}`, 80_000],
  ["deep nesting", "<div>word ".repeat(20_000), 20_000],
  ["unclosed formatting", Array.from({ length: 3000 }, (_, index) => `<p><b id=${index}>word</p>`).join(""), 3000],
])("a page with %s keeps every word", async (_name, html, words) => {
  const { content, warnings } = await convert(html);
  expect([content.match(/word/g)?.length, content.includes("Menu")]).toEqual([words, false]);
  expect(warnings).toEqual([]);
});

test("links are absolute and unique, navigation included", async () => {
  expect((await convert(await fixture("guide.html"), { form: "links" })).content.split("\n")).toEqual([
    `- [Plot Manual](${ORIGIN}/)`,
    `- [Sowing](${ORIGIN}/manual/v2/sowing)`,
    `- [Depth](${ORIGIN}/manual/v2/sowing#depth)`,
    `- [Pruning](${ORIGIN}/manual/v2/pruning)`,
    `- [Frost cover](${ORIGIN}/manual/v2/frost)`,
    `- [about valves](${ORIGIN}/manual/valves)`,
    `- [Suggest a change](${ORIGIN}/edit)`,
  ]);
});

test("raw is the decoded source", async () => {
  const html = '<meta charset="windows-1252"><p>café';
  expect((await convert(Buffer.from(html, "latin1"), { form: "raw" })).content).toBe(html);
});
