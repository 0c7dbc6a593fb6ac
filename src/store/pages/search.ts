// A question's best passages: the full-text table shortlists pages, and each of those is then scored whole.

import type { Database } from "bun:sqlite";
import { unpacked } from "../../base/bytes/zstd.ts";
import { isSourceOf, repeats } from "../../rank/passages/copies.ts";
import { parseQuestion } from "../../rank/passages/question.ts";
import { Scorer, type Statistics } from "../../rank/passages/scorer.ts";
import type { Passage } from "../../rank/passages/split.ts";
import { fieldsOf, type Term, TermReader, textFieldOf } from "../../rank/passages/terms.ts";
import { type Catalog, catalogOf } from "./catalog.ts";
import { termsOf } from "./indexer.ts";
import { linksTo } from "./links.ts";
import type { PageScope } from "./rows.ts";
import { PAGES_SCORED, type Shortlisted, shortlist } from "./shortlist.ts";
import { isLastUsed } from "./sites.ts";
import { Words } from "./words.ts";

const SECOND_PASSAGE_WEIGHT = 0.25;
/** For the links to a page from other pages' text. */
const LINK_WEIGHT = 0.1;
/** A page's further passages count for less, so that one page does not fill the answer. */
const FURTHER_PASSAGE_SHARE = 0.7;

export interface FoundPassage extends Passage {
  url: string;
  title: string;
  score: number;
}

export interface FoundPassages {
  pagesIndexed: number;
  passages: FoundPassage[];
  /** False if the site's use is still to be noted. */
  isLastUsed: boolean;
}

interface Candidate {
  page: Shortlisted;
  terms: Int32Array;
  passage: number;
  score: number;
}

const reader = new TermReader();

function statisticsOf(words: Words, { totals }: Catalog): Statistics {
  const counts = new Map<Term, number>();
  return {
    parts: totals.rows,
    partsWith: (term) => counts.getOrInsertComputed(term, () => words.rowsWith(term)),
    termsInPassage: totals.terms / totals.passages,
    termsInPage: totals.terms / totals.pages,
  };
}

function candidatesIn(db: Database, site: number, page: Shortlisted, scorer: Scorer, weight: number): Candidate[] {
  const terms = termsOf(db, page.id) as Int32Array;
  const links = linksTo(db, site, page.url);
  const scores = scorer.score(terms, links.labelTerms);
  const best = scores.passages
    .flatMap((score, passage) => (score > 0 ? { score, passage } : []))
    .sort((a, b) => b.score - a.score);
  const ofPage = scores.page + SECOND_PASSAGE_WEIGHT * (best[1]?.score ?? 0);
  const prior = weight * page.prior * (1 + LINK_WEIGHT * Math.log1p(links.count));
  return best.map(({ score, passage }, rank) => ({
    page,
    terms,
    passage,
    score:
      (score + ofPage) * prior * (rank === 0 ? 1 : (FURTHER_PASSAGE_SHARE * score) / best[0].score / Math.sqrt(rank)),
  }));
}

function withoutRepeats(candidates: Candidate[], limit: number): Candidate[] {
  const htmlPages = [...new Set(candidates.filter(({ page }) => page.place.isHtml).map(({ terms }) => terms))];
  const sources = new Set<Shortlisted>();
  const chosen = new Map<Candidate, Int32Array>();
  const fields = new Map<Shortlisted, Int32Array[]>();
  for (const candidate of candidates) {
    if (chosen.size === limit) break;
    const { page, terms, passage } = candidate;
    if (sources.has(page)) continue;
    const text = fields.getOrInsertComputed(page, () => fieldsOf(terms))[textFieldOf(passage)];
    if (!page.place.isHtml && htmlPages.some((html) => isSourceOf(text, html))) sources.add(page);
    else if (!chosen.values().some((earlier) => repeats(text, earlier))) chosen.set(candidate, text);
  }
  return [...chosen.keys()];
}

function passageOf(db: Database, { page, passage, score }: Candidate): FoundPassage {
  const [[blob]] = db.query("SELECT passages FROM page_passages WHERE page = ?").values(page.id);
  return { ...unpacked<Passage[]>(blob as Uint8Array)[passage], url: page.url, title: page.title, score };
}

export function searchPages(db: Database, input: { scope: PageScope; question: string; limit: number }): FoundPassages {
  const { scope, limit } = input;
  const catalog = catalogOf(db, scope);
  const words = new Words(db, scope.site);
  const question = parseQuestion(input.question, reader);
  const statistics = statisticsOf(words, catalog);
  const scorer = new Scorer(question, statistics);
  const matches = shortlist(words, catalog, question, statistics);
  const claims = catalog.copies.claimsFor(input.question);
  const copies = catalog.copies.copiesAmong(matches, claims);
  const ranked = (pages: Shortlisted[]): Candidate[] =>
    pages
      .slice(0, Math.max(PAGES_SCORED, 2 * limit))
      .flatMap((page) => candidatesIn(db, scope.site, page, scorer, Math.min(1, claims[page.place.edition])))
      .sort((a, b) => b.score - a.score || (a.page.url < b.page.url ? -1 : 1));
  const originals = ranked(matches.filter((match) => !copies.has(match)));
  let chosen = withoutRepeats(originals, limit);
  if (chosen.length < limit && copies.size > 0) {
    const last = ranked(matches.filter((match) => copies.has(match)));
    const scale = Math.min(1, (0.9 * (chosen.at(-1)?.score ?? Infinity)) / (last[0]?.score ?? 1));
    chosen = withoutRepeats([...chosen, ...last.map((copy) => ({ ...copy, score: copy.score * scale }))], limit);
  }
  const passages = chosen.map((candidate) => passageOf(db, candidate));
  return { pagesIndexed: catalog.pages.size, passages, isLastUsed: isLastUsed(db, scope.site) };
}
