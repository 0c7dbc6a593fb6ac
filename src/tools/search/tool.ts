import * as z from "zod";
import { counted } from "../../base/counted.ts";
import { withCutOff } from "../../base/dates/moments.ts";
import { turnOff } from "../../base/message.ts";
import { safeLine } from "../../base/safe-text.ts";
import { SiteSource } from "../../crawl/source/site.ts";
import { parseTarget } from "../../net/target.ts";
import { crawlArguments, crawlingOf } from "../../schemas/crawl.ts";
import { filterRules } from "../../schemas/rules.ts";
import { SearchAnswer } from "../../schemas/search.ts";
import { survey } from "../../urls/survey.ts";
import { refresh, siteUrl, WITH_STORE, WITHOUT_PAGES, withDefaults } from "../arguments.ts";
import { loweredLimit, questionOf } from "../result-page.ts";
import { defineTool, READS_THE_WEB } from "../tool.ts";
import { warnIfThin } from "../whole-site.ts";

const DEFAULT_LIMIT = 10;

export const searchSite = defineTool({
  name: "search_site",
  title: "Search a site's URLs",
  description:
    "Finds the URL of a page on one web site, such as its pricing page or a product, by the words in addresses and titles, best first. " +
    "It does not search page text, so it is quick even on millions of pages: give the few words that the address or title would have, in the site's language. " +
    "For a question about what pages say, use ask_site. " +
    "It favours pages under url, and current documentation unless the query names a version or language. " +
    "unmatched_words lists words that no result has: if they matter, try others.",
  annotations: READS_THE_WEB,
  command: {
    name: "search",
    summary: "Find a site's pages by the words in their URLs and titles",
    positionals: { url: "URL", query: "QUERY" },
    joinsWords: true,
    flagHelp: { ...WITHOUT_PAGES, ...WITH_STORE },
    draw: ({ results }) =>
      results.map(({ url, title }) => (title ? `${url}\t${safeLine(title)}\n` : `${url}\n`)).join(""),
    entries: { columns: () => ["url", "score", "title", "last_modified"], of: ({ results }) => results },
  },
  input: z.strictObject({
    url: siteUrl,
    query: z.string().min(1, "give some words").max(1000).describe('What to look for, like "install on windows".'),
    limit: z.int().min(1).optional().meta({ description: "Results to return.", default: DEFAULT_LIMIT }),
    rules: z.strictObject(filterRules).optional().describe("Which URLs to search."),
    ...crawlArguments,
    refresh,
  }),
  output: SearchAnswer,

  async run(args, context) {
    const { services, call } = context;
    const target = parseTarget(args.url);
    const crawling = crawlingOf(args);
    const asked = withDefaults(args.rules, services);
    const rules = withCutOff(asked, call.startedAt);
    const { SearchSurveyor } = await import("./surveyor.ts");
    const surveyed = await survey(services.sessions, call, {
      key: questionOf("search", target, [asked, crawling]).key,
      refresh: args.refresh,
      create: () =>
        new SearchSurveyor(
          new SiteSource(services, {
            target,
            ...crawling,
            rules,
            refresh: args.refresh,
            withLlmsTxt: true,
            usesStore: true,
          }),
          rules,
        ),
    });
    const { surveyor, coverage } = surveyed;
    const limit = loweredLimit(args.limit ?? DEFAULT_LIMIT, context);
    const data = surveyor.index.search(args.query, { limit, favouredPath: surveyor.path });
    const forbidden = surveyor.counts.of("robots");
    if (forbidden > 0)
      call.warn(
        `Left out ${counted(forbidden, "URL")} that robots.txt forbids. To search all, ${turnOff("rules.respect_robots")}.`,
      );
    if (surveyor.index.size === 0 && surveyor.urlsOfSite > forbidden) {
      call.warn(`The rules left none of the site's ${counted(surveyor.urlsOfSite, "URL")} to search. Loosen them.`);
    } else if (data.total_matches === 0 && surveyor.index.size > 0) {
      call.warn(
        `Searched ${counted(surveyor.index.size, "URL")}, and none has these words. Try synonyms, or an outline of the site to see how it names things.`,
      );
    }
    warnIfThin(surveyor.urlsOfSite, surveyed, call);
    return { data, source: target.url, coverage };
  },
});
