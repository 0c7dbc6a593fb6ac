// Checks a tool's arguments, and defines those that several tools share.

import * as z from "zod";
import { ScoutError } from "../base/errors.ts";
import { option } from "../base/message.ts";
import { shortened } from "../base/urls.ts";
import type { FilterRules } from "../schemas/rules.ts";
import type { Services } from "./services.ts";

/** n8n adds these fields to each call, so they are ignored. */
const CLIENT_FIELDS = ["toolCallId", "sessionId", "action", "chatInput"];
const OTHER_NAMES_OF_URL = ["seed_url", "sitemap_url"];

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Text that is not JSON is returned as it is, for the schema to reject. */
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
  // A single pattern may begin with a bracket too, but a broken JSON list must not be taken for one pattern.
  if (schema instanceof z.ZodArray) return /^\[\s*["'\]]/.test(text) ? fromJson(text) : [text];
  return text;
}

function coerced(given: unknown, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional) {
    const isBlank = typeof given === "string" && given.trim() === "";
    return isBlank ? undefined : coerced(given, schema.unwrap());
  }
  const value = typeof given === "string" ? fromText(given.trim(), schema) : given;
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => coerced(item, schema.element));
  if (!(schema instanceof z.ZodObject && isRecord(value))) return value ?? undefined;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    Object.hasOwn(schema.shape, name) ? coerced(field, schema.shape[name]) : (field ?? undefined),
  ]);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

/** Accepts what clients often send: `null` or "" for an absent option, text for any type, and `url` for the target. */
function coerceArguments(given: unknown, schema: z.ZodObject): unknown {
  if (!isRecord(given)) return given ?? {};
  const args = { ...given };
  for (const name of CLIENT_FIELDS) if (!(name in schema.shape)) delete args[name];
  const target = OTHER_NAMES_OF_URL.find((name) => name in schema.shape);
  if (target && (!args[target] || args[target] === args.url)) {
    args[target] = args.url ?? args[target];
    delete args.url;
  }
  return coerced(args, schema);
}

const MAX_URL_LENGTH = 16 * 1024;
const MAX_PROBLEMS = 5;

function namesAt(schema: z.ZodObject, path: PropertyKey[]): string[] {
  const inner = path.length > 0 ? (schema.shape[String(path[0])] as z.ZodOptional<z.ZodObject>).unwrap() : schema;
  return Object.keys(inner.shape);
}

function describeProblem(issue: z.core.$ZodIssue, schema: z.ZodObject): string {
  const name = issue.path.length > 0 ? option(issue.path.join(".")) : "arguments";
  if (issue.code === "unrecognized_keys") {
    const rules = issue.path.length === 0 && schema.shape.rules ? namesAt(schema, ["rules"]) : [];
    const misplaced = issue.keys.filter((key) => rules.includes(key));
    if (misplaced.length > 0) return `${name}: put ${misplaced.join(", ")} inside rules.`;
    return `${name}: ${shortened(issue.keys.join(", "), 100)} is not known. Use only ${namesAt(schema, issue.path).join(", ")}.`;
  }
  if (issue.code === "too_big" && issue.message.startsWith("Too big")) return `${name}: the limit is ${issue.maximum}.`;
  const isMissing = issue.code === "invalid_type" && issue.input === undefined;
  return isMissing ? `${name}: is required. Add it.` : `${name}: ${issue.message.replace("Invalid input: ", "")}.`;
}

export function parseArguments<Input extends z.ZodObject>(schema: Input, args: unknown): z.output<Input> {
  const parsed = schema.safeParse(coerceArguments(args, schema), { reportInput: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, MAX_PROBLEMS).map((issue) => describeProblem(issue, schema));
  throw new ScoutError("INVALID_INPUT", problems.join(" "), { reason: "bad_argument" });
}

export function urlArgument(description: string): z.ZodString {
  return z.string().min(1, "give a URL").max(MAX_URL_LENGTH).describe(description);
}

export const siteUrl = urlArgument("The site: a domain, any page or directory of it, or one sitemap's URL.");

export const refresh = z
  .boolean()
  .optional()
  .describe("Check with the site first. Copies are otherwise kept for up to 60 s.");

export const pagingArguments = {
  limit: z
    .int()
    .min(1)
    .optional()
    .describe(
      "Entries in a page, up to 10000. Best left out (100, within 40 KB): clients cut longer replies, and the cursor then skips what was cut.",
    ),
  cursor: z
    .string()
    .optional()
    .describe("meta.pagination.next_cursor of the page before. Keep the other arguments the same."),
  refresh,
};

export function withDefaults<Rules extends Partial<FilterRules>>(
  rules: Rules | undefined,
  services: Services,
): Rules & FilterRules {
  return {
    ...(rules as Rules),
    trust_index_dates: rules?.trust_index_dates ?? false,
    same_site: rules?.same_site ?? false,
    respect_robots: rules?.respect_robots ?? !services.ignoreRobots,
    robots_agent: rules?.robots_agent ?? services.userAgent.split(/[\s/]/)[0],
  };
}

/** A command that stores nothing has no cache to refresh, so `--refresh` is accepted but hidden. */
const WITHOUT_CACHE = { refresh: { isHidden: true } };

/** Flag help for a command that reuses the crawl that `ask`, `save` or `changes --content` has stored. */
export const WITH_STORE = {
  refresh: { description: "Follow links anew, though the store has a crawl from the last day." },
};

/** Flag help for a command that prints the whole answer, so that the tool's words about paging do not apply. */
export const WITHOUT_PAGES = {
  ...WITHOUT_CACHE,
  limit: { description: "Stop after this many entries." },
  max_urls: { description: "Give at most this many URLs." },
};
