import { statSync } from "node:fs";
import * as z from "zod";
import { ScoutError } from "../../base/errors.ts";
import { option, optionOn } from "../../base/message.ts";
import { parseTarget } from "../../net/target.ts";
import { allowShrink, crawlForText, maxPages } from "../../schemas/crawl.ts";
import { type Chunk, type PageEntry, pagesAnswer } from "../../schemas/pages.ts";
import { filterRules } from "../../schemas/rules.ts";
import { readyEntries, type Sink } from "../../urls/sink.ts";
import { urlArgument } from "../arguments.ts";
import { type Context, defineCommand } from "../tool.ts";
import type { Form } from "./pages.ts";
import type { Give } from "./source.ts";

const CHUNK_SIZE = { least: 100, usual: 2000, most: 1_000_000 };

const COLUMNS = `url requested_url outcome status error title h1 description language canonical noindex author published
  modified words digest content_type found_by rendered retrieved_at`.split(/\s+/);

const input = z.strictObject({
  url: urlArgument("A site or a directory of it, a built folder, or a list of URLs."),
  rules: z.strictObject({ include: filterRules.include, exclude: filterRules.exclude }).optional(),
  crawl: crawlForText,
  max_pages: maxPages,
  stands_for: urlArgument(
    "The production address of a staging server or a build, like https://example.com.",
  ).optional(),
  chunks: z.boolean().optional().describe("Give one record for each passage."),
  chunk_size: z
    .int()
    .min(CHUNK_SIZE.least)
    .max(CHUNK_SIZE.most)
    .optional()
    .meta({ description: "The most characters in a chunk.", default: CHUNK_SIZE.usual }),
  changed: z.boolean().optional().describe("Give only what differs from the last such run. Writes to the store."),
  name: z.string().max(100).optional().describe("With --changed, gives this job a baseline of its own."),
  allow_shrink: allowShrink,
});

type Kind = "site" | "folder" | "list";
type Arguments = z.output<typeof input>;

function refuse(argument: string, reason: string): never {
  throw new ScoutError("INVALID_INPUT", `${option(argument)}: ${reason}`, { reason: "bad_argument" });
}

function kindOf({ localFile }: Context): Kind {
  if (localFile === undefined) return "site";
  return localFile !== "-" && statSync(localFile).isDirectory() ? "folder" : "list";
}

function formOf({ chunks, chunk_size }: Arguments, { format }: Context): Form {
  if (chunk_size !== undefined && !chunks) refuse("chunk_size", `needs ${optionOn("chunks")}.`);
  const form = format === "csv" ? "table" : format === "sitemap" ? "sitemap" : "records";
  if (chunks && form !== "records") refuse("chunks", `does not go with --format ${format}, which has no text.`);
  return chunks ? { chunkSize: chunk_size ?? CHUNK_SIZE.usual } : form;
}

function checkChoices({ changed, name, allow_shrink, stands_for }: Arguments, kind: Kind, form: Form): void {
  if (stands_for && kind === "list") refuse("stands_for", "is for a folder or a staging server, not a list.");
  if (name !== undefined && !changed) refuse("name", `needs ${optionOn("changed")}.`);
  if (allow_shrink && !changed) refuse("allow_shrink", `needs ${optionOn("changed")}.`);
  if (!changed) return;
  if (kind !== "site") refuse("changed", `follows a site, so give its URL in place of the ${kind}.`);
  if (stands_for) refuse("changed", `follows a site at its own address, so leave out ${option("stands_for")}.`);
  if (form === "sitemap") refuse("changed", "does not go with --format sitemap, which lists every page.");
}

export const listPages = defineCommand({
  command: {
    name: "pages",
    summary: "Give one record for each page: its text and facts, its chunks, a table or a sitemap",
    positionals: { url: "URL|DIR|FILE|-" },
    readsFiles: true,
    readsFolders: true,
    takesSites: true,
    flagHelp: {
      stands_for: { value: "URL" },
      max_pages: { description: "Pages to request at most. A folder or a list is read whole unless this is given." },
    },
    entries: {
      columns: ({ changed }) => [...COLUMNS, ...(changed ? ["change"] : ["depth", "inlinks"])],
      areDefault: true,
    },
    formats: { sitemap: async ({ records }) => (await import("./sitemap.ts")).sitemapOf(records as PageEntry[]) },
  },
  input,
  output: pagesAnswer,

  async run(args, context) {
    const { services, call, localFile } = context;
    const [kind, form] = [kindOf(context), formOf(args, context)];
    checkChoices(args, kind, form);
    const request = {
      target: localFile === undefined ? parseTarget(args.url) : { url: localFile },
      rules: args.rules ?? {},
      crawl: args.crawl,
      maxPages: args.max_pages,
      standsFor: args.stands_for && parseTarget(args.stands_for).url,
    };
    const [sink, records] = [context.sink as Sink<PageEntry | Chunk> | undefined, [] as (PageEntry | Chunk)[]];
    const give: Give = async (some) => {
      if (sink) await sink.take(readyEntries(some), some.length);
      else for (const record of some) records.push(record);
    };
    const answer = { data: { records }, source: request.target.url };
    if (args.changed) {
      const { giveChanges } = await import("./changed.ts");
      const chunkSize = typeof form === "object" ? form.chunkSize : undefined;
      const job = { ...request, name: args.name ?? "", chunkSize, allowsShrink: args.allow_shrink };
      return { ...answer, ...(await giveChanges(job, services, give, call)) };
    }
    const { givePages, SOURCES } = await import("./pages.ts");
    const coverage = await givePages(await SOURCES[kind](request, services, call), form, give, call);
    return { ...answer, coverage };
  },
});
