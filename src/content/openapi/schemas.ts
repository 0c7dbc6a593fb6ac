// Writes a JSON Schema as a nested list of its fields.

import { decoded } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import { link } from "../markdown/syntax.ts";
import type { Description, Fields } from "./description.ts";
import { COST_OF_VISIT, fieldsOf, isFields, listOf, textOf } from "./description.ts";
import { code, item, oneLine, plain, prose } from "./prose.ts";

/** Of schemas that hold one another with no field between, as `allOf` and arrays do. */
const MAX_WRAPPING = 8;
const MAX_DEPTH = 12;
const MAX_LINES = 5000;
/** Of the named schemas, which have a section each, so many levels are also written out where they are used. */
const MAX_NAMED_DEPTH = 4;
/** Where there is any room, the outermost schema is written out up to this many fields. */
const MAX_FIRST_FIELDS = 150;
const MAX_INLINE_EXAMPLE = 200;
const NAMED = /^#\/(?:components\/schemas|definitions)\/([^/]+)$/;
const FLAGS = {
  nullable: "nullable",
  deprecated: "deprecated",
  readOnly: "read-only",
  writeOnly: "write-only",
  uniqueItems: "unique",
};
const BOUNDS =
  "default const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems pattern".split(
    " ",
  );

/** One line of the list: a field, an alternative, or the schema itself. */
interface Entry {
  label: string;
  /** What is known of it from outside its schema, such as that it is required. */
  notes: string[];
  schema: unknown;
  parent?: Entry;
  shape?: Shape;
  children?: Entry[];
}

/** A schema with its `allOf` merged, and seen through the arrays around it. */
interface Shape {
  fields: Fields;
  /** Those of the innermost items, or else the same. */
  inner: Fields;
  arrays: number;
  name?: string;
}

export function anchorOfSchema(name: string): string {
  return `schema-${name}`;
}

function nameOf(schema: unknown): string | undefined {
  const parts = isFields(schema) && Array.isArray(schema.allOf) && schema.allOf.length === 1 && !schema.properties;
  const named = parts ? (schema.allOf as unknown[])[0] : schema;
  const name = isFields(named) ? NAMED.exec(textOf(named.$ref))?.[1] : undefined;
  return name && decoded(name).replaceAll("~1", "/");
}

function alternativesOf({ oneOf, anyOf, prefixItems, items }: Fields): [string, unknown[]][] {
  const lists = { "One of": oneOf, "Any of": anyOf, Item: prefixItems ?? (Array.isArray(items) ? items : undefined) };
  return Object.entries(lists).map(([label, list]) => [label, listOf(list)]);
}

function childrenOf(parent: Entry, { inner }: Shape): Entry[] {
  const required = new Set(Array.isArray(inner.required) ? inner.required : []);
  const entry = (label: string, schema: unknown, notes: string[] = []): Entry => ({ label, schema, notes, parent });
  return [
    ...Object.entries({ ...fieldsOf(inner.properties), ...fieldsOf(inner.patternProperties) }).map(([name, schema]) =>
      entry(code(name), schema, required.has(name) ? ["required"] : []),
    ),
    ...(isFields(inner.additionalProperties) && Object.keys(inner.additionalProperties).length > 0
      ? [entry("Any key", inner.additionalProperties)]
      : []),
    ...alternativesOf(inner).flatMap(([label, list]) => list.map((schema) => entry(label, schema))),
  ];
}

function notesOn(fields: Fields): string[] {
  const example = fields.example ?? (Array.isArray(fields.examples) ? fields.examples[0] : undefined);
  const discriminator = isFields(fields.discriminator) ? fields.discriminator.propertyName : fields.discriminator;
  return [
    ...Object.entries(FLAGS).flatMap(([key, word]) => (fields[key] === true ? word : [])),
    ...(fields.enum ? [`one of ${listOf(fields.enum).map(code).join(" ")}`] : []),
    ...BOUNDS.flatMap((key) => (fields[key] === undefined ? [] : `${key} ${code(fields[key])}`)),
    ...(discriminator ? [`told apart by ${code(discriminator)}`] : []),
    ...(example === undefined ? [] : [`example ${code(shortened(oneLine(example), MAX_INLINE_EXAMPLE))}`]),
  ];
}

export class SchemaWriter {
  readonly #description: Description;

  constructor(description: Description) {
    this.#description = description;
  }

