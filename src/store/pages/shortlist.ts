import type { Question } from "../../rank/passages/question.ts";
import type { Statistics } from "../../rank/passages/scorer.ts";
import type { Term } from "../../rank/passages/terms.ts";
import type { Catalog, CatalogPage } from "./catalog.ts";
import { asOutside, type Words } from "./words.ts";

/** So many of the best matches are scored whole. */
export const PAGES_SCORED = 80;
/** Each row that a term is in costs time, and the commonest terms say least. They are left out past this many rows. */
const MOST_ROWS = 8000;
/** Enough to hold every copy of the best pages. */
const MOST_MATCHES = 2000;

const PAGES_SCORED_OUTSIDE = 20;
const MOST_PAGES_OUTSIDE = 200;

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

/** Makes a test of whether a page has a word of the question that another lacks. */
export function furtherWordTest(words: Words, question: Question): (page: Shortlisted, than: Shortlisted) => boolean {
  let pagesByWord: Set<number>[] | undefined;
  return (page, than) => {
    pagesByWord ??= question.words.map(({ forms }) => new Set(forms.flatMap((term) => words.pagesHaving(term))));
    return pagesByWord.some((pages) => pages.has(page.id) && !pages.has(than.id));
  };
}

/** The pages in scope whose prose outside the main content has any of the words, best first. */
export function shortlistOutside(words: Words, catalog: Catalog, question: Question): Shortlisted[] {
  const terms = question.words.flatMap(({ forms, makesMatch }) => (makesMatch ? forms.map(asOutside) : []));
  // What is on hundreds of pages is a footer. It is worth ranking them all only where nothing rarer is asked for.
  const rare = terms.filter((term) => words.rowsWith(term) <= MOST_PAGES_OUTSIDE);
  const matches = matchesOf(words, catalog, rare);
  return (matches.length > 0 ? matches : matchesOf(words, catalog, terms)).slice(0, PAGES_SCORED_OUTSIDE);
}

/** The pages in scope that are worth scoring, best first. */
export function shortlist(words: Words, catalog: Catalog, question: Question, statistics: Statistics): Shortlisted[] {
  const { partsWith } = statistics;
  const terms = question.words
    .filter(({ makesMatch }) => makesMatch)
    .flatMap(({ forms, synonyms }) => (forms.length > 0 ? forms : synonyms))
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
