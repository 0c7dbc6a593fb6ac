import { describe, expect, test } from "bun:test";
import { valuesOf } from "../../src/sitemaps/parse/column.ts";
import { lineOf } from "../../src/sitemaps/parse/details.ts";
import { datesOf } from "../../src/sitemaps/parse/row-objects.ts";
import { read } from "../support/read.ts";

const [A, B, C] = ["https://tea.test/a", "https://tea.test/b", "https://tea.test/c"];
const url = (loc: string) => `<url><loc>${loc}</loc></url>`;
const set = (inner: string) => `<urlset>${inner}</urlset>`;
const both = url(A) + url(B);

describe("damage that loses nothing", () => {
  test.each([
    [
      "an HTML notice before the declaration",
      `<br />\n<b>Warning</b>: x < y in <b>a.php</b><br />\n<?xml version="1.0"?>${set(both)}`,
    ],
    ["a plain notice before the root", `Deprecated: see\nhttps://php.test/manual\n${set(both)}`],
    ["a notice in an unclosed pre", `<pre>array(1)\n<?xml version="1.0"?>${set(both)}`],
    ["megabytes of notices", `${"<b>Notice</b>: undefined<br />\n".repeat(60_000)}${set(both)}`],
    ["a page around the root", `<!DOCTYPE html><html><body>${set(both)}</body></html>`],
    ["a declaration without its question mark", `<?xml version="1.0">${set(both)}`],
    ["text after the root", `${set(both)}<!-- cached -->0.02 s <script>a<b</script>`],
    ["upper case", `<URLSET><URL><LOC>${A}</LOC></URL><Url><Loc>${B}</loc></url></URLSET>`],
    [
      "a prefix",
      `<s:urlset xmlns:s="x"><s:url><s:loc>${A}</s:loc></s:url><s:url><s:loc>${B}</s:loc></s:url></s:urlset>`,
    ],
    [
      "a prefix on locations only",
      `<urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><url><s:loc>${A}</s:loc></url>${url(B)}</urlset>`,
    ],
    ["spaces in tags", `<urlset ><url\n><loc >${A}</loc\n></url >${url(B)}</urlset >`],
    ["no root", both.concat("</urlset>")],
    ["two documents", `${set(url(A))}<?xml version="1.0"?>${set(url(B))}`],
    ["unclosed entries", set(`<url><loc>${A}</loc><url><loc>${B}</loc>`)],
    ["an unclosed location", set(`<url><loc>${A}<lastmod>2020</lastmod></url><url><loc>${B}</url>`)],
    ["nothing closed, line by line", `<urlset>\n<url><loc>${A}\n<url><loc>${B}\n</urlset>`],
    ["an opening tag for a closing one", set(`<url><loc>${A}<loc></url>${url(B)}`)],
    ["a closing tag without its bracket", set(`<url><loc>${A}</loc</url>${url(B)}`)],
    ["doubled tags", set(`<url><url><loc><loc>${A}</loc></loc></url></url>${url(B)}`)],
    ["a location twice", set(`<url><loc>${A}</loc><loc>${A}</loc></url>${url(B)}`)],
    ["two locations in one entry", set(`<url><loc>${A}</loc><loc>${B}</loc></url>`)],
    ["two URLs in one location", set(url(`${A}\n  ${B}`))],
    ["locations without entries", set(`<loc>${A}</loc><loc>${B}</loc>`)],
    ["entries without locations", set(`<url>\n${A}\n</url><url><![CDATA[${B}]]></url>`)],
    ["an unclosed link", set(`<url><xhtml:link rel="alternate" href="${C}"><loc>${A}</loc></url>${url(B)}`)],
    ["an unclosed unknown element", set(`<url><rank>3<loc>${A}</loc></url>${url(B)}`)],
    [
      "an unclosed image in an unclosed entry",
      set(`<url><loc>${A}</loc><image:image><image:loc>${C}</image:loc>${url(B)}`),
    ],
    ["CDATA without its end", set(`<url><loc><![CDATA[${A}</loc></url><url><loc><![CDATA[${B}]]></loc></url>`)],
    [
      "a title's CDATA without its end",
      set(`<url><loc>${A}</loc><image:image><image:title><![CDATA[x</image:title></image:image></url>${url(B)}`),
    ],
    ["invisible characters around locations", set(url(`\u00a0${A}\u200b`) + url(`\ufeff${B}\u3000`))],
    ["a line break from a template", set(url("https://tea.test\n/a") + url(B))],
    ["no scheme", set(url("tea.test/a") + url("//tea.test/b"))],
    ["relative locations", set(url("/a") + url("../b"))],
    ["credentials", set(url("https://me:secret@tea.test/a") + url(B))],
  ])("%s", async (_, xml) => {
    const { locs, leftOut, file } = await read(xml);
    expect([locs, leftOut, file.isCut]).toEqual([[A, B], 0, false]);
  });
});

