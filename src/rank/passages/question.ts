import { isUnspaced } from "../words/letters.ts";
import { FILLER_WORDS, VAGUE_WORDS } from "../words/word-lists.ts";
import { synonymsOf } from "./synonyms.ts";
import type { Term, TermReader } from "./terms.ts";

const MOST_WORDS = 48;
const VAGUE_IMPORTANCE = 0.5;
/** Of one character in a longer Chinese or Japanese word. */
const CHARACTER_IMPORTANCE = 0.25;
const CHUNK = /[\p{L}\p{N}\p{M}]+(?:(?:[-_]+|(?<=\d)\.(?=\d))[\p{L}\p{N}\p{M}]+)*/gu;
const FILLERS = new Set(FILLER_WORDS.split(" "));
const VAGUE = new Set(VAGUE_WORDS.split(" "));

export interface Word {
  term: Term;
  synonyms: Term[];
  /** What it is worth apart from its rarity, up to 1. */
  importance: number;
  /** False for a word that refines a match but never makes one. */
  makesMatch: boolean;
}

export interface Question {
  words: Word[];
  /** The places in `words` of each two that are neighbours in the question. */
  pairs: [number, number][];
}

/** Cuts where the script changes, and Chinese and Japanese into their words. */
function chunksOf(text: string): string[] {
  const chunks = text.normalize("NFKC").match(CHUNK) ?? [];
  if (!isUnspaced(text)) return chunks;
  const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
  return chunks.flatMap((chunk) =>
    isUnspaced(chunk) ? Array.from(segmenter.segment(chunk), ({ segment }) => segment) : chunk,
  );
}

/** `WITH` and `for` in backticks are keywords that somebody asks about. */
function isFiller(chunk: string, question: string, reader: TermReader): boolean {
  const isShouted = /^[A-Z]{2,}$/.test(chunk) && /[a-z]/.test(question);
  if (isShouted || question.includes(`\`${chunk}\``)) return false;
  return FILLERS.has(reader.words.words(chunk).join(" ")) || /^\p{sc=Hiragana}{1,2}$/u.test(chunk);
}

export function parseQuestion(text: string, reader: TermReader): Question {
  const chunks = chunksOf(text);
  const telling = chunks.filter((chunk) => !isFiller(chunk, text, reader));
  const words: Word[] = [];
  const pairs = new Map<string, [number, number]>();
  let previous = -1;
  // "Who we are" is all that there is to go by.
  for (const chunk of telling.length > 0 ? telling : chunks) {
    const terms: Term[] = [];
    const partCount = reader.read(chunk, terms);
    const isRun = isUnspaced(chunk);
    for (const [index, term] of terms.entries()) {
      const isCharacter = isRun && index < partCount && partCount > 1;
      const importance = isCharacter ? CHARACTER_IMPORTANCE : VAGUE.has(chunk.toLowerCase()) ? VAGUE_IMPORTANCE : 1;
      const word = { term, synonyms: terms.length > 1 ? [] : synonymsOf(term), importance, makesMatch: !isCharacter };
      let place = words.findIndex((other) => other.term === term);
      if (place < 0 && words.length === MOST_WORDS) continue;
      if (place < 0) place = words.push(word) - 1;
      else if (importance > words[place].importance) words[place] = word;
      if (index >= partCount) continue;
      if (previous >= 0 && previous !== place && pairs.size < MOST_WORDS) {
        pairs.set([previous, place].sort().join(), [previous, place]);
      }
      previous = place;
    }
  }
  return { words, pairs: [...pairs.values()] };
}
