import { type Addresses, isWebAddress } from "../markup/addresses.ts";
import type { Tag } from "../markup/tag.ts";
import { forbids } from "./directives.ts";
import { searchIndexOf } from "./search-index.ts";
import type { PageSignals } from "./types.ts";

const FEED_TYPE = /(?:rss|atom)\+xml|feed\+json/i;
/** With any of these, Google does not take a link for canonical: https://developers.google.com/search/docs/crawling-indexing/consolidate-duplicate-urls */
const MARKS_AN_ALTERNATE = ["hreflang", "lang", "media", "type"];

type Declared = Pick<
  PageSignals,
  "language" | "canonicals" | "noindexBy" | "isNofollow" | "alternates" | "feeds" | "sitemaps" | "searchIndex"
>;

/** What a page declares in `html`, `base`, `meta` and `link` elements. */
export class Head {
  /** Contents by lower-case name or property. */
  readonly meta = new Map<string, string>();
  readonly links: Tag[] = [];
  baseHref: string | undefined;
  language: string | undefined;
  /** Where the body starts. Search engines take no canonical address from it. */
  end = Number.POSITIVE_INFINITY;
  readonly #robots: string[] = [];
  /** `isFallback`: it stands in `noscript`, so a browser does not follow it. */
  refresh: { content: string; isFallback: boolean } | undefined;

  addMeta(tag: Tag, isInNoscript: boolean): void {
    const content = tag.attribute("content");
    if (!content) return;
    if (tag.attribute("http-equiv")?.toLowerCase() === "refresh")
      this.refresh ??= { content, isFallback: isInNoscript };
    const name = tag.attribute("name")?.toLowerCase();
    if (name === "robots" || name === "googlebot") this.#robots.push(content.toLowerCase());
    const key = tag.attribute("property")?.toLowerCase() ?? name;
    if (key && !this.meta.has(key)) this.meta.set(key, content);
  }

  declared(addresses: Addresses, lineOf: (tag: Tag) => number): Declared {
    const robots = this.#robots;
    const declared: Declared = {
      language: this.language,
      canonicals: [],
      noindexBy: robots.some((rules) => forbids(rules, "noindex")) ? "meta" : undefined,
      isNofollow: robots.some((rules) => forbids(rules, "nofollow")),
      alternates: [],
      feeds: [],
      sitemaps: [],
      searchIndex: searchIndexOf(this.links, this.meta.get("generator") ?? "", addresses),
    };
    for (const tag of this.links) {
      const relations = tag.attribute("rel")?.toLowerCase() ?? "";
      const href = /canonical|alternate|feed|sitemap/.test(relations) ? tag.attribute("href") : undefined;
      const target = href === undefined ? undefined : addresses.resolve(href);
      if (!isWebAddress(target)) continue;
      const is = (relation: string): boolean => relations.split(/\s+/).includes(relation);
      const hreflang = tag.attribute("hreflang")?.trim();
      if (is("canonical") && tag.start < this.end && !MARKS_AN_ALTERNATE.some((name) => tag.attribute(name)))
        declared.canonicals.push(target);
      if (is("sitemap")) declared.sitemaps.push(target);
      if ((is("alternate") || is("feed")) && FEED_TYPE.test(tag.attribute("type") ?? "")) declared.feeds.push(target);
      else if (is("alternate") && hreflang) declared.alternates.push({ url: target, hreflang, line: lineOf(tag) });
    }
    return declared;
  }
}
