// The formats that each command can print.

import { csvCell, safeJson } from "../../base/safe-text.ts";
import type { FrontierEntry } from "../../schemas/frontier.ts";
import { usageError } from "../../tools/settings.ts";
import type { Command, Flag } from "../../tools/tool.ts";
import { didYouMean } from "./suggestions.ts";

export interface OutputChoice {
  format: string;
  redis?: { url: string; key: string };
}

type Entry = Record<string, unknown>;

const SITES_FLAG: Flag = {
  name: "sites",
  value: "FILE|-",
  description: "In place of the target, a file with one site a line. They run side by side, and records gain site.",
};

const REDIS_FLAGS: Flag[] = [
  { name: "to", value: "URL", description: "Push Scrapy-Redis records to redis://HOST/DB instead of printing." },
  { name: "key", value: "NAME", description: "The Redis list to push to, like SPIDER:start_urls." },
];

/** Without `uniqueKey`, Crawlee drops fragments and tracking parameters, and so merges URLs that we keep apart. */
function crawleeRequest({ url, ...userData }: FrontierEntry): object {
  return { url, uniqueKey: url, userData };
}

/** The fields go in `meta`, because Scrapy-Redis turns any other key into form data. */
export function scrapyRecord({ url, ...meta }: FrontierEntry): object {
  return { url, meta };
}

const RECORDS: Record<string, (entry: never) => object> = {
  ndjson: (entry: Entry) => entry,
  crawlee: crawleeRequest,
  "scrapy-redis": scrapyRecord,
};

/** A command's formats, with the default first. */
export function formatsOf({ command: { entries, formats = {} } }: Command): string[] {
  const common = entries?.areDefault ? ["ndjson", "json", "csv"] : ["text", "json"];
  if (entries && !entries.areDefault) common.push("ndjson", "csv");
  if (entries?.areCrawlable) common.push("crawlee", "scrapy-redis");
  return [...common, ...Object.keys(formats)];
}

/** The flags that are not passed to the tool: where its targets come from, and where its answer goes. */
export function runnerFlagsOf(tool: Command): Flag[] {
  const description = `One of ${formatsOf(tool).join(", ")}. json is the whole answer, as one object.`;
  return [
    ...(tool.command.takesSites ? [SITES_FLAG] : []),
    { name: "format", value: "NAME", default: formatsOf(tool)[0], description },
    ...(tool.command.entries?.areCrawlable ? REDIS_FLAGS : []),
  ];
}

export function readOutputChoice(
  tool: Command,
  { format, to, key, sites }: Record<string, string | undefined>,
): OutputChoice {
  const formats = formatsOf(tool);
  if (format !== undefined && !formats.includes(format)) {
    throw usageError(
      `--format takes ${formats.join(", ")} for ${tool.command.name}, not "${format}".${didYouMean(format, formats)}`,
    );
  }
  if (sites && format && tool.command.formats?.[format])
    throw usageError(`--format ${format} is about one site, so it does not go with --sites.`);
  if (to === undefined && key === undefined) return { format: format ?? formats[0] };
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

/** How a format prints entries, or `undefined` for one that prints none. */
export function entryPrinter(format: string, columns: string[]): EntryPrinter | undefined {
  if (format === "csv") {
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
