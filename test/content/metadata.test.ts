import { describe, expect, test } from "bun:test";
import { convertPage } from "../../src/content/convert.ts";

const PROSE = `<p>${"Tea is picked in spring, and dried on the same day. ".repeat(20)}</p>`;

async function metadataOf(head: string, body = "", language = "en", metadata = true) {
  const html = `<html lang="${language}"><head><title>Tea</title>${head}</head><body><h1>Tea</h1>${body}${PROSE}`;
  const source = { bytes: Buffer.from(html), contentType: "text/html; charset=utf-8", url: "https://tea.example/" };
  return (await convertPage({ ...source, form: "markdown", wants: { metadata } })).facts?.metadata;
}

const jsonLd = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const meta = (name: string, content: string) => `<meta name="${name}" content="${content}">`;

test("only a caller that wants it pays for it", async () => {
  expect(await metadataOf(meta("author", "Mia Leaf"), "", "en", false)).toBeUndefined();
});

describe("structured data", () => {
  test("comes first, with authors by reference, and the day as the page names it", async () => {
    const graph = [
      { "@type": "WebPage", datePublished: "2020-01-01" },
      { "@type": "BlogPosting", author: [{ "@id": "#mia" }, "Tom Pot"], datePublished: "2024-03-01 23:30:00-0800" },
      { "@type": "Person", "@id": "#mia", name: "Mia O&#039;Leaf" },
    ];
    expect(await metadataOf(jsonLd({ "@graph": graph }) + meta("author", "Other"))).toMatchObject({
      author: "Mia O'Leaf, Tom Pot",
      published: "2024-03-01T23:30:00-08:00",
    });
  });

  test("of reviews and of listed articles is not the page's", async () => {
    const review = { "@type": "Review", author: "Tom Pot", datePublished: "2024-03-01" };
    const listed = ["A", "B", "C"].map((headline) => ({ ...review, "@type": "Article", headline }));
    for (const data of [[{ "@type": "Product", review }, review], listed])
      expect(await metadataOf(jsonLd(data))).toMatchObject({ author: undefined, published: undefined });
  });

  test("that is broken or too deep is left out, with the cause", async () => {
    const script = (text: string) => `<script type="application/ld+json">${text}</script>`;
    expect(await metadataOf(script('{"datePublished": "2024-03-01",}'))).toMatchObject({
      jsonLd: [],
      jsonLdFault: "is not valid JSON",
      published: "2024-03-01",
    });
    expect((await metadataOf(script("[".repeat(500) + "]".repeat(500))))?.jsonLdFault).toContain("limit of 100");
  });

  test("that names the site gives way to a person", async () => {
    const head = jsonLd({ "@type": "Article", author: { "@type": "Organization", name: "Tea Ltd" } });
    expect((await metadataOf(head))?.author).toBe("Tea Ltd");
    expect((await metadataOf(head, "<p>By Mia Leaf</p>"))?.author).toBe("Mia Leaf");
  });
});

test.each([
  ["<p>By Mia Leaf on March 1st, 2024</p>", "Mia Leaf", "2024-03-01", undefined],
  ["<p>Posted 1 Mar 2024 | Updated 2 April 2024 | by Mia Leaf</p>", "Mia Leaf", "2024-03-01", "2024-04-02"],
  [
    '<a rel="author" href="/m">mia</a> <time datetime="2024-03-01T09:00Z">today</time>',
    "mia",
    "2024-03-01T09:00Z",
    undefined,
  ],
  [
    "<div>Written by</div><div>Mia Leaf</div><div>Last updated</div><div>2024-04-02</div>",
    "Mia Leaf",
    undefined,
    "2024-04-02",
  ],
  [`${PROSE}<p>Written by Mia Leaf</p><p>Published on 03/25/2024</p>`, "Mia Leaf", "2024-03-25", undefined],
])("a byline is read: %s", async (body, author, published, modified) => {
  expect(await metadataOf("", body)).toMatchObject({ author, published, modified });
});

test.each([
  ["de", "Von Mia Leaf, 1. März 2024"],
  ["de", "Von Mia Leaf | 01.03.2024"],
  ["fr", "Par Mia Leaf le 1er mars 2024"],
  ["es", "Por Mia Leaf · 1 de marzo de 2024"],
])("and in %s: %s", async (language, line) => {
  expect(await metadataOf("", `<p>${line}</p>`, language)).toMatchObject({
    author: "Mia Leaf",
    published: "2024-03-01",
  });
});

test.each([
  [meta("author", "admin") + meta("date", "1970-01-01T00:00:00Z"), ""],
  [meta("article:author", "https://social.example/mia") + meta("date", "2024-02-30"), ""],
  ["", "<p>By default the water is hot.</p><p>03/04/2024</p>"],
  ["", "<p>By Hand Or With A Machine, the leaves are rolled until they break.</p>"],
  ["", "<p>Offer ends on March 1, 2024</p><p>The shop first opened on 2 May 1999.</p>"],
  ["", "<div>blog/2021-02-28-greetings.md</div>"],
  ["", "<h2>1.2.0</h2><p>2024-03-01</p>"],
  ["", '<article><time>2024-03-01</time><h2><a href="/a">A harvest in the rain</a></h2>By Tom Pot</article>'],
  ["", '<div class="comments"><p class="author">Tom Pot</p><p>Posted March 1, 2024</p></div>'],
])("nothing is guessed from %s%s", async (head, body) => {
  expect(await metadataOf(head, body)).toMatchObject({ author: undefined, published: undefined, modified: undefined });
});

test.each([
  ["articles", (name: string, rest: string) => `<article><h2>${name}</h2>${rest}</article>`],
  ["linked headings", (name: string, rest: string) => `<h3><a href="/${name}">All about ${name} tea</a></h3>${rest}`],
])("a list of %s takes no byline from its first entry", async (_, entry) => {
  const entries = [
    entry("green", `<p>By Mia Leaf, 3 March 2024</p>${PROSE}`),
    entry("black", `<p>By Tom Pot, 9 May 2023</p>${PROSE}`),
  ];
  expect(await metadataOf("", entries.join(""))).toMatchObject({ author: undefined, published: undefined });
});
