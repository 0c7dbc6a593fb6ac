// A question, a page's query and a search of titles read words alike.
import { afterAll, expect, test } from "bun:test";
import * as fc from "fast-check";
import { SearchIndex } from "../../../src/rank/urls/search-index.ts";
import { readQuery } from "../../../src/rank/words/query.ts";
import { home, open, page } from "./site.ts";

/** A query, the heading and text that it must find first, and the likeliest wrong ones. */
const CASES = [
  ["C++", ["C++ client", "Install the C++ client."], ["C client", "Install the C client. C is quick."]],
  ["C# client", ["C# client", "Install the C# client."], ["C client", "Install the C client. C is quick."]],
  [".NET", ["Libraries for .NET", "There is one for ASP.NET too."], ["Net", "Mend each net. A torn net is no net."]],
  ["--force", ["The --force flag", "<code>--force</code> overwrites."], ["Force", "A force of force 8 is a gale."]],
  ["what does ?? do?", ["The ?? operator", "<code>a ?? b</code> falls back."], ["Sums", "What does a sum do?"]],
  ["what does #>> do", ["The #>> operator", "<code>a #>> b</code> takes a path."], ["What to do", "What does it do?"]],
  ["@>", ["Containment (@>)", "It holds where the left has the right."], ["Mail", "Write to a @ b."]],
  [">>>", ["Shift (>>>)", "<code>>>></code> drops the sign."], ["Prompt", "Type >>> 1 and go on."]],
  ["\\copy", ["\\copy", "<code>\\copy</code> runs in the client."], ["Copy", "A copy of a copy is a copy."]],
  ["vaccum", ["Vacuum", "A vacuum frees the rows."], ["Vaccine", "A vaccine is given once."]],
  ["4.7.0", ["v4.7.0", "Mends the table."], ["v4.6.2", "Adds 4 berths, 7 lights and 0 buoys."]],
  ["v5.1.0", ["5.1.0", "Adds night rates."], ["5.2.0", "Adds 5 berths and 1 light."]],
  ["with statement", ["The with statement", "It closes a file."], ["Statement", "A statement with a statement."]],
  ["this", ["this", "It names the object."], ["Care", "Use this, and this, and this with care."]],
  ["München", ["Muenchen", "Our office in Muenchen."], ["Munster", "Our office in Munster."]],
  ["Koeln", ["Köln", "Das Büro ist in Köln."], ["Kiel", "Das Büro ist in Kiel."]],
  ["kuberntes", ["Kubernetes", "It runs on Kubernetes."], ["Cubes", "It runs on cubes."]],
  ["настройка", ["Для настройки", "Сохраните настройку."], ["Погода", "Завтра сильный ветер."]],
  ["Häusern", ["Das Haus", "Das Haus ist nicht mit der Bahn zu erreichen."], ["Der Hafen", "Der Hafen ist zu."]],
  ["configuración", ["Configuraciones", "Las configuraciones de la red."], ["Facturas", "Las facturas de la red."]],
  ["paramétrer", ["Paramètres", "Les paramètres sont dans le menu."], ["Factures", "Les factures sont dans le menu."]],
] as const;

const section = ([heading, text]: readonly string[]) => `<h2>${heading}</h2><p>${text}</p>`;
const routes = Object.fromEntries(
  CASES.flatMap(([, right, wrong], i) => [
    [`/p/${i}a`, page(wrong[0], `<p>${wrong[1]}</p>`)],
    [`/p/${i}b`, page(right[0], `<p>${right[1]}</p>`)],
  ]),
);
const markdown = (body: string) => ({ headers: { "content-type": "text/markdown; charset=utf-8" }, body });
const others = {
  "/regions.md": markdown("# Regions\n\nOhio is us\\-east\\-2\\.\n"),
  "/compass": page("Compass", "<p>Steer us east for 2 miles, then east again.</p>"),
  "/cape.md": markdown("# 岬\n\n岬に白い灯(とう)台(だい)があります。\n"),
};
const web = await open({ "/": home(Object.keys({ ...routes, ...others })), ...routes, ...others });
afterAll(() => web[Symbol.dispose]());

test.each(CASES.map((each, i) => [each[0], each[1], each[2], i] as const))("%s", async (query, right, wrong, i) => {
  expect((await web.paths(query))[0]).toBe(`/p/${i}b`);

  web.site.routes[`/both/${i}`] = page("Both", section(wrong) + section(right));
  const { content } = (await web.scout.ok("fetch", { url: `${web.site.origin}/both/${i}`, query })).data;
  expect(content.split("\n")[0]).toBe(`## ${right[0]}`);

  const index = new SearchIndex();
  index.add({
    urls: ["https://example.org/p/a1", "https://example.org/p/a2"],
    titles: [wrong[0], right[0]],
    dates: ["", ""],
  });
  expect(index.search(query, { limit: 1, favouredPath: "/" }).results[0].title).toBe(right[0]);
});

test("Markdown's escapes and a word's readings do not cut it", async () => {
  expect((await web.paths("us-east-2"))[0]).toStartWith("/regions.md");
  for (const word of ["灯台", "とう"]) expect((await web.paths(word))[0]).toStartWith("/cape.md");
});

test.each([
  ["kuberntes", "kubernetes", undefined],
  ["k8s", "kubernetes", ["k8s"]],
])("the answer says that %s was read as %s", async (word, readAs, unmatched) => {
  const { data, meta } = await web.ask(word);
  expect([data.unmatched_words, data.results.length > 0]).toEqual([unmatched, true]);
  expect(meta.warnings).toEqual([expect.stringMatching(new RegExp(`"${word}" was read as "${readAs}"\\.$`, "i"))]);
});

test("a flag that is missing is not found by its plain word", async () => {
  expect((await web.ask("--gale")).data.unmatched_words).toEqual(["--gale"]);
});

test("punctuation is not taken for an operator", () => {
  const signs = (query: string) => readQuery(query).flatMap(({ sign }) => sign ?? []);
  expect(signs("Why is `fire()`? It fails - again... See a/b, or `c`. Really??")).toEqual([]);
  expect(signs("is |> like `%`, a?.b or -v?")).toEqual(["|>", "%", "?.", "-v"]);
});

test("any text can be asked", async () => {
  const piece = fc.oneof(
    fc.constantFrom("-", "`", "?", ".", " ", "C", "#", "+", "窯", "я", "\\"),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  const question = fc.array(piece, { minLength: 1, maxLength: 20 }).map((pieces) => `${pieces.join("")} kiln`);
  await fc.assert(
    fc.asyncProperty(question, question, async (text, term) => (await web.ask(text, { terms: [term] })).ok),
    { seed: 3, numRuns: 60 },
  );
});
