// Arguments as clients really send them, put into the form that the published schemas ask for.
import * as z from "zod";

/** n8n adds its own fields to each call. */
const CLIENTS_OWN = ["toolCallId", "sessionId", "action", "chatInput"];
const OTHER_NAMES_OF_URL = ["seed_url", "sitemap_url"];

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What is not JSON stays text, for the schema to refuse. */
function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function fromText(text: string, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodNumber) return /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
  if (schema instanceof z.ZodBoolean) return /^(?:true|false)$/i.test(text) ? /^true$/i.test(text) : text;
  if (schema instanceof z.ZodObject) return fromJson(text);
  // A pattern may begin with a bracket too. But a list that is broken must not pass for one pattern.
  if (schema instanceof z.ZodArray) return /^\[\s*["'\]]/.test(text) ? fromJson(text) : [text];
  return text;
}

function tidied(given: unknown, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional) {
    const isBlank = typeof given === "string" && given.trim() === "";
    return isBlank ? undefined : tidied(given, schema.unwrap());
  }
  const value = typeof given === "string" ? fromText(given.trim(), schema) : given;
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => tidied(item, schema.element));
  if (!(schema instanceof z.ZodObject && isRecord(value))) return value ?? undefined;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    Object.hasOwn(schema.shape, name) ? tidied(field, schema.shape[name]) : (field ?? undefined),
  ]);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

/** `null` and an empty option mean absent, text stands for any type, and `url` for the target's other names. */
export function tidyArguments(given: unknown, schema: z.ZodObject): unknown {
  if (!isRecord(given)) return given ?? {};
  const args = { ...given };
  for (const name of CLIENTS_OWN) if (!(name in schema.shape)) delete args[name];
  const target = OTHER_NAMES_OF_URL.find((name) => name in schema.shape);
  if (target && (!args[target] || args[target] === args.url)) {
    args[target] = args.url ?? args[target];
    delete args.url;
  }
  return tidied(args, schema);
}
