import type { FilterRules } from "../answers/rules.ts";
import { anyTitlesOf, datesOf } from "../sitemap/entries.ts";
import type { Walk, WalkEvent } from "../sources/sitemaps/walk.ts";
import { passesRules, UrlFilter, VerdictCounts } from "../urls/filter.ts";
import type { Surveyor } from "../urls/survey.ts";
import { SearchIndex } from "./search-index.ts";

/** Feeds a search index with the URLs that pass the rules. A URL's number there is its number among those seen. */
export class SearchSurveyor implements Surveyor {
  readonly index = new SearchIndex();
  readonly counts = new VerdictCounts();
  readonly #filter: UrlFilter;

  constructor(rules: FilterRules) {
    // A search requests no page, so it can go on without robots.txt.
    this.#filter = new UrlFilter(rules, ({ url }, { visit }) =>
      visit.call.warn(`${url} could not be read, so results may include pages that it forbids.`),
    );
  }

  get bytes(): number {
    return this.index.bytes;
  }

  get urlsOfSite(): number {
    return this.counts.distinct;
  }

  async take(event: WalkEvent, walk: Walk): Promise<void> {
    if (event.kind !== "rows") return;
    const judged = await this.#filter.judge(event, walk);
    const { file, from, to } = event;
    const titles = anyTitlesOf(file.columns, from, to);
    const hasAll = judged.kept.length === to - from;
    const kept = (values: string[]): string[] => (hasAll ? values : judged.kept.map((place) => values[place]));
    this.index.add({ urls: kept(judged.urls), titles: kept(titles), dates: kept(datesOf(file.columns, from, to)) });
    this.counts.add(judged);
    if (hasAll) return;
    // An llms.txt or a feed often gives the title of a page that a sitemap has already listed without one.
    const hashes = file.hashes as Int32Array;
    for (const [place, title] of titles.entries()) {
      if (!title || !passesRules(judged, place)) continue;
      this.index.setTitle(walk.memory.urls.idOf(hashes[2 * (from + place)], hashes[2 * (from + place) + 1]), title);
    }
  }
}
