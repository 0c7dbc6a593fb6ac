// What a page shows only after a click, or beside its text, is kept, and kept apart.
import { expect, test } from "bun:test";
import { convert } from "./convert.ts";

const PROSE = "Turn the heap once a week, and water it whenever the middle feels dry. ".repeat(6).trim();

async function contentAfterProse(html: string): Promise<string> {
  return (await convert(`<main><p>${PROSE}</p>${html}</main>`)).content.replace(PROSE, "").trim();
}

test.each([
  "<dl><dt><button aria-expanded=false aria-controls=a>Why?</button><dd id=a hidden>Rain.</dl>",
  "<div><button>Why?</button><div aria-hidden=true>Rain.</div></div>",
  '<div><div>Why?</div><div style="display: none">Rain.</div></div>',
  "<div><button aria-expanded=false>Why?</button><div><div class=hidden><p>Rain.</div></div></div>",
  "<div><div><button><span>Why?</span><svg></svg></button></div><div hidden role=region>Rain.</div></div>",
  "<details><summary>Why?</summary><div hidden>Rain.</div></details>",
])("a folded answer is kept with its question: %s", async (html) => {
  expect(await contentAfterProse(html)).toBe("Why?\n\nRain.");
});

test.each([
  "<button aria-expanded=false>Care</button><div hidden>Oil it.</div>",
  "<button aria-expanded=false aria-controls=c>Care</button><div id=c>Oil it.</div>",
  "<button data-bs-toggle=collapse>Care</button><div class=collapse>Oil it.</div>",
  '<div class=accordion-item><div>Care</div><div style="display:none">Oil it.</div></div>',
])("so is a folded section with its name: %s", async (html) => {
  expect(await contentAfterProse(html)).toBe("Care\n\nOil it.");
});

test.each([
  '<button aria-expanded=false>Menu</button><ul hidden><li><a href="/a">Seeds</a></ul>',
  "<button aria-expanded=false aria-haspopup=listbox>Sort</button><div hidden>Newest</div>",
  "<button aria-expanded=false>Find</button><div hidden>Word <input></div>",
  "<div>Was this helpful?</div><div hidden>Thank you!</div>",
  "<button>Send</button><div hidden>It has been sent.</div>",
])("menus, forms and messages stay hidden: %s", async (html) => {
  expect(await contentAfterProse(html)).toBe("");
});

test.each([
  "<div><div class=tabs><input type=radio><label>Clay</label><input type=radio><label>Sand</label></div><div><div>Grit.</div><div>Peat.</div></div></div>",
  "<div class=tabs><div><label><input type=radio>Clay</label><label><input type=radio>Sand</label></div><div>Grit.</div><div>Peat.</div></div>",
  "<div><input type=radio><input type=radio><ul><li><label>Clay</label><li><label>Sand</label></ul><div>Grit.</div><div>Peat.</div></div>",
  "<div role=tablist><input type=radio role=tab aria-label=Clay><div role=tabpanel>Grit.</div><input type=radio role=tab aria-label=Sand><div role=tabpanel>Peat.</div></div>",
])("tabs made of radio buttons label their panels: %#", async (html) => {
  expect(await contentAfterProse(html)).toBe("**Clay**\n\nGrit.\n\n**Sand**\n\nPeat.");
});

test.each([
  [
    "the choices of a form",
    "<div><div><input type=radio><label>Yes</label><input type=radio><label>No</label></div><p>One.<p>Two.</div>",
    "Yes No\n\nOne.\n\nTwo.",
  ],
  [
    "tabs that filter one panel",
    "<div role=tablist><button role=tab aria-controls=p>All</button><button role=tab aria-controls=p>Old</button></div><div role=tabpanel id=p>Kale</div>",
    "Kale",
  ],
  ["ruby", "<p><ruby>東<rp>(<rt>とう<rp>)</rp>京<rt>きょう</ruby>へ", "東京(とうきょう)へ"],
  ["ruby in Latin letters", "<p><ruby>北<rt>běi</rt>京<rt>jīng</rt></ruby>", "北京(běi jīng)"],
  ["a badge in a heading", "<h3><code class=api-flag>Optional</code><span>depth</span></h3>", "### `Optional` depth"],
  [
    "changed lines",
    '<pre><span class=line>a</span>\n<span class="line diff remove">b</span>\n<span class="line diff add">c</span></pre>',
    "```\n a\n-b\n+c\n```",
  ],
  ["a signature in a box", "<div class=tsd-signature>dig(<br>&nbsp;a)</div>", "```\ndig(\n a)\n```"],
  ["sections laid out as a list", "<ul><li><section><h2>Fields</h2><p>None.</section></ul>", "## Fields\n\nNone."],
  ["a footnote", "<ol><li class=anchorTargetStickyNavbar_x><p>Twice a day.</ol>", "1. Twice a day."],
])("%s", async (_name, html, markdown) => {
  expect(await contentAfterProse(html)).toBe(markdown);
});
