import * as z from "zod";
import { originOf } from "../base/urls.ts";
import { parseTarget } from "../net/target.ts";
import { DiscoverAnswer, type DiscoveredSitemap } from "../schemas/discover.ts";
import { type FoundFiles, SitemapFiles } from "../sitemaps/walk/found-files.ts";
import { pageThrough } from "../urls/paging.ts";
import { readyEntries } from "../urls/sink.ts";
import { pagingArguments, siteUrl, WITHOUT_PAGES } from "./arguments.ts";
import { questionOf, ResultPage } from "./result-page.ts";
import { defineTool, READS_THE_WEB } from "./tool.ts";

export const discoverSitemaps = defineTool({
  name: "discover_sitemaps",
  title: "Find a site's sitemap files",
  description:
    "Lists a web site's sitemap files, not its pages: those in robots.txt, at the usual paths and in indexes, or else its feeds and llms.txt. " +
    "Use it only when the files themselves matter: other tools find them on their own.",
  annotations: READS_THE_WEB,
  command: {
    name: "discover",
    summary: "List a site's sitemap files",
    positionals: { url: "URL" },
    takesSites: true,
    flagHelp: WITHOUT_PAGES,
    entries: { columns: () => ["url", "type", "discovered_from", "last_modified"] },
  },
  input: z.strictObject({ url: siteUrl, ...pagingArguments }),
  output: DiscoverAnswer,

  async run(args, context) {
    const target = parseTarget(args.url);
    const page = new ResultPage<DiscoveredSitemap>(questionOf("discover", target, null), args, context);
    const { services, call } = context;
    const { listing, coverage, hasMore } = await pageThrough(services.sessions, call, {
      page,
      open: () => ({ source: new SitemapFiles(services, target, args.refresh) }),
      select: ({ found }: FoundFiles) => readyEntries(found),
    });
    const robots_txt_found = (await listing.source.walker.site(call)).robots?.isFound ?? false;
    const data = { domain: originOf(target.url), robots_txt_found, sitemaps: page.entries };
    return { data, source: target.url, coverage, nextCursor: page.cursorIf(hasMore) };
  },
});
