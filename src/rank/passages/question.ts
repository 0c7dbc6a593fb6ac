// Weighs a question's words against the text that is searched.

import { type QueryWord, readQuery, slipsOf } from "../words/query.ts";
import type { Language } from "../words/stems.ts";
import { EQUIVALENTS } from "../words/word-lists.ts";
import { isUnspaced } from "../words/word-reader.ts";
import { literalTerm, type Term, type TermReader, termOf } from "./terms.ts";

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
  groups ??= `${EQUIVALENTS}, ${IN_PROSE}`.split(", ").map((group) => group.split(" ").map((word) => termOf(word)));
  return [...new Set(groups.filter((group) => group.includes(term)).flat())].filter((other) => other !== term);
}

/** Of the question, and as many again of the caller's terms. */
const MOST_WORDS = 48;
/** Each costs hundreds of look-ups, and a question with more unknown words is about something else. */
const MOST_SLIPS_TRIED = 4;
const VAGUE_IMPORTANCE = 0.5;
/** Of one character in a longer Chinese or Japanese word, and of the plain word in `--force`. */
const PART_IMPORTANCE = 0.25;

/** What a caller asks. */
export interface Asked {
  question: string;
  /** Words or phrases that the answering page probably uses. */
  terms?: string[];
}

/** The text that is searched. */
export interface Searched {
  languages: Language[];
  /** No slips are tried in these: a term is a hash, so each of the hundreds of tries may find another word. */
  rareLanguages?: Language[];
  has(term: Term): boolean;
}

export interface Word {
  /** The terms that stand for it in that text: one for each language or spelling. */
  forms: Term[];
  synonyms: Term[];
  /** What it is worth apart from its rarity, up to 1. */
  importance: number;
  /** False for a word that refines a match but never makes one. */
  makesMatch: boolean;
  /** False for one that only the caller's terms have. */
  isOwn: boolean;
}

export interface Question {
  words: Word[];
  /** The places in `words` of each two that are neighbours in the question, or in one of the terms. */
  pairs: [number, number][];
  /** The question's own words that the text lacks, as written. A typing slip that could be mended is none of them. */
  unmatched: string[];
  /** The words for which the text has only others: synonyms, or words that differ by one letter. */
  replaced: { written: string; terms: Term[] }[];
}

/** A word before it has its place. `key` tells it from the others, whether or not the text has it. */
interface Entry extends Omit<Word, "isOwn"> {
  key: Term;
  /** It can be one of a pair. */
  isInLine: boolean;
}

function isFound({ forms }: Entry): boolean {
  return forms.length > 0;
}

class QuestionBuilder {
  readonly question: Question = { words: [], pairs: [], unmatched: [], replaced: [] };
  readonly #reader: TermReader;
  readonly #searched: Searched;
  readonly #places = new Map<Term, number>();
  #slipsTried = 0;

  constructor(reader: TermReader, searched: Searched) {
    this.#reader = reader;
    this.#searched = searched;
  }

  add(text: string, isOwn: boolean, mostWords: number): void {
    const all = readQuery(text);
    // A question of nothing but fillers, such as "Who we are", is searched by those.
    const meant = all.some(({ isFiller }) => !isFiller) ? all.filter(({ isFiller }) => !isFiller) : all;
    let previous: number | undefined;
    for (const word of meant) {
      if (this.question.words.length >= mostWords) return;
      const entries = isUnspaced(word.written) ? this.#entriesOfRun(word) : this.#entriesOf(word);
      if (isOwn && !word.isFiller && !word.isVague) this.#check(word, entries);
      for (const entry of entries) {
        const place = this.#place(entry, isOwn, mostWords);
        if (place === undefined || !entry.isInLine) continue;
        if (previous !== undefined) this.#pair(previous, place, mostWords);
        previous = place;
      }
    }
  }

  #entry(forms: Term[], importance: number, more: Partial<Entry> = {}): Entry {
    const found = [...new Set(forms)].filter((term) => this.#searched.has(term));
    return { key: forms[0], forms: found, synonyms: [], importance, makesMatch: true, isInLine: false, ...more };
  }

