// A generator writes its entries alike. So the tree of an entry's elements is built and judged once for each layout,
// and filled with one entry's values after another.
import { LRUCache } from "lru-cache";
import { type DetailElement, parseDetails } from "../sitemaps/parse/details.ts";
import type { Namespaces } from "./namespaces.ts";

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

/** What a pattern has captured. */
interface Filling {
  values: string[];
}

/** An element that shows whichever entry was matched last. Most lines are never asked for, so none is read ahead. */
class Slot implements DetailElement {
  readonly qualifiedName: string;
  readonly name: string;
  readonly attributes: Map<string, string>;
  readonly children: Slot[];
  readonly #valued: string[];
  readonly #filling: Filling;
  readonly #lineAt: number;
  readonly #textAt: number;

  /** Adds itself and its descendants to `all`, in the order of the document. */
  constructor({ qualifiedName, name, attributes, children }: DetailElement, filling: Filling, all: Slot[]) {
    this.qualifiedName = qualifiedName;
    this.name = name;
    this.attributes = attributes;
    this.#valued = [...attributes.keys()].filter((attribute) => !isDeclaration(attribute));
    this.#filling = filling;
    this.#lineAt = (all.at(-1)?.lastValue ?? 0) + 1;
    this.#textAt = this.#lineAt + this.#valued.length + 1;
    all.push(this);
    this.children = children.map((child) => new Slot(child, filling, all));
  }

  get lastValue(): number {
    return this.#textAt;
  }

  get line(): number {
    return Number(this.#filling.values[this.#lineAt]);
  }

  get text(): string {
    return this.#filling.values[this.#textAt].trim();
  }

  readAttributes(): void {
    let at = this.#lineAt;
    for (const name of this.#valued) this.attributes.set(name, this.#filling.values[++at].trim());
  }
}

/** A tree of elements that one regular expression fills with the values of any entry laid out like the first. */
class Template {
  readonly outermost: Slot;
  /** Whether the tree has a place for every value. It has not where an attribute stands twice. */
  readonly isWhole: boolean;
  readonly #pattern: RegExp;
  readonly #filling: Filling = { values: [] };
  readonly #withAttributes: Slot[];

  constructor(first: DetailElement, pattern: string) {
    const slots: Slot[] = [];
    this.outermost = new Slot(first, this.#filling, slots);
    this.isWhole = slots.at(-1)?.lastValue === pattern.split(VALUE).length - 1;
    this.#pattern = new RegExp(pattern);
    this.#withAttributes = slots.filter(({ attributes }) => attributes.size > 0);
  }

  fill(details: string): boolean {
    const values = this.#pattern.exec(details);
    if (!values) return false;
    this.#filling.values = values;
    for (const slot of this.#withAttributes) slot.readAttributes();
    return true;
  }
}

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
