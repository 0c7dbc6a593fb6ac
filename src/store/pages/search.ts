// A question's best passages: the full-text table shortlists pages, and each of those is then scored whole.

import type { Database } from "bun:sqlite";
import { unpacked, unpackedSize } from "../../base/bytes/zstd.ts";
import { MAX_MORE_PAGES, MIB } from "../../base/limits.ts";
import { collectIfGrown } from "../../base/memory.ts";
import { isSourceOf, repeats } from "../../rank/passages/copies.ts";
import { type Asked, type Question, weighQuestion } from "../../rank/passages/question.ts";
import { type Replacement, replacementsIn } from "../../rank/passages/replacements.ts";
import { Scorer, type Statistics } from "../../rank/passages/scorer.ts";
import { type Passage, type Span, withWholeCode } from "../../rank/passages/split.ts";
import {
  excerptOf,
  FIELDS_IN_PASSAGE,
  fieldsOf,
  type Term,
  TermReader,
  textFieldOf,
} from "../../rank/passages/terms.ts";
import { type Catalog, catalogOf } from "./catalog.ts";
import { termsOf } from "./indexer.ts";
import { linksTo } from "./links.ts";
import type { PageScope } from "./rows.ts";
import { furtherWordTest, PAGES_SCORED, type Shortlisted, shortlist, shortlistOutside } from "./shortlist.ts";
import { isLastUsed } from "./sites.ts";
import { asOutside, type PageTerms, Words } from "./words.ts";

const SECOND_PASSAGE_WEIGHT = 0.25;
/** For the links to a page from other pages' text. */
const LINK_WEIGHT = 0.1;
/** A page's further passages count for less, so that one page does not fill the answer. */
const FURTHER_PASSAGE_SHARE = 0.7;
/** Prose outside the main content also lacks the score of its page, so in all it counts about half. */
const OUTSIDE_SHARE = 0.8;
/** A passage that scores less than this share of the best only fills the reader's context. */
const LEAST_SHARE_OF_BEST = 1 / 3;
const RARE_LANGUAGE_SHARE = 0.05;
/** Of a page with more terms, only the best passages are kept in memory. */
const LONG_PAGE = { terms: 100_000, passagesKept: 200 };
/** No reply has room for a longer block of code. */
const MOST_CODE_BYTES = 30_000;

export interface FoundPage {
  url: string;
  title: string;
}

export interface FoundPassage extends Passage, FoundPage {
  score: number;
  /** Its number among the page's passages. */
  place: number;
  isOutside: boolean;
  withWholeCode?: Span;
}

export interface FoundPassages extends Pick<Question, "unmatched"> {
  /** What the passages have in place of words that no page has. */
  replacements: Replacement[];
  pagesIndexed: number;
  passages: FoundPassage[];
  /** The next best, apart from the passages' own. */
  morePages: FoundPage[];
  /** How much of the question the best-fitting passage has, from 0 to 1. */
  fit: number;
  /** No passage has more than a stray word or two of the question. */
  isStray: boolean;
  /** Some pages are to be indexed anew, and may have been missed. */
  isOutdated: boolean;
  /** False if the site's use is still to be noted. */
  isLastUsed: boolean;
}

interface Candidate {
  page: Shortlisted;
  /** Its number among the page's passages. */
  passage: number;
  /** The page's terms or an excerpt of them, and its number among the passages there. */
  terms: Int32Array;
  passageInTerms: number;
  score: number;
  isOutside: boolean;
}

const reader = new TermReader();

/** A word that only the prose outside the main content has is as rare as it is there. */
function statisticsOf(words: Words, { totals }: Catalog): Statistics {
  const counts = new Map<Term, number>();
  return {
    parts: totals.rows,
    partsWith: (term) =>
      counts.getOrInsertComputed(term, () => words.rowsWith(term) || words.rowsWith(asOutside(term))),
    termsInPassage: totals.terms / totals.passages,
    termsInPage: totals.terms / totals.pages,
  };
}