describe("what is not a page", () => {
  test.each([
    ["a commented-out entry", `<!-- ${url(C)} -->`],
    ["an instruction", `<?note a > b ${url(C)} ?>`],
    ["an image", `<url><image:image><image:loc>${C}</image:loc></image:image></url>`],
    ["an image without a prefix", `<url><image><loc>${C}</loc></image></url>`],
    ["an image's location by itself", `<url><img:loc>${C}</img:loc></url>`],
    ["a location in an unknown extension", `<url><gallery><loc>${C}</loc></gallery></url>`],
    ["markup in CDATA", `<url><x:note><![CDATA[${url(C)}]]></x:note></url>`],
    ["half a URL before an error message", `<url><loc>${C}<br /><b>Fatal error</b></loc></url>`],
    ["half a URL before the next entry", `<url><loc>${C}`],
    ["a URL split by a bracket", url(`${C}<3`)],
    ["a URL whose closing tag lost its bracket", `<url><loc>${C}/loc></url>`],
    ["a URL folded with indentation", url(`${C}\n    d`)],
    ["other schemes", url("mailto:a@tea.test") + url("javascript:void(0)") + url("ftp://tea.test/c")],
    [
      "a template's leftovers",
      url("undefined/c") + url("None") + url("{{ page.url }}") + url("not a url") + url("http://"),
    ],
    ["an endless location", url(`${C}${"c".repeat(600_000)}`)],
  ])("%s", async (_, inner) => {
    expect((await read(set(url(A) + inner + url(B)))).locs).toEqual([A, B]);
  });

  test("an extension's own url element does not end the entry", async () => {
    const { entries } = await read(
      set(`<url><loc>${A}</loc><image><url>${C}</url></image><priority>1</priority></url>`),
    );
    expect(entries).toEqual([{ loc: A, priority: "1" }]);
  });

  test("entities of a DTD are not expanded, and their markup is inert", async () => {
    const dtd = `<!DOCTYPE urlset [<!ENTITY more "<urlset>${url(C)}"><!ENTITY secret SYSTEM "file:///etc/hostname">]>`;
    const { locs, leftOut } = await read(dtd + set(`${url(A)}&more;${url(`${C}/&secret;`)}`));
    expect([locs, leftOut]).toEqual([[A], 1]);
  });

  test("undecodable bytes lose only their own entry", async () => {
    const { locs, leftOut } = await read(Buffer.from(set(url(A) + url("https://tea.test/th\xe9")), "latin1"));
    expect([locs, leftOut]).toEqual([[A], 1]);
  });
});

test.each([
  ["a?x=1&amp;y=2&#38;z=&#x33;", "a?x=1&y=2&z=3"],
  ["a?x=1&copy=2&region=3&", "a?x=1&copy=2&region=3&"],
  ["a&nbsp;b&#0;&#xD800;&#99999999999;", "a&nbsp;b&#0;&#xD800;&#99999999999;"],
  ["&#233;&#x8336;&#x1F375;", "é茶🍵"],
  ["a&amp;amp;b", "a&amp;b"],
  ["a<!-- note -->b<![CDATA[&amp;]]>", "ab&amp;"],
  ["green tea.pdf", "green tea.pdf"],
  ["a&#27;[2J\u009b", "a%1B[2J%C2%9B"],
])("the location %s is %s", async (written, path) => {
  expect((await read(set(url(`https://tea.test/${written}`)))).locs).toEqual([`https://tea.test/${path}`]);
});

test("a file that is cut short keeps its whole locations, and says so", async () => {
  for (const tail of [`<url><loc>${C}`, `<url><loc>${C}</lo`, `<url>${C}`, `<!-- ${url(C)}`, ""]) {
    const { locs, file } = await read(`<urlset>${both}${tail}`);
    expect([locs, file.isCut]).toEqual([[A, B], true]);
  }
  expect((await read(`<urlset>${url(A)}<url><loc>${B}</loc><lastmod>20`)).entries).toEqual([{ loc: A }, { loc: B }]);
});

