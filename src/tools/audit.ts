import * as z from "zod";
import { baselineNoteOf, drawAudit } from "../audit/formats/text.ts";
import { failsGate } from "../audit/gate.ts";
import type { CommandReport, FullReport } from "../audit/report.ts";
import { AuditReport, type Occurrence } from "../schemas/audit.ts";
import { maxPages } from "../schemas/crawl.ts";
import { filterRules } from "../schemas/rules.ts";
import { pagingArguments, siteUrl, urlArgument } from "./arguments.ts";
import { questionOf, ResultPage } from "./result-page.ts";
import { defineTool, READS_THE_WEB } from "./tool.ts";

const MAX_SAMPLED = 10_000;

const REPORT_FORMATS = ["html", "github", "junit"];

const input = z.strictObject({
  url: siteUrl,
  check_pages: z.int().min(0).max(MAX_SAMPLED).optional().meta({
    description: "Also request this many listed pages, to find broken, redirected, noindex and non-canonical ones.",
    default: 0,
  }),
  check_links: z
    .boolean()
    .optional()
    .describe("Read every page, to find also broken links and anchors, orphans and unlisted pages."),
  check_external: z.boolean().optional().describe("Check links to other hosts too."),
  max_pages: maxPages,
  rules: z
    .strictObject({
      include: filterRules.include.describe("Links to follow even if they look like a trap."),
      exclude: filterRules.exclude.describe("Pages and links to leave unchecked."),
    })
    .optional()
    .describe("URL patterns."),
  stands_for: urlArgument("For a staging server: the production origin that its sitemaps name.").optional(),
  ignore: z.array(z.string()).optional().describe("Codes to leave out."),
  code: z.string().optional().describe("Give every occurrence of this code."),
  limit: pagingArguments.limit.describe("Occurrences in a page, by default 100."),
  cursor: pagingArguments.cursor,
});

export const auditSitemaps = defineTool({
  name: "audit_sitemaps",
  title: "Audit a site's sitemaps, pages and links",
  description:
    "Finds faults in a web site's sitemaps and, with check_links, its broken links, for the site's owner. " +
    "It checks as a search engine would: missing or broken files, malformed XML, bad URLs and dates, duplicates, robots.txt, hreflang and media tags. " +
    "Each finding has a code, a count, a fix, and examples with file and line; the reply is under 20 KB. " +
    "It always reads afresh, so call it again after a fix. It requests no pages unless a check_ option is set.",
  annotations: READS_THE_WEB,
  command: {
    name: "audit",
    summary: "Check a site, a built folder or a sitemap file for faults",
    positionals: { url: "URL|DIR|FILE|-" },
    readsFiles: true,
    readsFolders: true,
    takesSites: true,
    aboutOneSite: ["baseline"],
    flags: {
      fail_on: z.array(z.string()).optional().describe('Exit 1 for this code too, or with "warning" for any.'),
      baseline: z
        .string()
        .optional()
        .describe("Leave out the findings that this file has, so that only new ones fail."),
      update_baseline: z.boolean().optional().describe("Write every finding to the baseline's file."),
    },
    flagHelp: {
      stands_for: {
        value: "URL",
        description: "The production address of a staging server or a build, like https://example.com.",
      },
      max_pages: { description: "Pages to read at most. A folder is read whole unless this is given." },
      ignore: { value: "CODE", description: "Leave out this code." },
      code: { value: "CODE" },
      fail_on: { value: "CODE" },
      baseline: { value: "FILE" },
      limit: { description: "Stop after this many occurrences." },
    },
    draw: drawAudit,
    entries: { columns: () => ["code", "severity", "sitemap", "line", "url", "detail"] },
    formats: {
      html: async (report) => (await import("../audit/formats/html.ts")).htmlOf(report as FullReport),
      github: async (report) => (await import("../audit/formats/github.ts")).workflowCommandsOf(report as FullReport),
      junit: async (report, { args }) =>
        (await import("../audit/formats/junit.ts")).testReportOf(report as FullReport, args.fail_on),
    },
    // The other formats have a place of their own for this.
    closingLine: ({ baseline }: CommandReport, _, format) =>
      baseline && (format === "ndjson" || format === "csv") ? baselineNoteOf(baseline) : undefined,
    fails: ({ findings }, { fail_on }) => findings.some((finding) => failsGate(finding, fail_on)),
  },
  input,
  output: AuditReport,
  noticeBytes: 3000,

  async run(args, context) {
    const { services, call, localFile, format, sink } = context;
    const [{ requestOf }, { runAudit }] = await Promise.all([import("../audit/request.ts"), import("../audit/run.ts")]);
    const request = requestOf(args, localFile);
    const { target, sampled, checksLinks, checksExternal, maxPages, standsFor, ignored, code } = request;
    const shaping = [sampled, checksLinks, checksExternal, maxPages, standsFor, ignored, args.rules];
    const { key } = questionOf("audit", target, shaping);
    const page = new ResultPage<Occurrence>(questionOf("audit", target, [shaping, code]), args, context);
    const form = REPORT_FORMATS.includes(format ?? "") ? "full" : code || sink ? "occurrences" : "findings";
    const asked = { request, key, form, page, hasCursor: Boolean(args.cursor) } as const;
    const { data, coverage, hasMore } = await runAudit(asked, services, call);
    return { data, source: target.url, coverage, nextCursor: page.cursorIf(hasMore) };
  },
});
