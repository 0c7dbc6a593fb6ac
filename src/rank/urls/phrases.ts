import { stem } from "porter2";
import { MOST_TERMS, type Query, type QueryTerm } from "./query.ts";
import { similarity } from "./similarity.ts";
import type { Vocabulary } from "./vocabulary.ts";

const MOST_WORDS = 6;
const MOST_STEPS = 200;
const LONGEST_TERM = 64;

/** Consecutive words of a site, by id. */
export interface Phrase {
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
