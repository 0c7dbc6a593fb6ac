// The one reader of queries. The ranker of URLs and the ranker of passages each weigh the words that it gives.

import { decoded } from "../../base/url-text.ts";
import { BEFORE_WORD, BETWEEN_WORDS, isKeyword, keywordsIn, SIGN, signOf } from "./signs.ts";
import { FILLERS, VAGUE_WORDS } from "./word-lists.ts";
import { isUnspaced, SIGNED_NAMES, WordReader, withoutMarkup, wordsOfRun } from "./word-reader.ts";

export interface QueryWord {
  /** As the query has it. An identifier such as `max_age` is one word. */
  written: string;
  /** Each as written and folded. An operator has none. */
  parts: { written: string; text: string }[];
  /** Other ways to write it, folded: "muenchen" for München, 4.7 for 4.7.0. */
  spellings: string[];
  /** Of a flag, an operator or a keyword, as `signOf` spells it. */
  sign?: string;
  /** Of a name such as C# or .NET: what is left where its signs are dropped. */
  bare?: string;
  /** It only carries the question, as "how" does. */
  isFiller: boolean;
  /** It says little about which page is wanted, as "use" does. */
  isVague: boolean;
}

const VAGUE = new Set(VAGUE_WORDS.split(" "));
const ASKS_FOR_AMOUNT = /^how (?:long|many|much|often|far)$/i;
const WORD = String.raw`[\p{L}\p{N}\p{M}]+(?:(?:[-_]+|(?<=\d)\.(?=\d))[\p{L}\p{N}\p{M}]+)*`;
const CHUNK = new RegExp(
  [
    String.raw`(?<![a-z\d])(?:[cCgG]\+\+|[cCfF]#(?![a-z\d]))|\.NET(?![a-zA-Z])`,
    `(?:${BEFORE_WORD})?${WORD}`,
    // A question mark may follow an operator, and a lone dash or slash is punctuation.
    String.raw`(?<![^\s\x60("'])(?:${SIGN}{2,4}?|[%^~@*+<>=|!])(?=\??$|[\s\x60)"',])`,
    String.raw`(?<=\x60)${SIGN}(?=\x60)|^${SIGN}$`,
    BETWEEN_WORDS,
  ].join("|"),
  "gu",
);
const SHORTEST_WITH_SLIP = 6;
/** A shorter word with any other letter is too often another word. */
const SHORTEST_WITH_WRONG_LETTER = 8;
const LONGEST_WITH_SLIP = 24;

let sharedReader: WordReader | undefined;

function spellingsOf(written: string, text: string, reader: WordReader): string[] {
  if (/^v?\d+\.\d+(?:\.0)?$/.test(text)) return [/\..*\./.test(text) ? text.slice(0, -2) : `${text}.0`];
  const spelt = reader.words(written.toLowerCase().replace(/[äöü]/g, "$&e")).join("");
  return [spelt, text.replace(/(?<=[ao]|[^qgaeo]u)e(?=[a-z]{2})/g, "")].filter((other) => other !== text);
}

/** The query's words in their order. No character is syntax. */
export function readQuery(query: string): QueryWord[] {
  sharedReader ??= new WordReader();
  const reader = sharedReader;
  const text = withoutMarkup(decoded(query).normalize("NFKC")).trim();
  const keywords = keywordsIn(text);
  const chunks = (text.match(CHUNK) ?? []).flatMap((chunk) => (isUnspaced(chunk) ? wordsOfRun(chunk) : chunk));
  return chunks.map((written, place): QueryWord => {
    const parts = reader.cut(written);
    const folded = parts.map((part) => part.text).join(" ");
    const bare = /[+#.]/.test(written) ? SIGNED_NAMES.get(folded) : undefined;
    // `WITH` among small letters is a keyword that somebody asks about, and so is the "from" of "yield from".
    const isShouted = /^[A-Z]{2,}$/.test(written) && /[a-z]/.test(text);
    const isMeant = isShouted || text.includes(`\`${written}\``) || (chunks.length === 2 && isKeyword(folded));
    const isSigned = keywords.includes(folded) || (!bare && /^[^\p{L}\p{N}\p{M}]/u.test(written));
    const isCommon = FILLERS.has(folded) || /^\p{sc=Hiragana}{1,2}$/u.test(written);
    return {
      written,
      parts,
      spellings: parts.length === 1 ? spellingsOf(written, folded, reader) : [],
      sign: isSigned ? signOf(written) : undefined,
      bare,
      isFiller: isCommon && !isMeant && !isSigned,
      isVague: VAGUE.has(folded) || ASKS_FOR_AMOUNT.test(`${chunks[place - 1]} ${folded}`),
    };
  });
}

/** The words that a folded word may be a typing slip for: with one letter more, fewer, swapped or wrong. */
export function slipsOf(word: string): Set<string> {
  const slips = new Set<string>();
  if (word.length < SHORTEST_WITH_SLIP || word.length > LONGEST_WITH_SLIP || !/^[a-z]+$/.test(word)) return slips;
  const letters = "abcdefghijklmnopqrstuvwxyz";
  // Another first letter makes another word, as in "asynchronous". Another last one is for the stemmer.
  for (let at = 1; at < word.length; at++) {
    const [before, letter, after] = [word.slice(0, at), word[at], word.slice(at + 1)];
    for (const missing of letters) slips.add(before + missing + letter + after);
    if (after === "") break;
    slips.add(before + after).add(before + after[0] + letter + after.slice(1));
    let alike = ["aeiouy", "sz"].find((group) => group.includes(letter)) ?? "";
    // The wrong one of two neighbours is often doubled, as in "vaccum".
    if (letter === word[at - 1]) alike += after[0];
    if (letter === after[0]) alike += word[at - 1];
    for (const right of word.length < SHORTEST_WITH_WRONG_LETTER ? alike : letters) slips.add(before + right + after);
  }
  slips.delete(word);
  return slips;
}
