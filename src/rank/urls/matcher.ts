import { stem } from "porter2";
import { namesOfLanguage } from "../words/languages.ts";
import { EQUIVALENTS } from "../words/word-lists.ts";
import { isUnspaced } from "../words/word-reader.ts";
import type { Corpus } from "./corpus.ts";
import type { QueryTerm } from "./query-terms.ts";
import { FIRM, phrasesFor, SLIP, similarity, termsRunTogether } from "./similarity.ts";
import { FIRST_SERIAL, type Vocabulary } from "./vocabulary.ts";

/** One way in which a word of the site answers part of a query. */
export interface Hit {
  /** The terms answered: more than one where the word runs them together. */
  first: number;
  last: number;
  quality: number;
  /** Whether it is enough to make a page a match. */
  isFirm: boolean;
  /** How much of the word it accounts for: less than 1 in a run of Chinese. */
  share: number;
  /** Words that must come next, where the site writes the term as several. */
  followers: readonly number[] | undefined;
  /** The same word's next hit. */
  next: Hit | undefined;
}

/** The hits of one query, by word. */
export class Hits {
  /** For each word, the place in `chains` of its hits; 0 for none. */
  private readonly places: Uint32Array;
  private readonly chains: (Hit | undefined)[] = [undefined];
  private readonly serials = new Map<number, Hit>();
  /** For each term, roughly how many pages have it. */
  readonly frequencies: Float64Array;

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly fillers: readonly boolean[],
  ) {
    this.places = new Uint32Array(vocabulary.size);
    this.frequencies = new Float64Array(fillers.length);
  }

  /** The first of a word's hits. */
  of(word: number): Hit | undefined {
    if (word < FIRST_SERIAL) return this.chains[this.places[word]];
    return this.serials.size === 0 ? undefined : this.serials.get(word);
  }

  add(
    word: number,
    first: number,
    quality: number,
    more: Partial<Pick<Hit, "last" | "share" | "followers">> = {},
  ): void {
    if (word < 0 || quality === 0) return;
    const { last = first, share = 1, followers } = more;
    const isFirm = quality >= FIRM && (last > first || !this.fillers[first]);
    const hit = { first, last, quality, isFirm, share, followers, next: this.of(word) };
    if (word >= FIRST_SERIAL) this.serials.set(word, hit);
    else if (this.places[word] === 0) this.places[word] = this.chains.push(hit) - 1;
    else this.chains[this.places[word]] = hit;
    if (quality < FIRM) return;
    let count = this.vocabulary.countOf(word);
    for (const follower of followers ?? []) count = Math.min(count, this.vocabulary.countOf(follower));
    for (let term = first; term <= last; term++) this.frequencies[term] += count * quality ** 2;
  }
}

/** Finds the words of a site that answer each term of a query. */
export function findHits(corpus: Corpus, terms: readonly QueryTerm[]): Hits {
  const matcher = new Matcher(corpus, terms);
  for (const [index, term] of terms.entries()) {
    if (isUnspaced(term.text)) matcher.matchInsideRuns(index);
    else matcher.matchWords(index);
  }
  matcher.matchLanguageNames();
  return matcher.hits;
}

class Matcher {
  readonly hits: Hits;
  private readonly vocabulary: Vocabulary;
  private readonly find: ReturnType<Vocabulary["finder"]>;
  private readonly equivalents = EQUIVALENTS.split(", ").map((group) => group.split(" "));
  private readonly isKnown = (word: string): boolean => this.vocabulary.idOf(word) >= this.corpus.fillers;

  constructor(
    private readonly corpus: Corpus,
    private readonly terms: readonly QueryTerm[],
  ) {
    this.vocabulary = corpus.vocabulary;
    this.find = this.vocabulary.finder();
    const fillers = terms.map((term) => term.isFiller);
    this.hits = new Hits(this.vocabulary, fillers);
  }

