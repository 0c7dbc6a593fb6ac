import * as z from "zod";
import { sizeAsJson } from "../../base/limits.ts";
import { safeText } from "../../base/safe-text.ts";
import { parseTarget } from "../../net/target.ts";
import { AskAnswer } from "../../schemas/ask.ts";
import { crawlForText, DEFAULT_MAX_PAGES, maxPages } from "../../schemas/crawl.ts";
import { filterRules } from "../../schemas/rules.ts";
import { urlArgument } from "../arguments.ts";
import { defineTool, READS_THE_WEB } from "../tool.ts";

const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 50;
const REPLY_BYTES = 7900;
const NOTICE_BYTES = 2000;
/** The envelope, without its source, coverage and warnings. */
const ENVELOPE_BYTES = 250;

function draw({ results }: AskAnswer): string {
  const shown = results.map(({ url, title, heading, text }) => {
    const place = heading === title ? title : [title, heading].filter(Boolean).join(" > ");
    return `${[`## ${place}`, url].slice(place ? 0 : 1).join("\n")}\n\n${text}\n`;
  });
  return safeText(shown.join("\n"));
}

export const askSite = defineTool({
  name: "ask_site",
  title: "Ask a site a question",
  description:
    "Answers a question from the text of one web site, such as a product's documentation: gives the passages that match best, code included. " +
    "Use it first when you know the site but not the page. " +
    "It matches words, so ask in the site's language and terms. " +
    "For the rest of a passage's section, give its url to fetch. " +
    "The first call reads the site, likeliest pages first; while coverage.pages_pending is above 0, a later call may find more. Later questions are quick.",
  annotations: READS_THE_WEB,
  command: {
    name: "ask",
    summary: "Answer a question with passages from a site's pages",
    positionals: { url: "URL", question: "QUESTION" },
    joinsWords: true,
    draw,
    entries: { columns: () => ["url", "title", "heading", "text", "score"], of: ({ results }) => results },
  },
  input: z.strictObject({
    url: urlArgument("The site, or the directory of it to read, like example.com/docs/."),
    question: z.string().min(1, "give a question").max(2000).describe("A question, some words or an identifier."),
    limit: z
      .int()
      .min(1)
      .max(MAX_LIMIT, `the limit is ${MAX_LIMIT} passages`)
      .optional()
      .meta({ description: "Passages to return.", default: DEFAULT_LIMIT }),
    rules: z
      .strictObject({ include: filterRules.include, exclude: filterRules.exclude })
      .optional()
      .describe("Which pages count."),
    crawl: crawlForText,
    max_pages: maxPages,
    refresh: z.boolean().optional().describe("Check with the site first. Pages are otherwise kept for 24 hours."),
  }),
  output: AskAnswer,
  noticeBytes: NOTICE_BYTES,

  async run(
    { url, question, limit = DEFAULT_LIMIT, rules, crawl, max_pages = DEFAULT_MAX_PAGES, refresh },
    { services, call },
  ) {
    const [{ ask }, { fitted }] = await Promise.all([import("./ask.ts"), import("./fit.ts")]);
    const target = parseTarget(url);
    const { data, coverage } = await ask(services, call, {
      target,
      question,
      limit,
      rules,
      crawl,
      refresh,
      maxPages: max_pages,
    });
    const notices = Math.min(sizeAsJson([target.url, coverage, ...call.warnings]), 1.5 * NOTICE_BYTES);
    const bytes = REPLY_BYTES * Math.max(1, limit / DEFAULT_LIMIT) - ENVELOPE_BYTES - notices;
    return { data: { ...data, results: fitted(data.results, bytes) }, source: target.url, coverage };
  },
});
