import { dirname, join } from "node:path";
import { survey } from "../../src/content/extract/index.ts";
import { type Layout, totalsBy } from "../../src/content/extract/layout.ts";
import type { Features } from "../../src/content/extract/model/columns.ts";
import { ownColumns } from "../../src/content/extract/model/judge.ts";
import { type ParsedPage, parsePage } from "../../src/content/html/parse.ts";
import { tidy } from "../../src/content/html/tidy.ts";
import { labelsOf, wordsOf } from "./labels.ts";

/** A page that has less of its labelled text than this got the rest from scripts. */
const MIN_FOUND_SHARE = 0.4;
const MAX_BLOCK_WEIGHT = 150;
const PARAGRAPH_WORDS = 25;
const CUT_SHARE = 0.3;

export interface Sample {
  id: string;
  type: string;
  site: string;
  html: string;
  /** Its main text, as labelled. */
  text: string;
}

export interface LabelledPage {
  site: string;
  layout: Layout;
  columns: Features;
  /** For each block: the share of its words that is content, and how much it counts. */
  labels: Float32Array;
  weights: number[];
}

/** Each page counts alike, however long. Labellers cut some long texts short, and the model must not learn that. */
function weightsOf(
  { blocks, patterns }: Layout,
  words: number[],
  labels: Float32Array,
  found: number,
  wanted: number,
): number[] {
  const [content, all] = [words.map((count, row) => count * labels[row]), words].map((values) =>
    totalsBy(patterns, values),
  );
  return words.map((count, row) => {
    const isParagraph = count > PARAGRAPH_WORDS && /^(?:p|li)$/.test(blocks[row].element.name);
    const isCutOff =
      isParagraph && labels[row] < 0.5 && Math.min(content[row], all[row] - content[row]) > found * CUT_SHARE;
    return isCutOff ? 0 : Math.min(count, MAX_BLOCK_WEIGHT) / (wanted + 100);
  });
}

export async function readSamples(folder: string): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const path of [...new Bun.Glob("*/truth.json").scanSync(folder)].sort()) {
    const type = dirname(path);
    const truths: Record<string, { url?: string; text: string }> = await Bun.file(join(folder, path)).json();
    for (const [id, { url = "", text }] of Object.entries(truths)) {
      const bytes = Bun.gunzipSync(await Bun.file(join(folder, type, `${id}.html.gz`)).bytes());
      const site = URL.parse(url)?.hostname.replace(/^www\./, "") ?? id;
      samples.push({ id, type, site, html: new TextDecoder().decode(bytes), text });
    }
  }
  return samples;
}

export function tidiedPage({ html }: Sample): { page: ParsedPage; title: string } {
  const page = parsePage(html, "https://page.invalid/", {});
  tidy(page.body);
  return { page, title: page.reader.facts().signals.documentTitle ?? "" };
}

/** The pages that the model would judge. */
export function labelledPages(samples: Sample[]): LabelledPage[] {
  return samples.flatMap((sample) => {
    const { site, text } = sample;
    const { page, title } = tidiedPage(sample);
    const { layout } = survey(page, title);
    if (!layout) return [];
    const [words, labels] = [layout.blocks.map((block) => wordsOf(block.text).length), labelsOf(layout.blocks, text)];
    const [found, wanted] = [words.reduce((sum, count, row) => sum + count * labels[row], 0), wordsOf(text).length];
    if (found <= wanted * MIN_FOUND_SHARE) return [];
    return {
      site,
      layout,
      columns: ownColumns(layout),
      labels,
      weights: weightsOf(layout, words, labels, found, wanted),
    };
  });
}
