import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { convert, ORIGIN } from "./convert.ts";

const wants = { anchors: true, sections: true, links: true };
const MANUAL = `<title>Beds</title><main><h1 id="beds">Beds</h1><p>Read <a href="/first">this</a> first.</p>
  <section id="s-dig"><span id="old-dig"></span><span id="dig"></span><span id="index-1"></span>
    <h2>Dig<a class="headerlink" href="#dig">¶</a></h2><p><img src="/spade.png" alt="Spade"></p><p id="depth">Go <a href="/deep">deep</a>.</p>
    <h3 id="clay">Clay</h3><div class="note"><h3 class="title">Note</h3><p>It sticks.</p></div></section>
  <a name="sow"></a><h2>Sow<a class="sr-only" id="sowing" href="#sow">Link to this</a></h2>
  <dl><dt id="drill" class="sig">drill(<em>row</em>, *, <a href="/int">wide</a>)</dt><dt id="furrow">furrow</dt><dd>Draws a line.</dd><dd>Or two.</dd>
    <dt><a id="cover"></a>cover</dt><dd>Hides it.</dd></dl></main><footer id="legal">No rights</footer>`;

describe.each(["markdown", "plain"] as const)("as %s", (form) => {
  const read = async () => {
    const page = await convert(MANUAL, { form, wants });
    const part = (anchor: string) =>
      page.content.slice(page.sections.get(anchor)?.start, page.sections.get(anchor)?.end);
    return { ...page, part };
  };

  test("headings have their places, and the anchors that the page itself links to", async () => {
    const { headings, content } = await read();
    expect(
      headings.map(({ title, level, anchor, start }) => [title, level, anchor, content.slice(start, start + 6)]),
    ).toEqual([
      ["Dig", 2, "dig", "## Dig"],
      ["Clay", 3, "clay", "### Cl"],
      ["Sow", 2, "sow", "## Sow"],
      ["drill(row, *, wide)", 7, "drill", "`drill"],
      ["furrow", 7, "furrow", "furrow"],
      ["cover", 7, "cover", "cover\n"],
    ]);
  });

  test("an anchor names its section, up to the next heading of that level", async () => {
    const { part, sections, content } = await read();
    for (const anchor of ["s-dig", "old-dig", "dig"]) expect(part(anchor)).toMatch(/^## Dig\n.*> It sticks\.$/s);
    expect(part("clay")).toBe("### Clay\n\n> **Note**\n>\n> It sticks.");
    expect(part("depth")).toMatch(/^Go .*It sticks\.$/s);
    expect([sections.get("depth")?.title, part("sowing"), part("beds")]).toEqual(["Dig", part("sow"), content]);
  });

  test("a term's anchor names its definition", async () => {
    const { part } = await read();
    expect(part("drill")).toBe("`drill(row, *, wide)`\n\nfurrow\n\nDraws a line.\n\nOr two.");
    expect(part("cover")).toBe("cover\n\nHides it.");
  });
});

test("an anchor outside the main content is found in the whole page", async () => {
  const [main, whole] = [await convert(MANUAL, { wants }), await convert(MANUAL, { wants, isWhole: true })];
  expect([main.sections.has("legal"), main.facts?.anchors.has("legal")]).toEqual([false, true]);
  expect(whole.content.slice(whole.sections.get("legal")?.start)).toBe("No rights");
});

test.each([
  ['<p>a <a href="/x"><b>b</b></a> <img src="/i" alt="c"> d', "a **b** d"],
  ['<p>a</p><p><a href="/x"><img src="/i"></a> <img src="/j"></p><p>b</p><img src="/k">', "a\n\nb"],
  ['<ul><li>a<li><img src="/i"><li><img src="/j"> b</ul>', "- a\n- b"],
  ['<table><tr><th>a<th>b<tr><td>c<td><img src="/i" alt="Yes"></table>', "| a | b |\n| --- | --- |\n| c | Yes |"],
  ["<pre>[a](b)</pre>", "```\n[a](b)\n```"],
])("plain Markdown of %s", async (html, plain) => {
  expect((await convert(html, { form: "plain" })).content).toBe(plain);
});

test("served Markdown has headings, sections, links and a plain form", async () => {
  const text =
    '---\ntitle: Beds\n---\n# Beds\n\n## Dig `deep`\n[![i](i.png)](big) [a](c.md "C") `[no](no)`\n```\n# no\n```\n\nSow\n---\nb\n## Sow {#again}\n';
  const page = await convert(text, { contentType: "text/markdown", wants });
  expect(page.headings.map(({ anchor, level }) => `${level} ${anchor}`)).toEqual([
    "1 beds",
    "2 dig-deep",
    "2 sow",
    "2 again",
  ]);
  expect(page.content.slice(page.sections.get("sow")?.start, page.sections.get("sow")?.end)).toBe("Sow\n---\nb");
  expect(page.links.map(({ start, end, url }) => [text.slice(start, end), url])).toEqual(
    ["big", "i.png", "c.md"].map((href) => [href, `${ORIGIN}/a/${href}`]),
  );
  expect((await convert(text, { contentType: "text/markdown", form: "plain" })).content).toContain(
    "`deep`\na `[no](no)`\n",
  );
});

test("in any markup, every place is where it says, and plain keeps every word", async () => {
  const names = "p div ul li table tr td th a b i code pre h2 h3 blockquote dl dt dd sup".split(" ");
  const tag = fc.constantFrom(
    ...names.flatMap((name) => [`<${name}>`, `</${name}>`]),
    "<a href=/x>",
    "<img src=/i>",
    "<br>",
    "<p id=p>",
  );
  const property = fc.asyncProperty(
    fc.array(fc.tuple(tag, fc.boolean()), { maxLength: 40, size: "max" }),
    async (parts) => {
      const html = parts.map(([markup, hasText], index) => markup + (hasText ? `w${index}w` : "")).join("");
      const [page, plain] = await Promise.all(
        (["markdown", "plain"] as const).map((form) => convert(html, { form, wants, isWhole: true })),
      );
      for (const { start, end, url } of page.links) expect(page.content.slice(start, end)).toBe(url);
      for (const { content, headings } of [page, plain]) {
        expect(content.match(/w\d+w/g)?.sort()).toEqual(html.match(/w\d+w/g)?.sort());
        for (const { start, level } of headings) if (level < 7) expect(content.slice(start)).toMatch(/^[-> ]*#{2,3} /);
      }
      expect(plain.content).not.toContain(ORIGIN);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});