  /**
   * A list whose first item is the schema itself. What has no name is always written out. A named schema is, nearest first,
   * while the list stays within `room` lines, and is otherwise linked to.
   */
  list(label: string, schema: unknown, { notes = [] as string[], text = "", room = 0 } = {}): string {
    const root: Entry = { label, schema, notes };
    const queue = [{ entry: root, depth: 0, namedDepth: 0 }];
    for (const { entry, depth, namedDepth } of queue) {
      const shape = this.#shapeOf(entry.schema);
      const children = childrenOf(entry, shape);
      this.#description.spend(COST_OF_VISIT * children.length);
      entry.shape = shape;
      const hasRoom =
        entry === root && room > 0 ? children.length <= MAX_FIRST_FIELDS : queue.length + children.length <= room;
      const fits = shape.name ? namedDepth < MAX_NAMED_DEPTH && hasRoom : queue.length < MAX_LINES;
      if (children.length > 0 && (depth === MAX_DEPTH || !fits || isWithinItself(entry))) continue;
      entry.children = children;
      for (const child of children)
        queue.push({ entry: child, depth: depth + 1, namedDepth: namedDepth + (shape.name ? 1 : 0) });
    }
    return [...this.#lines(root, 0, text)].join("\n");
  }

  /** The example that a schema has of itself as a whole. */
  exampleOf(schema: unknown): unknown {
    return isFields(schema) ? this.#merged(schema).example : undefined;
  }

  *#lines({ label, notes, shape, children }: Entry, depth: number, ownText = ""): Generator<string> {
    const { fields, inner, arrays, name } = shape as Shape;
    const named =
      name && (children ? plain(name) : link(plain(name), `#${encodeURI(anchorOfSchema(name).toWellFormed())}`));
    const type = [
      [inner.type ?? (inner.properties ? "object" : [])].flat().map(plain).join(" or "),
      plain(inner.format),
      named,
      inner.$ref && `defined at ${code(inner.$ref)}`,
    ];
    const facts = [
      ("array of ".repeat(arrays) + type.filter(Boolean).join(" ")).replace(/ of $/, ""),
      ...notes,
      ...new Set([...notesOn(fields), ...(arrays ? notesOn(inner) : [])]),
      !children && !name && "with more levels in the file",
    ].filter(Boolean);
    const texts = new Set([ownText, prose(fields.description ?? (name ? "" : fields.title)), prose(inner.description)]);
    const line = item(
      facts.length ? `${label} (${facts.join(", ")})` : label,
      [...texts].filter(Boolean).join(" "),
      depth,
    );
    this.#description.spend(line.length);
    yield line;
    for (const child of children ?? []) yield* this.#lines(child, depth + 1);
  }

  #shapeOf(schema: unknown): Shape {
    const fields = this.#merged(schema);
    const shape = { fields, inner: fields, arrays: 0, name: nameOf(schema) };
    for (; isFields(shape.inner.items) && shape.arrays < MAX_WRAPPING; shape.arrays++) {
      shape.name = nameOf(shape.inner.items) ?? shape.name;
      shape.inner = this.#merged(shape.inner.items);
    }
    return shape;
  }

  #merged(schema: unknown, seen = new Set<unknown>()): Fields {
    // `true` allows any value, and a bare word is how people often write a type.
    if (!isFields(schema)) return typeof schema === "boolean" || !schema ? {} : { type: textOf(schema) };
    const own = this.#description.resolve(schema);
    if (!own.allOf || seen.has(own.allOf)) return own;
    seen.add(own.allOf);
    const parts = [...listOf(own.allOf).map((part) => this.#merged(part, seen)), own];
    const all = (key: string): unknown[] => parts.flatMap((part) => (Array.isArray(part[key]) ? part[key] : []));
    const properties: Fields = {};
    for (const part of parts) {
      for (const [name, property] of Object.entries(fieldsOf(part.properties))) {
        this.#description.spend(name.length);
        const earlier = Object.hasOwn(properties, name) && properties[name] !== property && properties[name];
        properties[name] = earlier ? { allOf: [earlier, property] } : property;
      }
    }
    const hasProperties = parts.some((part) => part.properties);
    return Object.assign({}, ...parts, hasProperties && { properties }, {
      required: all("required"),
      oneOf: all("oneOf"),
      anyOf: all("anyOf"),
    });
  }
}

function isWithinItself({ parent, shape }: Entry): boolean {
  const identityOf = (each: Shape | undefined): unknown => each?.name ?? each?.inner.properties ?? each;
  for (let outer = parent; outer; outer = outer.parent) if (identityOf(outer.shape) === identityOf(shape)) return true;
  return false;
}
