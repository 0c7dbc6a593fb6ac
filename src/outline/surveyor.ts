import type { Outline } from "../answers/outline.ts";
import { valuesOf } from "../sitemap/column.ts";
import { datesOf } from "../sitemap/entries.ts";
import { urlsOf } from "../sitemap/file.ts";
import { pathOfSeed, type Roots } from "../sources/sitemaps/roots.ts";
import type { Walk, WalkEvent } from "../sources/sitemaps/walk.ts";
import type { Surveyor } from "../urls/survey.ts";
import { OutlineBuilder } from "./outline.ts";

/** Feeds an outline with each of a site's URLs once. */
export class OutlineSurveyor implements Surveyor {
  /** Under any path. */
  urlsOfSite = 0;
  readonly #seed: string;
  readonly #path: string | undefined;
  #builder: OutlineBuilder | undefined;

  constructor(seed: string, path: string | undefined) {
    this.#seed = seed;
    this.#path = path;
  }

  get bytes(): number {
    return this.#builder?.bytes ?? 0;
  }

  /** The default path is known only once it is known whether the seed is a sitemap. */
  #builderFor(roots: Roots): OutlineBuilder {
    this.#builder ??= new OutlineBuilder(this.#path ?? pathOfSeed(this.#seed, roots), Date.now());
    return this.#builder;
  }

  async take(event: WalkEvent, walk: Walk): Promise<void> {
    if (event.kind !== "rows") return;
    const builder = this.#builderFor(await walk.roots());
    const { file, from, to } = event;
    const hashes = file.hashes as Int32Array;
    const all = valuesOf(urlsOf(file), from, to);
    const isNew = all.map((_, i) => walk.memory.urls.add(hashes[2 * (from + i)], hashes[2 * (from + i) + 1]));
    const urls = all.filter((_, i) => isNew[i]);
    builder.add({ urls, dates: datesOf(file.columns, from, to).filter((_, i) => isNew[i]) });
    this.urlsOfSite += urls.length;
  }

  outline(roots: Roots): Outline {
    return this.#builderFor(roots).build();
  }
}
