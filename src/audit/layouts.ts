// A generator writes its entries alike. So the tree of an entry's elements is built and judged once for each layout,
// and filled with one entry's values after another.
import { LRUCache } from "lru-cache";
import { type DetailElement, parseDetails } from "../sitemap/details.ts";
import type { Namespaces } from "./namespaces.ts";

const LAYOUTS_KEPT = 256;
/** Longer details are parsed each time, as their pattern would be slow to compile. */
const LONGEST_PATTERN_SOURCE = 16_384;
const [RECORD, UNIT] = ["\x1e", "\x1f"];
const VALUE = `([^${RECORD}${UNIT}]*)`;

/** Which vocabulary an element belongs to is part of the layout, so these attributes are no values. */
function isDeclaration(attribute: string): boolean {
  return attribute.toLowerCase().startsWith("xmlns");
}

/** Matches the details of the entries that are laid out like this one, and captures their lines and values. */
function patternOf(details: string): string {
  const records = details.split(RECORD).slice(1);
  const patterns = records.map((record) => {
    const [depth, , name, ...rest] = record.split(UNIT);
    const isLiteral = (i: number): boolean => i < rest.length - 1 && (i % 2 === 0 || isDeclaration(rest[i - 1]));
    const parts = rest.map((part, i) => (isLiteral(i) ? RegExp.escape(part) : VALUE));
    return RECORD + [depth, VALUE, RegExp.escape(name), ...parts].join(UNIT);
  });
  return `^${patterns.join("")}$`;
}

function inDocumentOrder(element: DetailElement): DetailElement[] {
  return [element, ...element.children.flatMap(inDocumentOrder)];
}

export class Layout {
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
  #refill: { pattern: RegExp; slots: { element: DetailElement; attributes: string[] }[] } | undefined;

  constructor(details: string, namespaces: Namespaces) {
    const outermost = parseDetails(details);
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

  /** Makes it reusable, unless the tree has no place for some value, as where an attribute stands twice. */
  learn(pattern: string): void {
    const slots = (this.#outermost ? inDocumentOrder(this.#outermost) : []).map((element) => ({
      element,
      attributes: [...element.attributes.keys()].filter((name) => !isDeclaration(name)),
    }));
    const places = slots.reduce((sum, { attributes }) => sum + 2 + attributes.length, 0);
    if (places === pattern.split(VALUE).length - 1) this.#refill = { pattern: new RegExp(pattern), slots };
  }

  /** Takes another entry's values, if that is laid out alike. */
  fill(details: string): boolean {
    const values = this.#refill?.pattern.exec(details);
    if (!this.#refill || !values) return false;
    let next = 1;
    for (const { element, attributes } of this.#refill.slots) {
      element.line = Number(values[next++]);
      for (const name of attributes) element.attributes.set(name, values[next++].trim());
      element.text = values[next++].trim();
    }
    return true;
  }
}

/** The layouts of one file. */
export class Layouts {
  readonly #namespaces: Namespaces;
  readonly #known = new LRUCache<string, Layout>({ max: LAYOUTS_KEPT });
  #last: Layout | undefined;

  constructor(namespaces: Namespaces) {
    this.#namespaces = namespaces;
  }

  /** It holds these details' values only until the next call. */
  of(details: string): Layout {
    if (this.#last?.fill(details)) return this.#last;
    if (details.length > LONGEST_PATTERN_SOURCE) return new Layout(details, this.#namespaces);
    const pattern = patternOf(details);
    this.#last = this.#known.get(pattern);
    if (this.#last?.fill(details)) return this.#last;
    this.#last = new Layout(details, this.#namespaces);
    this.#last.learn(pattern);
    this.#known.set(pattern, this.#last);
    return this.#last;
  }
}
