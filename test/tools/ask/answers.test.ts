import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import { sizeAsJson } from "../../../src/base/limits.ts";
import { pdfOf } from "../../support/pdf.ts";
import type { Json } from "../../support/scout.ts";
import { htmlPage, series } from "../../support/site.ts";
import { FACT, filler, firing, home, open, page, pottery, QUESTION } from "./site.ts";

const withHome = (routes: Record<string, ReturnType<typeof page>>) => ({ "/": home(Object.keys(routes)), ...routes });
const text = (type: string, body: string) => ({ headers: { "content-type": type }, body });

test("a result is the passage without link addresses, and fetch gives its section", async () => {
  using web = await open(pottery(20));
  const { data, meta } = await web.ask();
  const url = `${web.site.origin}/firing#cooling`;
  expect(data.results).toEqual([
    { url, title: "Firing", heading: "Cooling", text: `${FACT} See the log.`, score: expect.any(Number) },
  ]);
  expect([data.pages_indexed, meta.coverage.complete, meta.warnings]).toEqual([22, true, []]);
  expect((await web.scout.ok("fetch", { url })).data.section).toBe("Cooling");
});

test("no match gives no results, and a question is never query syntax", async () => {
  using web = await open(pottery(3));
  for (const question of ["zeppelin", "???", "what is a zeppelin for?"]) {
    const { data, meta } = await web.ask(question);
    expect([data.results, meta.warnings]).toEqual([[], [expect.stringContaining("not in the 5 pages")]]);
  }
  for (const question of ['kiln" OR', "NEAR(kiln*", "text:kiln ^ -{x}", "kiln\0'; DROP TABLE pages --"]) {
    expect(await web.paths(question)).toEqual(["/firing#cooling"]);
  }
});

test("an identifier is found whole, in parts, and in another style", async () => {
  using web = await open(
    withHome({
      "/a": page("A", "<p>Set <code>max_glaze_depth</code> to two.</p>"),
      "/b": page("B", "<p>The depth of the max dial has no bearing on a glaze.</p>"),
      "/c": page("C", "<p>Build a <code>KilnSchedule</code> first.</p>"),
    }),
  );
  for (const question of ["max_glaze_depth", "maxGlazeDepth", "--max-glaze-depth", "max glaze depth"]) {
    expect((await web.paths(question))[0]).toBe("/a");
  }
  for (const question of ["kilnschedule", "kiln schedules"]) expect(await web.paths(question)).toEqual(["/c"]);
});

test("Chinese, Japanese, Korean and accented words are found", async () => {
  using web = await open(
    withHome({
      "/a": page("A", "<p>窯は開ける前に三十七時間ほど冷却します。</p>"),
      "/b": page("B", "<p>请先安装数据库，然后启动服务器。</p>"),
      "/c": page("C", "<p>가마는 열기 전에 천천히 식힙니다.</p>"),
      "/d": page("D", "<p>Le four refroidit à l’écart.</p>"),
    }),
  );
  const asked = {
    冷却の時間はどのくらいですか: ["/a"],
    窯: ["/a"],
    "如何安装数据库？": ["/b"],
    가마: ["/c"],
    ecart: ["/d"],
    据说: [],
  };
  for (const [question, paths] of Object.entries(asked))
    expect([question, await web.paths(question)]).toEqual([question, paths]);
});

test("a word is found by its synonym, but ranks first by itself", async () => {
  using web = await open(
    withHome({ "/a": page("A", "<p>Drop the shelf.</p>"), "/b": page("B", "<p>Remove the shelf.</p>") }),
  );
  expect(await web.paths("remove a shelf")).toEqual(["/b", "/a"]);
});

test("copies in other versions come last, and translations not at all, unless the question names theirs", async () => {
  using web = await open(
    withHome({
      "/v1/firing": firing("The kiln cools for 12 hours, and a cool kiln is safe."),
      "/v2/firing": firing(),
      "/de/v2/firing": firing("Der kiln muss 37 Stunden ruhen."),
      "/v2/shelves": page("Shelves", `<p>Shelves cool in the kiln. ${filler(1)}</p>`),
    }),
  );
  expect(await web.paths()).toEqual(["/v2/firing#cooling", "/v2/shelves", "/v1/firing#cooling"]);
  expect((await web.paths(`${QUESTION} In v1.`))[0]).toBe("/v1/firing#cooling");
  expect((await web.paths("kiln cooling, in German"))[0]).toBe("/de/v2/firing#cooling");
});

test("a translation stands for its page only if it has more of the question, and not for being shorter", async () => {
  const notes = Object.fromEntries(["a", "b", "c", "d", "e", "f"].map((name) => [`/${name}`, page(name)]));
  using web = await open(
    withHome({
      ...notes,
      "/firing": page("Firing", `<p>Call openKiln when it is cold. ${filler(1, 150)}</p>`),
      "/de/firing": page("Brennen", "<p>Die Funktion openKiln ist für den kalten Ofen.</p>"),
    }),
  );
  expect([await web.paths("openKiln"), await web.paths("openKiln Ofen")]).toEqual([["/firing"], ["/de/firing"]]);
});

