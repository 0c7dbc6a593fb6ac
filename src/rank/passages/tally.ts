import { FIELD_END } from "./page-terms.ts";
import type { Question } from "./question.ts";
import type { Term } from "./terms.ts";

const SIEVE_MASK = 1023;
/** Two words are a pair in either order, and with one word between them. */
const PAIR_DISTANCE = 2;

/** How often one field has each of a question's words, and after those, each of its pairs. */
export interface TermTally {
  counts: Float64Array;
  /** The field's terms, and how many of them are the question's. */
  length: number;
  found: number;
  isMatch: boolean;
}

/** What finding a term counts for. */
export interface Sense {
  place: number;
  share: number;
}

/** Goes through runs of terms a field at a time. */
export class Tallier {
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
