// The library's types, written out from the schemas so that a consumer's compiler need not read zod or our sources.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { TOOLS } from "../../src/tools/table.ts";

const SCHEMAS = join(import.meta.dir, "../../src/schemas");

/** Each schema that `src/schemas/` exports under a type's name. */
const NAMES = new Map<z.core.$ZodType, string>();
for (const file of readdirSync(SCHEMAS).sort()) {
  for (const [name, value] of Object.entries(await import(join(SCHEMAS, file)))) {
    if (value instanceof z.ZodType && /^[A-Z]/.test(name)) NAMES.set(value, name);
  }
}

function commentOf(schema: z.core.$ZodType, indent: string): string {
  const description = z.globalRegistry.get(schema)?.description;
  if (!description && schema instanceof z.ZodOptional) return commentOf(schema.unwrap(), indent);
  return description ? `${indent}/** ${description.replaceAll("*/", "*\\/")} */\n` : "";
}

function fieldsOf({ shape }: z.ZodObject, indent: string): string {
  const inner = `${indent}  `;
  const fields = Object.entries(shape).map(
    ([name, field]) =>
      `${commentOf(field, inner)}${inner}${name}${field instanceof z.ZodOptional ? "?" : ""}: ${typeOf(field, inner)};\n`,
  );
  return `{\n${fields.join("")}${indent}}`;
}

function typeOf(schema: z.core.$ZodType, indent: string): string {
  const name = NAMES.get(schema);
  if (name) return name;
  if (schema instanceof z.ZodLazy || schema instanceof z.ZodOptional || schema instanceof z.ZodNonOptional)
    return typeOf(schema.unwrap(), indent);
  if (schema instanceof z.ZodNullable) return `${typeOf(schema.unwrap(), indent)} | null`;
  if (schema instanceof z.ZodObject) return fieldsOf(schema, indent);
  if (schema instanceof z.ZodRecord) return `{ [name: string]: ${typeOf(schema.valueType, indent)} }`;
  if (schema instanceof z.ZodUnion) return schema.options.map((option) => typeOf(option, indent)).join(" | ");
  if (schema instanceof z.ZodEnum) return schema.options.map((option) => JSON.stringify(option)).join(" | ");
  if (schema instanceof z.ZodLiteral) return JSON.stringify(schema.value);
  if (schema instanceof z.ZodArray) {
    const element = typeOf(schema.element, indent);
    return /^[^{].* \| /.test(element) ? `(${element})[]` : `${element}[]`;
  }
  const { type } = schema._zod.def;
  if (["string", "number", "boolean", "unknown"].includes(type)) return type;
  throw new Error(`No declaration can be written for a schema of the kind ${type}.`);
}

function declarationOf(schema: z.core.$ZodType, name: string): string {
  if (!(schema instanceof z.ZodLazy)) throw new Error(`${name} must be made with z.lazy, or start-up pays for it.`);
  const inner = schema.unwrap();
  const type = typeOf(inner, "");
  const declaration = inner instanceof z.ZodObject ? `interface ${name} ${type}` : `type ${name} = ${type};`;
  return `${commentOf(inner, "")}export ${declaration}`;
}

export function declarations(): string {
  const tools = TOOLS.map(({ name, input, output }) => [name, z.object({ args: input, data: output })]);
  return [
    ...Array.from(NAMES, ([schema, name]) => declarationOf(schema, name)),
    `/** Each tool's arguments and data, for \`callTool\`. */\nexport interface Tools ${typeOf(z.object(Object.fromEntries(tools)), "")}`,
  ].join("\n\n");
}
