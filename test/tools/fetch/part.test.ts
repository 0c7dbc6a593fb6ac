import { expect, test } from "bun:test";
import { sizeAsJson } from "../../../src/base/limits.ts";
import { fetchPage } from "../../../src/tools/fetch/tool.ts";
import { runBinary } from "../../support/binary.ts";
import { pdfOf } from "../../support/pdf.ts";
import { openScout } from "../../support/scout.ts";
import { htmlPage, type Route, series, serveSite } from "../../support/site.ts";
import { filler, page } from "../ask/site.ts";

const chapter = (name: string) =>
  `<h2 id="${name}">Chapter ${name}</h2><p>${filler(name, 150)}.</p><h3 id="${name}-log">Log</h3><p>Shelf ${name} is in <a href="/log">the log</a>.</p>`;
const MANUAL = page(
  "Manual",
  `${series("c", 12).map(chapter).join("")}<h2 id="über uns">Cooling</h2><p>${filler(1, 300)}.</p><p>The kiln cools for 37 hours.</p>` +
    '<dl><dt id="kiln.open_door"><code>open_door()</code></dt><dd>Opens it.</dd><dt id="kiln.shut_door"><code>shut_door()</code></dt><dd>Undoes open_door().</dd></dl>',
);

async function open(routes: Record<string, Route> = { "/m": MANUAL }) {
  const [site, scout] = [await serveSite(routes), openScout()];
  const reply = (path: string, args = {}) => scout.ok("fetch", { url: site.origin + path, ...args });
  return {
    site,
    reply,
    read: async (path: string, args = {}) => (await reply(path, args)).data,
    error: (path: string, args = {}) => scout.error("fetch", { url: site.origin + path, ...args }),
    [Symbol.dispose]() {
      site.close();
      scout[Symbol.dispose]();
    },
  };
}

test.each(["/m", "/m#c3"])("a query on %s gives the same with plain, and keeps the labels of links", async (path) => {
  using web = await open();
  const { content } = await web.read(path, { query: "shelf c3", plain: true });
  expect(content).toContain("Shelf c3 is in the log.");
  expect(content).toBe((await web.read(path, { query: "shelf c3" })).content);
});

test("a fragment gives its section with what is under it, or its definition, from one download", async () => {
  using web = await open();
  const section = await web.read("/m#c3", { plain: true });
  expect(section.content).toBe(`## Chapter c3\n\n${filler("c3", 150)}.\n\n### Log\n\nShelf c3 is in the log.`);
  expect(section).toMatchObject({
    section: "Chapter c3",
    total_length: section.content.length,
    next_start_index: null,
  });
  expect(section.page_length).toBe((await web.read("/m", { plain: true })).total_length);
  expect((await web.read("/m#kiln.open_door")).content).toMatch(/^.*open_door\(\).*\s+.*Opens it\.$/);
  expect((await web.read("/m#%C3%BCber%20uns:~:text=kiln")).section).toBe("Cooling");
  expect(web.site.hits("/m")).toBe(1);
});

test("an unknown fragment gives the page and names like anchors; the top, routes and directives are ignored", async () => {
  using web = await open();
  const { total_length } = await web.read("/m");
  const unknown = await web.reply("/m#OPEN-DOOR");
  expect([unknown.data.total_length, unknown.meta.warnings]).toEqual([
    total_length,
    [expect.stringContaining("It has #kiln.open_door.")],
  ]);
  for (const fragment of ["#", "#top", "#/route", "#!/route", "#:~:text=kiln"]) {
    const { data, meta } = await web.reply(`/m${fragment}`);
    expect([data.total_length, data.section, meta.warnings]).toEqual([total_length, undefined, []]);
  }
});

test("a section is found outside the main content, and where the server's Markdown lacks its anchor", async () => {
  const html = htmlPage(
    `<main><h2 id="s1">Wedging</h2><p>${filler(1, 200)}</p></main><footer><h2 id="hours">Hours</h2><p>Nine to five.</p></footer>`,
  );
  using web = await open({
    "/both": (request, response) =>
      request.headers.accept?.includes("markdown")
        ? response
            .writeHead(200, { "content-type": "text/markdown", vary: "accept" })
            .end("## Wedging\n\nIn Markdown.\n")
        : response.writeHead(200, { ...html.headers, vary: "accept" }).end(html.body),
  });
  expect((await web.read("/both#wedging")).content).toContain("In Markdown.");
  expect((await web.read("/both#s1")).section).toBe("Wedging");
  expect((await web.read("/both#hours")).content).toBe("## Hours\n\nNine to five.");
});

test("a query gives the best passages under their headings and addresses, within any max_length", async () => {
  using web = await open();
  const { origin } = web.site;
  expect((await web.read("/m", { query: "where is shelf c7?" })).content).toStartWith(
    `## Chapter c7 > Log\n${origin}/m#c7-log\n\nShelf c7 is in the log.`,
  );
  expect((await web.read("/m", { query: "open_door" })).content.split("\n")[1]).toBe(`${origin}/m#kiln.open_door`);
  for (const max_length of [250, 600, 5000]) {
    const { content, next_start_index } = await web.read("/m", { query: "how many hours does it cool", max_length });
    expect([content.includes("37 hours"), content.length <= max_length, next_start_index]).toEqual([true, true, null]);
  }
  expect((await web.read("/m#c2", { query: "shelf" })).content.match(/Shelf \w+/g)).toEqual(["Shelf c2"]);
});

