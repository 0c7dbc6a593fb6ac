// Guesses which pages answer a question before they are read: from their addresses and labels, and from the site's own
// search index.

import type { Call } from "../../base/call.ts";
import { MIB } from "../../base/limits.ts";
import { decoded } from "../../base/url-text.ts";
import { originOf, pathStartOf } from "../../base/urls.ts";
import { FILE_NAMES, OwnIndex } from "../../rank/own-index.ts";
import { type Asked, weighQuestion } from "../../rank/passages/question.ts";
import { type Term, TermReader } from "../../rank/passages/terms.ts";
import type { SearchIndex } from "../../rank/urls/search-index.ts";
import type { PageList } from "../../store/pages/rows.ts";
import { compileRules, matcherOf, type PageRules } from "../../urls/scope.ts";
import type { Detail } from "../page/details.ts";
import { PageReader } from "../page/reader.ts";
import type { Priority } from "../run/link-queue.ts";
import type { SiteRun } from "../run/site-run.ts";
import { listedUrls } from "./page-list.ts";

/** A larger index would hold up the main thread, and take longer to come than the pages that it spares. */
const MOST_INDEX_BYTES = 12 * MIB;
/** Sphinx's sources of its pages, and its long alphabetical index, say nothing that the pages do not. */
const SOURCE_PRIORITY = -1;
const AS_TEXT: Detail<string> = {
  examine: ({ bytes }) => (bytes.length > MOST_INDEX_BYTES ? {} : { content: new TextDecoder().decode(bytes) }),
};

/** What chooses the pages to read first. */
export interface Interest extends Asked {
  rules?: PageRules;
}

let sharedReader: TermReader | undefined;

/** How much of the question a page's path and label have. A listed page's title stands in for a label. */
export function priorityFor(asked: Asked, { batches }: PageList): Priority {
  sharedReader ??= new TermReader();
  const reader = sharedReader;
  const { words } = weighQuestion(asked, reader, { languages: [], has: () => true });
  const titles = new Map<string, string>();
  for (const batch of batches.filter(({ titles, count }) => titles.length >= count)) {
    const lines = batch.titles.split("\n");
    for (const [row, url] of batch.urls.split("\n").entries()) titles.set(url, lines[row]);
  }
  return (url, label) => {
    if (url.includes("/_sources/")) return SOURCE_PRIORITY;
    if (url.includes("/genindex")) return SOURCE_PRIORITY / 2;
    const terms: Term[] = [];
    reader.readWords(`${decoded(url.slice(pathStartOf(url)))} ${label || (titles.get(url) ?? "")}`, terms, "en");
    const has = (term: Term): boolean => terms.includes(term);
    return words.reduce(
      (sum, word) => sum + word.importance * (word.forms.some(has) ? 1 : word.synonyms.some(has) ? 0.5 : 0),
      0,
    );
  };
}

/** The index that the run's start page tells of. It only speeds things up, so one that cannot be had is no failure. */
export async function ownIndexOf(
  run: Pick<SiteRun, "startPage" | "fetcher">,
  directory: string,
  rules: PageRules | undefined,
  call: Call,
): Promise<OwnIndex | undefined> {
  const file = run.startPage?.facts.signals.searchIndex;
  if (!file) return undefined;
  const { generator, root = directory, pageEnding = "" } = file;
  const url = root + FILE_NAMES[generator];
  if (originOf(url) !== originOf(directory) || compileRules(rules).exclude?.(url)) return undefined;
  const { outcome, content } = await new PageReader(run.fetcher, AS_TEXT).read(url, call);
  if (outcome !== "ok" || !content) return undefined;
  return OwnIndex.parse(content, { generator, root, pageEnding }, call).catch(() => void call.signal.throwIfAborted());
}

/** The best pages by the site's own index, of those that the caller is interested in. */
export function namedBy(index: OwnIndex | undefined, interest: Interest, directory: string, count: number): string[] {
  const isInScope = matcherOf({ directory, rules: interest.rules ?? {} });
  const ranked = index?.ranked(interest) ?? [];
  return ranked
    .values()
    .filter((url) => isInScope(url))
    .take(count)
    .toArray();
}

/** The best matches of both indexes by turns, made up with pages from the list. */
export function likeliest(
  count: number,
  interest: Interest,
  { index, ownIndex }: { index: SearchIndex; ownIndex?: OwnIndex },
  { batches, directory = "" }: PageList,
): string[] {
  const { question, terms = [] } = interest;
  const queries = terms.length > 0 ? [[question, ...terms].join(" "), ...terms] : [question];
  const lists = [
    namedBy(ownIndex, interest, directory, count),
    ...queries.map((query) => index.search(query, { limit: count, favouredPath: "/" }).results.map(({ url }) => url)),
  ];
  const byTurns = Array.from({ length: count }, (_, place) => lists.flatMap((list) => list[place] ?? [])).flat();
  return [...new Set([...byTurns, ...listedUrls(batches)])].slice(0, count);
}
