import { type Addresses, isWebAddress } from "../markup/addresses.ts";
import type { Tag } from "../markup/tag.ts";
import { forbids } from "./robots-rules.ts";
import type { PageSignals } from "./types.ts";

const FEED_TYPE = /(?:rss|atom)\+xml|feed\+json/i;
/** https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps */
const REFRESH = /^\s*([\d.]+)[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))/is;

type Declared = Omit<PageSignals, "title" | "documentTitle" | "heading" | "textLength" | "needsScripts" | "blocker">;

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
  #refresh: { content: string; isFallback: boolean } | undefined;

  addMeta(tag: Tag, isInNoscript: boolean): void {
    const content = tag.attribute("content");
    if (!content) return;
    if (tag.attribute("http-equiv")?.toLowerCase() === "refresh")
      this.#refresh ??= { content, isFallback: isInNoscript };
    const name = tag.attribute("name")?.toLowerCase();
    if (name === "robots" || name === "googlebot") this.#robots.push(content.toLowerCase());
    const key = tag.attribute("property")?.toLowerCase() ?? name;
    if (key && !this.meta.has(key)) this.meta.set(key, content);
  }

  declared(url: string, addresses: Addresses, lineOf: (tag: Tag) => number): Declared {
    const robots = this.#robots;
    const declared: Declared = {
      language: this.language,
      canonicals: [],
      robots,
      isNoindex: robots.some((rules) => forbids(rules, "noindex")),
      isNofollow: robots.some((rules) => forbids(rules, "nofollow")),
      alternates: [],
      feeds: [],
      sitemaps: [],
    };
    for (const tag of this.links) {
      const relations = tag.attribute("rel")?.toLowerCase() ?? "";
      const href = /canonical|alternate|feed|sitemap/.test(relations) ? tag.attribute("href") : undefined;
      const target = href === undefined ? undefined : addresses.resolve(href);
      if (!isWebAddress(target)) continue;
      const is = (relation: string): boolean => relations.split(/\s+/).includes(relation);
      const hreflang = tag.attribute("hreflang")?.trim();
      if (is("canonical") && tag.start < this.end) declared.canonicals.push(target);
      if (is("sitemap")) declared.sitemaps.push(target);
      if ((is("alternate") || is("feed")) && FEED_TYPE.test(tag.attribute("type") ?? "")) declared.feeds.push(target);
      else if (is("alternate") && hreflang) declared.alternates.push({ url: target, hreflang, line: lineOf(tag) });
    }
    declared.refresh = this.#refreshFrom(url, addresses);
    if (declared.refresh && declared.refresh.seconds < 1 && !this.#refresh?.isFallback) {
      declared.redirectsTo = declared.refresh.url;
    }
    return declared;
  }

  #refreshFrom(url: string, addresses: Addresses): PageSignals["refresh"] {
    const [, delay, ...quoted] = (this.#refresh && REFRESH.exec(this.#refresh.content)) ?? [];
    const href = quoted.find(Boolean);
    const target = href && addresses.resolve(href);
    const isElsewhere = isWebAddress(target) && target.split("#", 1)[0] !== url.split("#", 1)[0];
    return isElsewhere ? { url: target, seconds: Number.parseFloat(delay as string) || 0 } : undefined;
  }
}
