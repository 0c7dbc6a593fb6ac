import * as z from "zod";
import { AuditReport } from "../answers/audit.ts";
import { Auditor } from "../audit/auditor.ts";
import { Scope } from "../audit/scope.ts";
import { originOf } from "../base/urls.ts";
import { drawAudit } from "../cli/draw-audit.ts";
import { parseTarget, type Target } from "../net/target.ts";
import { LocalFiles, STANDARD_INPUT } from "../sources/sitemaps/local-files.ts";
import type { WalkPlan } from "../sources/sitemaps/plan.ts";
import { SitemapSource } from "../sources/sitemaps/source.ts";
import { survey } from "../urls/survey.ts";
import { siteUrl, urlArgument } from "./arguments.ts";
import { questionOf } from "./result-page.ts";
import { defineTool, READS_THE_WEB } from "./tool.ts";

const MAX_PAGES = 10_000;

function planFor(scope: Scope, target: Target): WalkPlan {
  const plan = { target, level: "judged", refresh: true, allowsAbsence: true } as const;
  if (scope.isLocal) return { ...plan, files: (visit) => new LocalFiles(target.url, visit, plan.level) };
  return { ...plan, discovers: true, reroute: (address) => scope.reroute(address) };
}

export const auditSitemaps = defineTool({
  name: "audit_sitemaps",
  title: "Audit a site's sitemaps",
  description:
    "Checks a site's sitemaps as a search engine would, for the site's owner: missing or broken files, malformed XML, size limits, bad URLs and dates, " +
    "duplicates, URLs that robots.txt forbids Googlebot, hreflang, and image, video and news tags. Each finding has a count, a fix, and examples with file and line; " +
    "the reply is under 20 KB. It always reads the files afresh, so call it again after a fix. It requests no pages unless check_pages is set.",
  annotations: READS_THE_WEB,
  command: {
    name: "audit",
    summary: "Check a site's sitemaps, or a local file, for faults",
    positionals: { url: "URL|FILE|-" },
    readsFiles: true,
    takesSites: true,
    flagHelp: { stands_for: { value: "ORIGIN" } },
    draw: drawAudit,
    fails: ({ summary }) => summary.errors > 0,
  },
  input: z.strictObject({
    url: siteUrl,
    check_pages: z.int().min(0).max(MAX_PAGES).optional().meta({
      description: "Also request this many listed pages, to find broken, redirected, noindex and non-canonical ones.",
      default: 0,
    }),
    stands_for: urlArgument(
      "For a staging server: the production origin that its sitemaps name, like https://example.com. Those URLs are requested from staging.",
    ).optional(),
  }),
  output: AuditReport,
  noticeBytes: 3000,

  async run(args, { services, call, localFile }) {
    const isLocal = localFile !== undefined;
    const target: Target = isLocal ? { url: localFile } : parseTarget(args.url);
    const standsFor = args.stands_for && originOf(parseTarget(args.stands_for).url);
    const pagesWanted = isLocal ? 0 : (args.check_pages ?? 0);
    if (isLocal && args.check_pages) {
      call.warn("No pages were checked, as a local audit makes no request. Serve the folder and audit its URL.");
    }
    const scope = new Scope(target.url, isLocal, standsFor);
    const { key } = questionOf("audit", target, [pagesWanted, standsFor]);
    const { surveyor, coverage, isFinished } = await survey(services.sessions, call, {
      key,
      refresh: true,
      create: () => new Auditor(new SitemapSource(services, planFor(scope, target)), scope, pagesWanted),
    });
    // Every audit reads afresh, so a finished one is of no use to the next.
    if (isFinished) services.sessions.drop(key);
    const { pending } = surveyor.pages;
    if (pending > 0) call.warn(`${pending} sampled pages are still to be checked: call again with the same arguments.`);
    if (localFile === STANDARD_INPUT && coverage.sitemaps_failed > 0 && coverage.sitemaps_read > 0) {
      call.warn("The children of an index on standard input are looked for in the current folder.");
    }
    const { foreignWarning } = surveyor.scope;
    if (foreignWarning) call.warnFirst(foreignWarning);
    return { data: surveyor.report(), source: target.url, coverage };
  },
});
