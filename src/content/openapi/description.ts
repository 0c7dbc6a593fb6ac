// A parsed description: its values by shape, its references, and the limit on what is made of it.

import { decoded } from "../../base/url-text.ts";

export type Fields = Record<string, unknown>;

/** References and aliases let a small file stand for a text without end. */
const MAX_COST = 60_000_000;
/** A look at one value, counted in characters of output. */
export const COST_OF_VISIT = 8;
const MAX_REFERENCE_HOPS = 20;

/** A part has not the shape that the specification gives it. */
export class Malformed extends Error {}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  if (isFields(value)) return value;
  if (listOf(value).length > 0) throw new Malformed("it has a list in place of an object");
  return {};
}

export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null || Array.isArray(value)) return value ?? [];
  throw new Malformed("it has a value of the wrong type");
}

export function textOf(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "").trim();
}

/** The entries that are no `x-` extensions. */
export function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(fieldsOf(value)).filter(([key]) => !key.startsWith("x-"));
}

export class Description {
  readonly root: Fields;
  /** The references that lead to another file, or to nothing. */
  readonly unresolved = new Set<string>();
  readonly #targets = new Map<string, unknown>();
  #cost = 0;

  constructor(root: Fields) {
    this.root = root;
  }

  spend(characters: number): void {
    this.#cost += characters;
    if (this.#cost > MAX_COST)
      throw new RangeError(
        `its references multiply it past the limit of ${MAX_COST / 1e6} million characters read and written`,
      );
  }

  /** Follows `$ref`, beside which other fields win. One that cannot be followed stays. */
  resolve(value: unknown): Fields {
    let fields = fieldsOf(value);
    this.spend(COST_OF_VISIT);
    for (let hops = 0; typeof fields.$ref === "string" && hops < MAX_REFERENCE_HOPS; hops++) {
      const { $ref, ...own } = fields;
      const target = this.#targets.getOrInsertComputed($ref, () => this.#at($ref));
      if (!isFields(target)) {
        this.unresolved.add($ref);
        break;
      }
      fields = Object.keys(own).length > 0 ? { ...target, ...own } : target;
    }
    return fields;
  }

  /** https://www.rfc-editor.org/rfc/rfc6901#section-6 */
  #at(reference: string): unknown {
    if (!reference.startsWith("#/")) return undefined;
    const keys = reference.slice(2).split("/");
    return keys.reduce<unknown>(
      (parent, key) => (parent as Fields | undefined)?.[decoded(key).replaceAll("~1", "/").replaceAll("~0", "~")],
      this.root,
    );
  }
}
