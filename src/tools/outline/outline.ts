// Builds a site's outline from a stream of its URLs.

import { startOf } from "../../base/dates/dates.ts";
import { sizeAsJson } from "../../base/limits.ts";
import { SeededRandom } from "../../base/random.ts";
import { detached } from "../../base/url-text.ts";
import { pathStartOf, shortened } from "../../base/urls.ts";
import type { Outline, Section } from "../../schemas/outline.ts";
import { DateCounts } from "../../urls/date-counts.ts";
import { LanguageCounter } from "./languages.ts";
import { type Leader, NameCounter } from "./name-counter.ts";
import { childEnd, comparable, holdsPages, isOwnPattern, isUnder, scopeOf } from "./scope.ts";
import { commonestTemplate } from "./template.ts";

const SAMPLE_SIZE = 48;
/** A longer URL would not be shown, so it is not kept. */
const LONGEST_URL = 2000;

/** An even sample of a stream of URLs, by reservoir sampling. */
class Sample {
  readonly urls: string[] = [];
  private seen = 0;
  private readonly random = new SeededRandom();

  offer(url: string): void {
    if (url.length > LONGEST_URL) return;
    const drawn = this.random.below(this.seen + 1);
    const place = this.seen < SAMPLE_SIZE ? this.seen : drawn;
    this.seen++;
    if (place < SAMPLE_SIZE) this.urls[place] = detached(url);
  }
}

/** Leaves room for the envelope and its warnings in a reply of 8 KB. */
const MAX_BYTES = 5900;
const LONGEST_SAMPLE = 300;

/** Up to three whole URLs from across a sample, short ones if there are any. */
function pickSamples(urls: readonly string[]): string[] {
  const short = urls.filter((url) => url.length <= LONGEST_SAMPLE);
  if (short.length === 0) return urls.toSorted((a, b) => a.length - b.length).slice(0, 1);
  return [...new Set([1, 3, 5].map((sixth) => short[Math.floor((short.length * sixth) / 6)]))];
}

/** From the richest outline to the barest: how many sections, and how many samples and subsections for each. */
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

/** The largest sections show the most subsections, since that is where a reader goes next. */
function subsectionsAt(rank: number, usual: number): number {
  if (rank < 4) return 2 * usual;
  return rank < 8 ? usual : 0;
}

/**
 * Returns the richest outline that fits. `complete` builds one from these sections and that many samples of other URLs.
 */
function fitOutline(sections: Section[], complete: (shown: Section[], samples: number) => Outline): Outline {
  let outline: Outline | undefined;
  for (const [most, samples, subsections] of DETAIL_LEVELS) {
    const shown = sections.slice(0, most).map(({ subsections: all = [], ...section }, rank): Section => {
      const kept = all.slice(0, subsectionsAt(rank, subsections));
      return { ...section, samples: section.samples.slice(0, samples), ...(kept.length > 0 && { subsections: kept }) };
    });
    outline = complete(shown, samples);
    if (sizeAsJson(outline) <= MAX_BYTES) break;
  }
  return outline as Outline;
}

class SectionDetails {
  readonly sample = new Sample();
  newestTime = Number.NEGATIVE_INFINITY;
  newestText = "";
}

/** Summarises the URLs under one path of a site. `add` and `build` may be called in any order. */
export class OutlineBuilder {
  private total = 0;
  private readonly scope: string;
  private readonly dates: DateCounts;
  private readonly sections = new NameCounter(64, () => new SectionDetails());
  private readonly subsections = new NameCounter(512, () => undefined);
  private readonly hosts = new NameCounter(5, () => undefined);
  private readonly languages = new LanguageCounter();
  private readonly everything = new Sample();
  /** URLs that belonged to no leading section when they were added. */
  private readonly unsectioned = new Sample();
  /** Sections whose newest date is a slice of the current batch's text, and must be copied. */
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
    // Prefer the even sample. If that has too few URLs from outside the sections, the other samples fill in.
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
    // The date is shown as written, unless it came before the section was a leader and only its time was kept.
    const newestText = details.newestTime >= newest ? details.newestText : newest && new Date(newest).toISOString();
    return {
      path: `${name}/`,
      urls: count,
      pattern: name,
      template: shortened(urls.length > 0 ? commonestTemplate(urls, name.split("/").length - 1) : `${name}/{slug}`),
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
      ...(urls.length > 0 && { template: shortened(commonestTemplate(urls, this.scope.split("/").length - 1)) }),
      samples: pickSamples(urls).slice(0, samples && 3),
    };
  }
}
