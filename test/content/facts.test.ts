import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { readFacts, scanFacts } from "../../src/content/facts/index.ts";
import { Addresses } from "../../src/content/markup/addresses.ts";

const PAGE = "https://site.test/docs/guide/tea.html?v=1";
const STORY = `<p>${"The kettle is filled at six, and the leaves are weighed while it heats. ".repeat(40)}</p>`;
const linksOf = (html: string) => scanFacts(html, PAGE, { links: true, labels: true, lines: true }).links;
const urlsOf = (html: string) => linksOf(html).map(({ url }) => url);
const signalsOf = (html: string, url = PAGE) => scanFacts(html, url).signals;

describe("links", () => {
  test("come from a, area, frame and iframe, with label, line and nofollow", () => {
    const html = `<A HREF=pots/>Pots &amp; <b>p</b>ans</A>\n<area href="/map#n" alt="North">\n\n<iframe src='//other.test/f' title="Film"><a href="/no">x</a></iframe><frame src="../f"><a rel="ugc NoFollow" href="?a=1&amp;reg_id=2&copy=3"><img alt="Cup"></a>`;
    expect(linksOf(html).map(Object.values)).toEqual([
      ["https://site.test/docs/guide/pots/", "a", false, "Pots & pans", 1],
      ["https://site.test/map#n", "area", false, "North", 2],
      ["https://other.test/f", "iframe", false, "Film", 4],
      ["https://site.test/docs/f", "frame", false, "", 4],
      ["https://site.test/docs/guide/tea.html?a=1&reg_id=2&copy=3", "a", true, "Cup", 4],
    ]);
  });

  test("are not taken from comments, scripts, templates or other schemes", () => {
    const html = `<!-- <a href="/a"> --><script>"<a href='/b'>"</SCRIPT><template><a href="/{{c}}"></a></template><textarea><a href="/d"></textarea><a href="mailto:a@b.test"></a><a href="javascript:e()"></a><a title="a > b" href="http://me:secret@site.test/f">`;
    expect(urlsOf(html)).toEqual(["http://site.test/f"]);
  });

  test("follow the first base, wherever it stands", () => {
    expect(urlsOf('<a href="x"></a><base href="/one/"><base href="/two/">')).toEqual(["https://site.test/one/x"]);
  });

  test("survive a self-closed script and an unclosed title", () => {
    expect(urlsOf('<title>Tea<script src="a.js"/><a href="/x">x</a>')).toEqual(["https://site.test/x"]);
  });

  test("resolve as URL does", () => {
    const piece = fc.constantFrom(
      ..."http://a-1.b.test/ https://xn--a.test/ https://A.test/ https://0x7f.1/".split(" "),
      ...`/ // ../ ./ . .. %2e %2E a b.html ? # : @ \\ ' é % ; https://site.test http: ^ |`.split(" "),
      " ",
    );
    const base = fc.constantFrom(PAGE, "https://site.test/", "http://s/a//b/?q=/x/#f/g");
    const resolvesAlike = (pieces: string[], url: string) => {
      const expected = URL.parse(pieces.join(""), url);
      if (expected) expected.username = expected.password = "";
      const followable = expected?.protocol.match(/^https?:/) ? expected.href : undefined;
      expect(new Addresses(url).resolve(pieces.join(""))).toBe(followable);
    };
    fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), base, resolvesAlike), { seed: 1, numRuns: 20_000 });
  });
});

test("resources and anchors come only when asked for", () => {
  const html =
    '<link rel="stylesheet" href="/s.css"><link rel="preconnect" href="//cdn.test"><img id="i" src="/i.png"><img src="data:,"><a name="n"></a><input name="q">';
  const { resources, anchors } = scanFacts(html, PAGE, { resources: true, anchors: true });
  expect(resources.map(({ url }) => url)).toEqual(["https://site.test/s.css", "https://site.test/i.png"]);
  expect([...anchors]).toEqual(["i", "n"]);
  expect(scanFacts(html, PAGE)).toMatchObject({ resources: [], anchors: new Set() });
});

