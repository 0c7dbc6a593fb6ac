import * as z from "zod";
import { parseTarget, type Target } from "../net/target.ts";
import { ListAnswer, type SitemapEntry } from "../schemas/list.ts";
import { type Column, linesOf } from "../sitemaps/parse/column.ts";
import type { Level } from "../sitemaps/parse/file.ts";
import { entriesOf } from "../sitemaps/parse/row-objects.ts";
import { LocalFiles } from "../sitemaps/walk/local-files.ts";
import type { WalkStep } from "../sitemaps/walk/pass.ts";
import type { WalkPlan } from "../sitemaps/walk/plan.ts";
import { SitemapSource } from "../sitemaps/walk/source.ts";
import type { RowsEvent } from "../sitemaps/walk/walk.ts";
import { pageThrough } from "../urls/paging.ts";
import type { Entries } from "../urls/sink.ts";
import { pagingArguments, urlArgument, WITHOUT_PAGES } from "./arguments.ts";
import { questionOf, ResultPage } from "./result-page.ts";
import { type Context, defineTool, READS_THE_WEB } from "./tool.ts";

const COLUMNS = ["loc", "lastmod", "changefreq", "priority", "title", "source_sitemap"];
const EXTENSION_COLUMNS = ["images", "videos", "news", "alternates"];

function entriesOfRows(
  { url, file, from, to }: RowsEvent,
  recursive: boolean,
  extensions: boolean,
): Entries<SitemapEntry> {
  return {
    length: to - from,
    lines: (count) => linesOf(file.columns.loc as Column, from, from + count),
    entries(start, end): SitemapEntry[] {
      const entries = entriesOf(file.columns, from + start, from + end, extensions);
      if (recursive) for (const entry of entries) entry.source_sitemap = url;
      return entries;
    },
  };
}

function levelFor(extensions: boolean, { services, format }: Context): Level {
  if (extensions) return "details";
  // A server parses each file fully enough that its cached copy also serves a frontier.
  if (services.isServer) return "normalized";
  return format === "text" ? "locations" : "entries";
}

export const listSitemapUrls = defineTool({
  name: "list_sitemap_urls",
  title: "List one sitemap's entries",
  description:
    "Lists the entries of one sitemap file as written, in order and with duplicates: XML, text, RSS, Atom or llms.txt, gzipped or not. " +
    "An index lists its child sitemaps or, with recursive, their pages. It needs the file's own URL. " +
    "For the pages of a whole site, use build_crawl_frontier.",
  annotations: READS_THE_WEB,
  command: {
    name: "list",
    summary: "List a sitemap's entries as written",
    positionals: { sitemap_url: "URL|FILE|-" },
    readsFiles: true,
    flagHelp: WITHOUT_PAGES,
    entries: { columns: ({ extensions }) => [...COLUMNS, ...(extensions ? EXTENSION_COLUMNS : [])] },
  },
  input: z.strictObject({
    sitemap_url: urlArgument("The URL of a sitemap, an index or a feed."),
    recursive: z.boolean().optional().describe("For an index, list the pages of its children instead of the children."),
    extensions: z.boolean().optional().describe("Add each entry's images, videos, news and hreflang alternates."),
    ...pagingArguments,
  }),
  output: ListAnswer,

  async run(args, context) {
    const { recursive = false, extensions = false } = args;
    const { localFile, call, services } = context;
    const target: Target = localFile === undefined ? parseTarget(args.sitemap_url) : { url: localFile };
    const level = levelFor(extensions, context);
    const page = new ResultPage<SitemapEntry>(questionOf("list", target, recursive), args, context);
    const plan: WalkPlan = {
      target,
      level,
      refresh: args.refresh,
      staysInSeed: !recursive,
      onChange: "report",
      files: localFile === undefined ? undefined : (context, site) => new LocalFiles(localFile, context, level, site),
    };
    const { listing, coverage, hasMore } = await pageThrough(services.sessions, call, {
      page,
      open: () => ({ source: new SitemapSource(services, plan) }),
      select: (step: WalkStep) => (step.kind === "rows" ? entriesOfRows(step, recursive, extensions) : undefined),
    });
    const data = {
      sitemap_url: target.url,
      is_index: listing.source.startsInIndex,
      total_in_page: page.count,
      urls: page.entries,
    };
    return { data, source: target.url, coverage, nextCursor: page.cursorIf(hasMore) };
  },
});
