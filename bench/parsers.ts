// Bytes to entry objects, on one thread.

import { parseXml, type XmlElement } from "@rgrove/parse-xml";
import { XMLParser } from "fast-xml-parser";
import { chunksOf } from "../src/base/bytes/chunks.ts";
import type { SitemapEntry } from "../src/schemas/list.ts";
import { readSitemap } from "../src/sitemaps/parse/read.ts";
import { entriesOf } from "../src/sitemaps/parse/row-objects.ts";
import { duration, median, report, timed } from "./measure.ts";
import { type Shape, urlset } from "./site.ts";

type Parser = (bytes: Buffer) => SitemapEntry[] | Promise<SitemapEntry[]>;

async function ours(bytes: Buffer): Promise<SitemapEntry[]> {
  const file = await readSitemap(chunksOf(bytes), { level: "entries", address: "https://tea.test/sitemap.xml" });
  return "format" in file ? entriesOf(file.columns, 0, file.rows) : [];
}

function fromTree(tree: unknown): SitemapEntry[] {
  const entries = (tree as { urlset: { url: SitemapEntry[] } }).urlset.url;
  return entries.map(({ loc, lastmod, changefreq, priority }) => ({ loc, lastmod, changefreq, priority }));
}

function elementsIn(parent: XmlElement): XmlElement[] {
  return parent.children.filter((node) => node.type === "element") as XmlElement[];
}

const PEERS: Record<string, { parse: Parser; rounds: number }> = {
  "Bun.XML": { parse: (bytes) => fromTree(Bun.XML.parse(bytes)), rounds: 21 },
  "@rgrove/parse-xml": {
    parse: (bytes) =>
      elementsIn(parseXml(bytes.toString()).root as XmlElement).map((entry) => {
        const [loc, lastmod, changefreq, priority] = elementsIn(entry)
          .slice(0, 4)
          .map(({ text }) => text);
        return { loc, lastmod, changefreq, priority };
      }),
    rounds: 3,
  },
  "fast-xml-parser": { parse: (bytes) => fromTree(new XMLParser({ parseTagValue: false }).parse(bytes)), rounds: 3 },
};

/** Each run starts with an empty heap, so that none pays for another's garbage. */
function timeOf(parse: Parser, bytes: Buffer): Promise<number> {
  Bun.gc(true);
  return timed(() => parse(bytes));
}

async function compare(name: string, shape: Shape, target: number | undefined): Promise<void> {
  const bytes = urlset("https://tea.test", 0, shape);
  const expected = JSON.stringify(await ours(bytes));
  for (const [peer, { parse, rounds }] of Object.entries(PEERS)) {
    if (JSON.stringify(await parse(bytes)) !== expected) throw new Error(`${peer} gives other entries for ${name}`);
    const runs: number[][] = [];
    for (let round = 0; round < rounds; round++) runs.push([await timeOf(ours, bytes), await timeOf(parse, bytes)]);
    const [own, theirs] = [0, 1].map((side) => median(runs.map((run) => run[side])));
    const goal = peer === "Bun.XML" ? target : undefined;
    const work = `Parse 50,000 URLs, ${name} (${(bytes.length / 1e6).toFixed(0)} MB)`;
    report(
      work,
      duration(own),
      `\`${peer}\` ${duration(theirs)}`,
      `${(theirs / own).toFixed(1)}× as fast`,
      goal ? `${goal}×` : "",
      theirs / own >= (goal ?? 0),
    );
  }
}

export async function benchParsers(): Promise<void> {
  await compare("plain", { text: "ascii" }, 3);
  await compare("with hreflang and images", { text: "ascii", extensions: true }, 5);
  await compare("not ASCII", { text: "other" }, undefined);
}
