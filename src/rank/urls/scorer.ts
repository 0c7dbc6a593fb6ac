import { FIELD_BITS, FIELD_MASK, Field, isEverydayUse, marksEdition } from "../words/editions.ts";
import type { Corpus } from "./corpus.ts";
import type { Hit, Hits } from "./matcher.ts";
import type { QueryTerm } from "./query-terms.ts";

/** By `Field`. An edition counts least, so that a term is taken to name one only where it means nothing else. */
const FIELD_WEIGHTS = Float64Array.of(1, 1, 0.75, 0.65, 1, 0.6, 0.62, 0.6);
const ADJACENT_BONUS = 0.15;
/** Only an exact word names an edition: "developer" does not ask for /dev/. */
const NAMES_EDITION = 0.9;

function bitsOf(flags: boolean[]): number {
  return flags.reduce((bits, flag, index) => (flag ? bits | (1 << index) : bits), 0);
}

/**
 * Scores pages for one query. As in BM25, a term is worth its rarity and long texts are worth less. Beyond it, a page
 * gains for answering more of the query, for words in the query's order, and for a name that says nothing else.
 */
export class UrlScorer {
  /** The terms, as bits, that name the version or language of the page last scored. */
  editionTerms = 0;
  /** The terms, as bits, that any matching page has answered. */
  answeredTerms = 0;
  /** The terms, as bits, that are neither fillers nor weak. */
  private readonly strongTerms: number;
  /** The terms, as bits, that only look like the name of a version. */
  private readonly everydayTerms: number;
  private readonly weights: Float64Array;
  private readonly totalWeight: number;
  /** For each term, the one before it, fillers aside. */
  private readonly previous: Int32Array;
  private readonly best: Float64Array;

  constructor(
    private readonly corpus: Corpus,
    private readonly hits: Hits,
    terms: readonly QueryTerm[],
  ) {
    this.weights = Float64Array.from(terms, (term, index) => {
      const pages = Math.min(hits.frequencies[index], corpus.size);
      const isRepeat = terms.findIndex((other) => other.stem === term.stem) < index;
      const rarity = 1 + Math.log(1 + (corpus.size - pages + 0.5) / (pages + 0.5));
      return rarity * term.importance * (isRepeat ? 0.2 : 1) * (pages === 0 ? 0.3 : 1);
    });
    this.totalWeight = this.weights.reduce((sum, weight) => sum + weight, 0);
    this.previous = Int32Array.from(terms, (_, index) => terms.findLastIndex((t, i) => i < index && !t.isFiller));
    this.best = new Float64Array(terms.length);
    this.strongTerms = bitsOf(terms.map((term) => !term.isFiller && !term.isWeak));
    this.everydayTerms = bitsOf(terms.map((term, index) => isEverydayUse(term.text, terms[index + 1]?.text)));
  }

  /** Above 0 if the page matches. */
  score(page: number): number {
    const { tokens, spans, fillers } = this.corpus;
    const { hits, best, previous } = this;
    const start = spans[2 * page];
    const end = spans[2 * page + 1];
    let [matched, adjacent, inEdition, justSeen, firm, phraseEnd, isMatch] = [0, 0, 0, 0, 0, 0, false];
    let [nameWords, nameShare, titleWords, titleShare, otherUnmatched] = [0, 0, 0, 0, 0];
    for (let at = start; at < end; at++) {
      const word = tokens[at] >>> FIELD_BITS;
      const field = tokens[at] & FIELD_MASK;
      let share = at < phraseEnd ? 1 : 0;
      let seen = at < phraseEnd ? justSeen : 0;
      for (let hit = hits.of(word); hit !== undefined; hit = hit.next) {
        if (marksEdition(field) && !this.namesEdition(hit)) continue;
        if (hit.followers !== undefined) {
          if (!this.isFollowed(hit, at, end)) continue;
          phraseEnd = Math.max(phraseEnd, at + 1 + hit.followers.length);
        }
        const value = hit.quality * FIELD_WEIGHTS[field];
        for (let term = hit.first; term <= hit.last; term++) {
          const bit = 1 << term;
          if (term > hit.first || (previous[term] >= 0 && (justSeen >> previous[term]) & 1)) adjacent |= bit;
          if ((matched & bit) !== 0 && value <= best[term]) continue;
          best[term] = value;
          matched |= bit;
          inEdition = marksEdition(field) || field === Field.FinalEdition ? inEdition | bit : inEdition & ~bit;
        }
        seen |= 1 << hit.last;
        share += hit.share * Math.min(1, hit.quality + 0.2);
        if (!hit.isFirm) continue;
        firm |= (2 << hit.last) - (1 << hit.first);
        isMatch ||= hit.last > hit.first;
      }
      if (word < fillers && share === 0) continue;
      justSeen = word < fillers ? justSeen | seen : seen;
      share = Math.min(share, 1);
      if (field === Field.Name || field === Field.FinalEdition) {
        nameWords++;
        nameShare += share;
      } else if (field === Field.Title) {
        titleWords++;
        titleShare += share;
      } else if (!marksEdition(field)) otherUnmatched += 1 - share;
    }
    if (firm === 0) return 0;
    const focus = Math.max(nameShare / (nameWords || 1), titleShare / (titleWords || 1));
    // A version or language is the same for many pages, so it makes a match only if it is all that was asked for.
    const topics = (this.strongTerms & ~inEdition) === 0 ? this.strongTerms : this.strongTerms & ~inEdition;
    if (!isMatch && (firm & topics) === 0 && focus < 1) return 0;
    this.editionTerms = inEdition;
    this.answeredTerms |= firm;
    const brevity = 1 / (1 + 0.02 * otherUnmatched + 0.004 * (nameWords - nameShare) + 0.0001 * (end - start));
    return this.relevance(matched, adjacent) * (0.65 + 0.35 * focus) * brevity;
  }

  private relevance(matched: number, adjacent: number): number {
    const { weights, best } = this;
    let sum = 0;
    let answered = 0;
    for (let rest = matched; rest !== 0; rest &= rest - 1) {
      const term = 31 - Math.clz32(rest & -rest);
      sum += weights[term] * best[term] * (1 + ADJACENT_BONUS * ((adjacent >> term) & 1));
      answered += weights[term] * Math.min(1, best[term] * 1.7);
    }
    return sum * (0.4 + (0.6 * answered) / this.totalWeight);
  }

  private namesEdition({ quality, isFirm, first }: Hit): boolean {
    return quality >= NAMES_EDITION && isFirm && ((this.everydayTerms >> first) & 1) === 0;
  }

  private isFollowed({ followers = [] }: Hit, at: number, end: number): boolean {
    const { tokens } = this.corpus;
    return at + followers.length < end && followers.every((word, i) => tokens[at + 1 + i] >>> FIELD_BITS === word);
  }
}
