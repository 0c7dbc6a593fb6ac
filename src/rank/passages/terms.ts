// Turns text into terms, and a page into one array of them.

import { stem } from "porter2";
import { decoded } from "../../base/url-text.ts";
import { isUnspaced, WordReader } from "../words/word-reader.ts";
import type { Passage } from "./split.ts";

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

/** Each field ends with this. */
export const FIELD_END = 0;
export const FIELDS_BEFORE_PASSAGES = 2;
export const FIELDS_IN_PASSAGE = 3;

/** Headings are repeated for each passage under them, so an endless one must not count whole. */
const LONGEST_NAME = 300;

/** The fields are the title, the path, and for each passage its outer headings, its own heading and its text. */
export function termsOfPage(reader: TermReader, title: string, path: string, passages: Passage[]): Int32Array {
  const terms: number[] = [];
  const add = (field: string): void => {
    reader.read(field, terms);
    terms.push(FIELD_END);
  };
  add(title.slice(0, LONGEST_NAME));
  add(
    decoded(path)
      .replace(/\.\w+$/, "")
      .slice(0, LONGEST_NAME),
  );
  for (const { headings, text } of passages) {
    const names = headings.map((heading) => heading.slice(0, LONGEST_NAME));
    add(names.slice(0, -1).join(" "));
    add(names.at(-1) ?? "");
    add(text);
  }
  return Int32Array.from(terms);
}

export function fieldsOf(terms: Int32Array): Int32Array[] {
  const fields: Int32Array[] = [];
  for (
    let start = 0, end = terms.indexOf(FIELD_END);
    end >= 0;
    start = end + 1, end = terms.indexOf(FIELD_END, start)
  ) {
    fields.push(terms.subarray(start, end));
  }
  return fields;
}

/** Which field is the text of a passage. */
export function textFieldOf(passage: number): number {
  return FIELDS_BEFORE_PASSAGES + FIELDS_IN_PASSAGE * (passage + 1) - 1;
}