/** The table has the whole site's words, but one that only pages out of scope have is missing all the same. */
function questionFor(
  asked: Asked,
  words: Words,
  { pages, totals, languages }: Catalog,
  statistics: Statistics,
): Question {
  const isInScope = (term: Term): boolean => words.pagesHaving(term).some((page) => pages.has(page));
  const has = (term: Term): boolean =>
    statistics.partsWith(term) > 0 && (pages.size === totals.pages || [term, asOutside(term)].some(isInScope));
  const rareLanguages = [...languages].flatMap(([name, count]) =>
    count < pages.size * RARE_LANGUAGE_SHARE ? name : [],
  );
  return weighQuestion(asked, reader, { languages: [...languages.keys()], rareLanguages, has });
}

function bestFirst(scores: number[]): { score: number; passage: number }[] {
  return scores.flatMap((score, passage) => (score > 0 ? { score, passage } : [])).sort((a, b) => b.score - a.score);
}

function shareAt(rank: number, best: { score: number }[]): number {
  return rank === 0 ? 1 : (FURTHER_PASSAGE_SHARE * best[rank].score) / best[0].score / Math.sqrt(rank);
}

function candidatesIn(db: Database, site: number, page: Shortlisted, scorer: Scorer): Candidate[] {
  const all = (termsOf(db, page.id) as PageTerms).main;
  const links = linksTo(db, site, page.url);
  const scores = scorer.score(all, links.labelTerms);
  const isLong = all.length > LONG_PAGE.terms;
  const best = bestFirst(scores.passages).slice(0, isLong ? LONG_PAGE.passagesKept : undefined);
  const terms = isLong
    ? excerptOf(
        all,
        best.map(({ passage }) => passage),
      )
    : all;
  if (isLong) collectIfGrown();
  const ofPage = scores.page + SECOND_PASSAGE_WEIGHT * (best[1]?.score ?? 0);
  const prior = page.prior * (1 + LINK_WEIGHT * Math.log1p(links.count));
  return best.map(({ score, passage }, rank) => ({
    page,
    terms,
    passage,
    passageInTerms: isLong ? rank : passage,
    score: (score + ofPage) * prior * shareAt(rank, best),
    isOutside: false,
  }));
}

function candidatesOutside(db: Database, page: Shortlisted, scorer: Scorer): Candidate[] {
  const terms = termsOf(db, page.id)?.outside as Int32Array;
  const best = bestFirst(scorer.score(terms).passages);
  return best.map(({ score, passage }, rank) => ({
    page,
    terms,
    passage,
    passageInTerms: passage,
    score: score * OUTSIDE_SHARE * page.prior * shareAt(rank, best),
    isOutside: true,
  }));
}

/** The candidates in their order, without those that repeat an earlier one. */
function* withoutRepeats(candidates: Candidate[], isWanted: (candidate: Candidate) => boolean): Generator<Candidate> {
  const htmlPages = [...new Set(candidates.filter(({ page }) => page.place.isHtml).map(({ terms }) => terms))];
  const sources = new Set<Shortlisted>();
  const given: Int32Array[] = [];
  const fields = new Map<Int32Array, Int32Array[]>();
  for (const candidate of candidates) {
    const { page, terms, passageInTerms } = candidate;
    if (sources.has(page) || !isWanted(candidate)) continue;
    const text = fields.getOrInsertComputed(terms, fieldsOf)[textFieldOf(passageInTerms)];
    if (!page.place.isHtml && htmlPages.some((html) => isSourceOf(text, html))) sources.add(page);
    else if (!given.some((earlier) => repeats(text, earlier))) {
      given.push(text);
      yield candidate;
    }
  }
}

/** The best passages, and after them a passage each from further pages. */
function choose(candidates: Candidate[], limit: number): { chosen: Candidate[]; further: Candidate[] } {
  const chosen: Candidate[] = [];
  const further: Candidate[] = [];
  const pages = new Set<number>();
  const isChosen = ({ score }: Candidate): boolean =>
    chosen.length < limit && score >= LEAST_SHARE_OF_BEST * (chosen[0]?.score ?? 0);
  for (const candidate of withoutRepeats(candidates, (next) => isChosen(next) || !pages.has(next.page.id))) {
    (isChosen(candidate) ? chosen : further).push(candidate);
    pages.add(candidate.page.id);
    if (further.length === MAX_MORE_PAGES) break;
  }
  return { chosen, further };
}

