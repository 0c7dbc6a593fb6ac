// A site's own search index, which tells the likeliest pages for a question before any has been read.

import * as z from "zod";
import type { Call } from "../base/call.ts";
import type { SearchIndexFile } from "../content/facts/types.ts";
import { type Asked, weighQuestion } from "./passages/question.ts";
import { rarityAmong } from "./passages/scorer.ts";
import { type Term, TermReader, termOf } from "./passages/terms.ts";
import { readQuery } from "./words/query.ts";
import { LANGUAGES, stemOf } from "./words/stems.ts";

/** As BM25's `k` and `b`, and what a word in a title or heading counts for against one in the text. */
const [SATURATION, LENGTH_SHARE, NAME_WEIGHT] = [1.2, 0.5, 3];
/** Each part of an identifier gets a copy of its list of pages. */
const MOST_TERMS_OF_WORD = 4;
const WORDS_AT_ONCE = 1000;
const TAG = /<[^<>]*>/g;
/** A string, or a name in an object that older versions of Sphinx leave without quotation marks. */
const STRING_OR_KEY = /"[^"\\]*(?:\\.[^"\\]*)*"?|(?<=[{,])([\w$]+):/g;

// The lists of pages are checked as they are used, since a copy of them all would take longer than the parsing.
const Words = z.custom<Record<string, unknown>>((value) => typeof value === "object" && value !== null);
const SphinxIndex = z.object({ docnames: z.array(z.string()), terms: Words, titleterms: Words });
const MkDocsIndex = z.object({
  docs: z.array(z.object({ location: z.string(), title: z.string(), text: z.string() })),
});

export const FILE_NAMES = { sphinx: "searchindex.js", mkdocs: "search/search_index.json" };

export class OwnIndex {
  readonly #reader = new TermReader();
  readonly #urls: string[] = [];
  readonly #lengths: number[] = [];
  /** For each term, the numbers of the pages that have it, once for each time. */
  readonly #inText = new Map<Term, number[]>();
  readonly #inNames = new Map<Term, number[]>();

  /** The text is parsed, never run. Throws if it is not such an index. */
  static async parse(text: string, file: Required<SearchIndexFile>, call: Call): Promise<OwnIndex> {
    const index = new OwnIndex();
    await (file.generator === "sphinx" ? index.#readSphinx(text, file, call) : index.#readMkDocs(text, file, call));
    return index;
  }

  async #readSphinx(script: string, { root, pageEnding }: Required<SearchIndexFile>, call: Call): Promise<void> {
    const object = script.slice(script.indexOf("{"), script.lastIndexOf("}") + 1);
    const json = object.startsWith('{"')
      ? object
      : object.replace(STRING_OR_KEY, (all, key) => (key ? `"${key}":` : all));
    const { docnames, terms, titleterms } = SphinxIndex.parse(JSON.parse(json));
    for (const name of docnames) {
      const path = name.split("/").map(encodeURIComponent).join("/") + pageEnding;
      this.#addPage(root + path.replace(/(?<=^|\/)index\/$/, ""));
    }
    await this.#addWords(terms, this.#inText, call);
    await this.#addWords(titleterms, this.#inNames, call);
  }

  async #addWords(words: Record<string, unknown>, postings: Map<Term, number[]>, call: Call): Promise<void> {
    let count = 0;
    for (const word in words) {
      const pages: number[] = Array.isArray(words[word]) ? words[word] : [words[word]];
      if (!pages.every((page) => Number.isInteger(page) && page >= 0 && page < this.#urls.length)) continue;
      for (const page of pages) this.#lengths[page]++;
      for (const term of this.#termsOf(word).slice(-MOST_TERMS_OF_WORD)) {
        const known = postings.get(term);
        if (known) for (const page of pages) known.push(page);
        else postings.set(term, pages.slice());
      }
      if (++count % WORDS_AT_ONCE === 0) await call.giveWay();
    }
  }

  async #readMkDocs(json: string, { root }: SearchIndexFile, call: Call): Promise<void> {
    const { docs } = MkDocsIndex.parse(JSON.parse(json));
    for (const [path, sections] of Map.groupBy(docs, ({ location }) => location.split("#")[0])) {
      const url = URL.parse(path, root)?.href;
      if (!url) continue;
      const page = this.#addPage(url);
      for (const { title, text } of sections) {
        this.#addText(title, page, this.#inNames);
        this.#addText(text, page, this.#inText);
      }
      await call.giveWay();
    }
  }

  #termsOf(text: string): Term[] {
    const terms: Term[] = [];
    this.#reader.readWords(text, terms, "en");
    return terms;
  }

  #addPage(url: string): number {
    this.#lengths.push(0);
    return this.#urls.push(url) - 1;
  }

  #addText(html: string, page: number, postings: Map<Term, number[]>): void {
    const terms = this.#termsOf(html.replace(TAG, " "));
    for (const term of terms) postings.getOrInsertComputed(term, () => []).push(page);
    this.#lengths[page] += terms.length;
  }

  #has(term: Term): boolean {
    return this.#inText.has(term) || this.#inNames.has(term);
  }

  get bytes(): number {
    return 100 * (this.#inText.size + this.#urls.length) + 8 * this.#lengths.reduce((sum, length) => sum + length, 0);
  }

  /** The pages that have any of the words, best first. */
  ranked({ question, terms = [] }: Asked): string[] {
    const has = (term: Term): boolean => this.#has(term);
    const { words } = weighQuestion({ question, terms }, this.#reader, { languages: [], has });
    const termSets = [...words, ...this.#stemsOf([question, ...terms].join(" "))];
    const usualLength = this.#lengths.reduce((sum, length) => sum + length, 0) / this.#urls.length;
    const scores = new Map<number, number>();
    for (const { forms, importance } of termSets) {
      const counts = this.#countsOf(forms);
      const weight = importance * rarityAmong(this.#urls.length, counts.size);
      for (const [page, found] of counts) {
        const factor = 1 - LENGTH_SHARE + (LENGTH_SHARE * this.#lengths[page]) / usualLength;
        scores.set(page, (scores.get(page) ?? 0) + (weight * found) / (found + SATURATION * factor));
      }
    }
    const best = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
    return best.map(([page]) => this.#urls[page]);
  }

  /** Sphinx lists stems, in the manual's language. A word whose own term is not there may be found by one of those. */
  #stemsOf(text: string): { forms: Term[]; importance: number }[] {
    const parts = readQuery(text).flatMap(({ parts, isFiller }) => (isFiller ? [] : parts));
    return parts.flatMap(({ written, text: folded }) => {
      if (this.#has(termOf(folded))) return [];
      const stems = LANGUAGES.map((language) => stemOf(written.toLowerCase(), language));
      return { forms: [...new Set(this.#termsOf(stems.join(" ")))], importance: 1 };
    });
  }

  #countsOf(terms: Term[]): Map<number, number> {
    const counts = new Map<number, number>();
    for (const term of terms) {
      for (const page of this.#inText.get(term) ?? []) counts.set(page, (counts.get(page) ?? 0) + 1);
      for (const page of this.#inNames.get(term) ?? []) counts.set(page, (counts.get(page) ?? 0) + NAME_WEIGHT);
    }
    return counts;
  }
}
