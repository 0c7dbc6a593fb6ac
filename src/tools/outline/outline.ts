import { startOf } from "../../base/dates/dates.ts";
import { detached } from "../../base/url-text.ts";
import { pathStartOf, shortened } from "../../base/urls.ts";
import type { Outline, Section } from "../../schemas/outline.ts";
import { DateCensus } from "../../urls/date-census.ts";
import { fitOutline, pickSamples } from "./fit.ts";
import { LanguageCensus } from "./languages.ts";
import { type Leader, NameCounter } from "./name-counter.ts";
import { Sample } from "./sample.ts";
import { childEnd, comparable, holdsPages, isOwnPattern, isUnder, scopeOf } from "./scope.ts";
import { templateOf } from "./template.ts";

class SectionDetails {
  readonly sample = new Sample();
  newestTime = Number.NEGATIVE_INFINITY;
  newestText = "";
}

/** Sums up the URLs under one path of a site. It may be fed and asked in any order. */
export class OutlineBuilder {
  private total = 0;
  private readonly scope: string;
  private readonly dates: DateCensus;
  private readonly sections = new NameCounter(64, () => new SectionDetails());
  private readonly subsections = new NameCounter(512, () => undefined);
  private readonly hosts = new NameCounter(5, () => undefined);
  private readonly languages = new LanguageCensus();
  private readonly everything = new Sample();
  /** URLs that belonged to no leading section when they came. */
  private readonly unsectioned = new Sample();
  /** Sections whose newest date is a slice of the batch in hand. */
  private readonly redated = new Set<SectionDetails>();
  private site = { prefix: "\0", host: "" };

  /** `path` is as a person types it: "/", "docs", "/docs/", decoded or encoded. */
  constructor(path: string, now: number) {
    this.scope = scopeOf(path);
    this.dates = new DateCensus(now);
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
