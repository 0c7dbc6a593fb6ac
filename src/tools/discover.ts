import * as z from "zod";
import type { DiscoveredSitemap } from "../answers/shapes.ts";
import { originOf } from "../base/urls.ts";
import { parseTarget } from "../net/target.ts";
import { pageThrough } from "../urls/paging.ts";
import { batchOf } from "../urls/sink.ts";
import { pagingArguments, siteUrl } from "./arguments.ts";
import { Page, questionOf } from "./page.ts";
import { defineTool } from "./tool.ts";

export const discoverSitemaps = defineTool({
  name: "discover_sitemaps",
  title: "Find a site's sitemap files",
  description:
    "Lists a web site's sitemap files, not its pages: those in robots.txt, at the usual paths and in indexes, or else its feeds and llms.txt. " +
    "Use it when the files themselves matter, for instance to pick one for list_sitemap_urls. " +
    "The other tools find the sitemaps on their own, so there is no need to call this first.",
  command: { name: "discover", summary: "List a site's sitemap files", positionals: ["url"] },
  input: z.strictObject({ url: siteUrl, ...pagingArguments }),
  output: () =>
    z.object({
      domain: z.string(),
      robots_txt_found: z.boolean(),
      sitemaps: z.array(
        z.object({
          url: z.string(),
          type: z.string(),
          discovered_from: z.string(),
          last_modified: z.string().optional(),
        }),
      ),
    }),

  async run(args, context) {
    const target = parseTarget(args.url);
    const page = new Page<DiscoveredSitemap>(questionOf("discover", target, null), args, context);
    const { walk, coverage, hasMore } = await pageThrough(context.services, context.call, {
      page,
      plan: {
        target,
        refresh: args.refresh,
        level: "normalized",
        discovery: { glance: true },
        interestIn: () => "glance",
        filesAhead: () => page.sink.room,
      },
      select(event) {
        if (event.kind !== "file") return undefined;
        const { url, file, child } = event;
        const type = file.isIndex ? "sitemap_index" : "sitemap";
        return batchOf<DiscoveredSitemap>([
          { url, type, discovered_from: child.from, ...(child.lastmod && { last_modified: child.lastmod }) },
        ]);
      },
    });
    const robots_txt_found = (await walk.roots()).robots?.isFound ?? false;
    const data = { domain: originOf(target.url), robots_txt_found, sitemaps: page.entries };
    return { data, source: target.url, coverage, nextCursor: page.cursorIf(hasMore) };
  },
});
