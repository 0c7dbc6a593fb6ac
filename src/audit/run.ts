// Runs an audit, and makes of its findings the answer that was asked for.

import type { Call } from "../base/call.ts";
import { option, worded } from "../base/message.ts";
import type { AuditReport, Occurrence } from "../schemas/audit.ts";
import type { Coverage } from "../schemas/meta.ts";
import { STANDARD_INPUT } from "../sitemaps/walk/local-files.ts";
import type { PageToFill } from "../urls/paging.ts";
import type { Sessions } from "../urls/sessions.ts";
import { type Surveyed, survey } from "../urls/survey.ts";
import { Auditor, type AuditPlan } from "./auditor.ts";
import type { RuleTally } from "./findings.ts";
import type { FullReport } from "./html/page.ts";
import { type AuditServices, sourcesFor } from "./plan.ts";
import { reportOf } from "./report.ts";
import type { AuditRequest } from "./request.ts";
import { RULES } from "./rules.ts";
import { Sections } from "./sections.ts";

const BATCH_SIZE = 1024;

/** What is wanted of an audit. */
interface Asked {
  request: AuditRequest;
  /** Equal for the calls that share one audit, whichever code they ask for. */
  key: string;
  /** Findings with examples, their occurrences in `page`, or all that the HTML report needs. */
  form: "findings" | "occurrences" | "full";
  page: PageToFill<Occurrence> & { entries: Occurrence[] };
  hasCursor: boolean;
}

/** Warns of each named code that was not checked, so that zero findings are not read as a pass. */
function warnOfUncheckedCodes({ named, ignored }: AuditRequest, { pages }: AuditPlan, call: Call): void {
  for (const { code, checks } of RULES.filter((rule) => named.includes(rule.code))) {
    const isRun = (kind: string): boolean =>
      kind === "links" ? pages?.checksLinks === true : kind !== "page" || pages !== undefined;
    if (ignored.includes(code)) call.warn(`${code} was not looked for, as it is among the ignored codes.`);
    else if (!Object.keys(checks).some(isRun))
      call.warn(`${code} was not looked for: it needs ${option("check_links")} on a site, or a built folder.`);
  }
}

/** Gives the page the occurrences that it has not had yet, and tells whether any are left. */
async function sendOccurrences(tallies: RuleTally[], { run, sink }: PageToFill<Occurrence>): Promise<boolean> {
  let before = 0;
  for (const { rule, occurrences } of tallies) {
    const rest = occurrences.from(Math.max(run.returned - before, 0));
    before += occurrences.length;
    while (run.returned < before && sink.room > 0) {
      const count = Math.min(BATCH_SIZE, before - run.returned, sink.room);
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
  page: PageToFill<Occurrence>,
  tallies: RuleTally[],
  surveyed: Surveyed<Auditor>,
  call: Call,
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
  return (await sendOccurrences(tallies, page)) && surveyed.isFinished;
}

export async function runAudit(
  { request, key, form, page, hasCursor }: Asked,
  services: AuditServices & { sessions: Sessions },
  call: Call,
): Promise<{ data: AuditReport | FullReport; coverage: Coverage; hasMore: boolean }> {
  const { target, code, ignored } = request;
  const sources = await sourcesFor(request, services, call);
  const surveyed = await survey(services.sessions, call, {
    key,
    refresh: true,
    pinnedSince: hasCursor ? page.run.startedAt : undefined,
    create: () => new Auditor({ ...sources, ignored, sections: form === "full" ? new Sections() : undefined }),
  });

  const { plan } = surveyed.surveyor;
  const audited = surveyed.surveyor.audited();
  const complete = surveyed.coverage.complete && (audited.pages?.coverage.complete ?? true);
  const coverage = { ...surveyed.coverage, ...audited.pages?.coverage, complete };
  for (const warning of audited.pages?.warnings ?? []) call.warn(warning);
  if (target.url === STANDARD_INPUT && coverage.sitemaps_failed > 0 && coverage.sitemaps_read > 0) {
    call.warn("The children of an index on standard input are looked for in the current folder.");
  }
  warnOfUncheckedCodes(request, plan, call);
  if (plan.scope.foreignWarning) call.warnFirst(plan.scope.foreignWarning);

  const tallies = audited.findings.tallies().filter(({ rule }) => !code || rule.code === code);
  const hasMore = form === "occurrences" && (await fill(page, tallies, surveyed, call));
  // Every audit reads the site again, so a finished one is kept only while a cursor needs it.
  if (surveyed.isFinished && !hasMore) services.sessions.drop(key);
  const report = reportOf(audited, form === "occurrences" ? page.entries : undefined);
  if (form !== "full") return { data: report, coverage, hasMore };
  const isComplete = complete && !call.isIncomplete;
  const warnings = [...call.warnings].map((warning) => worded(warning, call.wording));
  return { data: { ...report, tallies, plan, isComplete, warnings }, coverage, hasMore };
}
