import { EQUIVALENTS, FILLER_WORDS, VAGUE_WORDS } from "../words/word-lists.ts";
import { isUnspaced, wordsOfRun } from "../words/word-reader.ts";
import { type Term, type TermReader, termOf } from "./terms.ts";

/** Words that a question has where running text has another. */
const IN_PROSE =
  "delete remove drop, stop kill cancel terminate abort, folder directory dir, argument parameter param arg, " +
  "asynchronous async, synchronous sync, configuration config, environment env, authentication auth, " +
  "maximum max, minimum min, initialize init, application app, documentation docs, repository repo, " +
  "number num, temporary temp tmp, information info, library lib, specification spec, administrator admin, " +
  "start launch, run execute, get retrieve fetch, save store persist, create make, change modify alter, " +
  "die dying dead, fail failure, error exception, large big, quick fast, show display, undo revert reverse, " +
  "dictionary dict, function func, string str, integer int, boolean bool, variable var";

let groups: Term[][] | undefined;

function synonymsOf(term: Term): Term[] {
  groups ??= `${EQUIVALENTS}, ${IN_PROSE}`.split(", ").map((group) => group.split(" ").map(termOf));
  return [...new Set(groups.filter((group) => group.includes(term)).flat())].filter((other) => other !== term);
}

const MOST_WORDS = 48;
const VAGUE_IMPORTANCE = 0.5;
/** Of one character in a longer Chinese or Japanese word. */
const CHARACTER_IMPORTANCE = 0.25;
const CHUNK = /[\p{L}\p{N}\p{M}]+(?:(?:[-_]+|(?<=\d)\.(?=\d))[\p{L}\p{N}\p{M}]+)*/gu;
const FILLERS = new Set(FILLER_WORDS.split(" "));
const VAGUE = new Set(VAGUE_WORDS.split(" "));

interface Word {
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
  return isUnspaced(text) ? chunks.flatMap((chunk) => (isUnspaced(chunk) ? wordsOfRun(chunk) : chunk)) : chunks;
}

/** `WITH` and `for` in backticks are keywords that somebody asks about. */
function isFiller(chunk: string, question: string, reader: TermReader): boolean {
  const isShouted = /^[A-Z]{2,}$/.test(chunk) && /[a-z]/.test(question);
  if (isShouted || question.includes(`\`${chunk}\``)) return false;
  return FILLERS.has(reader.words.words(chunk).join(" ")) || /^\p{sc=Hiragana}{1,2}$/u.test(chunk);
}

export function parseQuestion(text: string, reader: TermReader): Question {
  const chunks = chunksOf(text);
  const meaningful = chunks.filter((chunk) => !isFiller(chunk, text, reader));
  const words: Word[] = [];
  const pairs = new Map<string, [number, number]>();
  let previous = -1;
  // A question of nothing but fillers, such as "Who we are", is searched by those.
  for (const chunk of meaningful.length > 0 ? meaningful : chunks) {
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
