// Runs an audit, and makes of its findings the answer that was asked for.
import type { AuditReport, Occurrence } from "../answers/audit.ts";
import { Auditor } from "../audit/auditor.ts";
import type { Tally } from "../audit/findings.ts";
import type { FullReport } from "../audit/html/page.ts";
import { type AuditRequest, sourcesFor } from "../audit/plan.ts";
import { reportOf } from "../audit/report.ts";
import { RULES } from "../audit/rules.ts";
import { Sections } from "../audit/sections.ts";
import { ScoutError } from "../base/errors.ts";
import { shortened } from "../base/urls.ts";
import { parseTarget } from "../net/target.ts";
import { STANDARD_INPUT } from "../sources/sitemaps/local-files.ts";
import { compilePatterns, type UrlMatcher } from "../urls/patterns.ts";
import { type Surveyed, survey } from "../urls/survey.ts";
import type { AuditArguments } from "./audit.ts";
import { questionOf, ResultPage } from "./result-page.ts";
import type { Context, Result } from "./tool.ts";

const POURED_TOGETHER = 1024;

function checkCodes(argument: string, given: string[] = [], others: string[] = []): void {
  const known = [...others, ...RULES.map(({ code }) => code)];
  const unknown = given.find((code) => !known.includes(code));
  if (unknown === undefined) return;
  const message = `${argument}: "${shortened(unknown, 60)}" is not a code. Give one of ${known.join(", ")}.`;
  throw new ScoutError("INVALID_INPUT", message, { reason: "bad_argument" });
}

function requestOf(args: AuditArguments, { localFile }: Context): AuditRequest {
  checkCodes("ignore", args.ignore);
  checkCodes("code", args.code ? [args.code] : []);
  checkCodes("fail_on", args.fail_on, ["warning", "error"]);
  const matcherOf = (patterns?: string[]): UrlMatcher | undefined =>
    patterns?.length ? compilePatterns(patterns) : undefined;
  return {
    target: localFile === undefined ? parseTarget(args.url) : { url: localFile },
    isLocal: localFile !== undefined,
    standsFor: args.stands_for && parseTarget(args.stands_for).url,
    sampled: args.check_pages ?? 0,
    checksLinks: Boolean(args.check_links || args.check_external),
    checksExternal: args.check_external ?? false,
    maxPages: args.max_pages,
    include: matcherOf(args.rules?.include),
    exclude: matcherOf(args.rules?.exclude),
  };
}

/** Gives the page the occurrences that it has not had yet, and tells whether any are left. */
async function pour(tallies: Tally[], { run, sink }: ResultPage<Occurrence>): Promise<boolean> {
  let before = 0;
  for (const { rule, occurrences } of tallies) {
    const rest = occurrences.from(Math.max(run.returned - before, 0));
    before += occurrences.length;
    while (run.returned < before && sink.room > 0) {
      const count = Math.min(POURED_TOGETHER, before - run.returned, sink.room);
      const rows = Array.from({ length: count }, () => ({
        code: rule.code,
        severity: rule.severity,
        ...rest.next().value,
      }));
      const taken = await sink.take(
        { length: count, entries: (from, to) => rows.slice(from, to), lines: () => "" },
        count,
      );
      run.returned += taken;
      if (taken < count) return true;
    }
  }
  return run.returned < before;
}

/** Fills the page, and tells whether a cursor leads further. */
async function fill(
  page: ResultPage<Occurrence>,
  tallies: Tally[],
  surveyed: Surveyed<Auditor>,
  { call }: Context,
): Promise<boolean> {
  const { run } = page;
  const isLaterPage = run.returned > 0;
  // Their order is settled only when the audit is.
  if (!surveyed.isFinished && isLaterPage) return true;
  const digest = tallies[0]?.occurrences.digest ?? 0;
  if (isLaterPage && digest !== run.seen.digest) {
    call.markIncomplete("The site changed between pages, so the list ends here. Start again without the cursor.");
    return false;
  }
  run.startedAt = surveyed.startedAt;
  run.seen.digest = digest;
  return (await pour(tallies, page)) && surveyed.isFinished;
}

export async function runAudit(args: AuditArguments, context: Context): Promise<Result<AuditReport>> {
  const { services, call, localFile, format } = context;
  const { code, cursor, ignore: ignored = [], rules } = args;
  const request = requestOf(args, context);
  const { target, sampled, checksLinks, checksExternal, maxPages, standsFor } = request;
  const shaping = [sampled, checksLinks, checksExternal, maxPages, standsFor, ignored, rules];
  const { key } = questionOf("audit", target, shaping);
  const page = new ResultPage<Occurrence>(questionOf("audit", target, [shaping, code]), args, context);
  const sources = await sourcesFor(request, services, call);
  const surveyed = await survey(services.sessions, call, {
    key,
    refresh: true,
    pinnedSince: cursor ? page.run.startedAt : undefined,
    create: () => new Auditor({ ...sources, ignored, sections: format === "html" ? new Sections() : undefined }),
  });

  const { plan } = surveyed.surveyor;
  const audited = surveyed.surveyor.audited();
  const complete = surveyed.coverage.complete && (audited.pages?.coverage.complete ?? true);
  const coverage = { ...surveyed.coverage, ...audited.pages?.coverage, complete };
  for (const warning of audited.pages?.warnings ?? []) call.warn(warning);
  if (localFile === STANDARD_INPUT && coverage.sitemaps_failed > 0 && coverage.sitemaps_read > 0) {
    call.warn("The children of an index on standard input are looked for in the current folder.");
  }
  if (plan.scope.foreignWarning) call.warnFirst(plan.scope.foreignWarning);

  const tallies = audited.findings.tallies().filter(({ rule }) => !code || rule.code === code);
  const listsAll = format !== "html" && Boolean(code || context.sink);
  const hasMore = listsAll && (await fill(page, tallies, surveyed, context));
  // Every audit reads afresh, so a finished one is of use only to its own cursor.
  if (surveyed.isFinished && !hasMore) services.sessions.drop(key);
  const report = reportOf(audited, listsAll ? page.entries : undefined);
  const whole = { tallies, plan, isComplete: complete && !call.isIncomplete, warnings: [...call.warnings] };
  const data: AuditReport | FullReport = format === "html" ? { ...report, ...whole } : report;
  return { data, source: target.url, coverage, nextCursor: page.cursorIf(hasMore) };
}