test("resources include each image of a srcset, posters and objects", () => {
  const html =
    '<img srcset="/a.png, /w_9,h_9/b.png 2x,/c.png  900w , data:image/gif;base64,R0 1x"><source srcset="\n/d.webp"><video poster="/e.jpg"></video><object data="/f.pdf"></object>';
  const paths = scanFacts(html, PAGE, { resources: true }).resources.map(({ url }) => new URL(url).pathname);
  expect(paths).toEqual(["/a.png", "/w_9,h_9/b.png", "/c.png", "/d.webp", "/e.jpg", "/f.pdf"]);
});

describe("signals", () => {
  test("give what the head declares", () => {
    const html = `<html lang="de"><title>Tee &amp; Zeit | Laden</title><meta name="ROBOTS" content="None"><link rel="canonical" href="/tee"><link rel="alternate" hreflang="en" href="/tea"><link rel="alternate" type="application/atom+xml" href="/feed"><link rel="sitemap" href="/map.xml"><body><link rel="canonical" href="/late"><svg><title>Logo</title></svg><h1>Tee &amp; Zeit<a class="headerlink" href="#t">¶</a></h1>`;
    expect(signalsOf(html)).toMatchObject({
      title: "Tee & Zeit",
      documentTitle: "Tee & Zeit | Laden",
      heading: "Tee & Zeit",
      language: "de",
      canonicals: ["https://site.test/tee"],
      noindexBy: "meta",
      isNofollow: true,
      alternates: [{ url: "https://site.test/tea", hreflang: "en" }],
      feeds: ["https://site.test/feed"],
      sitemaps: ["https://site.test/map.xml"],
    });
  });

  test("are decoded as the page declares", () => {
    const bytes = Buffer.from('<meta charset="windows-1252"><title>Fähre</title>', "latin1");
    expect(readFacts({ bytes, contentType: "text/html" }, PAGE).signals.title).toBe("Fähre");
  });

  test.each([
    ['<meta http-equiv="Refresh" content="0; URL=\'/new\'">', "https://site.test/new"],
    ['<meta http-equiv="refresh" content="0;/new#part">', "https://site.test/new#part"],
    ['<meta http-equiv="refresh" content="5; url=/new">', undefined],
    ['<meta http-equiv="refresh" content="0">', undefined],
    ['<meta http-equiv="refresh" content="0; url=tea.html?v=1">', undefined],
    ['<noscript><meta http-equiv="refresh" content="0; url=/no-scripts"></noscript>', undefined],
  ])("%s redirects to %s", (html, target) => {
    expect(signalsOf(html).redirectsTo).toBe(target);
  });

  test.each([
    ['<a href="/">Home</a><div id="root"><div></div></div><script src="/a.js"></script>', true],
    ['<p>Loading…</p><script src="/a.js"></script>', true],
    ["<noscript>Please enable JavaScript.</noscript>", true],
    ['<main><p>Closed until May.</p></main><script src="/a.js"></script>', false],
    [`<div id="app"></div>${STORY}<script src="/a.js"></script>`, false],
  ])("whether scripts are needed: %#", (html, expected) => {
    expect(signalsOf(html).needsScripts).toBe(expected);
  });

  test.each([
    ["<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>", "bot_check"],
    ['<div id="challenge-container"></div><script src="/c.js"></script>', "bot_check"],
    [`<title>Just a moment</title>${STORY}`, undefined],
    ['<h1>Write to us</h1><input type="email"><p>Please confirm you are not a robot.</p>', undefined],
    ['<title>Sign in</title><form><input type="password"></form>', "login"],
    [`<title>Tea</title><form><input type="password"></form>${STORY.slice(0, 400)}`, undefined],
  ])("walls: %#", (html, blocker) => {
    expect(signalsOf(html).blocker).toBe(blocker as never);
  });
});
