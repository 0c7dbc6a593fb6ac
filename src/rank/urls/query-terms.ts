// Weighs a query's words against a site's addresses and titles.

import { stem } from "porter2";
import { type QueryWord, readQuery, slipsOf } from "../words/query.ts";
import { hasOwnScript, LANGUAGES, stemOf } from "../words/stems.ts";
import { FILLERS, RECENCY_WORDS } from "../words/word-lists.ts";
import { isUnspaced } from "../words/word-reader.ts";
import type { Corpus } from "./corpus.ts";

/** A set of terms is a bit mask in a 32-bit integer. */
export const MOST_TERMS = 30;

const RECENCY = new Set(RECENCY_WORDS.split(" "));
const COMMON_NUMBER = /^(?:\d\d?|(?:19|20)\d\d)$/;

export interface QueryTerm {
  /** As the query has it. */
  written: string;
  /** Folded as the site's words are. */
  text: string;
  stem: string;
  /** Its stems in other languages than English, folded, where they are long enough to trust. */
  otherStems: string[];
  /** Other ways a slug may spell it: "muenchen" for München. */
  spellings: string[];
  /** The words that it may be a typing slip for. */
  slips: Set<string>;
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

type Part = QueryWord["parts"][number];

/** "GitHub" stays whole if the site has that word, and is otherwise cut at its hump. */
function partsOf({ written, parts, bare, sign }: QueryWord, { reader, vocabulary }: Corpus): Part[] {
  if (parts.length === 0) return sign ? [{ written, text: sign }] : [];
  // Some slugs drop the signs of C# or .NET.
  if (bare) return [{ written: "", text: bare }, ...parts];
  return written.split(/[-_]+/).flatMap((piece) => {
    const [whole, cut] = [reader.cut(piece.toLowerCase()), reader.cut(piece)];
    const isKnown = whole.every(({ text }) => isUnspaced(text) || vocabulary.idOf(text) >= 0);
    if (!isKnown && cut.every(({ text }) => text.length > 1)) return cut;
    return whole.length === 1 ? { ...whole[0], written: piece } : whole;
  });
}

/** A plain word's short stem in a language that it may not be in would find too much: "career" is not "care". */
function otherStemsOf({ written, text }: Part, { reader }: Corpus): string[] {
  const word = written.toLowerCase();
  const languages = hasOwnScript(word) ? LANGUAGES.slice(0, 1) : LANGUAGES.slice(1);
  const stems = languages.map((language) => reader.words(stemOf(word, language)).join(""));
  return [...new Set(stems)].filter((root) => root.length >= (word === text ? 6 : 4));
}

export function queryTermsOf(query: string, corpus: Corpus): Query {
  const vague = new Set<string>();
  let terms = readQuery(query).flatMap((word) => {
    const parts = partsOf(word, corpus);
    // A title that has the flag itself comes before one with the plain word.
    const { sign = "" } = word;
    if (word.parts.length > 0 && corpus.vocabulary.idOf(sign) >= 0) parts.push({ written: word.written, text: sign });
    return parts.map((part): QueryTerm => {
      const { text } = part;
      // A slug has small words wherever its title has, so only one that is named as a keyword counts.
      const isFiller = word.isFiller || (FILLERS.has(text) && word.sign === undefined);
      if (word.isVague || RECENCY.has(text)) vague.add(text);
      // Every page of a site is about the site, whether or not its path says so.
      const namesSite = corpus.siteName.some((name) => name === text || (text.length > 4 && name.startsWith(text)));
      const saysLittle = vague.has(text) || namesSite || /^[a-z]$/.test(text) || text === word.bare;
      return {
        written: parts.length === 1 ? word.written : part.written,
        text,
        stem: stem(text),
        otherStems: otherStemsOf(part, corpus),
        // Versions have their own ways of matching here.
        spellings: /\d/.test(text) ? [] : word.spellings,
        slips: slipsOf(text),
        isFiller,
        isWeak: false,
        importance: isFiller ? 0.12 : saysLittle ? 0.4 : 1,
      };
    });
  });
  // A query of nothing but fillers, such as "About" or "who we are", is searched by those.
  if (terms.every((term) => term.isFiller)) {
    const longest = terms.reduce((most, term) => Math.max(most, term.text.length), 0);
    terms = terms.map((term) => ({ ...term, isFiller: term.text.length < Math.min(longest, 3) }));
  }
  if (terms.length > MOST_TERMS) terms = terms.filter((term) => !term.isFiller);
  const surplus = terms.splice(MOST_TERMS).map(({ written, text }) => written || text);
  const strengthOf = ({ text, isFiller }: QueryTerm): number =>
    isFiller || vague.has(text) ? 0 : COMMON_NUMBER.test(text) ? 1 : 2;
  const strongest = Math.max(...terms.map(strengthOf));
  terms = terms.map((term) => ({ ...term, isWeak: strengthOf(term) < strongest }));
  return { terms, surplus, wantsRecent: terms.some((term) => RECENCY.has(term.text)) };
}
