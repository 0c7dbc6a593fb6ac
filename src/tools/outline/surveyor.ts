import type { Call } from "../../base/call.ts";
import type { Outline } from "../../schemas/outline.ts";
import { UrlFilter } from "../../urls/filter.ts";
import type { UrlBatch, UrlSource } from "../../urls/source.ts";
import type { Surveyor } from "../../urls/survey.ts";
import { keptOf } from "../../urls/verdicts.ts";
import { OutlineBuilder } from "./outline.ts";

/** Feeds an outline with each of a site's URLs once. */
export class OutlineSurveyor implements Surveyor<UrlBatch> {
  readonly source: UrlSource;
  readonly #filter: UrlFilter;
  readonly #path: string | undefined;
  #builder = new OutlineBuilder("/", Date.now());

  constructor(source: UrlSource, path: string | undefined) {
    this.source = source;
    this.#filter = new UrlFilter(source);
    this.#path = path;
  }

  get bytes(): number {
    return this.#builder.bytes + this.#filter.seen.bytes;
  }

  /** The number of URLs on the whole site, under any path. */
  get urlsOfSite(): number {
    return this.#filter.seen.size;
  }

  /** The default path depends on whether the seed is a sitemap, so the builder is created here. */
  async begin(call: Call): Promise<void> {
    this.#builder = new OutlineBuilder(this.#path ?? (await this.source.site(call)).path, Date.now());
  }

  async take(batch: UrlBatch, call: Call): Promise<void> {
    // If the source falls back to following links, its path may have changed, so it is read again.
    if (this.urlsOfSite === 0) await this.begin(call);
    const judged = await this.#filter.judge(batch, call);
    this.#builder.add({ urls: keptOf(judged, batch.urls), dates: keptOf(judged, batch.column("date")) });
  }

  outline(): Outline {
    return this.#builder.build();
  }
}
