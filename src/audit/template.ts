// Reads an entry's details with one regular expression, into a tree that was built for an earlier entry.
import type { DetailElement } from "../sitemaps/parse/details.ts";

const [RECORD, UNIT] = ["\x1e", "\x1f"];
const VALUE = `([^${RECORD}${UNIT}]*)`;

/** Which vocabulary an element belongs to is part of the layout, so these attributes are no values. */
function isDeclaration(attribute: string): boolean {
  return attribute.toLowerCase().startsWith("xmlns");
}

/** Matches the details of the entries that are laid out like this one, and captures their lines and values. */
export function patternOf(details: string): string {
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

/** A tree of elements that takes the values of any entry which is laid out like the first. */
export class Template {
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
