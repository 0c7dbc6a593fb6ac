// Scores the main content of each labelled page, as found by a model that has seen no page of its site.

import { mainContent } from "../../src/content/extract/index.ts";
import type { Model } from "../../src/content/extract/model/judge.ts";
import type { ParsedPage } from "../../src/content/html/parse.ts";
import { toMarkdown } from "../../src/content/markdown/index.ts";
import { type Element, textOf } from "../../src/content/markup/element.ts";
import { withoutAddresses } from "../../src/content/plain.ts";
import { shinglesOf, wordsOf } from "./labels.ts";
import { type Sample, tidiedPage } from "./pages.ts";
import { foldOf } from "./train.ts";

/** Precision and recall over runs of four words. Either is NaN where there is nothing to divide by. */
function accuracyOf(found: string, wanted: string): { precision: number; recall: number } {
  const [given, due] = [found, wanted].map((text) => shinglesOf(wordsOf(text)));
  const left = Map.groupBy(due, (shingle) => shingle);
  const shared = given.filter((shingle) => left.get(shingle)?.pop()).length;
  return { precision: shared / given.length, recall: shared / due.length };
}

/** What `fetch` gives of a region, without the addresses and the marks that would count as words. */
function wordingOf(region: Element, { reader }: ParsedPage): string {
  const options = { addresses: reader.addresses, title: reader.facts().signals.title, linkPlaces: true };
  return withoutAddresses(toMarkdown(region, options))
    .content.replace(/^\s*(?:```.*|\d+\. )|<br>/gm, " ")
    .replaceAll("\\", "");
}

function mean(values: number[]): number {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.reduce((sum, value) => sum + value, 0) / known.length;
}

/** `models` has one for each fold. */
export function check(samples: Sample[], models: Model[]): void {
  const results = samples.map((sample) => {
    const { page, title } = tidiedPage(sample);
    const whole = accuracyOf(textOf(page.body), sample.text);
    const { region, leftOut } = mainContent(page, title, models[foldOf(sample)]);
    const { precision, recall } = accuracyOf(wordingOf(region, page), sample.text);
    return { ...sample, precision, recall, warns: leftOut > 0, losesHalf: recall < 0.5 && whole.recall >= 0.5 };
  });
  for (const [type, ofType] of Map.groupBy(results, (result) => result.type)) {
    const [precision, recall] = [mean(ofType.map((page) => page.precision)), mean(ofType.map((page) => page.recall))];
    const figures = [(2 * precision * recall) / (precision + recall), precision, recall].map((value) =>
      value.toFixed(3),
    );
    console.log(`${type}: ${ofType.length} pages, F1 ${figures[0]}, precision ${figures[1]}, recall ${figures[2]}`);
  }
  const silent = results.filter(({ losesHalf, warns }) => losesHalf && !warns).map(({ type, id }) => `${type}/${id}`);
  console.log(`${results.filter(({ warns }) => warns).length} of ${results.length} pages warn of text left out.`);
  console.log(`${silent.length} lose over half their text with no warning: ${silent.join(" ")}`);
}
