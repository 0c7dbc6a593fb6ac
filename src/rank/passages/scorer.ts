// BM25 with weighted fields, over each passage of a page and over the page as a whole.
import type { Question } from "./question.ts";
import { FIELD_END, type Term } from "./terms.ts";

const SIEVE_MASK = 1023;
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

/** What finding a term counts for. */
interface Sense {
  place: number;
  share: number;
}

/** Goes through runs of terms a field at a time. */
class Tallier {
  readonly #question: Question;
  readonly #senses: Map<Term, Sense>;
  /** Nearly every term is none of the question's, and this tells so without a look-up. */
  readonly #sieve = new Uint8Array(SIEVE_MASK + 1);
  /** For each word, the other word and the place of each pair that it is in. */
  readonly #partners: { other: number; place: number }[][];
  readonly #lastSeen: Int32Array;

  constructor(question: Question, senses: Map<Term, Sense>) {
    const { words, pairs } = question;
    this.#question = question;
    this.#senses = senses;
    for (const term of senses.keys()) this.#sieve[term & SIEVE_MASK] = 1;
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
    const sieve = this.#sieve;
    if (tally.found > 0) tally.counts.fill(0);
    tally.found = 0;
    tally.isMatch = false;
    let at = from;
    for (; at < terms.length && terms[at] !== FIELD_END; at++) {
      if (sieve[terms[at] & SIEVE_MASK] === 1) this.#count(terms[at], at, tally);
    }
    tally.length = at - from;
    return at + 1;
  }

  #count(term: Term, at: number, tally: TermTally): void {
    const sense = this.#senses.get(term);
    if (!sense) return;
    if (tally.found++ === 0) this.#lastSeen.fill(-PAIR_DISTANCE - 1);
    tally.counts[sense.place] += sense.share;
    tally.isMatch ||= this.#question.words[sense.place].makesMatch;
    for (const { other, place } of this.#partners[sense.place]) {
      if (at - this.#lastSeen[other] <= PAIR_DISTANCE) tally.counts[place] += sense.share;
    }
    this.#lastSeen[sense.place] = at;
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

export class Scorer {
  readonly #statistics: Statistics;
  readonly #tallier: Tallier;
  /** For each word, and then each pair. */
  readonly #weights: number[];
  readonly #fields: Record<"title" | "path" | "labels" | "outer" | "heading" | "text", TermTally>;

  constructor(question: Question, statistics: Statistics) {
    const rarityOf = (term: Term): number => {
      const count = statistics.partsWith(term);
      return count === 0 ? 0 : Math.log(1 + (statistics.parts - count + 0.5) / (count + 0.5));
    };
    const senses = new Map<Term, Sense>();
    const weights = question.words.map(({ term, synonyms, importance }, place) => {
      const rarity = rarityOf(term) || Math.max(0, ...synonyms.map(rarityOf));
      // A common synonym does not borrow the worth of a rare word.
      for (const synonym of synonyms)
        senses.set(synonym, { place, share: SYNONYM_SHARE * Math.min(1, rarityOf(synonym) / rarity || 0) });
      return rarity * importance;
    });
    for (const [place, { term }] of question.words.entries()) senses.set(term, { place, share: 1 });
    this.#statistics = statistics;
    this.#weights = [...weights, ...question.pairs.map(([a, b]) => (PAIR_WEIGHT * (weights[a] + weights[b])) / 2)];
    this.#tallier = new Tallier(question, senses);
    const blank = (): TermTally => this.#tallier.blank();
    this.#fields = { title: blank(), path: blank(), labels: blank(), outer: blank(), heading: blank(), text: blank() };
  }

  /** `terms` are as `termsOfPage` gives them, and `labelTerms` are one field. */
  score(terms: Int32Array, labelTerms: Int32Array = NO_TERMS): PageScores {
    const tallier = this.#tallier;
    const { title, path, labels, outer, heading, text } = this.#fields;
    const whole = tallier.blank();
    const passages: number[] = [];
    tallier.read(labelTerms, 0, labels);
    let headingsBefore: Int32Array | undefined;
    for (let at = tallier.read(terms, tallier.read(terms, 0, title), path); at < terms.length; ) {
      const textStart = tallier.read(terms, tallier.read(terms, at, outer), heading);
      const headings = terms.subarray(at, textStart);
      const opensSection = !headingsBefore || !Bun.deepEquals(headings, headingsBefore);
      headingsBefore = headings;
      at = tallier.read(terms, textStart, text);
      whole.length += text.length;
      if (text.found > 0) for (let i = 0; i < text.counts.length; i++) whole.counts[i] += text.counts[i];
      // Where only the names above match, the text that opens them stands for the rest.
      const standsIn = passages.length === 0 ? title.isMatch || outer.isMatch : outer.isMatch && passages.at(-1) === 0;
      const isMatch = text.isMatch || heading.isMatch || standsIn;
      passages.push(isMatch ? this.#scorePassage(opensSection) : 0);
    }
    return { passages, page: this.#scorePage(whole) };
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

  /** A name counts the more, the less it says besides the question's words. */
  #scoreName({ counts, found, length }: TermTally): number {
    if (found === 0) return 0;
    return (this.#weights.reduce((sum, weight, i) => sum + weight * Math.min(1, counts[i]), 0) * found) / length;
  }
}
