import type { Question } from "../../rank/passages/question.ts";
import type { Statistics } from "../../rank/passages/scorer.ts";
import type { Term } from "../../rank/passages/terms.ts";
import type { Catalog, CatalogPage } from "./catalog.ts";
import type { Words } from "./words.ts";

/** So many of the best matches are scored whole. */
export const PAGES_SCORED = 80;
/** Each row that a term is in costs time, and the commonest terms say least. They are left out past this many rows. */
const MOST_ROWS = 8000;
/** Enough to hold every copy of the best pages. */
const MOST_MATCHES = 2000;

export interface Shortlisted extends CatalogPage {
  score: number;
}

function matchesOf(words: Words, { pages }: Catalog, terms: Term[]): Shortlisted[] {
  const matches = new Map<number, Shortlisted>();
  for (const [id, score] of terms.length > 0 ? words.pagesWith(terms) : []) {
    const page = pages.get(id);
    if (page && !matches.has(id) && matches.set(id, { ...page, score }).size === MOST_MATCHES) break;
  }
  return [...matches.values()];
}

/** The pages in scope that are worth scoring, best first. */
export function shortlist(words: Words, catalog: Catalog, question: Question, statistics: Statistics): Shortlisted[] {
  const { partsWith } = statistics;
  const terms = question.words
    .filter(({ makesMatch }) => makesMatch)
    .flatMap(({ term, synonyms }) => (partsWith(term) > 0 ? term : synonyms))
    .filter((term) => partsWith(term) > 0)
    .sort((a, b) => partsWith(a) - partsWith(b));
  let rows = 0;
  const rarest = terms.filter((term, index) => {
    rows += partsWith(term);
    return index < 2 || rows <= MOST_ROWS;
  });
  const matches = matchesOf(words, catalog, rarest);
  const all =
    matches.length < PAGES_SCORED && rarest.length < terms.length ? matchesOf(words, catalog, terms) : matches;
  return all.sort((a, b) => b.score * b.prior - a.score * a.prior);
}
