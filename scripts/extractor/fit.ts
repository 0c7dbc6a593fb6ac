// Fits the model that picks out main content. Usage: fit.ts FOLDER [--check]
//
// Each folder in FOLDER holds pages of one type: ID.html.gz, and a truth.json of {ID: {url, text}} with their main text.
// --check writes nothing, and scores each page with a model that has seen no page of its site.

import { join } from "node:path";
import { choose } from "../../src/content/extract/choice.ts";
import { judge } from "../../src/content/extract/model/judge.ts";
import { type LabelledPage, readLabelledPages } from "./pages.ts";
import { FOLDS, foldOf, train } from "./train.ts";

const TREES = join(import.meta.dir, "../../src/content/extract/model/trees.json");

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Precision and recall, in words. */
function accuracyOf({ words, labels }: LabelledPage, kept: boolean[]): [number, number] {
  const sum = (counts: (row: number) => number): number =>
    words.reduce((total, count, row) => total + count * counts(row), 0);
  const found = sum((row) => (kept[row] ? labels[row] : 0));
  return [found / (sum((row) => Number(kept[row])) || 1), found / sum((row) => labels[row])];
}

function check(pages: LabelledPage[]): void {
  const models = FOLDS.map((fold) => train(pages.filter((page) => foldOf(page) !== fold)));
  for (const [type, ofType] of Map.groupBy(pages, (page) => page.type)) {
    const scores = ofType.map((page) =>
      accuracyOf(page, choose(page.layout, judge(page.layout, models[foldOf(page)]))),
    );
    const [precision, recall] = [0, 1].map((side) => mean(scores.map((score) => score[side])));
    console.log(`${type}: ${ofType.length} pages, precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}`);
  }
}

const [folder, option] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder of labelled pages.");
const pages = await readLabelledPages(folder);
if (option === "--check") check(pages);
else await Bun.write(TREES, `${JSON.stringify(train(pages)).replaceAll('{"features"', '\n{"features"')}\n`);