test("a query's code is whole where it fits, and marked where it does not", async () => {
  const code = series("step-", 300).join("\n");
  const body = `## Firing\n\n\`\`\`\nlight the burner\n${code}\n\`\`\``;
  using web = await open({ "/a.md": { headers: { "content-type": "text/markdown" }, body } });
  expect((await web.read("/a.md", { query: "burner" })).content).toEndWith(`burner\n${code}\n\`\`\``);
  expect((await web.read("/a.md", { query: "burner", max_length: 1000 })).content).toEndWith("\n```\n\n…");
});

test("a query that names a long section gets its beginning first", async () => {
  const body = `## Glaze a pot\n\nDip it. ${filler(1, 120)}\n\nThe glaze is wet. ${filler(2, 120)}\n\n## Prices\n\nA pot is dear.`;
  using web = await open({ "/a.md": { headers: { "content-type": "text/markdown" }, body } });
  expect((await web.read("/a.md", { query: "how to glaze a pot", max_length: 1800 })).content).toContain("Dip it.");
});

test("HTML in served Markdown gives anchors, and loses its addresses with plain", async () => {
  const body = [
    '<a name="first"></a>\n## Clay',
    'See <a href="/shop" title="Buy">the <b>shop</b></a> <a href="/ci"><img alt="CI" src="/ci.svg"></a> or `<a href="/x">x</a>`.',
    '## Glaze <a id="second"></a>',
    'Dip it.\n\n<span id="third"></span>Dry it.',
    "## Kiln",
  ].join("\n\n");
  using web = await open({ "/a.md": { headers: { "content-type": "text/markdown" }, body } });
  expect((await web.read("/a.md#first", { plain: true })).content).toBe(
    '## Clay\n\nSee the <b>shop</b> or `<a href="/x">x</a>`.',
  );
  expect((await web.read("/a.md#second")).content).toStartWith("## Glaze");
  expect((await web.read("/a.md#third")).content).toBe('<span id="third"></span>Dry it.');
});

test("a query works on PDF, Markdown and text", async () => {
  const typed = (type: string, body: string | Uint8Array) => ({ headers: { "content-type": type }, body });
  using web = await open({
    "/a.pdf": typed("application/pdf", pdfOf([{ content: "BT /F 12 Tf 20 700 Td (Porcelain costs more) Tj ET" }])),
    "/a.md": typed("text/markdown", `## Clay\n\n${filler(1)}\n\n## Prices\n\n[Porcelain](/p) costs more`),
    "/a.txt": typed("text/plain", `${filler(1, 600)}\n\nPorcelain costs more`),
  });
  for (const path of ["/a.pdf", "/a.md", "/a.txt"]) {
    const { content } = await web.read(path, { query: "porcelain" });
    expect([content.endsWith("Porcelain costs more"), content.length < 1300]).toEqual([true, true]);
  }
});

test("a cut first piece, and a query without a match, give headings that lead to their sections", async () => {
  using web = await open({ "/m": MANUAL, "/long": page("Long", series("c", 300).map(chapter).join("")) });
  const none = await web.reply("/m", { query: "zeppelin" });
  expect([none.data.content, none.meta.warnings]).toEqual(["", [expect.stringContaining("No passage")]]);
  const first = await web.read("/m");
  expect(none.data.headings).toEqual(first.headings);
  for (const { title, start_index } of first.headings)
    expect((await web.read("/m", { start_index, max_length: 30 })).content).toContain(title);
  expect(fetchPage.text?.(first, [])).toContain(`## Chapter c1 (#c1, ${first.headings[2].start_index})`);
  expect((await web.read("/m", { start_index: 10 })).headings).toBeUndefined();
  const { headings } = await web.read("/long");
  expect([sizeAsJson(headings) <= 2048, new Set(headings.map(({ level }: { level: number }) => level))]).toEqual([
    true,
    new Set([2]),
  ]);
  expect(headings.at(-1).anchor).toMatch(/^c2\d\d$/);
});

test("an immediate refresh is a redirect: robots.txt applies, and a loop ends", async () => {
  const refresh = (to: string, seconds = 0) =>
    htmlPage("<p>Moved.</p>", `<meta http-equiv="refresh" content="${seconds}; url=${to}">`);
  using web = await open({
    "/robots.txt": "User-agent: *\nDisallow: /secret\n",
    "/m": MANUAL,
    "/old": refresh("/m"),
    "/slow": refresh("/m", 10),
    "/a": refresh("/b"),
    "/b": refresh("/a"),
    "/sly": refresh("/secret"),
  });
  expect(await web.read("/old#c1")).toMatchObject({ url: `${web.site.origin}/m`, section: "Chapter c1" });
  expect((await web.read("/slow")).content).toBe("Moved.");
  expect([(await web.error("/a")).details.reason, (await web.error("/sly")).details.reason]).toEqual([
    "redirect",
    "robots_disallowed",
  ]);
});

test("forms that exclude each other are refused", async () => {
  using web = await open();
  expect((await web.error("/m", { raw: true, query: "kiln" })).message).toStartWith("raw and query exclude each other");
  expect((await web.error("/m", { links: true, plain: true })).message).toStartWith(
    "links and plain exclude each other",
  );
});

test("the command says how to get what --max-length has cut", async () => {
  using site = await serveSite({ "/": { headers: { "content-type": "text/plain" }, body: "0123456789" } });
  expect(await runBinary(["fetch", site.origin, "--max-length", "4"])).toMatchObject({
    stdout: "0123\n",
    stderr: "6 of 10 characters remain. Go on with --start-index 4.\n",
    status: 0,
  });
});
