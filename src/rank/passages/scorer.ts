// BM25 with weighted fields, over each passage of a page and over the page as a whole.
import type { Question } from "./question.ts";
import { FIELD_END, type Term } from "./terms.ts";

const MOST_STRAY_WORDS = 2;
const FILTER_MASK = 1023;
/** Two words are a pair in either order, and with one word between them. */
const PAIR_DISTANCE = 2;

/** How often one field has each of a question's words, and after those, each of its pairs. */
interface TermTally {
  counts: Float64Array;
  /** The field's terms, and how many of them are the question's. */
  length: number;
  found: number;
  isMatch: boolean;
}

/** Which of the question's words a term stands for, and for how much of it. */
interface TermWeight {
  place: number;
  share: number;
}

/** Goes through runs of terms a field at a time. */
class TermCounter {
  readonly #question: Question;
  readonly #termWeights: Map<Term, TermWeight>;
  /** Nearly all terms are not in the question. This table rules them out without a look-up in the map. */
  readonly #filter = new Uint8Array(FILTER_MASK + 1);
  /** For each word, the other word and the place of each pair that it is in. */
  readonly #partners: { other: number; place: number }[][];
  readonly #lastSeen: Int32Array;

  constructor(question: Question, termWeights: Map<Term, TermWeight>) {
    const { words, pairs } = question;
    this.#question = question;
    this.#termWeights = termWeights;
    for (const term of termWeights.keys()) this.#filter[term & FILTER_MASK] = 1;
    this.#partners = words.map((_, word) =>
      pairs.flatMap(([a, b], pair) =>
        a === word || b === word ? { other: a + b - word, place: words.length + pair } : [],
      ),
    );
    this.#lastSeen = new Int32Array(words.length);
  }

  blank(): TermTally {
    const { words, pairs } = this.#question;
    return { counts: new Float64Array(words.length + pairs.length), length: 0, found: 0, isMatch: false };
  }

  /** Fills the tally from the field that begins at `from`, and returns where the next begins. */
  read(terms: Int32Array, from: number, tally: TermTally): number {
    const filter = this.#filter;
    if (tally.found > 0) tally.counts.fill(0);
    tally.found = 0;
    tally.isMatch = false;
    let at = from;
    for (; at < terms.length && terms[at] !== FIELD_END; at++) {
      if (filter[terms[at] & FILTER_MASK] === 1) this.#count(terms[at], at, tally);
    }
    tally.length = at - from;
    return at + 1;
  }

  #count(term: Term, at: number, tally: TermTally): void {
    const weight = this.#termWeights.get(term);
    if (!weight) return;
    if (tally.found++ === 0) this.#lastSeen.fill(-PAIR_DISTANCE - 1);
    tally.counts[weight.place] += weight.share;
    tally.isMatch ||= this.#question.words[weight.place].makesMatch;
    for (const { other, place } of this.#partners[weight.place]) {
      if (at - this.#lastSeen[other] <= PAIR_DISTANCE) tally.counts[place] += weight.share;
    }
    this.#lastSeen[weight.place] = at;
  }
}

/** What the scores are relative to: a site, or the one page that is searched. */
export interface Statistics {
  /** How many parts there are, and how many of them have a term. */
  parts: number;
  partsWith(term: Term): number;
  termsInPassage: number;
  termsInPage: number;
}

interface PageScores {
  /** For each passage; 0 where it is no match. */
  passages: number[];
  /** For the whole text, the title, and the labels of links to the page. */
  page: number;
}

/** `k` and `b` are BM25's. A field's weight is against 1 for the text, and `name` is that of `#scoreName`. */
const PASSAGE = { k: 1, b: 0.5, heading: 2, outer: 0.5, name: 0.2, opening: 1.1 };
const PAGE = { k: 2.5, b: 0.75, title: 3, name: 0.5 };
const PAIR_WEIGHT = 0.5;
const SYNONYM_SHARE = 0.5;
const NO_TERMS = new Int32Array();

function lengthFactor(length: number, usual: number, b: number): number {
  return 1 - b + (b * length) / usual;
}

/** BM25's weight for a word that `count` of so many parts have. */
export function rarityAmong(parts: number, count: number): number {
  return Math.log(1 + (parts - count + 0.5) / (count + 0.5));
}

export class Scorer {
  readonly #question: Question;
  readonly #statistics: Statistics;
  readonly #counter: TermCounter;
  /** For each word, and then each pair. */
  readonly #weights: number[];
  readonly #fields: Record<"title" | "path" | "labels" | "outer" | "heading" | "text", TermTally>;

  constructor(question: Question, statistics: Statistics) {
    const rarityOf = (terms: Term[]): number => {
      const count = Math.min(
        statistics.parts,
        terms.reduce((sum, term) => sum + statistics.partsWith(term), 0),
      );
      return count === 0 ? 0 : rarityAmong(statistics.parts, count);
    };
    const termWeights = new Map<Term, TermWeight>();
    const weights = question.words.map(({ forms, synonyms, importance }, place) => {
      const rarity = rarityOf(forms) || Math.max(0, ...synonyms.map((synonym) => rarityOf([synonym])));
      // A common synonym of a rare word gets only the weight of its own rarity.
      for (const synonym of synonyms)
        termWeights.set(synonym, { place, share: SYNONYM_SHARE * Math.min(1, rarityOf([synonym]) / rarity || 0) });
      return rarity * importance;
    });
    for (const [place, { forms }] of question.words.entries()) {
      for (const term of forms) termWeights.set(term, { place, share: 1 });
    }
    this.#question = question;
    this.#statistics = statistics;
    this.#weights = [...weights, ...question.pairs.map(([a, b]) => (PAIR_WEIGHT * (weights[a] + weights[b])) / 2)];
    this.#counter = new TermCounter(question, termWeights);
    const blank = (): TermTally => this.#counter.blank();
    this.#fields = { title: blank(), path: blank(), labels: blank(), outer: blank(), heading: blank(), text: blank() };
  }

