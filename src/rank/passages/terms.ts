// Turns text into terms, and a page into one array of them.

import { collectIfGrown } from "../../base/memory.ts";
import { decoded } from "../../base/url-text.ts";
import { keywordsIn, signOf, signsIn } from "../words/signs.ts";
import { hasOwnScript, LANGUAGES, type Language, stemOf } from "../words/stems.ts";
import { isUnspaced, WordReader, withoutMarkup } from "../words/word-reader.ts";
import { LONGEST_NAME, type Passage } from "./split.ts";

/** The 32-bit hash of a word's stem, and never 0. Being a number, it cannot be taken for query syntax. */
export type Term = number;

/** Raise it with any change to the terms of a text. Pages that were indexed under a lower one are indexed anew. */
export const TERMS_VERSION = 1;

const MOST_REMEMBERED_STEMS = 200_000;
const LONGEST_IDENTIFIER = 64;
const [FIRST_CYRILLIC, FIRST_UNSPACED] = [0x400, 0xe00];
const [UNDERSCORE, HYPHEN] = [95, 45];

function hashOf(units: ArrayLike<number>, from: number, to: number, seed = 0): Term {
  let hash = (0x811c9dc5 + seed) | 0;
  for (let i = from; i < to; i++) {
    hash = Math.imul(hash ^ units[i], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash || 1;
}

/** The term of a text as it stands, such as a sign. */
export function literalTerm(text: string, seed = 0): Term {
  const units: number[] = [];
  for (let i = 0; i < text.length; i++) units.push(text.charCodeAt(i));
  return hashOf(units, 0, units.length, seed);
}

/** Each language has terms of its own, so that the German stem of "server" does not find the English "serve". */
function termOfStem(stem: string, language: Language): Term {
  return literalTerm(stem, LANGUAGES.indexOf(language) << 16);
}

/** The term of a folded word. */
export function termOf(word: string, language: Language = "en"): Term {
  return termOfStem(stemOf(word, language), language);
}

/** Turns text into terms. In English it makes a string only the first time that it meets a word. */
export class TermReader {
  readonly #words = new WordReader();
  readonly #english = new Map<number, Term>();
  readonly #others = new Map<string, Term[]>();
  readonly #identifier = new Uint16Array(LONGEST_IDENTIFIER);

  /** Appends the terms of some Markdown: its words, and then its flags, operators and keywords. */
  read(markdown: string, terms: Term[], language: Language = "en"): void {
    const text = withoutMarkup(markdown);
    this.readWords(text, terms, language);
    for (const sign of signsIn(text)) terms.push(literalTerm(sign));
  }

  /**
   * Appends the words in order, and then the compounds: `max_age` and `MaxAge` are also `maxage`. Chinese and Japanese
   * have each character as a word, and each two in a row as a compound. Returns the number of words.
   */
  readWords(text: string, terms: Term[], language: Language): number {
    const lengthBefore = terms.length;
    const words = this.#words;
    const { units } = words;
    const compounds: Term[] = [];
    let [parts, joined] = [0, 0];
    for (let at = 0; at < text.length; ) {
      const from = at;
      at = words.read(text, at, text.length);
      const { length, start } = words;
      const isRun = length > 0 && units[0] >= FIRST_UNSPACED && isUnspaced(String.fromCharCode(units[0]));
      const between = start === from + 1 ? text.charCodeAt(from) : 0;
      const goesOn = start === from || between === HYPHEN || between === UNDERSCORE;
      if (!goesOn || isRun || length === 0) {
        if (parts > 1 && joined <= LONGEST_IDENTIFIER) compounds.push(this.#englishTerm(this.#identifier, joined));
        parts = joined = 0;
      }
      if (isRun) {
        for (let i = 0; i < length; i++) terms.push(hashOf(units, i, i + 1));
        for (let i = 2; i <= length; i++) compounds.push(hashOf(units, i - 2, i));
      } else if (length > 0) {
        for (let i = 0; i < length && joined + i < LONGEST_IDENTIFIER; i++) this.#identifier[joined + i] = units[i];
        joined += length;
        parts++;
        if (language === "en" && text.charCodeAt(start) < FIRST_CYRILLIC) terms.push(this.#englishTerm(units, length));
        else {
          const [term, unaccented] = this.formsOf(text.slice(start, at), language);
          terms.push(term);
          if (unaccented !== undefined) compounds.push(unaccented);
        }
      }
    }
    if (parts > 1 && joined <= LONGEST_IDENTIFIER) compounds.push(this.#englishTerm(this.#identifier, joined));
    for (const compound of compounds) terms.push(compound);
    return terms.length - lengthBefore - compounds.length;
  }

  /** One word's term. Stemmers go by accents and people often leave them out, so it may have a second without them. */
  formsOf(written: string, language: Language): Term[] {
    if (this.#others.size >= MOST_REMEMBERED_STEMS) this.#others.clear();
    return this.#others.getOrInsertComputed(`${language} ${written.toLowerCase()}`, (key) => {
      const [word, folded] = [key.slice(language.length + 1).normalize("NFC"), this.#folded(written)];
      if (hasOwnScript(word)) return [literalTerm(this.#folded(stemOf(word, language)))];
      const plain = termOf(folded, language);
      if (language === "en" || !/^\p{L}+$/u.test(word)) return [plain];
      return [...new Set([termOfStem(this.#folded(stemOf(word, language)), language), plain])];
    });
  }

  #folded(word: string): string {
    return this.#words.words(word).join("");
  }

  #englishTerm(units: Uint16Array, length: number): Term {
    const hash = hashOf(units, 0, length);
    let term = this.#english.get(hash);
    if (term === undefined) {
      if (this.#english.size >= MOST_REMEMBERED_STEMS) this.#english.clear();
      term = termOf(String.fromCharCode(...units.subarray(0, length)));
      this.#english.set(hash, term);
    }
    return term;
  }
}

/** Each field ends with this. */
export const FIELD_END = 0;
export const FIELDS_BEFORE_PASSAGES = 2;
export const FIELDS_IN_PASSAGE = 3;
/** An array of millions of numbers takes many times their bytes while it grows. */
const TERMS_PER_CHUNK = 100_000;

interface PageParts {
  title?: string;
  path?: string;
  passages: Passage[];
  language: Language;
}

/** The fields are the title, the path, and for each passage its outer headings, its own heading and its text. */
export function termsOfPage(reader: TermReader, { title = "", path = "", passages, language }: PageParts): Int32Array {
  const terms: number[] = [];
  const done: Int32Array[] = [];
  const add = (field: string): void => {
    reader.read(field, terms, language);
    terms.push(FIELD_END);
  };
  const addName = (name: string): void => {
    for (const keyword of keywordsIn(name)) terms.push(literalTerm(signOf(keyword)));
    add(name);
  };
  addName(title.slice(0, LONGEST_NAME));
  add(
    decoded(path)
      .replace(/\.\w+$/, "")
      .slice(0, LONGEST_NAME),
  );
  for (const { headings, text } of passages) {
    add(headings.slice(0, -1).join(" "));
    addName(headings.at(-1) ?? "");
    add(text);
    if (terms.length < TERMS_PER_CHUNK) continue;
    done.push(new Int32Array(terms.splice(0)));
    collectIfGrown();
  }
  return concatenated([...done, new Int32Array(terms)]);
}

function concatenated(parts: Int32Array[]): Int32Array {
  if (parts.length === 1) return parts[0];
  const all = new Int32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

/** The terms of pages that have neither title nor path, as those of one page with all their passages. */
export function asOnePage(pages: Int32Array[]): Int32Array {
  return concatenated([
    new Int32Array(FIELDS_BEFORE_PASSAGES),
    ...pages.map((terms) => terms.subarray(FIELDS_BEFORE_PASSAGES)),
  ]);
}

/** The terms that a page would have with only these of its passages. */
export function excerptOf(terms: Int32Array, passages: number[]): Int32Array {
  const fields = fieldsOf(terms);
  const ofPassage = (passage: number): Int32Array[] =>
    fields.slice(textFieldOf(passage) + 1 - FIELDS_IN_PASSAGE, textFieldOf(passage) + 1);
  const kept = [...fields.slice(0, FIELDS_BEFORE_PASSAGES), ...passages.flatMap(ofPassage)];
  return concatenated(kept.flatMap((field) => [field, Int32Array.of(FIELD_END)]));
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
