// How well a site's words, alone or several in a row, stand for a term of a query.

import { stem } from "porter2";
import { slipsOf } from "../words/query.ts";
import { ABBREVIATIONS } from "../words/word-lists.ts";
import { MOST_TERMS, type Query, type QueryTerm } from "./query-terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** A similarity below this adds to a page's score, but is too doubtful to make it a match. */
export const FIRM = 0.4;
const DOUBTFUL = 0.3;
export const SLIP = 0.5;
const LONGEST_ENDING = 4;

const ABBREVIATION = new RegExp(`^(?:${ABBREVIATIONS.replaceAll(" ", "|")})s?$`);
const INFLECTION = /^(?:[aeiouy][a-z]{0,2}|l|s)?$/;
const NEGATION = /^(?:a|anti|de|dis|i[lmnr]|mis|non|un)$/;
const IS_SIGN = /^[!-/:-@[-`{-~]/;
const HASH = /\d[a-z]+\d+[a-z]|[a-z]\d+[a-z]+\d/;

type IsKnown = (word: string) => boolean;

/** How well one word of the site stands for one term of a query, from 0 to 1. */
export function similarity(term: QueryTerm, word: string, isKnown: IsKnown): number {
  const { text } = term;
  if (word === text) return 1;
  // Flags and operators match only themselves.
  if (term.isFiller || IS_SIGN.test(word) || IS_SIGN.test(text)) return 0;
  if (/^v?\d[\d.]*$/.test(text)) return numberSimilarity(text.replace("v", ""), word);
  const shared = sharedPrefix(text, word);
  if (shared >= 2 && stem(word) === term.stem) {
    const isPlural = word === `${text}s` || text === `${word}s`;
    return isPlural ? 0.97 : 0.84 + (0.1 * shared) / Math.max(text.length, word.length);
  }
  if (/\d/.test(word) && HASH.test(word)) return 0;
  // "vue" in vue3, "mm" in 42mm.
  if (/\d/.test(word) && text.length > 1 && word.split(/[\d.]+/).includes(text)) return 0.8;
  return Math.max(shared >= 3 ? prefixSimilarity(term, word, shared) : 0, compoundSimilarity(term, word, isKnown));
}

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Numbers match whole, never by prefix: 1.5 finds `v1.5.2` and 42 finds `42mm`, but 42 does not find 420. */
function numberSimilarity(number: string, word: string): number {
  const at = word.indexOf(number);
  const after = word.charCodeAt(at + number.length);
  if (at < 0 || (after >= 48 && after <= 57)) return 0;
  const before = word.slice(0, at);
  if (before === "" || before === "v" || before === "r" || before === "0") {
    if (Number.isNaN(after) || word.slice(at + number.length) === ".0") return 0.97;
    if (word[at + number.length] === ".") return number.includes(".") ? 0.92 : before === "v" ? 0.9 : DOUBTFUL;
  }
  const last = before.charCodeAt(at - 1);
  return (last >= 46 && last <= 57) || HASH.test(word) ? 0 : 0.8;
}

function prefixSimilarity({ text, stem: root, otherStems, slips }: QueryTerm, word: string, shared: number): number {
  // The query is cut short: "config" for configuration.
  if (shared === text.length) return shared >= 5 || ABBREVIATION.test(text) ? 0.8 : 0.35 + (0.4 * shared) / word.length;
  // The site's word is cut short: `config` for "configuration".
  if (shared === word.length || (shared === word.length - 1 && word.endsWith("s"))) {
    if (ABBREVIATION.test(word) || shared >= 6) return 0.8;
    if (shared === 5) return 0.55;
  }
  // Endings that an English stemmer does not know: national and nationaux, preempt and preemptor.
  const [ending, otherEnding] = [text.slice(shared), word.slice(shared)];
  if (shared >= 5 && INFLECTION.test(ending) && INFLECTION.test(otherEnding)) return 0.65;
  if (otherStems.some((other) => word.startsWith(other) && word.length - other.length <= LONGEST_ENDING)) return 0.65;
  if (shared >= root.length && root.length >= 5) return 0.6;
  if (shared >= 7 || slips.has(word)) return SLIP;
  return shared === word.length || (INFLECTION.test(ending) && INFLECTION.test(otherEnding)) ? DOUBTFUL : 0;
}

/** The term as one part of words run together: "files" in datafiles, but not "port" in support. */
function compoundSimilarity({ text, stem: root }: QueryTerm, word: string, isKnown: IsKnown): number {
  const at = word.indexOf(root.length < text.length && !text.startsWith(root) ? root.slice(0, -1) : root);
  if (at < 0 || root.length < 3 || word.length < root.length + 2) return 0;
  if (at === 0) {
    const startsWithIt = [text, root].some((form) => word.length > form.length + 2 && isKnown(word.slice(form.length)));
    return startsWithIt ? 0.7 : 0;
  }
  // "structured" does not ask for unstructured.
  if (NEGATION.test(word.slice(0, at))) return DOUBTFUL;
  const endsWithIt = stem(word.slice(at)) === root;
  if (endsWithIt && at >= 3 && isKnown(word.slice(0, at))) return root.length > 3 ? 0.7 : 0.5;
  if (root.length >= 6 || (endsWithIt && root.length >= 4 && at >= 4)) return 0.45;
  return endsWithIt && at >= 3 ? DOUBTFUL : 0;
}

/**
 * How many terms from `first` on a word runs together, each whole or clipped: `datafiles` for "data files",
 * `langdetect` for "language detection". Fillers may be left out. 0 unless the terms use up the word.
 */
export function termsRunTogether(terms: readonly QueryTerm[], first: number, word: string, depth = 0): number {
  const term = terms[first];
  if (!term || depth > 4) return 0;
  const shared = sharedPrefix(term.text, word);
  const shortest = Math.min(term.text.length, 3);
  if (depth > 0 && shared >= shortest && (shared === word.length || stem(word) === term.stem)) return 1;
  for (let length = Math.min(shared, word.length - 1); length >= shortest; length--) {
    const rest = termsRunTogether(terms, first + 1, word.slice(length), depth + 1);
    if (rest > 0) return rest + 1;
  }
  const afterFiller = depth > 0 && term.isFiller ? termsRunTogether(terms, first + 1, word, depth + 1) : 0;
  return afterFiller > 0 ? afterFiller + 1 : 0;
}

const MOST_WORDS = 6;
const MOST_STEPS = 200;
const LONGEST_TERM = 64;

/** Consecutive words of a site, by id. */
interface Phrase {
  words: number[];
  quality: number;
}

/** The ways a site may write one term as several words: "datafiles" as `data-files`, 4.3.0 as `4-3-0` or `430`. */
export function phrasesFor(text: string, vocabulary: Vocabulary): Phrase[] {
  if (text.length > LONGEST_TERM) return [];
  if (/^v?\d[\d.]*$/.test(text)) return text.includes(".") ? versionPhrases(text.replace("v", ""), vocabulary) : [];
  const phrases: Phrase[] = [];
  let steps = 0;
  const extend = (words: number[], rest: string): void => {
    if (steps++ > MOST_STEPS || words.length === MOST_WORDS) return;
    for (const form of words.length > 0 ? formsOf(rest) : []) {
      const id = vocabulary.idOf(form);
      if (id >= 0) phrases.push({ words: [...words, id], quality: form === rest ? 0.97 : 0.9 });
    }
    for (let cut = rest.length - 1; cut > 0; cut--) {
      const id = vocabulary.idOf(rest.slice(0, cut));
      if (id >= 0) extend([...words, id], rest.slice(cut));
    }
  };
  extend([], text);
  return phrases;
}

/** Takes "queueconfiguration" apart, if the site lacks the word but has one for each half. */
export function withCompoundsApart(query: Query, vocabulary: Vocabulary): Query {
  let find: ReturnType<Vocabulary["finder"]> | undefined;
  const occurs = ({ text }: QueryTerm): boolean => [...formsOf(text)].some((form) => vocabulary.idOf(form) >= 0);
  const resembles = (term: QueryTerm): boolean => {
    let best = 0;
    find ??= vocabulary.finder();
    find(term.text.slice(0, 3), (_, word) => {
      best = Math.max(
        best,
        similarity(term, word, () => false),
      );
    });
    return best >= 0.8;
  };
  const terms = query.terms.flatMap((term) => {
    if (!/^[a-z]{8,40}$/.test(term.text) || occurs(term)) return [term];
    for (let cut = 4; cut <= term.text.length - 4; cut++) {
      const halves = [term.text.slice(0, cut), term.text.slice(cut)].map((text) => ({
        ...term,
        written: text,
        text,
        stem: stem(text),
        otherStems: [],
        slips: slipsOf(text),
      }));
      if (halves.some(occurs) && halves.every(resembles)) return halves;
    }
    return [term];
  });
  return terms.length > MOST_TERMS ? query : { ...query, terms };
}

function formsOf(word: string): Set<string> {
  const root = stem(word);
  const guesses = ["", "e", "s", "es", "ed", "er", "ing"].map((ending) => root + ending);
  return new Set([word, ...(word.length > 2 ? [`${word}s`, ...guesses.filter((guess) => stem(guess) === root)] : [])]);
}

function versionPhrases(version: string, vocabulary: Vocabulary): Phrase[] {
  const parts = version.split(".");
  const spellings: [string[], number][] = [
    [parts, 0.92],
    [[`v${parts[0]}`, ...parts.slice(1)], 0.92],
    [[parts.join("")], 0.8],
    // 4.3 and 4.3.0 are one release.
    [[...parts, "0"], 0.97],
    [[`${version}.0`], 0.97],
    [[`${parts.join("")}0`], 0.7],
    [[version.replace(/(\.\d+)\.0$/, "$1")], 0.9],
  ];
  const phrases = spellings.map(([words, quality]) => ({ words: words.map((word) => vocabulary.idOf(word)), quality }));
  return phrases.filter(({ words }) => !words.includes(-1));
}
