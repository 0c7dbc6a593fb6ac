import { stem } from "porter2";
import { decoded } from "../../base/url-text.ts";
import { FILLER_WORDS, RECENCY_WORDS, VAGUE_WORDS } from "../words/word-lists.ts";
import { isUnspaced, type WordReader, wordsOfRun } from "../words/word-reader.ts";
import type { Corpus } from "./corpus.ts";

/** A set of terms is a bit mask in a 32-bit integer. */
export const MOST_TERMS = 30;

const COMMON_NUMBER = /^(?:\d\d?|(?:19|20)\d\d)$/;

export interface QueryTerm {
  /** As the query has it. */
  written: string;
  /** Folded as the site's words are. */
  text: string;
  stem: string;
  /** Other ways a slug may spell it: "muenchen" for München, "japanese" as `ja`. */
  spellings: string[];
  /** A filler refines a match but never makes one. */
  isFiller: boolean;
  /** Too vague, beside the query's other terms, to make a match unless the page's name says nothing else. */
  isWeak: boolean;
  /** What the term is worth apart from its rarity, up to 1. */
  importance: number;
}

export interface Query {
  terms: QueryTerm[];
  /** The words past `MOST_TERMS`, as written and without fillers. */
  surplus: string[];
  wantsRecent: boolean;
}

export function parseQuery(query: string, { reader, vocabulary, siteName }: Corpus): Query {
  const isKnown = (word: string): boolean => vocabulary.idOf(word) >= 0;
  const [fillers, vague, recency] = [FILLER_WORDS, VAGUE_WORDS, RECENCY_WORDS].map((list) => new Set(list.split(" ")));
  const chunks =
    decoded(query)
      .normalize("NFKC")
      // Slugs spell these names out, or drop their signs.
      .replace(/\bc\+\+/gi, "c cpp")
      .replace(/\b([cf])#/gi, "$1 $1sharp")
      .match(/(?:[\p{L}\p{N}\p{M}]|(?<=\d)\.(?=\d))+/gu) ?? [];
  let terms = chunks.flatMap((chunk) => {
    const umlauts = reader.words(chunk.toLowerCase().replace(/[äöü]/g, "$&e"));
    const words = wordsOf(chunk, reader, isKnown);
    return words.map((text): QueryTerm => {
      const isFiller = fillers.has(text) || (words.length > 1 && /^\p{sc=Hiragana}{1,2}$/u.test(text));
      const spellings = words.length === 1 && umlauts.length === 1 && umlauts[0] !== text ? umlauts : [];
      // Every page of a site is about the site, whether or not its path says so.
      const namesSite = siteName.some((word) => word === text || (text.length > 4 && word.startsWith(text)));
      const saysLittle = vague.has(text) || recency.has(text) || namesSite || /^[a-z]$/.test(text);
      const importance = isFiller ? 0.12 : saysLittle ? 0.4 : 1;
      const written = words.length === 1 ? chunk : text;
      return { written, text, stem: stem(text), spellings, isFiller, isWeak: false, importance };
    });
  });
  // A query of nothing but fillers, such as "About" or "who we are", is searched by those.
  if (terms.every((term) => term.isFiller)) {
    const longest = terms.reduce((most, term) => Math.max(most, term.text.length), 0);
    terms = terms.map((term) => ({ ...term, isFiller: term.text.length < Math.min(longest, 3) }));
  }
  if (terms.length > MOST_TERMS) terms = terms.filter((term) => !term.isFiller);
  const surplus = terms.splice(MOST_TERMS).map(({ written }) => written);
  const strengthOf = ({ text, isFiller }: QueryTerm): number =>
    isFiller || vague.has(text) || recency.has(text) ? 0 : COMMON_NUMBER.test(text) ? 1 : 2;
  const strongest = Math.max(...terms.map(strengthOf));
  terms = terms.map((term) => ({ ...term, isWeak: strengthOf(term) < strongest }));
  return { terms, surplus, wantsRecent: terms.some((term) => recency.has(term.text)) };
}

/** "GitHub" stays whole if the site has that word, and is otherwise cut at its hump. */
function wordsOf(chunk: string, reader: WordReader, isKnown: (word: string) => boolean): string[] {
  const whole = reader.words(chunk.toLowerCase());
  const parts = reader.words(chunk);
  const staysWhole = whole.every((word) => isUnspaced(word) || isKnown(word)) || parts.some((part) => part.length < 2);
  return (staysWhole ? whole : parts).flatMap((word) => (isUnspaced(word) ? wordsOfRun(word) : [word]));
}