test("a passage comes once, from the page and not from its twin, its source or a printable book", async () => {
  const more = "Opening it any sooner cracks the thicker pots, and crazes the glaze on the rest.";
  using web = await open(
    withHome({
      "/firing": firing(`${FACT} ${more}`),
      "/firing.md": text("text/markdown", `# Firing\n\n## Cooling\n\n${FACT} ${more} See [the log](/log).\n`),
      "/sources/firing.rst.txt": text(
        "text/plain",
        `Cooling\n-------\n\n${FACT} ${more} See :ref:\`the log <log>\`.\n`,
      ),
      "/print": page("All", `<p>${filler(2, 400)}</p><h2>Cooling</h2><p>${FACT} ${more} See the log.</p>`),
    }),
  );
  expect(await web.paths()).toEqual(["/firing#cooling"]);
});

test("pages that only an llms.txt lists are read, as Markdown or PDF", async () => {
  using web = await open({
    "/": home([]),
    "/llms.txt": "# Pottery\n\n- [Firing]({origin}/firing.md)\n- [Prices]({origin}/prices.pdf)\n",
    "/firing.md": text("text/markdown", `# Firing\n\n## Slow cooling\n\n${FACT}\n`),
    "/prices.pdf": {
      headers: { "content-type": "application/pdf" },
      body: pdfOf([{ content: "BT /F 12 Tf 20 700 Td (Porcelain costs more) Tj ET" }]),
    },
  });
  expect([await web.paths(), await web.paths("porcelain")]).toEqual([
    ["/firing.md#slow-cooling"],
    ["/prices.pdf#page=1"],
  ]);
});