  /** `terms` are as `termsOfPage` gives them, and `labelTerms` are one field. */
  score(terms: Int32Array, labelTerms: Int32Array = NO_TERMS): PageScores {
    const counter = this.#counter;
    const { title, path, labels, outer, heading, text } = this.#fields;
    const whole = counter.blank();
    const passages: number[] = [];
    counter.read(labelTerms, 0, labels);
    let headingsBefore: Int32Array | undefined;
    for (let at = counter.read(terms, counter.read(terms, 0, title), path); at < terms.length; ) {
      const textStart = counter.read(terms, counter.read(terms, at, outer), heading);
      const headings = terms.subarray(at, textStart);
      const opensSection = !headingsBefore || !Bun.deepEquals(headings, headingsBefore);
      headingsBefore = headings;
      at = counter.read(terms, textStart, text);
      whole.length += text.length;
      if (text.found > 0) for (let i = 0; i < text.counts.length; i++) whole.counts[i] += text.counts[i];
      // Where only the title or an outer heading matches, the first passage under it counts as the match.
      const matchesByName =
        passages.length === 0 ? title.isMatch || outer.isMatch : outer.isMatch && passages.at(-1) === 0;
      const isMatch = text.isMatch || heading.isMatch || matchesByName;
      passages.push(isMatch ? this.#scorePassage(opensSection) : 0);
    }
    return { passages, page: this.#scorePage(whole) };
  }

  /**
   * How much of the question some fields have between them, from 0 to 1. Rare words count most, and a word that the
   * whole text lacks counts as the rarest. The caller's terms are guesses, so they count only where they are found.
   */
  fit(fields: Int32Array[]): number {
    const had = this.#placesIn(fields);
    const rarest = rarityAmong(this.#statistics.parts, 1);
    let [ownWeight, ownHad, termsHad] = [0, 0, 0];
    for (const [place, { isOwn, importance }] of this.#question.words.entries()) {
      const weight = this.#weights[place] || rarest * importance;
      if (isOwn) ownWeight += weight;
      if (had.has(place) && isOwn) ownHad += weight;
      else if (had.has(place)) termsHad += weight;
    }
    return (ownHad + termsHad) / (ownWeight + termsHad) || 0;
  }

  /**
   * Whether the fields have only a word or two of the question, no more than they lack, and none of the caller's terms.
   * A rare word gives such a match a good fit, though it may be used there in quite another sense.
   */
  isStrayMatch(fields: Int32Array[]): boolean {
    const had = this.#placesIn(fields);
    let [present, absent] = [0, 0];
    for (const [place, { isOwn, importance }] of this.#question.words.entries()) {
      if (had.has(place) && !isOwn) return false;
      if (had.has(place)) present += importance;
      else if (isOwn) absent += importance;
    }
    return present <= Math.min(absent, MOST_STRAY_WORDS);
  }

  #placesIn(fields: Int32Array[]): Set<number> {
    const [tally, had] = [this.#counter.blank(), new Set<number>()];
    for (const field of fields) {
      this.#counter.read(field, 0, tally);
      for (const [place, count] of tally.counts.entries()) if (count > 0) had.add(place);
    }
    return had;
  }

  /** A section's first passage says what the section is about, as the page's first does under its title. */
  #scorePassage(opensSection: boolean): number {
    const { title, outer, text } = this.#fields;
    const heading = opensSection && this.#fields.heading.length === 0 ? title : this.#fields.heading;
    const factor = lengthFactor(text.length, this.#statistics.termsInPassage, PASSAGE.b);
    let score = 0;
    for (let i = 0; i < this.#weights.length; i++) {
      const inNames = PASSAGE.heading * heading.counts[i] + PASSAGE.outer * outer.counts[i] + title.counts[i];
      const count = text.counts[i] / factor + inNames;
      score += (this.#weights[i] * count) / (count + PASSAGE.k);
    }
    if (!opensSection) return score;
    return PASSAGE.opening * (score + PASSAGE.name * this.#scoreName(heading));
  }

  #scorePage(whole: TermTally): number {
    const { title, path, labels } = this.#fields;
    const factor = lengthFactor(whole.length, this.#statistics.termsInPage, PAGE.b);
    let score = PAGE.name * this.#scoreName(title);
    for (let i = 0; i < this.#weights.length; i++) {
      const count = whole.counts[i] / factor + PAGE.title * title.counts[i] + path.counts[i] + labels.counts[i];
      score += (this.#weights[i] * count) / (count + PAGE.k);
    }
    return score;
  }

  /** A title or heading scores higher when it has few words besides the question's. */
  #scoreName({ counts, found, length }: TermTally): number {
    if (found === 0) return 0;
    return (this.#weights.reduce((sum, weight, i) => sum + weight * Math.min(1, counts[i]), 0) * found) / length;
  }
}
