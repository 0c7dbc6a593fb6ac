import type { Call } from "../../base/call.ts";
import { SearchIndex } from "../../rank/urls/search-index.ts";
import type { FilterRules } from "../../schemas/rules.ts";
import { UrlFilter } from "../../urls/filter.ts";
import type { UrlBatch, UrlSource } from "../../urls/source.ts";
import type { Surveyor } from "../../urls/survey.ts";
import { keptOf, passesRules, VerdictCounts } from "../../urls/verdicts.ts";

/** Each row's title, else that of its first video or image. */
function titlesOf(batch: UrlBatch): string[] {
  const mediaTitles = batch.column("mediaTitle");
  return batch.column("title").map((title, row) => title || mediaTitles[row]);
}

/**
 * Feeds a search index with the URLs that pass the rules. A URL has the same id in the index as in the filter's set.
 */
export class SearchSurveyor implements Surveyor<UrlBatch> {
  readonly source: UrlSource;
  readonly index = new SearchIndex();
  readonly counts = new VerdictCounts();
  /** The part of the site that the URL given stands for. */
  path = "/";
  readonly #filter: UrlFilter;

  constructor(source: UrlSource, rules: Partial<FilterRules>) {
    this.source = source;
    // A search requests no listed page, so it can go on without robots.txt.
    this.#filter = new UrlFilter(source, rules, ({ url }, call) =>
      call.warn(`${url} could not be read, so results may include pages that it forbids.`),
    );
  }

  get bytes(): number {
    return this.index.bytes + this.#filter.seen.bytes;
  }

  get urlsOfSite(): number {
    return this.counts.distinct;
  }

  async begin(call: Call): Promise<void> {
    this.path = (await this.source.site(call)).path;
  }

  async take(batch: UrlBatch, call: Call): Promise<void> {
    // If the source falls back to following links, its path may have changed, so it is read again.
    if (this.urlsOfSite === 0) await this.begin(call);
    const judged = await this.#filter.judge(batch, call);
    const { urls, hashes } = batch;
    const titles = titlesOf(batch);
    this.index.add({
      urls: keptOf(judged, urls),
      titles: keptOf(judged, titles),
      dates: keptOf(judged, batch.column("date")),
    });
    this.counts.add(judged);
    if (judged.kept.length === batch.length) return;
    // An llms.txt or a feed often gives the title of a page that a sitemap has already listed without one.
    for (const [row, title] of titles.entries()) {
      if (!title || !passesRules(judged, row)) continue;
      this.index.setTitle(this.#filter.seen.idOf(hashes[2 * row], hashes[2 * row + 1]), title);
    }
  }

  finish(call: Call): void {
    this.#filter.advise(this.counts, true, call);
  }
}