  matchWords(index: number): void {
    const { terms, hits, vocabulary } = this;
    const term = terms[index];
    for (const text of [term.text, ...term.spellings]) {
      const spelt = { ...term, text, stem: stem(text) };
      const needle = /^v?\d[\d.]*$/.test(text) ? text.replace("v", "") : text.slice(0, Math.min(spelt.stem.length, 3));
      this.find(needle, (id, word) => {
        hits.add(id, index, similarity(spelt, word, this.isKnown));
        const count = word.startsWith(needle) && index + 1 < terms.length ? termsRunTogether(terms, index, word) : 0;
        if (count > 0) hits.add(id, index, word.startsWith(text) ? 0.97 : 0.85, { last: index + count - 1 });
      });
    }
    if (term.isFiller) return;
    if (vocabulary.idOf(term.text) >= FIRST_SERIAL) hits.add(vocabulary.idOf(term.text), index, 1);
    // The search above has met only the words that begin as the term does.
    for (const slip of vocabulary.idOf(term.text) < 0 ? term.slips : []) {
      if (!slip.startsWith(term.text.slice(0, 3))) hits.add(vocabulary.idOf(slip), index, SLIP);
    }
    for (const { words, quality } of phrasesFor(term.text, vocabulary)) {
      hits.add(words[0], index, quality, { followers: words.slice(1) });
    }
    this.matchEquivalents(index);
    this.matchInitials(index, false);
    this.matchInitials(index, true);
  }

  /** Chinese, Japanese, Korean and Thai are indexed as unbroken runs, so that no two segmentations need agree. */
  matchInsideRuns(index: number): void {
    const { text } = this.terms[index];
    const following = this.terms[index + 1]?.text;
    const isLoneCharacter = text.length === 1 && this.terms.filter((term) => !term.isFiller).length > 1;
    let found = false;
    this.find(text, (id, run) => {
      found = true;
      this.hits.add(id, index, isLoneCharacter && run !== text ? 0.35 : 0.9, { share: text.length / run.length });
      if (
        following &&
        run.includes(text + following) &&
        !this.terms[index].isFiller &&
        !this.terms[index + 1].isFiller
      ) {
        this.hits.add(id, index, 1, { last: index + 1, share: 0 });
      }
    });
    // A longer compound than the site's, or a Korean word with its particle.
    if (found || this.terms[index].isFiller || !/^[\p{sc=Han}\p{sc=Hangul}]{3,}$/u.test(text)) return;
    for (const part of new Set([text.slice(0, -1), text.slice(0, 2), text.slice(-2)])) {
      this.find(part, (id, run) => this.hits.add(id, index, 0.5, { share: part.length / run.length }));
    }
  }

  /** "French" and "français" name the pages under /fr/. */
  matchLanguageNames(): void {
    const codes = new Set(this.corpus.editions.all.map(({ language }) => language.slice(0, 2)));
    codes.delete("");
    for (const code of codes) {
      const words = this.corpus.reader.words(namesOfLanguage(code).join(" "));
      for (const [index, term] of this.terms.entries()) {
        if (words.includes(term.text)) this.hits.add(this.vocabulary.idOf(code), index, 0.95);
      }
    }
  }

  private matchEquivalents(index: number): void {
    const root = this.terms[index].stem;
    const groups = this.equivalents.filter((group) => group.some((word) => stem(word) === root));
    for (const other of new Set(groups.flat().map(stem))) {
      if (other === root) continue;
      this.find(other.length > 3 ? other.slice(0, -1) : other, (id, word) => {
        if (stem(word) === other) this.hits.add(id, index, 0.55);
      });
    }
  }

  /** `faq` for "frequently asked questions", `tos` for "terms of service". Two initials are too few to trust alone. */
  private matchInitials(first: number, withFillers: boolean): void {
    let initials = "";
    let passedFiller = false;
    for (let last = first; last < this.terms.length && initials.length < 5; last++) {
      const { isFiller, text } = this.terms[last];
      passedFiller ||= isFiller;
      if (withFillers || !isFiller) initials += text[0];
      if (isFiller || (withFillers && !passedFiller) || !/^[a-z]{2,}$/.test(initials)) continue;
      for (const word of initials.length > 2 ? [initials, `${initials}s`] : [initials]) {
        if (this.isKnown(word))
          this.hits.add(this.vocabulary.idOf(word), first, initials.length > 2 ? 0.6 : 0.3, { last });
      }
    }
  }
}
