import type { SearchAnswer, SearchResult } from "../answers/search.ts";
import { detached } from "../base/url-text.ts";
import { TextColumn } from "./columns.ts";
import { Corpus } from "./corpus.ts";
import { withCompoundsApart } from "./phrases.ts";
import { parseQuery } from "./query.ts";
import { rank } from "./ranking.ts";

/** Unique URLs in WHATWG normal form, with "" for an absent title or date. */
export interface SearchBatch {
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

  get size(): number {
    return this.corpus.size;
  }

  /** Roughly the memory held. */
  get bytes(): number {
    return this.corpus.bytes + this.urls.bytes + this.dates.bytes + this.titles.bytes + this.lateTitles.size * 150;
  }

  add({ urls, titles, dates }: SearchBatch): void {
    for (let i = 0; i < urls.length; i++) {
      this.corpus.add(urls[i], dates[i]);
      if (titles[i] !== "") this.corpus.addTitle(this.size - 1, titles[i]);
    }
    this.urls.append(urls);
    this.titles.append(titles);
    this.dates.append(dates);
  }

  /** Gives a title to the URL that was added `id`-th, counting from 0. A URL that has one keeps it. */
  setTitle(id: number, title: string): void {
    if (title === "" || id >= this.size || this.corpus.hasTitle(id)) return;
    this.corpus.addTitle(id, title);
    this.lateTitles.set(id, detached(title));
  }

  /** `favouredPath` is the path of the URL that the user gave; pages under it score higher. */
  search(query: string, { limit, favouredPath }: { limit: number; favouredPath: string }): SearchAnswer {
    const parsed = withCompoundsApart(parseQuery(query, this.corpus), this.corpus.vocabulary);
    const { total, best, unanswered } = rank(this.corpus, parsed, favouredPath, limit);
    const unmatched = unanswered.filter((term) => total > 0 && term.importance === 1).map(({ written }) => written);
    const pages = best.map(({ page }) => page);
    const [urls, titles, dates] = [this.urls, this.titles, this.dates].map((column) => column.read(pages));
    const results = best.map(({ page, score }, i): SearchResult => {
      const title = this.lateTitles.get(page) ?? titles[i];
      const rounded = Number(score.toPrecision(3));
      return { url: urls[i], score: rounded, ...(title && { title }), ...(dates[i] && { last_modified: dates[i] }) };
    });
    return { total_matches: total, ...(unmatched.length > 0 && { unmatched_words: unmatched }), results };
  }
}