test("the entries decide whether a file is an index", async () => {
  const child = `<sitemap><loc>${A}</loc></sitemap>`;
  const kindOf = async (xml: string) => {
    const { file } = await read(xml);
    return [file.isIndex, file.nestedRows];
  };
  expect(await kindOf(set(child))).toEqual([true, []]);
  expect(await kindOf("<sitemapindex/>")).toEqual([true, []]);
  expect(await kindOf(`<sitemapindex>${url(B)}${child}</sitemapindex>`)).toEqual([false, [1]]);
  const named = [
    "https://tea.test/feed.xml",
    "https://tea.test/post-sitemap.xml",
    "https://other.test/sitemap.xml",
    "https://tea.test/sitemap",
  ];
  expect(await kindOf(set(named.map(url).join("")))).toEqual([false, [1]]);
});

describe("extensions", () => {
  const xml = set(`
    <url>
      <xhtml:link title="a > b" rel='alternate' hreflang="de" href="${B}?x=1&amp;y=2" />
      <image:image><image:loc>${C}.jpg</image:loc><image:title>Pot</image:title></image:image>
      <loc>${A}</loc>
      <video:video><video:title>Brewing</video:title><video:tag>tea</video:tag><video:tag>pots</video:tag>
        <video:restriction relationship="deny">CA</video:restriction></video:video>
      <news:news><news:publication><news:name>Leaf</news:name></news:publication>
        <news:publication_date>2026-01-02</news:publication_date><news:title>Tea &amp; cake</news:title></news:news>
    </url>`);

  test("are given on request", async () => {
    const { entries, file } = await read(xml, { level: "details" });
    expect(entries).toEqual([
      {
        loc: A,
        title: "Tea & cake",
        alternates: [{ hreflang: "de", href: `${B}?x=1&y=2` }],
        images: [{ loc: `${C}.jpg`, title: "Pot" }],
        videos: [{ title: "Brewing", tags: ["tea", "pots"], restriction: "CA", restriction_relationship: "deny" }],
        news: { publication: { name: "Leaf" }, publication_date: "2026-01-02", title: "Tea & cake" },
      },
    ]);
    expect([lineOf(file.columns.details, 0), lineOf(file.columns.details, 0, "loc")]).toEqual([2, 5]);
  });

  test("cannot be forged with control characters", async () => {
    const inner = '<image:image><image:title a="\x1e-1\x1f">A\x1e-1&#31;B</image:title></image:image>';
    const { entries } = await read(set(`<url><loc>${A}</loc>${inner}</url>`), { level: "details" });
    expect(entries[0].images).toEqual([{ title: "A -1 B", title_a: "-1" }]);
  });

  test("are not recorded otherwise, but still supply a date and a title", async () => {
    const { columns } = (await read(xml.replace(/<news:title>.*<\/news:title>/, ""))).file;
    expect([columns.details, datesOf(columns, 0, 1), valuesOf(columns.title ?? columns.mediaTitle, 0, 1)]).toEqual([
      undefined,
      ["2026-01-02"],
      ["Brewing"],
    ]);
  });
});

describe("feeds", () => {
  test("RSS prefers the link, then a permalink", async () => {
    const { entries } = await read(`<rss><channel><link>${C}</link><image><url>${C}</url><link>${C}</link></image>
      <item><guid>${C}</guid><link>${A}</link><title>One</title><media:title>No</media:title><pubDate>Tue, 01 Oct 2024</pubDate></item>
      <item><description>Raw <br> <p>HTML <link>${C}</link></description><guid>${B}</guid></item>
      <item><guid isPermaLink="false">${C}</guid></item><item><guid>urn:7</guid></item></channel></rss>`);
    expect(entries).toEqual([{ loc: A, title: "One", lastmod: "Tue, 01 Oct 2024" }, { loc: B }]);
  });

  test("RSS 1.0", async () => {
    const xml = `<rdf:RDF><channel><link>${C}</link></channel><item><link>${A}</link><dc:date>2024</dc:date></item></rdf:RDF>`;
    const { entries, file } = await read(xml);
    expect([entries, file.isCut]).toEqual([[{ loc: A, lastmod: "2024" }], false]);
  });

  test("Atom takes the alternate link, under xml:base", async () => {
    const { entries } = await read(`<feed xml:base="https://tea.test/x/"><link href="${C}"/>
      <entry><link rel="edit" href="${C}"/><link type="application/pdf" href="${C}"/><link href="../a"/>
        <published>2020</published><updated>2021</updated><title type="xhtml"><div>A <b>bold</b> leaf</div></title></entry>
      <entry xml:base="/"><source><link href="${C}"/><title>No</title></source><link rel="alternate" href="b"></link></entry></feed>`);
    expect(entries).toEqual([{ loc: A, lastmod: "2021", title: "A bold leaf" }, { loc: B }]);
  });
});
