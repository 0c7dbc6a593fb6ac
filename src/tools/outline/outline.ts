// Builds a site's outline from a stream of its URLs.

import type { Call } from "../../base/call.ts";
import { startOf } from "../../base/dates/dates.ts";
import { sizeAsJson } from "../../base/limits.ts";
import { SeededRandom } from "../../base/random.ts";
import { detached } from "../../base/url-text.ts";
import { pathStartOf, shortened } from "../../base/urls.ts";
import type { Outline, Section } from "../../schemas/outline.ts";
import { DateCounts } from "../../urls/date-counts.ts";
import { UrlFilter } from "../../urls/filter.ts";
import type { UrlBatch, UrlSource } from "../../urls/source.ts";
import type { Surveyor } from "../../urls/survey.ts";
import { keptOf } from "../../urls/verdicts.ts";
import { LanguageCounter } from "./languages.ts";
import { type Leader, NameCounter } from "./name-counter.ts";
import { childEnd, comparable, holdsPages, isOwnPattern, isUnder, scopeOf } from "./scope.ts";
import { templateOf } from "./template.ts";

const SIZE = 48;
/** A longer URL would not be shown, and is not worth holding. */
const LONGEST_URL = 2000;

/** An even sample of a stream of URLs, by reservoir sampling. */
class Sample {
  readonly urls: string[] = [];
  private seen = 0;
  private readonly random = new SeededRandom();

  offer(url: string): void {
    if (url.length > LONGEST_URL) return;
    const drawn = this.random.below(this.seen + 1);
    const place = this.seen < SIZE ? this.seen : drawn;
    this.seen++;
    if (place < SIZE) this.urls[place] = detached(url);
  }
}

/** Leaves room for the envelope and its warnings in a reply of 8 KB. */
const MOST_BYTES = 5900;
const LONGEST_SAMPLE = 300;

/** Up to three whole URLs from across a sample, short ones if there are any. */
function pickSamples(urls: readonly string[]): string[] {
  const short = urls.filter((url) => url.length <= LONGEST_SAMPLE);
  if (short.length === 0) return urls.toSorted((a, b) => a.length - b.length).slice(0, 1);
  return [...new Set([1, 3, 5].map((sixth) => short[Math.floor((short.length * sixth) / 6)]))];
}

/** From the richest outline to the barest: the most sections, and samples and subsections for each. */
const DETAIL_LEVELS = [
  [20, 3, 8],
  [20, 2, 6],
  [20, 1, 4],
  [20, 1, 2],
  [16, 1, 2],
  [12, 1, 2],
  [8, 1, 1],
  [6, 1, 0],
  [12, 0, 0],
  [8, 0, 0],
  [4, 0, 0],
  [2, 0, 0],
  [1, 0, 0],
  [0, 0, 0],
];

/** The richest outline that fits. `complete` makes one of the given sections and that many samples of other URLs. */
function fitOutline(sections: Section[], complete: (shown: Section[], samples: number) => Outline): Outline {
  let outline: Outline | undefined;
  for (const [most, samples, subsections] of DETAIL_LEVELS) {
    const shown = sections.slice(0, most).map(({ subsections: all = [], ...section }, rank): Section => {
      // The leading sections are where a reader goes next.
      const kept = all.slice(0, rank < 4 ? 2 * subsections : rank < 8 ? subsections : 0);
      return { ...section, samples: section.samples.slice(0, samples), ...(kept.length > 0 && { subsections: kept }) };
    });
    outline = complete(shown, samples);
    if (sizeAsJson(outline) <= MOST_BYTES) break;
  }
  return outline as Outline;
}

class SectionDetails {
  readonly sample = new Sample();
  newestTime = Number.NEGATIVE_INFINITY;
  newestText = "";
}

/** Sums up the URLs under one path of a site. It may be fed and asked in any order. */
export class OutlineBuilder {
  private total = 0;
  private readonly scope: string;
  private readonly dates: DateCounts;
  private readonly sections = new NameCounter(64, () => new SectionDetails());
  private readonly subsections = new NameCounter(512, () => undefined);
  private readonly hosts = new NameCounter(5, () => undefined);
  private readonly languages = new LanguageCounter();
  private readonly everything = new Sample();
  /** URLs that belonged to no leading section when they came. */
  private readonly unsectioned = new Sample();
  /** Sections whose newest date is a slice of the batch in hand. */
  private readonly redated = new Set<SectionDetails>();
  private site = { prefix: "\0", host: "" };

  /** `path` is as a person types it: "/", "docs", "/docs/", decoded or encoded. */
  constructor(path: string, now: number) {
    this.scope = scopeOf(path);
    this.dates = new DateCounts(now);
  }

  /** Roughly the memory held. */
  get bytes(): number {
    return this.sections.bytes + this.subsections.bytes + this.hosts.bytes + this.languages.bytes;
  }

