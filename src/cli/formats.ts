// The formats that each command can print.
import type { FrontierEntry } from "../answers/shapes.ts";
import { usageError } from "../settings.ts";
import type { Tool } from "../tools/tool.ts";
import type { Flag } from "./flags.ts";
import { csvCell, safeJson } from "./safe-text.ts";

export interface OutputChoice {
  format: string;
  redis?: { url: string; key: string };
}

type Entry = Record<string, unknown>;

/** The commands that print entries, and their columns in CSV. */
const COLUMNS: Record<string, string[]> = {
  discover: ["url", "type", "discovered_from", "last_modified"],
  list: ["loc", "lastmod", "changefreq", "priority", "title", "source_sitemap"],
  frontier: ["url", "source_sitemap", "last_modified", "priority", "title", "robots"],
  search: ["url", "score", "title", "last_modified"],
};
const EXTENSION_COLUMNS = ["images", "videos", "news", "alternates"];

const REDIS_FLAGS: Flag[] = [
  { name: "to", value: "URL", description: "Push Scrapy-Redis records to redis://HOST/DB instead of printing." },
  { name: "key", value: "NAME", description: "The Redis list to push to, like SPIDER:start_urls." },
];

/** Crawlee would otherwise drop fragments and tracking parameters from the key, and merge URLs that we keep apart. */
function crawleeRequest({ url, ...userData }: FrontierEntry): object {
  return { url, uniqueKey: url, userData };
}

/** Scrapy-Redis turns any other key into form data. */
export function scrapyRecord({ url, ...meta }: FrontierEntry): object {
  return { url, meta };
}

const RECORDS: Record<string, (entry: never) => object> = {
  ndjson: (entry: Entry) => entry,
  crawlee: crawleeRequest,
  "scrapy-redis": scrapyRecord,
};

function formatsOf({ command: { name } }: Tool): string[] {
  return [
    "text",
    "json",
    ...(name in COLUMNS ? ["ndjson", "csv"] : []),
    ...(name === "frontier" ? ["crawlee", "scrapy-redis"] : []),
  ];
}

export function outputFlagsOf(tool: Tool): Flag[] {
  const description = `One of ${formatsOf(tool).join(", ")}. json is the envelope that MCP clients get.`;
  return [
    { name: "format", value: "NAME", default: "text", description },
    ...(tool.command.name === "frontier" ? REDIS_FLAGS : []),
  ];
}

export function readOutputChoice(tool: Tool, { format, to, key }: Record<string, string | undefined>): OutputChoice {
  if (format !== undefined && !formatsOf(tool).includes(format)) {
    throw usageError(`--format takes ${formatsOf(tool).join(", ")} for ${tool.command.name}, not "${format}".`);
  }
  if (to === undefined && key === undefined) return { format: format ?? "text" };
  if (!to || !key)
    throw usageError("--to and --key go together, like --to redis://localhost/0 --key myspider:start_urls.");
  if (!/^rediss?:$/.test(URL.parse(to)?.protocol ?? "")) throw usageError("--to takes a redis:// or rediss:// URL.");
  if (format !== undefined && format !== "scrapy-redis")
    throw usageError(`--to pushes scrapy-redis records, so --format ${format} does not apply.`);
  return { format: "scrapy-redis", redis: { url: to, key } };
}

export interface EntryPrinter {
  header: string;
  print(entries: Entry[]): string;
}

/** How a format prints entries, or `undefined` for `text` and `json`. */
export function entryPrinter(format: string, tool: Tool, withExtensions: boolean): EntryPrinter | undefined {
  if (format === "csv") {
    const columns = [...COLUMNS[tool.command.name], ...(withExtensions ? EXTENSION_COLUMNS : [])];
    const line = (entry: Entry): string => `${columns.map((column) => csvCell(entry[column])).join()}\n`;
    return { header: `${columns.join()}\n`, print: (entries) => entries.map(line).join("") };
  }
  const record = RECORDS[format];
  return (
    record && {
      header: "",
      print: (entries) => safeJson(entries.map((entry) => `${JSON.stringify(record(entry as never))}\n`).join("")),
    }
  );
}