test("a reply stays under 8 KB whatever the pages hold", async () => {
  const paths = series(`/${encodeURI("窯".repeat(20))}/`, 8);
  const long = (path: string) =>
    page(
      `${"窯".repeat(300)}${path}`,
      `<h2>${"冷".repeat(300)}</h2><pre>${`kiln "\\" ${filler(path, 2)}\n`.repeat(200)}</pre>`,
    );
  using web = await open(withHome(Object.fromEntries(paths.map((path) => [path, long(path)]))));
  const reply = await web.ask("kiln");
  const { results, more_pages } = reply.data;
  expect([results.length, more_pages.length, sizeAsJson(reply) < 8000]).toEqual([4, 3, true]);
  for (const result of reply.data.results) expect(result.text.match(/^```/gm)).toHaveLength(2);
});

test("the one passage that answers is found in a very long page", async () => {
  const sections = series("Part ", 400).map((title) => `<h2>${title}</h2><p>${filler(title)}</p>`);
  const others = series("/notes/", 150).map((path) => [path, page(path, `<p>A kiln. ${filler(path)}</p>`)]);
  using web = await open(
    withHome({
      ...Object.fromEntries(others),
      "/all": page("All", `${sections.join("")}<h2 id="c">Cooling</h2><p>${FACT}</p>`),
    }),
  );
  expect((await web.paths())[0]).toBe("/all#c");
});

test("text after a definition belongs to the section around it, which fetch then gives", async () => {
  const terms = `<dl><dt id="bisque">Bisque</dt><dd>The first firing.</dd><dt>Rest</dt><dd>${FACT}</dd></dl>`;
  using web = await open({ "/": page("Words", `<h2 id="terms">Terms</h2>${terms}`) });
  const [{ url, heading }] = (await web.ask()).data.results;
  expect([url, heading]).toEqual([`${web.site.origin}/#terms`, "Terms"]);
  expect((await web.scout.ok("fetch", { url })).data.content).toContain(FACT);
});

test("a PDF's passage names its page, and fetch gives that page", async () => {
  const lines = ["# of cones: 6", "", FACT, "Sweep up."];
  const body = pdfOf(lines.map((line) => ({ content: `BT /F 9 Tf 20 700 Td (${line}) Tj ET` })));
  using web = await open({ "/": home(["/m.pdf"]), "/m.pdf": { headers: { "content-type": "application/pdf" }, body } });
  expect((await web.paths())[0]).toBe("/m.pdf#page=3");
  expect((await web.ask("cones")).data.results[0].text).toBe(lines[0]);
  for (const fragment of ["page=3", "page=3&zoom=50"]) {
    const { data } = await web.scout.ok("fetch", { url: `${web.site.origin}/m.pdf#${fragment}` });
    expect([data.section, data.content]).toEqual(["Page 3", FACT]);
  }
});

test("what a page lacks is told once, with its passages or where there are none", async () => {
  const latin = (name: string) => ({
    headers: { "content-type": "text/html" },
    body: Buffer.from(`<title>${name}</title><p>${filler(name)} crème ${name}.`, "latin1"),
  });
  using web = await open({ "/": home(["/a", "/b", "/f"]), "/a": latin("tea"), "/b": latin("milk"), "/f": firing() });
  expect((await web.ask()).meta.warnings).toEqual([]);
  expect((await web.ask("milk")).meta.warnings).toEqual([expect.stringMatching(/\/b: .*no encoding/)]);
  expect((await web.ask("crème")).meta.warnings.at(-1)).toMatch(/\/a: .*no encoding.* 1 other page\./);
});

test("the caller's terms find what the question does not, and never hide that its words are missing", async () => {
  using web = await open(pottery(3));
  const { data, meta } = await web.ask("oven downtime", { terms: ["kiln cools", "zeppelin"] });
  expect([data.results[0].heading, data.unmatched_words]).toEqual(["Cooling", ["oven", "downtime"]]);
  expect(meta.warnings).toEqual([expect.stringContaining('"oven", "downtime" are not in the 5 pages')]);
});

const shelves = (count: number) =>
  Object.fromEntries(series("/s/", count).map((path) => [path, page(path, `<p>A shelf. ${filler(path)}</p>`)]));

test("a question about something else is called weak, and gets few passages", async () => {
  using web = await open(withHome(shelves(20)));
  const { data, meta } = await web.ask("a shelf for kubernetes ingress");
  expect([data.results.length, data.more_pages.length, meta.warnings.join()]).toEqual([
    2,
    10,
    expect.stringContaining("weak"),
  ]);
});

test("a question whose words the site has only apart is called weak, unless the caller's terms are found", async () => {
  using web = await open(withHome({ ...shelves(20), "/firing": firing() }));
  expect((await web.ask("kiln shelf")).meta.warnings).toEqual([expect.stringContaining("weak")]);
  expect((await web.ask("kiln shelf", { terms: ["cooling"] })).meta.warnings).toEqual([]);
});

test("further pages follow the results, and far weaker passages are only among those", async () => {
  using web = await open(withHome({ ...shelves(20), "/firing": firing(`${FACT} Mind the shelf.`) }));
  const all = (await web.ask("shelf")).data;
  const pages = [...all.results, ...all.more_pages].map(({ url }: { url: string }) => url.split("#")[0]);
  expect([all.results.length, new Set(pages).size]).toEqual([5, 15]);
  const { results, more_pages } = (await web.ask("kiln shelf")).data;
  expect([results.length, more_pages.length]).toEqual([1, 10]);
});

test("code is whole where it fits, and otherwise the result says that it goes on", async () => {
  const code = (lines: number) =>
    series("", lines)
      .map((i) => `step ${i}: ${filler(i, 3)}\n`)
      .join("\n");
  const program = (name: string, lines: number) =>
    page(name, `<p>The ${name} schedule:</p><pre>${code(lines)}end</pre>`);
  using web = await open(withHome({ "/a": program("bisque", 90), "/b": program("raku", 900) }));
  for (const question of ["bisque", "step 45 bisque"]) {
    const results = (await web.ask(question)).data.results.filter(({ url }: { url: string }) => url.endsWith("/a"));
    expect(results.at(0).text).toEndWith(`\`\`\`\n${code(90)}end\n\`\`\``);
    expect(results.at(0).continues).toBeUndefined();
  }
  const reply = await web.ask("raku");
  expect([reply.data.results[0].continues, sizeAsJson(reply) < 8000]).toEqual([true, true]);
});

test("prose outside the main content is found once, ranks lower, and is no change", async () => {
  const withComment = (path: string, comment: string, fact = "") =>
    htmlPage(
      `<main><h1>${path}</h1><p>${fact} ${filler(path, 80)}</p></main>` +
        `<aside><p>${comment}<span hidden>zeppelin</span></p></aside>` +
        "<footer><p>Our newsletter about glazes comes out each month.</p></footer>",
    );
  using web = await open(
    withHome({
      "/a": withComment("/a", "Never open the damper at night, whatever you are told."),
      "/b": withComment("/b", "", "The damper is behind the chimney."),
      "/c": withComment("/c", ""),
    }),
  );
  const found = async (question: string, args = {}) =>
    (await web.ask(question, args)).data.results.map((result: Json) => [result.url.slice(-2), result.outside_main]);
  expect(await found("damper")).toEqual([
    ["/b", undefined],
    ["/a", true],
  ]);
  expect([(await found("newsletter")).length, await found("zeppelin")]).toEqual([1, []]);

  const changes = async () =>
    (await web.scout.ok("track_changes", { url: web.site.origin, content: true })).data.changes;
  await changes();
  web.site.routes["/a"] = withComment("/a", "The pyrometer reads too low on cold mornings.");
  expect([await changes(), await found("pyrometer"), await found("night")]).toEqual([[], [["/a", true]], []]);
});

test("an index of an earlier release is rebuilt from the stored text, with no request", async () => {
  using web = await open(pottery(250));
  await web.ask();
  const requests = web.site.requests.length;
  {
    // That release read words otherwise: here, it found none.
    using db = new Database(join(web.scout.services.store.folder, "store.sqlite"));
    db.run(`PRAGMA busy_timeout = 60000; INSERT INTO words_1 (words_1) VALUES ('delete-all');
      UPDATE page_passages SET terms = x''; UPDATE pages SET terms_version = 0; UPDATE sites SET revision = 1`);
  }
  expect([await web.paths(), web.site.requests.length]).toEqual([["/firing#cooling"], requests]);
});
