// A generator writes its entries alike. So the tree of an entry's elements is built and judged once for each layout,
// and filled with one entry's values after another.
import { LRUCache } from "lru-cache";
import { type DetailElement, parseDetails } from "../sitemaps/parse/details.ts";
import type { Namespaces } from "./namespaces.ts";
import { patternOf, Template } from "./template.ts";

const LAYOUTS_KEPT = 256;
/** Longer details are parsed each time, as their pattern would be slow to compile. */
const LONGEST_PATTERN_SOURCE = 16_384;

export class EntryLayout {
  /** Absent in feeds and text, to which the protocol's elements mean nothing. */
  readonly entry: DetailElement | undefined;
  /** The children of `entry` that are the protocol's own. */
  readonly fields: DetailElement[];
  /** The first field of each name. */
  readonly field: Partial<Record<"loc" | "lastmod" | "changefreq" | "priority", DetailElement>>;
  /** Google's image, video and news elements. */
  readonly extensions: DetailElement[];
  /** The hreflang links. */
  readonly links: DetailElement[];
  /** The rules have looked at its names, and found no fault. */
  isSound = false;
  readonly #outermost: DetailElement | undefined;

  constructor(outermost: DetailElement | undefined, namespaces: Namespaces) {
    const isEntry = namespaces.followsProtocol && (outermost?.name === "url" || outermost?.name === "sitemap");
    const entry = isEntry ? outermost : undefined;
    const added = entry?.children.filter((child) => namespaces.isExtension(child, entry)) ?? [];
    this.#outermost = outermost;
    this.entry = entry;
    this.fields = entry?.children.filter((child) => namespaces.isField(child, entry)) ?? [];
    const first = (wanted: string): DetailElement | undefined => this.fields.find(({ name }) => name === wanted);
    this.field = {
      loc: first("loc"),
      lastmod: first("lastmod"),
      changefreq: first("changefreq"),
      priority: first("priority"),
    };
    this.extensions = added.filter(({ name }) => name !== "link");
    this.links = added.filter(({ name }) => name === "link");
  }

  get line(): number | undefined {
    return (this.field.loc ?? this.#outermost)?.line;
  }
}

interface Reusable {
  template: Template;
  layout: EntryLayout;
}

/** The layouts of one file. */
export class Layouts {
  readonly #namespaces: Namespaces;
  readonly #known = new LRUCache<string, Reusable>({ max: LAYOUTS_KEPT });
  #last: Reusable | undefined;

  constructor(namespaces: Namespaces) {
    this.#namespaces = namespaces;
  }

  /** It holds these details' values only until the next call. */
  of(details: string): EntryLayout {
    if (this.#last?.template.fill(details)) return this.#last.layout;
    this.#last = details.length > LONGEST_PATTERN_SOURCE ? undefined : this.#reusableFor(details);
    return this.#last?.template.fill(details)
      ? this.#last.layout
      : new EntryLayout(parseDetails(details), this.#namespaces);
  }

  #reusableFor(details: string): Reusable | undefined {
    const pattern = patternOf(details);
    const known = this.#known.get(pattern);
    if (known) return known;
    const first = parseDetails(details);
    const template = first && new Template(first, pattern);
    if (!template?.isWhole) return undefined;
    const reusable = { template, layout: new EntryLayout(template.outermost, this.#namespaces) };
    this.#known.set(pattern, reusable);
    return reusable;
  }
}
