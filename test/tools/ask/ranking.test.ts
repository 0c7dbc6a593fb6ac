// A small labelled site (model-labelled). Each question has one page that any reader would choose, and a rival that a
// broken ranker would.
import { afterAll, expect, test } from "bun:test";
import { htmlPage } from "../../support/site.ts";
import { filler, open } from "./site.ts";

const p = (...paragraphs: string[]) => paragraphs.map((text) => `<p>${text}</p>`).join("");
const SEE_WEDGING = p('Prepare the lump <a href="/n/wedging-b">as described here</a>.');

const PAGES: Record<string, [title: string, body: string]> = {
  "/n/1": ["Raku for beginners at home and outdoors", p("Lift the pot out while it glows, and bury it in sawdust.")],
  "/n/2": ["Open day", p("We show raku at noon, and sell bowls and cups afterwards.")],
  "/n/wedging-a": ["Wedging", p("Wedging drives the air out. Press the lump down, and turn it by a quarter.")],
  "/n/wedging-b": ["Wedging", p("Wedging drives out the air. Push it forward, and roll it back towards you.")],
  "/n/3": ["Centring", p("Brace your elbows, and lean on the clay.") + SEE_WEDGING],
  "/n/4": ["Coiling", p("Roll the clay into ropes, and stack them.") + SEE_WEDGING],
  "/n/5": ["Slabs", p("Roll the clay flat between two battens.") + SEE_WEDGING],
  "/n/6": [
    "Faults",
    `<h2>Crazing</h2>${p("Fine cracks, or crazing, appear when the coat shrinks more than the body does.")}`,
  ],
  "/n/7": ["Diary", `<h2>Monday</h2>${p("A visitor asked about crazing, and we talked of other things.")}`],
  "/n/8": ["Tools", p("Oil the banding wheel once a year, and keep the needle in its cork.")],
  "/n/9": ["Yard", p("The wheel is flat, and the gate needs banding.")],
  "/n/10": ["Colours", p("Cobalt turns a clear coat blue, and a pinch is enough.")],
  "/n/11": ["Supplies", p("Clay is dug in May, and the clay is sieved before it is sold.")],
  "/n/12": ["Recipes", p("Tenmoku needs ten parts of iron in a hundred.")],
  "/n/13": ["Visitors' book", p(`${filler("a", 60)} tenmoku ${filler("b", 60)}`)],
  "/n/14": ["Kiln shelves", p("Brush the shelves with batt wash, so that drips come off them.")],
  "/n/15": ["Handles", p("Join the handle on with slip.")],
  "/n/16": ["Decorating", p("Sieve the slip twice, and brush it over the leathery pot.")],
  "/n/17": ["Index", p('Read about <a href="/n/16">slip</a>, or about <a href="/n/15">handles</a>.')],
  "/n/18": ["Mixing", p("Grog keeps a large piece from cracking as it dries out.")],
  "/n/grog": ["Fillers", p("Grog is fired clay that has been ground up like sand.")],
  "/n/19": ["Sums", p("Stains are sold by the ounce.")],
  "/n/20": ["Cleaning", p("Vinegar and a brush remove even the worst stains.")],
  "/changelog": ["Kiln shelves", p("Brush all new shelves with batt wash from this spring onwards.")],
};

const LABELS = [
  ["a title outweighs mentions in passing", "raku", "/n/1"],
  ["links from other pages speak for a page", "wedging", "/n/wedging-b"],
  ["a heading outweighs a mention", "what is crazing?", "/n/6"],
  ["words side by side outweigh the same words apart", "banding wheel", "/n/8"],
  ["a rare word outweighs a common one", "clay with cobalt", "/n/10"],
  ["a short passage outweighs a long one", "tenmoku", "/n/12"],
  ["the words of a link speak for its page", "slip", "/n/16"],
  ["a word in the address speaks for a page", "grog", "/n/grog"],
  ["a synonym counts", "delete stains", "/n/20"],
  ["a guide outweighs release notes", "batt wash", "/n/14"],
];

const menu = Object.keys(PAGES).map((path) => `<a href="${path}">more</a>`);
const web = await open({
  "/": htmlPage(`<nav>${menu.join(" ")}</nav><main><p>Welcome to the pottery.</p></main>`),
  ...Object.fromEntries(
    Object.entries(PAGES).map(([path, [title, body]]) => [
      path,
      htmlPage(`<main><h2>Notes</h2>${body}<h2>Other</h2>${p(filler(path))}</main>`, `<title>${title}</title>`),
    ]),
  ),
});
afterAll(() => web[Symbol.dispose]());

test.each(LABELS)("%s", async (_, question, path) => {
  expect((await web.paths(question))[0]).toBe(path);
});
