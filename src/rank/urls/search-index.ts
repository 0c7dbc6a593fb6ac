import { detached } from "../../base/url-text.ts";
import type { SearchAnswer, SearchResult } from "../../schemas/search.ts";
import { TextColumn } from "./columns.ts";
import { Corpus } from "./corpus.ts";
import { queryTermsOf } from "./query-terms.ts";
import { rank } from "./ranking.ts";
import { withCompoundsApart } from "./similarity.ts";

const MARKDOWN = /\.mdx?$/i;
const PAGE_ENDING = /(?:\/index)?(?:\.html?)?(?:\.mdx?)?\/?$/i;

/** What `/x`, `/x/`, `/x.html`, `/x.md`, `/x/index.md` and `/x/index.html.md` have in common. */
function stemOf(url: string): string {
  const tail = Math.max(url.length - "/index.html.mdx/".length, 0);
  return url.slice(0, tail + url.slice(tail).search(PAGE_ENDING));
}

/** Pairs the Markdown copies that an llms.txt lists with the pages that they copy. */
class MarkdownTwins {
  /** The row of each copy's page. */
  readonly pageOf = new Map<number, number>();
  /** The rows of the copies whose page is not known yet, by stem. */
  readonly #unpaired = new Map<string, number[]>();
  #isUpToDate = true;

  get bytes(): number {
    return (this.pageOf.size + this.#unpaired.size) * 150;
  }

  add(url: string, row: number): void {
    this.#isUpToDate = false;
    if (!url.endsWith("d") && !url.endsWith("x")) return;
    if (MARKDOWN.test(url)) this.#unpaired.getOrInsert(stemOf(url), []).push(row);
  }

  /** The rows of the copies that are paired by this call. */
  pair(urls: TextColumn): number[] {
    if (this.#isUpToDate || this.#unpaired.size === 0) return [];
    this.#isUpToDate = true;
    const paired: number[] = [];
    let row = 0;
    for (const url of urls) {
      const copies = this.#unpaired.get(stemOf(url));
      if (copies && !MARKDOWN.test(url)) {
        for (const copy of copies) this.pageOf.set(copy, row);
        paired.push(...copies);
        this.#unpaired.delete(stemOf(url));
      }
      row++;
    }
    return paired;
  }
}

/** Unique URLs in WHATWG normal form, with "" for an absent title or date. */
interface SearchBatch {
  urls: readonly string[];
  titles: readonly string[];
  dates: readonly string[];
}

/** Ranks a site's URLs by the words in them and in their titles. It may be fed and asked in any order. */
export class SearchIndex {
  private readonly corpus = new Corpus();
  private readonly urls = new TextColumn();
  private readonly dates = new TextColumn();
  private readonly titles = new TextColumn();
  private readonly lateTitles = new Map<number, string>();
  private readonly twins = new MarkdownTwins();

  get size(): number {
    return this.corpus.size;
  }

  /** Roughly the memory held. */
  get bytes(): number {
    const parts = [this.corpus, this.urls, this.dates, this.titles, this.twins];
    return parts.reduce((sum, { bytes }) => sum + bytes, this.lateTitles.size * 150);
  }

  add({ urls, titles, dates }: SearchBatch): void {
    for (let i = 0; i < urls.length; i++) {
      this.twins.add(urls[i], this.size);
      this.corpus.add(urls[i], dates[i]);
      if (titles[i] !== "") this.corpus.addTitle(this.size - 1, titles[i]);
    }
    this.urls.append(urls);
    this.titles.append(titles);
    this.dates.append(dates);
  }

  /** Gives a title to the URL that was added `row`-th, counting from 0. A URL that has one keeps it. */
  setTitle(row: number, title: string): void {
    const id = this.twins.pageOf.get(row) ?? row;
    if (title === "" || id >= this.size || this.corpus.hasTitle(id)) return;
    this.corpus.addTitle(id, title);
    this.lateTitles.set(id, detached(title));
  }

  /** `favouredPath` is the path of the URL that the user gave; pages under it score higher. */
  search(query: string, { limit, favouredPath }: { limit: number; favouredPath: string }): SearchAnswer {
    this.foldMarkdownTwins();
    const parsed = withCompoundsApart(queryTermsOf(query, this.corpus), this.corpus.vocabulary);
    const { total, best, unanswered } = rank(this.corpus, parsed, favouredPath, limit);
    const unmatched = unanswered.filter((term) => total > 0 && term.importance === 1).map(({ written }) => written);
    unmatched.push(...parsed.surplus);
    const pages = best.map(({ page }) => page);
    const [urls, titles, dates] = [this.urls, this.titles, this.dates].map((column) => column.read(pages));
    const results = best.map(({ page, score }, i): SearchResult => {
      const title = this.lateTitles.get(page) ?? titles[i];
      const rounded = Number(score.toPrecision(3));
      return { url: urls[i], score: rounded, ...(title && { title }), ...(dates[i] && { last_modified: dates[i] }) };
    });
    return { total_matches: total, ...(unmatched.length > 0 && { unmatched_words: unmatched }), results };
  }

  /** A page and its Markdown copy are one result: the page, with the copy's title if it has none. */
  private foldMarkdownTwins(): void {
    const copies = this.twins.pair(this.urls);
    for (const [i, title] of this.titles.read(copies).entries()) {
      this.setTitle(copies[i], this.lateTitles.get(copies[i]) ?? title);
      this.corpus.clear(copies[i]);
    }
  }
}
