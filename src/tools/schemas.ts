// The JSON Schemas that clients are shown.
import * as z from "zod";
import { ErrorCode, Meta } from "../schemas/meta.ts";
import type { Command, Tool } from "./tool.ts";

export interface JsonSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  minimum?: number;
  maximum?: number;
}

/** Without `$schema`, which some clients refuse, and without the limits that only a mistake would meet. */
function published(schema: z.ZodType): JsonSchema {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema }): void {
      for (const limit of ["minLength", "maxLength", "maxItems"]) delete jsonSchema[limit];
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return rest as JsonSchema;
}

export function inputSchemaOf(tool: Pick<Command, "input">): JsonSchema {
  return published(tool.input);
}

/** Only types and the fields that are always there, to a depth, since every client's model may be shown the result. */
function sketched({ type, properties = {}, required = [], items }: JsonSchema, depth: number): JsonSchema {
  if (items) return { type, items: sketched(items, depth) };
  // A field that may be null has no one type, which some clients refuse.
  const names = depth > 0 ? required.filter((name) => typeof properties[name].type === "string") : [];
  if (names.length === 0) return { type };
  return { type, properties: Object.fromEntries(names.map((name) => [name, sketched(properties[name], depth - 1)])) };
}

/** One flat object for success and failure alike, since clients check errors against it too. */
export function outputSchemaOf(tool: Tool): JsonSchema {
  const meta = Meta.unwrap().omit({ rendered: true }).required();
  const error = z.object({ code: ErrorCode, message: z.string() });
  const envelope = published(z.object({ ok: z.boolean(), meta, data: tool.output, error }));
  return { ...sketched(envelope, 3), required: ["ok", "meta"] };
}
