// Seeded and quick in `make test`. `make fuzz` sets FUZZ_SECONDS, and runs the same with fresh seeds for that long.
import { expect, test } from "bun:test";
import { gzipSync } from "node:zlib";
import { parseXml, type XmlElement } from "@rgrove/parse-xml";
import * as fc from "fast-check";
import { ScoutError } from "../../src/base/errors.ts";
import { valuesOf } from "../../src/sitemaps/parse/column.ts";
import { urlsOf } from "../../src/sitemaps/parse/file.ts";
import { propertyChecker } from "../support/properties.ts";
import { read } from "../support/read.ts";

const holds = propertyChecker({ properties: 7, seed: 20261, numRuns: 150 });

/** Where the scanner's first window gives way to the next. */
const WINDOW_EDGES = [240 * 1024, 256 * 1024];

/** A `>` stays bare where it cannot complete a `]]>`, even with the text before it. */
const escaped = (text: string) =>
  text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replace(/(?<=^|\])>/g, "&gt;");
const space = fc.constantFrom("", "", " ", "\n", "\n\t  ");
const aside = fc.constantFrom(
  "",
  "",
  "",
  "<!-- <url><loc>https://no.test/</loc></url> -->",
  "<!---->",
  "<?pi > <url> ?>",
);
const characters = (alphabet: string) => fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 12 });

/** A text in one of the ways that XML can spell it. */
const spelled = (text: fc.Arbitrary<string>) =>
  fc.tuple(text, fc.nat(3)).map(([value, way]) => {
    if (way === 0 && !value.includes("]]>")) return `<![CDATA[${value}]]>`;
    if (way === 1)
      return [...value]
        .map((c, i) => (i % 2 ? `&#${c.codePointAt(0)};` : `&#x${c.codePointAt(0)?.toString(16)};`))
        .join("");
    return escaped(value);
  });

const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(""));
const pathPart = spelled(characters("abXZ09/?&=%#'\"<>]-_.~é茶🍵"));
const prose = joined(space, spelled(characters("ab 1:-&<>]/\né茶")), aside, spelled(characters("0.5T")), space);
const location = joined(space, spelled(fc.constant("https://tea.test/")), pathPart, aside, pathPart, space);

const extension = fc.oneof(
  location.map((loc) => `<image:image><image:loc>${loc}</image:loc></image:image>`),
  location.map((loc) => `<image xmlns="urn:image"><loc>${loc}</loc><url>x</url></image>`),
  prose.map((text) => `<x:note a='/>' b=">">${text}<lastmod>1999</lastmod><x:empty/></x:note>`),
  fc.constant('<xhtml:link rel="alternate" hreflang="de" href="https://tea.test/de?a=>&amp;b"/>'),
);

const sitemap = fc.tuple(fc.constantFrom("", "s:"), fc.boolean()).chain(([prefix, isIndex]) => {
  const element = (name: string, content: fc.Arbitrary<string>) =>
    fc.tuple(content, space).map(([inner, gap]) => `<${prefix}${name}${gap}>${inner}</${prefix}${name}${gap}>`);
  const optional = ["lastmod", "changefreq", "priority"].map((name) => element(name, prose));
  const children = fc
    .tuple(element("loc", location), fc.tuple(...optional, extension, extension, aside), space)
    .chain(([loc, others, gap]) =>
      fc.tuple(fc.shuffledSubarray(others), fc.nat(6)).map(([some, at]) => some.toSpliced(at, 0, loc).join(gap)),
    );
  const entries = fc.array(joined(space, aside, element(isIndex ? "sitemap" : "url", children)), { maxLength: 6 });
  return element(
    isIndex ? "sitemapindex" : "urlset",
    entries.map((list) => list.join("")),
  );
});

function strictEntries(xml: string) {
  const elementsIn = (parent: XmlElement) => parent.children.filter((node) => node.type === "element") as XmlElement[];
  return elementsIn(parseXml(xml).root as XmlElement).map((entry) => {
    const fields = elementsIn(entry).map(({ name, text }) => [name.replace("s:", ""), text.trim()]);
    return Object.fromEntries(
      fields.filter(([name, text]) => text && /^(?:loc|lastmod|changefreq|priority)$/.test(name)),
    );
  });
}

/** No locations if the bytes are no sitemap. Any other failure is a fault. */
async function readIfSitemap(bytes: Uint8Array, level: "normalized" | "details" = "normalized") {
  try {
    return await read(bytes, { level });
  } catch (error) {
    if (error instanceof ScoutError && error.code === "PARSE_ERROR") return { locs: [] };
    throw error;
  }
}

test("on well-formed sitemaps the scanner agrees with a strict parser", async () => {
  const agrees = async (xml: string) => expect((await read(xml)).entries).toEqual(strictEntries(xml));
  await holds(fc.asyncProperty(sitemap, agrees));
});

test("any split into chunks gives the same entries", async () => {
  const property = fc.asyncProperty(
    sitemap,
    fc.array(fc.nat(), { maxLength: 20 }),
    fc.boolean(),
    async (xml, points, packs) => {
      const bytes = packs ? gzipSync(xml) : Buffer.from(xml);
      const cuts = [...new Set([0, ...points.map((point) => point % bytes.length)])].sort((a, b) => a - b);
      const chunks = cuts.map((cut, i) => bytes.subarray(cut, cuts[i + 1]));
      expect((await read(chunks)).entries).toEqual(strictEntries(xml));
    },
  );
  await holds(property);
});

