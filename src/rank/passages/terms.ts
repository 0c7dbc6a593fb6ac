import { stem } from "porter2";
import { isUnspaced } from "../words/letters.ts";
import { WordReader } from "../words/word-reader.ts";

/** The 32-bit hash of a word's stem, and never 0. Being a number, it cannot be taken for query syntax. */
export type Term = number;

const MOST_REMEMBERED_STEMS = 200_000;
const LONGEST_IDENTIFIER = 64;
const FIRST_UNSPACED = 0xe00;
const [UNDERSCORE, HYPHEN] = [95, 45];

function hashOf(units: ArrayLike<number>, from: number, to: number): Term {
  let hash = 0x811c9dc5 | 0;
  for (let i = from; i < to; i++) {
    hash = Math.imul(hash ^ units[i], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash || 1;
}

/** The term of a folded word. */
export function termOf(word: string): Term {
  const stemmed = /^[a-z]+$/.test(word) ? stem(word) : word;
  const units = Array.from({ length: stemmed.length }, (_, i) => stemmed.charCodeAt(i));
  return hashOf(units, 0, units.length);
}

/** Turns text into terms. It makes a string only the first time that it meets a word. */
export class TermReader {
  readonly words = new WordReader();
  readonly #stems = new Map<number, Term>();
  readonly #identifier = new Uint16Array(LONGEST_IDENTIFIER);

  /**
   * Appends the words in order, and then the compounds: `max_age` and `MaxAge` are also `maxage`. Chinese and Japanese
   * have each character as a word, and each two in a row as a compound. Returns the number of words.
   */
  read(text: string, terms: Term[]): number {
    const lengthBefore = terms.length;
    const { words } = this;
    const { units } = words;
    const compounds: Term[] = [];
    let [parts, joined] = [0, 0];
    for (let at = 0; at < text.length; ) {
      const from = at;
      at = words.read(text, at, text.length);
      const { length } = words;
      const isRun = length > 0 && units[0] >= FIRST_UNSPACED && isUnspaced(String.fromCharCode(units[0]));
      const gap = at - from - length;
      const before = text.charCodeAt(at - length - 1);
      // Markdown may have a backslash before an underscore.
      const goesOn =
        gap === 0 ||
        (gap === 1 && before === HYPHEN) ||
        (before === UNDERSCORE && (gap === 1 || (gap === 2 && text[from] === "\\")));
      if (!goesOn || isRun || length === 0) {
        if (parts > 1 && joined <= LONGEST_IDENTIFIER) compounds.push(this.#termOf(this.#identifier, joined));
        parts = joined = 0;
      }
      if (isRun) {
        for (let i = 0; i < length; i++) terms.push(hashOf(units, i, i + 1));
        for (let i = 2; i <= length; i++) compounds.push(hashOf(units, i - 2, i));
      } else if (length > 0) {
        terms.push(this.#termOf(units, length));
        for (let i = 0; i < length && joined + i < LONGEST_IDENTIFIER; i++) this.#identifier[joined + i] = units[i];
        joined += length;
        parts++;
      }
    }
    if (parts > 1 && joined <= LONGEST_IDENTIFIER) compounds.push(this.#termOf(this.#identifier, joined));
    for (const compound of compounds) terms.push(compound);
    return terms.length - lengthBefore - compounds.length;
  }

  #termOf(units: Uint16Array, length: number): Term {
    const hash = hashOf(units, 0, length);
    let term = this.#stems.get(hash);
    if (term === undefined) {
      if (this.#stems.size >= MOST_REMEMBERED_STEMS) this.#stems.clear();
      term = termOf(String.fromCharCode(...units.subarray(0, length)));
      this.#stems.set(hash, term);
    }
    return term;
  }
}
