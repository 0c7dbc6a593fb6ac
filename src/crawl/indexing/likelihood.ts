// Guesses from addresses and labels alone which pages answer a question.

import { decoded } from "../../base/url-text.ts";
import { pathStartOf } from "../../base/urls.ts";
import { weighQuestion } from "../../rank/passages/question.ts";
import { type Term, TermReader } from "../../rank/passages/terms.ts";
import type { SearchIndex } from "../../rank/urls/search-index.ts";
import type { PageList } from "../../store/pages/rows.ts";
import type { Priority } from "../run/link-queue.ts";
import { listedUrls } from "./page-list.ts";

let sharedReader: TermReader | undefined;

/** How much of the question a page's path and label have. A listed page's title stands in for a label. */
export function priorityFor(question: string, { batches }: PageList): Priority {
  sharedReader ??= new TermReader();
  const reader = sharedReader;
  const { words } = weighQuestion({ question }, reader, { languages: [], has: () => true });
  const titles = new Map<string, string>();
  for (const batch of batches.filter(({ titles, count }) => titles.length >= count)) {
    const lines = batch.titles.split("\n");
    for (const [row, url] of batch.urls.split("\n").entries()) titles.set(url, lines[row]);
  }
  return (url, label) => {
    const terms: Term[] = [];
    reader.read(`${decoded(url.slice(pathStartOf(url)))} ${label || (titles.get(url) ?? "")}`, terms);
    const has = (term: Term): boolean => terms.includes(term);
    return words.reduce(
      (sum, word) => sum + word.importance * (word.forms.some(has) ? 1 : word.synonyms.some(has) ? 0.5 : 0),
      0,
    );
  };
}

/** The best matches, made up with pages from the list. */
export function likeliest(count: number, question: string, index: SearchIndex, { batches }: PageList): string[] {
  const { results } = index.search(question, { limit: count, favouredPath: "/" });
  return [...new Set([...results.map(({ url }) => url), ...listedUrls(batches)])].slice(0, count);
}