test("the edge of the scanner's window may fall anywhere", async () => {
  const property = fc.asyncProperty(sitemap, fc.nat(), fc.constantFrom(...WINDOW_EDGES), async (xml, point, edge) => {
    const padded = " ".repeat(edge - (point % Buffer.byteLength(xml))) + xml + " ".repeat(20_000);
    expect((await read(padded, { level: "details" })).entries).toEqual((await read(xml, { level: "details" })).entries);
  });
  await holds(property);
});

test("any truncation gives a prefix of the entries", async () => {
  const property = fc.asyncProperty(sitemap, fc.nat(), fc.boolean(), async (xml, point, packs) => {
    const bytes = packs ? gzipSync(xml) : Buffer.from(xml);
    const { locs: found } = await readIfSitemap(bytes.subarray(0, point % bytes.length));
    expect(found).toEqual(
      strictEntries(xml)
        .slice(0, found.length)
        .map(({ loc }) => loc),
    );
  });
  await holds(property);
});

const MARKUP =
  "< > </ /> & &# <!-- --> <![CDATA[ ]]> <? <!x \" ' : \n <a> <url> </url> <loc> </loc> <sitemap> <urlset> <feed> <entry> <link\thref=";
const debris = fc.oneof(
  fc.uint8Array({ maxLength: 6 }),
  fc
    .tuple(
      fc.constantFrom(...MARKUP.split(" ")),
      fc.oneof({ weight: 20, arbitrary: fc.constant(1) }, fc.constantFrom(40, 70_000)),
    )
    .map(([text, times]) => Buffer.from(text.repeat(times))),
);
const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), debris), { maxLength: 6, size: "small" });

function damaged(xml: string, changes: [point: number, removed: number, added: Uint8Array][]) {
  return changes.reduce((bytes, [point, removed, added]) => {
    const at = point % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
  }, Buffer.from(xml));
}

test("random damage never traps or hangs, and leaves only valid URLs", async () => {
  const property = fc.asyncProperty(
    sitemap,
    edits,
    fc.constantFrom("normalized", "details"),
    async (xml, changes, level) => {
      const { locs } = await readIfSitemap(damaged(xml, changes), level);
      expect(locs.filter((loc) => !/^https?:\/\/\P{Cc}+$/iu.test(loc) || !URL.canParse(loc))).toEqual([]);
      // A write out of bounds would show in the next file, which the same scanner reads.
      expect((await read(xml)).entries).toEqual(strictEntries(xml));
    },
  );
  await holds(property);
});

test("the fast path reads the same as the general code, even from damaged files", async () => {
  const leaf = (name: string, start = "") =>
    characters("ab1 &>é").map((text) => `<${name}>${start}${text.replaceAll("&", "&amp;")}</${name}>`);
  const image = fc.array(fc.oneof(leaf("image:loc"), leaf("image:title"), leaf("image:caption")), { maxLength: 3 });
  const child = fc.oneof(
    ...["lastmod", "changefreq", "priority"].map((name) => leaf(name)),
    image.map((leaves) => `<image:image>${leaves.join("")}</image:image>`),
    characters("a&>/").map((href) => `<xhtml:link href="${href}"/>`),
  );
  const children = fc.array(joined(space, child), { maxLength: 4 }).map((list) => list.join(""));
  const entry = joined(
    space,
    fc.constant("<url>"),
    space,
    leaf("loc", "https://tea.test/"),
    children,
    fc.constant("</url>"),
  );
  const property = fc.asyncProperty(fc.array(entry), edits, fc.nat(2000), async (entries, changes, beforeEdge) => {
    const start = Buffer.from("<urlset>".padEnd(WINDOW_EDGES[0] - beforeEdge));
    const bytes = Buffer.concat([start, damaged(entries.join(""), changes), Buffer.from("</urlset>".padEnd(20_000))]);
    // Recording details turns the shortcut off.
    const [quick, general] = [await read(bytes), await read(bytes, { level: "details" })];
    expect(quick.file.columns).toEqual({ ...general.file.columns, details: undefined });
    expect([quick.leftOut, quick.file.isCut]).toEqual([general.leftOut, general.file.isCut]);
  });
  await holds(property);
});

test("URLs that skip the parser are in normal form, and equal URLs have equal hashes", async () => {
  const origin = fc.constantFrom(
    "https://tea.test",
    "HTTPS://Tea.test:443",
    "http://tea.test:80",
    "http://thé.test",
    "http://0x7f.1",
    "https://tea.test:8080",
  );
  const piece = fc.oneof(
    fc.constantFrom("/", "/", ".", "..", "%2e", "%2E", "?", "#", "#/", "a", "é", "茶", "\\"),
    fc.integer({ min: 33, max: 126 }).map(String.fromCharCode),
  );
  const urls = fc.array(
    joined(
      origin,
      fc.constantFrom("/", "/", "?", "#"),
      fc.array(piece, { maxLength: 24 }).map((pieces) => pieces.join("")),
    ),
    { minLength: 1 },
  );
  const property = fc.asyncProperty(urls, async (written) => {
    const normal = written.map((url) => new URL(url).href.replace(/^([^#]*)#(?![/!]).*/, "$1"));
    const listed = [...written, ...normal];
    const { file } = await read(
      `<urlset>${listed.map((url) => `<url><loc>${escaped(url)}</loc></url>`).join("")}</urlset>`,
    );
    expect(valuesOf(urlsOf(file), 0, file.rows)).toEqual([...normal, ...normal]);
    const hashes = [...new BigUint64Array(file.hashes?.buffer as ArrayBuffer)];
    expect(hashes.slice(0, normal.length)).toEqual(hashes.slice(normal.length));
    expect(new Set(hashes).size).toBe(new Set(normal).size);
  });
  await holds(property);
});
