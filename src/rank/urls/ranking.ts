import { decoded } from "../../base/url-text.ts";
import { FIELD_BITS, FIELD_MASK, Field, PathLayout } from "../words/editions.ts";
import { demoteCopies, type Matches } from "./copies.ts";
import { type Corpus, segmentEndBit } from "./corpus.ts";
import { findHits } from "./matcher.ts";
import type { Query, QueryTerm } from "./query-terms.ts";
import { UrlScorer } from "./scorer.ts";

/** The path of the URL that the user gave, as the words that pages under it begin with. */
class FavouredPath {
  readonly namesEdition: boolean;
  private readonly words: number[];

  constructor(
    private readonly corpus: Corpus,
    path: string,
  ) {
    const text = decoded(path.startsWith("/") ? path : `/${path}`);
    const layout = new PathLayout();
    layout.read(text);
    const words = layout.count === 0 ? [] : corpus.reader.words(text.slice(0, layout.starts[layout.count] - 1));
    this.words = words.map((word) => corpus.vocabulary.idOf(word));
    this.namesEdition = layout.version !== "" || layout.language !== "";
  }

  holds(page: number): boolean {
    if (this.words.length === 0) return false;
    const { tokens, spans, segmentEnds } = this.corpus;
    // /docs-old begins with the same word as /docs, and is not under it.
    const endBit = segmentEndBit(this.words.length);
    if ((segmentEnds[page] & endBit) !== endBit) return false;
    const end = spans[2 * page + 1];
    let at = spans[2 * page];
    while (at < end && (tokens[at] & FIELD_MASK) >= Field.Subdomain) at++;
    for (const word of this.words) if (at >= end || tokens[at++] >>> FIELD_BITS !== word) return false;
    return true;
  }
}

const FAVOURED_BOOST = 1.5;

interface Ranked {
  page: number;
  score: number;
}

/** Scores every page, and returns the best `limit`, how many match, and the terms that none of those has. */
export function rank(
  corpus: Corpus,
  query: Query,
  favouredPath: string,
  limit: number,
): { total: number; best: Ranked[]; unanswered: QueryTerm[] } {
  const { size, editionIds, priors, days } = corpus;
  const scorer = new UrlScorer(corpus, findHits(corpus, query.terms), query.terms);
  const editionWeights = corpus.editions.weights();
  const favoured = new FavouredPath(corpus, favouredPath);
  const [pages, scores, precedence] = [new Uint32Array(size), new Float64Array(size), new Float32Array(size)];
  const named = new Uint32Array(size);
  let count = 0;
  let newestDay = 0;
  for (let page = 0; page < size; page++) {
    const score = scorer.score(page);
    if (score === 0) continue;
    const isFavoured = favoured.holds(page);
    const editionWeight = editionWeights[editionIds[page]];
    // An edition that the user asked for loses little for being old or translated.
    const weight =
      (isFavoured && favoured.namesEdition) || scorer.editionTerms !== 0 ? 0.9 + editionWeight / 10 : editionWeight;
    named[count] = scorer.editionTerms;
    pages[count] = page;
    scores[count] = score * weight * (priors[page] / 100) * (isFavoured ? FAVOURED_BOOST : 1);
    precedence[count++] = 4 * bitCount(scorer.editionTerms) + (isFavoured ? 2 : 0) + editionWeight;
    newestDay = Math.max(newestDay, days[page]);
  }
  // Unless the query asks for what is new, dates only break ties.
  const recency = query.wantsRecent ? 0.6 : 1e-5;
  for (let match = 0; match < count; match++)
    scores[match] *= 1 + recency / (1 + (newestDay - days[pages[match]]) / 90);
  const matches = { count, pages, scores, precedence, named };
  if (corpus.editions.all.length > 1) demoteCopies(corpus, matches);
  const unanswered = query.terms.filter((_, index) => ((scorer.answeredTerms >> index) & 1) === 0);
  return { total: count, best: bestOf(matches, limit), unanswered };
}

function bestOf({ count, pages, scores }: Matches, limit: number): Ranked[] {
  const kept: Ranked[] = [];
  const cut = (): void => void kept.sort((a, b) => b.score - a.score || a.page - b.page).splice(limit);
  let floor = 0;
  for (let match = 0; match < count && limit > 0; match++) {
    if (scores[match] <= floor || kept.push({ page: pages[match], score: scores[match] }) < 2 * limit) continue;
    cut();
    floor = kept[limit - 1].score;
  }
  cut();
  return kept;
}

function bitCount(bits: number): number {
  return bits === 0 ? 0 : 1 + bitCount(bits & (bits - 1));
}
