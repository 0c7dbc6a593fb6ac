import * as z from "zod";
import { sizeAsJson } from "../../base/limits.ts";
import { safeLine, safeText } from "../../base/safe-text.ts";
import { shortened } from "../../base/urls.ts";
import { parseTarget } from "../../net/target.ts";
import { AskAnswer } from "../../schemas/ask.ts";
import { allowShrink, crawlForText, DEFAULT_MAX_PAGES, maxPages } from "../../schemas/crawl.ts";
import { filterRules } from "../../schemas/rules.ts";
import { urlArgument } from "../arguments.ts";
import { defineTool, READS_THE_WEB } from "../tool.ts";

const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 50;
const MOST_TERMS = 20;
const LONGEST_TERM = 200;
const LONGEST_SCOPE = 500;
/** A weak answer about words that the site lacks gives only this share of its passages, and lists the others' pages. */
const WEAK_SHARE = 0.4;
const REPLY_BYTES = 7900;
const NOTICE_BYTES = 2000;
/** The envelope, without its source, coverage and warnings. */
const ENVELOPE_BYTES = 250;

function draw({ results, more_pages }: AskAnswer): string {
  const shown = results.map(({ url, title, heading, text, continues, outside_main }) => {
    const place = `${heading} > `.startsWith(`${title} > `) ? heading : [title, heading].filter(Boolean).join(" > ");
    const address = outside_main ? `${url} (outside the main content)` : url;
    const more = continues ? "\n(The section goes on.)\n" : "";
    return `${[`## ${place}`, address].slice(place ? 0 : 1).join("\n")}\n\n${text}\n${more}`;
  });
  const pages = more_pages.map(({ url, title }) => `${`${url}  ${safeLine(title)}`.trimEnd()}\n`);
  return safeText([...shown, ...(pages.length > 0 ? [`## More pages\n${pages.join("")}`] : [])].join("\n"));
}

export const askSite = defineTool({
  name: "ask_site",
  title: "Ask a site a question",
  description:
    "Answers a question from one web site's text, such as a product's docs, with the best passages, code included. " +
    "Use it first when you know the site but not the page. " +
    "It matches words, not meaning, so always give terms. " +
    "If a result has continues, fetch its url for the rest; if none answers, fetch one of more_pages. " +
    "unmatched_words or a weak-answer warning means the site may lack the answer: say so, do not guess. " +
    "While coverage.pages_pending is above 0, a later call may find more.",
  annotations: READS_THE_WEB,
  command: {
    name: "ask",
    summary: "Answer a question with passages from a site's pages",
    positionals: { url: "URL", question: "QUESTION" },
    joinsWords: true,
    flagHelp: {
      terms: { name: "term", value: "TEXT", description: "A word or phrase that the answering page probably uses." },
    },
    flags: { allow_shrink: allowShrink },
    draw,
    entries: { columns: () => ["url", "title", "heading", "text", "score"], of: ({ results }) => results },
  },
  input: z.strictObject({
    url: urlArgument("The site, a directory like example.com/docs/, or any page of a manual."),
    question: z.string().min(1, "give a question").max(2000).describe("A question, some words or an identifier."),
    terms: z
      .array(z.string().max(LONGEST_TERM, `the limit is ${LONGEST_TERM} characters`))
      .max(MOST_TERMS, `the limit is ${MOST_TERMS} terms`)
      .optional()
      .describe("3 to 8 words or phrases that the answering page probably uses: its title, identifiers, synonyms."),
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
    { url, limit = DEFAULT_LIMIT, max_pages = DEFAULT_MAX_PAGES, allow_shrink, ...others },
    { services, call },
  ) {
    const [{ ask }, { fitted }] = await Promise.all([import("./ask.ts"), import("./fit.ts")]);
    const target = parseTarget(url);
    const findings = await ask(services, call, {
      ...others,
      target,
      limit,
      maxPages: max_pages,
      allowsShrink: allow_shrink,
      // Pages that are still fresh in the store would not show that the site has shrunk.
      ...(allow_shrink && { refresh: true }),
    });
    const { coverage, unmatched, isOffTopic } = findings;
    const summary = {
      scope: shortened(findings.scope.directory, LONGEST_SCOPE),
      pages_indexed: findings.pagesIndexed,
      ...(unmatched.length > 0 && { unmatched_words: unmatched }),
    };
    const notices = Math.min(
      sizeAsJson([target.url, coverage, ...call.warnings, ...call.rendered]),
      1.5 * NOTICE_BYTES,
    );
    const bytes = REPLY_BYTES * Math.max(1, limit / DEFAULT_LIMIT) - ENVELOPE_BYTES - notices - sizeAsJson(summary);
    const most = isOffTopic ? Math.ceil(limit * WEAK_SHARE) : limit;
    const listing = fitted(findings.passages, findings.morePages, most, bytes);
    return { data: { ...summary, ...listing }, source: target.url, coverage };
  },
});