  #formsOf(written: string): Term[] {
    // English comes first in any text, since identifiers are read as English.
    const languages = new Set<Language>(["en", ...this.#searched.languages]);
    return [...languages].flatMap((language) => this.#reader.formsOf(written, language));
  }

  /** Its parts, then the whole of an identifier, and then its sign. */
  #entriesOf({ written, parts, spellings, sign, isVague }: QueryWord): Entry[] {
    const signed = sign === undefined ? [] : [this.#entry([literalTerm(sign)], 1)];
    const isFlag = signed.some(isFound) && written.startsWith("-");
    const importance = isFlag ? PART_IMPORTANCE : isVague ? VAGUE_IMPORTANCE : 1;
    const entries = parts.map((part) => {
      const forms = [...this.#formsOf(part.written), termOf(part.text)];
      // München is always Muenchen too, but "aerial" is "arial" only for want of anything better.
      if (/[äöü]/i.test(written) || !forms.some((term) => this.#searched.has(term)))
        forms.push(...spellings.flatMap((spelling) => this.#formsOf(spelling)));
      const synonyms = parts.length > 1 ? [] : synonymsOf(forms[0]).filter((term) => this.#searched.has(term));
      return this.#entry(forms, importance, { synonyms, isInLine: true });
    });
    if (parts.length > 1) entries.push(this.#entry([termOf(parts.map(({ text }) => text).join(""))], importance));
    return [...entries, ...signed];
  }

  /** Its characters, and then each two in a row. */
  #entriesOfRun({ written }: QueryWord): Entry[] {
    const terms: Term[] = [];
    const count = this.#reader.readWords(written, terms, "en");
    return terms.map((term, index) => {
      const isPart = index < count && count > 1;
      return this.#entry([term], isPart ? PART_IMPORTANCE : 1, { makesMatch: !isPart, isInLine: index < count });
    });
  }

  /** Notes a word that the text lacks. One that has no synonym there either may be a typing slip. */
  #check({ written, parts }: QueryWord, entries: Entry[]): void {
    const { unmatched, replaced } = this.question;
    const isNoted = unmatched.includes(written) || replaced.some((word) => word.written === written);
    if (isNoted || this.#has(written, parts.length, entries)) return;
    if (entries.length !== 1 || parts.length !== 1) return void unmatched.push(written);
    const [entry] = entries;
    if (entry.synonyms.length === 0 && this.#slipsTried++ < MOST_SLIPS_TRIED) {
      const languages = this.#searched.languages.filter((each) => !this.#searched.rareLanguages?.includes(each));
      const near = [...slipsOf(parts[0].text)].flatMap((slip) => languages.map((language) => termOf(slip, language)));
      entry.forms = this.#entry(near, 1).forms;
    }
    if (!isFound(entry)) unmatched.push(written);
    const terms = [...entry.forms, ...entry.synonyms];
    if (terms.length > 0) replaced.push({ written, terms });
  }

  #has(written: string, partCount: number, entries: Entry[]): boolean {
    // Endings in hiragana are cut from their words in more ways than one.
    if (isUnspaced(written))
      return /\p{sc=Hiragana}/u.test(written) || entries.some((entry) => entry.makesMatch && isFound(entry));
    const [parts, wholes] = [entries.slice(0, partCount), entries.slice(partCount)];
    // A flag, an operator or an identifier is not there just because its parts are. "Real-time" is.
    const needsWhole = partCount === 0 || written.startsWith("-") || (partCount > 1 && !written.includes("-"));
    return wholes.some(isFound) || (!needsWhole && parts.every(isFound));
  }

  #place({ key, isInLine: _, ...word }: Entry, isOwn: boolean, mostWords: number): number | undefined {
    const { words } = this.question;
    const place = this.#places.get(key);
    if (place !== undefined) {
      if (word.importance > words[place].importance) Object.assign(words[place], word);
      return place;
    }
    if (words.length >= mostWords) return undefined;
    this.#places.set(key, words.length);
    return words.push({ ...word, isOwn }) - 1;
  }

  #pair(a: number, b: number, mostPairs: number): void {
    const { pairs } = this.question;
    if (a !== b && pairs.length < mostPairs && !pairs.some((pair) => pair.includes(a) && pair.includes(b)))
      pairs.push([a, b]);
  }
}

export function weighQuestion({ question, terms = [] }: Asked, reader: TermReader, searched: Searched): Question {
  const builder = new QuestionBuilder(reader, searched);
  builder.add(question, true, MOST_WORDS);
  const mostWords = builder.question.words.length + MOST_WORDS;
  for (const term of terms) builder.add(term, false, mostWords);
  return builder.question;
}