/** Other versions of a page come after all else, and its translations not at all. */
function rankedCandidates(
  matches: Shortlisted[],
  candidatesOf: (page: Shortlisted) => Candidate[],
  kinds: Map<Shortlisted, "version" | "translation">,
  claims: number[],
  mostPages: number,
): Candidate[] {
  const ranked = (kind: "version" | undefined): Candidate[] =>
    matches
      .filter((match) => kinds.get(match) === kind)
      .slice(0, kind ? mostPages / 4 : mostPages)
      .flatMap(candidatesOf)
      .map((each) => ({ ...each, score: each.score * Math.min(1, claims[each.page.place.edition]) }))
      .sort(byScore);
  const originals = ranked(undefined);
  const versions = ranked("version");
  const weakest = originals.findLast(({ score }) => score >= LEAST_SHARE_OF_BEST * originals[0].score);
  const scale = Math.min(1, (0.9 * (weakest?.score ?? Infinity)) / (versions[0]?.score ?? 1));
  return [...originals, ...versions.map((copy) => ({ ...copy, score: copy.score * scale }))];
}

function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || (a.page.url < b.page.url ? -1 : 1);
}

/** The page's title, and the passage's own fields. */
function fieldsShown({ terms, passageInTerms }: Candidate): Int32Array[] {
  const fields = fieldsOf(terms);
  const end = textFieldOf(passageInTerms) + 1;
  return [fields[0], ...fields.slice(end - FIELDS_IN_PASSAGE, end)];
}

function passageOf(db: Database, { page: { id, url, title }, passage, score, isOutside }: Candidate): FoundPassage {
  const select = "SELECT passages, passage_count FROM page_passages JOIN pages ON address = page WHERE page = ?";
  const [blob, mainCount] = db.query(select).values(id)[0] as [Uint8Array, number];
  if (unpackedSize(blob) > MIB) collectIfGrown();
  const passages = unpacked<Passage[]>(blob);
  const place = isOutside ? mainCount + passage : passage;
  const whole = withWholeCode(passages, place, MOST_CODE_BYTES);
  return { ...passages[place], url, title, score, place, isOutside, withWholeCode: whole };
}

export function searchPages(db: Database, input: Asked & { scope: PageScope; limit: number }): FoundPassages {
  const { scope, limit } = input;
  const catalog = catalogOf(db, scope);
  const words = new Words(db, scope.site);
  const statistics = statisticsOf(words, catalog);
  const question = questionFor(input, words, catalog, statistics);
  const scorer = new Scorer(question, statistics);
  const claims = catalog.copies.claimsFor(input.question);
  const hasFurtherWord = furtherWordTest(words, question);
  const ranked = (matches: Shortlisted[], candidatesOf: (page: Shortlisted) => Candidate[]): Candidate[] => {
    const kinds = catalog.copies.copiesAmong(matches, claims, hasFurtherWord);
    return rankedCandidates(matches, candidatesOf, kinds, claims, Math.max(PAGES_SCORED, 2 * limit));
  };
  const candidates = [
    ...ranked(shortlist(words, catalog, question, statistics), (page) => candidatesIn(db, scope.site, page, scorer)),
    ...ranked(shortlistOutside(words, catalog, question), (page) => candidatesOutside(db, page, scorer)),
  ];
  const { chosen, further } = choose(candidates.sort(byScore), limit);
  const passages = chosen.map((candidate) => passageOf(db, candidate));
  const texts = passages.flatMap(({ title, headings, text }) => [text, ...headings, title]);
  const shown = chosen.map(fieldsShown);
  return {
    pagesIndexed: catalog.pages.size,
    passages,
    morePages: further.map(({ page: { url, title } }) => ({ url, title })),
    unmatched: question.unmatched,
    replacements: replacementsIn(texts, question, [...catalog.languages.keys()]),
    fit: Math.max(0, ...shown.map((fields) => scorer.fit(fields))),
    isStray: shown.every((fields) => scorer.isStrayMatch(fields)),
    isOutdated: catalog.isOutdated,
    isLastUsed: isLastUsed(db, scope.site),
  };
}
