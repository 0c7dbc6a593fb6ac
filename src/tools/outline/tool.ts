import * as z from "zod";
import { counted } from "../../base/counted.ts";
import { SiteSource } from "../../crawl/source/site.ts";
import { parseTarget } from "../../net/target.ts";
import { crawlArguments, crawlingOf } from "../../schemas/crawl.ts";
import { Outline } from "../../schemas/outline.ts";
import { survey } from "../../urls/survey.ts";
import { refresh, siteUrl, WITH_STORE } from "../arguments.ts";
import { questionOf } from "../result-page.ts";
import { defineTool, READS_THE_WEB } from "../tool.ts";
import { warnIfThin } from "../whole-site.ts";
import { drawOutline } from "./draw.ts";

export const outlineSite = defineTool({
  name: "outline_site",
  title: "Outline a site",
  description:
    "Shows what a web site holds and how large it is, in under 8 KB: its count of URLs, its largest sections with URL templates and samples, its languages and how fresh it is. " +
    "It reads sitemaps, or else follows links. " +
    "Call again with path to look inside a section. " +
    "To list a section, give its pattern to build_crawl_frontier as rules.include. " +
    "Unless lastmod_trust is plausible, the site's dates cannot tell what is new.",
  annotations: READS_THE_WEB,
  command: {
    name: "outline",
    summary: "Show a site's sections, sizes and freshness",
    positionals: { url: "URL" },
    takesSites: true,
    flagHelp: WITH_STORE,
    draw: (outline, { columns }) => drawOutline(outline, columns),
  },
  input: z.strictObject({
    url: siteUrl,
    path: z
      .string()
      .max(1000)
      .optional()
      .describe("Outline only what is under this path, like /docs/. By default the path of url."),
    ...crawlArguments,
    refresh,
  }),
  output: Outline,
  noticeBytes: 1200,

  async run(args, { services, call }) {
    const target = parseTarget(args.url);
    const crawling = crawlingOf(args);
    const { OutlineSurveyor } = await import("./surveyor.ts");
    const surveyed = await survey(services.sessions, call, {
      key: questionOf("outline", target, [args.path ?? null, crawling]).key,
      refresh: args.refresh,
      create: () =>
        new OutlineSurveyor(
          new SiteSource(services, { target, ...crawling, refresh: args.refresh, usesStore: true }),
          args.path || undefined,
        ),
    });
    const { surveyor, coverage } = surveyed;
    const data = surveyor.outline();
    // One URL and no section suggests that a page's address was given instead of the site's.
    if (data.total_urls <= 1 && data.sections.length === 0 && surveyor.urlsOfSite > data.total_urls) {
      const found = data.total_urls === 0 ? "none" : "only one";
      call.warn(
        `The site has ${counted(surveyor.urlsOfSite, "URL")}, but ${found} under this path. Outline the path / to see its sections.`,
      );
    }
    warnIfThin(surveyor.urlsOfSite, surveyed, call);
    return { data, source: target.url, coverage };
  },
});
