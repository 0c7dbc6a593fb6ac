// HTML to main content on one thread, beside Readability, which gives HTML, and mdream, which keeps the whole page.

import { readFileSync } from "node:fs";
import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { htmlToMarkdown, initSync } from "mdream/wasm";
import { convertPage } from "../src/content/convert.ts";
import { Manual } from "./manual.ts";
import { duration, median, report, timed } from "./measure.ts";

const PAGES = 200;
const ROUNDS = 5;
const ORIGIN = "https://tea.test";

type Converter = (bytes: Buffer) => string | Promise<string>;

interface Sample {
  bytes: Buffer;
  /** Words from its main text, which every converter must keep. */
  phrase: string;
}

async function ours(bytes: Buffer): Promise<string> {
  return (await convertPage({ bytes, contentType: "text/html", url: ORIGIN, form: "markdown" })).content;
}

const PEERS: Record<string, Converter> = {
  "Readability on linkedom": (bytes) => new Readability(parseHTML(bytes.toString()).document).parse()?.content ?? "",
  "mdream (WASM)": (bytes) => htmlToMarkdown(bytes.toString(), { origin: ORIGIN }),
};

/** A story among the menus, teasers, comments and scripts of a news site. */
function storyOf(manual: Manual): string {
  const repeated = (count: number, part: (place: number) => string): string =>
    Array.from({ length: count }, (_, place) => part(place)).join("\n");
  const sentence = (): string => `${manual.words(9)}, ${manual.words(8)}.`;
  const menu = repeated(
    120,
    (place) => `<li class="menu-item"><a class="menu-link" href="/topic/${place}">${manual.words(2)}</a></li>`,
  );
  const teaser = (place: number): string =>
    `<div class="card"><a href="/story/${place}"><img src="/${place}.jpg" alt=""><h3>${manual.words(8)}</h3></a><p>${sentence()}</p></div>`;
  const comment = (): string =>
    `<div class="comment"><span class="author">${manual.words(1)}</span><p>${sentence()}</p></div>`;
  const title = manual.words(7);
  return `<!doctype html><html><head><title>${title}</title><meta property="og:type" content="article">
    <meta property="article:published_time" content="2025-01-01">${repeated(20, () => `<script>track("${manual.words(300)}")</script>`)}
    </head><body><nav><ul>${menu}</ul></nav><div class="page"><h1>${title}</h1>
    <div class="story-body">${repeated(15, () => `<p>${repeated(3, sentence)}</p>`)}</div>
    <div class="comments">${repeated(12, comment)}</div><div class="related">${repeated(30, teaser)}</div></div>
    <footer><ul>${menu}</ul></footer></body></html>`;
}

function sampleOf(html: string): Sample {
  return { bytes: Buffer.from(html), phrase: /<p>(\w+ \w+ \w+ \w+)/.exec(html)?.[1] as string };
}

function timeOf(name: string, convert: Converter, samples: Sample[]): Promise<number> {
  Bun.gc(true);
  return timed(async () => {
    for (const { bytes, phrase } of samples) {
      if (!(await convert(bytes)).includes(phrase)) throw new Error(`${name} lost a page's text`);
    }
  });
}

async function compare(kind: string, samples: Sample[]): Promise<void> {
  const megabytes = samples.reduce((sum, { bytes }) => sum + bytes.length, 0) / 1e6;
  for (const [peer, convert] of Object.entries(PEERS)) {
    const runs: number[][] = [];
    for (let round = 0; round < ROUNDS; round++) {
      runs.push([await timeOf("Sitemap Scout", ours, samples), await timeOf(peer, convert, samples)]);
    }
    const [own, theirs] = [0, 1].map((side) => median(runs.map((run) => run[side])));
    const work = `Convert ${samples.length} ${kind} (${megabytes.toFixed(0)} MB)`;
    report(work, duration(own), `${peer} ${duration(theirs)}`, `${(theirs / own).toFixed(1)}× as fast`);
  }
}

export async function benchPages(): Promise<void> {
  initSync({ module: readFileSync(Bun.resolveSync("mdream/wasm/mdream_edge_bg.wasm", import.meta.dir)) });
  const manual = new Manual(PAGES);
  await compare(
    "pages of a manual",
    manual.paths.map((_, page) => sampleOf(manual.html(page))),
  );
  await compare(
    "news stories",
    manual.paths.map(() => sampleOf(storyOf(manual))),
  );
}