  /** Takes unique URLs in WHATWG normal form, from anywhere on the site, with "" for an absent date. */
  add({ urls, dates }: { urls: readonly string[]; dates: readonly string[] }): void {
    for (let i = 0; i < urls.length; i++) this.addUrl(urls[i], dates[i]);
    for (const section of this.redated) section.newestText = detached(section.newestText);
    this.redated.clear();
  }

  build(): Outline {
    const leaders = this.sections.largest();
    const subsections = this.subsections.largest();
    const sections = leaders
      .filter(({ name }) => isOwnPattern(name))
      .map((leader) => this.describe(leader, subsections));
    // A fair sample first. Where the other URLs are too few to appear in it, the rest fill in.
    const fromLeaders = leaders.flatMap(({ details }) => details.sample.urls.slice(0, 2));
    const others = [...new Set([...this.everything.urls, ...this.unsectioned.urls, ...fromLeaders])];
    return fitOutline(sections, (shown, samples) => {
      const otherUrls = shown.reduce((rest, section) => rest - section.urls, this.total);
      return {
        path: shortened(`${this.scope}/`),
        total_urls: this.total,
        sections: shown,
        other_urls: otherUrls,
        ...(otherUrls > 0 && { other: this.describeOthers(others, shown, samples) }),
        freshness: { ...this.dates.freshness },
        lastmod_trust: this.dates.trust(),
        languages: this.languages.languages(),
        hosts: this.hosts.largest().map(({ name, count }) => ({ host: shortened(name), urls: count })),
      };
    });
  }

  private addUrl(url: string, date: string): void {
    if (!url.startsWith(this.site.prefix)) this.enterSite(url);
    const { prefix, host } = this.site;
    const text = comparable(url, prefix.length - 1);
    const isOutlined = isUnder(text, this.scope);
    this.languages.add(host, text, isOutlined);
    if (!isOutlined) return;
    const time = date === "" ? Number.NaN : startOf(date);
    this.total++;
    this.dates.add(time);
    this.hosts.count(host, 0, host.length);

    const end = childEnd(text, this.scope.length);
    const section = end < 0 ? undefined : this.sections.count(text, 0, end, holdsPages(text, end), time);
    this.everything.offer(url);
    (section?.sample ?? this.unsectioned).offer(url);
    if (section && time > section.newestTime) {
      section.newestTime = time;
      section.newestText = date;
      this.redated.add(section);
    }
    const innerEnd = end < 0 ? -1 : childEnd(text, end);
    if (innerEnd >= 0) this.subsections.count(text, 0, innerEnd, childEnd(text, innerEnd) >= 0);
  }

  private enterSite(url: string): void {
    const prefix = url.slice(0, pathStartOf(url) + 1);
    const host = prefix.slice(prefix.indexOf(":") + 3, -1).replace(/^.*@/, "");
    this.site = { prefix, host };
  }

  private describe(
    { name, count, newest, details }: Leader<SectionDetails>,
    subsections: Leader<undefined>[],
  ): Section {
    const { urls } = details.sample;
    const inside = subsections.filter((inner) => inner.count > 1 && inner.name.startsWith(`${name}/`));
    // The date as it was written is known unless it came before the section was among the leaders.
    const newestText = details.newestTime >= newest ? details.newestText : newest && new Date(newest).toISOString();
    return {
      path: `${name}/`,
      urls: count,
      pattern: name,
      template: shortened(urls.length > 0 ? templateOf(urls, name.split("/").length - 1) : `${name}/{slug}`),
      ...(newestText && { newest: shortened(newestText) }),
      samples: pickSamples(urls),
      subsections: inside.map((inner) => ({ path: `${inner.name}/`, urls: inner.count })),
    };
  }

  private describeOthers(candidates: string[], shown: Section[], samples: number): Outline["other"] {
    const isOther = (url: string): boolean => {
      const text = comparable(url, pathStartOf(url));
      return !shown.some(({ pattern }) => isUnder(text, pattern));
    };
    const urls = candidates.filter(isOther).slice(0, 24);
    return {
      sections: this.sections.eligible - shown.length,
      ...(urls.length > 0 && { template: shortened(templateOf(urls, this.scope.split("/").length - 1)) }),
      samples: pickSamples(urls).slice(0, samples && 3),
    };
  }
}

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

  /** Under any path. */
  get urlsOfSite(): number {
    return this.#filter.seen.size;
  }

  /** The default path is known only once it is known whether the seed is a sitemap. */
  async begin(call: Call): Promise<void> {
    this.#builder = new OutlineBuilder(this.#path ?? (await this.source.site(call)).path, Date.now());
  }

  async take(batch: UrlBatch, call: Call): Promise<void> {
    // Following links settles the path anew.
    if (this.urlsOfSite === 0) await this.begin(call);
    const judged = await this.#filter.judge(batch, call);
    this.#builder.add({ urls: keptOf(judged, batch.urls), dates: keptOf(judged, batch.column("date")) });
  }

  outline(): Outline {
    return this.#builder.build();
  }
}
