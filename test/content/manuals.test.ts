import { expect, test } from "bun:test";
import { convert } from "./convert.ts";

const PROSE = "Turn the heap once a week, and water it whenever the middle feels dry. ".repeat(6).trim();
const MENU = '<ul><li><a href="/x">A chapter of the manual</a></ul>'.repeat(20);

async function contentOf(html: string): Promise<string> {
  return (await convert(html)).content;
}

test.each([
  "<p>Next: <a href=c rel=next>Mulch</a>, Up: <a href=i rel=up>Soil</a></p>",
  "<table><tr><th colspan=2>Compost<tr><td><a accesskey=p href=a>Back</a><td><a accesskey=n href=c>On</a></table>",
])("a pager goes without being named: %j", async (pager) => {
  expect(await contentOf(`${pager}<p>${PROSE}</p>${pager}`)).toBe(PROSE);
});

test("a chapter keeps the list of its pages, but not that of its own sections", async () => {
  const page = (list: string): string => `<h1>Soil</h1><p>${PROSE}</p><div class=toc>${list}</div>`;
  expect((await contentOf(page(MENU))).match(/A chapter/g)).toHaveLength(20);
  expect(await contentOf(page(MENU.replaceAll("/x", "#x")))).toBe(PROSE);
});

test("a card keeps its header, and a request for a rating goes", async () => {
  const content = await contentOf(`<p>${PROSE}</p><a href=c><header>Mulch</header></a><div>Is this page useful?</div>`);
  expect(content).toMatch(/\[Mulch\]\(\S+\)$/);
});

test("a sentence that leads to the next page stays", async () => {
  expect(await contentOf(`<p>${PROSE}<p>Then read <a rel=next href=c>Mulch</a>.`)).toContain("Then read");
});

test.each([
  ["a menu styled like the content", `<div class=col>${MENU}</div><div class=col><h1>Compost</h1><p>${PROSE}</div>`],
  [
    "a menu beside an h2 title",
    `<title>Compost | Plot</title><div>${MENU}</div><div><h2>Compost</h2><p>${PROSE}</div>`,
  ],
  ["a logo in a heading", `<div><h1><a href="/">Plot</a></h1></div><div><h1>Compost</h1><p>${PROSE}</div>`],
])("a page without landmarks loses %s", async (_name, html) => {
  expect(await contentOf(html)).toBe(PROSE);
});

test.each([
  `<div role=table><div role=row><span role=columnheader>Bed</span><span role=columnheader>Crop</span></div>
    <div role=rowgroup><div role=row><div role=cell>North</div><div role=cell>Kale</div></div></div></div>`,
  "<div><div class=table-header>Bed</div><div class=table-header>Crop</div><div>North</div><div>Kale</div></div>",
])("a table of other elements keeps its rows: %#", async (html) => {
  expect(await contentOf(html)).toBe("| Bed | Crop |\n| --- | --- |\n| North | Kale |");
});

test.each([
  `<div><input type=radio id=a><input type=radio id=b><div><label for=a>Clay</label><label for=b>Sand</label></div>
    <div><div>Add grit.</div><div>Add peat.</div></div></div>`,
  `<ul class="nav nav-tabs"><li><a href="#a">Clay</a><li><a href="#b">Sand</a></ul>
    <div class=tab-pane id=a>Add grit.</div><div class=tab-pane id=b>Add peat.</div>`,
])("each panel follows its tab's label: %#", async (html) => {
  expect(await contentOf(html)).toBe("**Clay**\n\nAdd grit.\n\n**Sand**\n\nAdd peat.");
});

test("groups of tabs that share ids keep their own labels", async () => {
  const group = (text: string): string =>
    `<div><div role=tablist><a role=tab aria-controls=a>Clay</a></div><div role=tabpanel id=a>${text}</div></div>`;
  expect(await contentOf(group("Dig.") + group("Rake."))).toBe("**Clay**\n\nDig.\n\n**Clay**\n\nRake.");
});

test("an accordion that calls itself a list of tabs keeps its panels", async () => {
  const html = `<p>${PROSE}</p><div role=tablist><h3 role=tab>Clay</h3><div role=tabpanel>Add grit.</div></div>`;
  expect(await contentOf(html)).toEndWith("### Clay\n\nAdd grit.");
});

test("menus do not hide that a script writes the content", async () => {
  const shell = `<nav>${MENU}</nav><div id=app></div><script src=app.js></script>`;
  expect((await convert(shell)).warnings).toEqual([expect.stringContaining("JavaScript")]);
  expect((await convert(`${shell}<p>${PROSE}`)).warnings).toEqual([]);
});

test("a short page without landmarks loses its sidebar", async () => {
  const html = "<div><h1>Berth</h1><p>A place.</p></div><div class=col-sidebar><h3>Settings</h3><p>Theme</p></div>";
  expect(await contentOf(html)).toBe("A place.");
});

test("so does one whose columns stand in a box", async () => {
  const columns = `<div><h1>Berth</h1><p>${PROSE}</p></div><div class=col-sidebar><h3>Settings</h3></div>`;
  expect(await contentOf(`<p>Docs</p><div>${columns}</div>`)).toBe(PROSE);
});

test.each([
  ["<a href=a><span>Firing</span></a><span>All stages.</span>", "[Firing]() All stages."],
  ["<code><a href=a>clone</a>, <a href=b>wait</a></code>", "[`clone`](), [`wait`]()"],
  [
    "<div><h2>Kiln <button>Copy path</button></h2></div><details class=toggle open><p>Hot.</details>",
    "## Kiln\n\nHot.",
  ],
  [
    '<pre><div class="ec-line ins"><div>a</div></div><div class=ec-line><div>\n</div></div><div class=ec-line><div>b</div></div></pre>',
    "```\n+a\n\n b\n```",
  ],
])("a generator's markup reads as it shows: %s", async (html, markdown) => {
  expect((await contentOf(html)).replace(/\(http[^)]*\)/g, "()")).toBe(markdown);
});

test("a lead just before the main landmark is kept", async () => {
  const html = `<div><header><h1>Compost</h1><p>Rot is good.</p></header><main><p>${PROSE}</p></main></div>`;
  expect(await contentOf(html)).toBe(`Rot is good.\n\n${PROSE}`);
});
