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

/** Drops `$schema`, which some clients refuse, and the length limits that no sensible call would reach. */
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

/**
 * Keeps only types and required fields, down to `depth`, since a client may put the whole schema into its model's
 * context.
 */
function simplified({ type, properties = {}, required = [], items }: JsonSchema, depth: number): JsonSchema {
  if (items) return { type, items: simplified(items, depth) };
  // A nullable field has no single type, which some clients refuse.
  const names = depth > 0 ? required.filter((name) => typeof properties[name].type === "string") : [];
  if (names.length === 0) return { type };
  return { type, properties: Object.fromEntries(names.map((name) => [name, simplified(properties[name], depth - 1)])) };
}

/** One flat object for success and failure alike, since clients check errors against it too. */
export function outputSchemaOf(tool: Tool): JsonSchema {
  const meta = Meta.unwrap().omit({ rendered: true }).required();
  const error = z.object({ code: ErrorCode, message: z.string() });
  const envelope = published(z.object({ ok: z.boolean(), meta, data: tool.output, error }));
  return { ...simplified(envelope, 3), required: ["ok", "meta"] };
}
