// Runs an audit, and makes of its findings the answer that was asked for.

import type { Call } from "../base/call.ts";
import { option, worded } from "../base/message.ts";
import type { Occurrence } from "../schemas/audit.ts";
import type { Coverage } from "../schemas/meta.ts";
import { STANDARD_INPUT } from "../sitemaps/walk/local-files.ts";
import type { PageToFill } from "../urls/paging.ts";
import type { Sessions } from "../urls/sessions.ts";
import { type Surveyed, survey } from "../urls/survey.ts";
import { Auditor, type AuditPlan } from "./auditor.ts";
import { MOST_PAGES_OF_A_LINK } from "./checks/faults.ts";
import { type RuleTally, withPagesNamed } from "./findings.ts";
import { type AuditServices, sourcesFor } from "./plan.ts";
import { type CommandReport, type FullReport, reportOf } from "./report.ts";
import type { AuditRequest } from "./request.ts";
import { RULES, type Rule } from "./rules.ts";
import { Sections } from "./sections.ts";

/** Occurrences and their sources, together. */
const BATCH_SIZE = 1024;

/** What is wanted of an audit. */
interface Asked {
  request: AuditRequest;
  /** Equal for the calls that share one audit, whichever code they ask for. */
  key: string;
  /** Findings with examples, their occurrences in `page`, or all that a report with every occurrence needs. */
  form: "findings" | "occurrences" | "full";
  page: PageToFill<Occurrence> & { entries: Occurrence[] };
  hasCursor: boolean;
}

/** Whether the audit reads what any of a rule's checks needs. */
function canCheck({ checks }: Rule, { pages }: AuditPlan): boolean {
  const isRead = { links: pages?.checksLinks === true, page: pages !== undefined, markup: pages !== undefined };
  return Object.keys(checks).some((kind) => isRead[kind as keyof typeof isRead] ?? true);
}

/** Warns of each named code that was not checked, so that zero findings are not read as a pass. */
function warnOfUncheckedCodes({ named, ignored }: AuditRequest, plan: AuditPlan, call: Call): void {
  for (const rule of RULES.filter(({ code }) => named.includes(code))) {
    if (ignored.includes(rule.code)) call.warn(`${rule.code} was not looked for, as it is among the ignored codes.`);
    else if (!canCheck(rule, plan))
      call.warn(`${rule.code} was not looked for: it needs ${option("check_links")} on a site, or a built folder.`);
  }
}

/** Gives the page the occurrences that it has not had yet, and tells whether any are left. */
async function sendOccurrences(
  tallies: RuleTally[],
  { run, sink, hasSizeLimit }: PageToFill<Occurrence>,
): Promise<boolean> {
  let before = 0;
  for (const { rule, occurrences } of tallies) {
    const rest = occurrences.from(Math.max(run.returned - before, 0));
    before += occurrences.length;
    while (run.returned < before && sink.room > 0) {
      const rows: Occurrence[] = [];
      for (let size = 0; size < BATCH_SIZE && rows.length < Math.min(before - run.returned, sink.room); ) {
        const row = { code: rule.code, severity: rule.severity, ...withPagesNamed(rest.next().value) };
        if (hasSizeLimit) row.sources?.splice(MOST_PAGES_OF_A_LINK);
        size += 1 + (row.sources?.length ?? 0);
        rows.push(row);
      }
      const { length } = rows;
      const taken = await sink.take({ length, entries: (from, to) => rows.slice(from, to), lines: () => "" }, length);
      run.returned += taken;
      if (taken < length) return true;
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
): Promise<{ data: CommandReport | FullReport; coverage: Coverage; hasMore: boolean }> {
  const { target, code, ignored, baseline } = request;
  const sources = await sourcesFor(request, services, call);
  const surveyed = await survey(services.sessions, call, {
    key,
    refresh: true,
    pinnedSince: hasCursor ? page.run.startedAt : undefined,
    create: () =>
      new Auditor({ ...sources, ignored, baseline, sections: form === "full" ? new Sections() : undefined }),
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
  const isComplete = complete && !call.isIncomplete;
  const sought = RULES.filter((rule) => !ignored.includes(rule.code) && canCheck(rule, plan)).map((rule) => rule.code);
  const report = {
    ...reportOf(audited, form === "occurrences" ? page.entries : undefined),
    ...(baseline && { baseline: baseline.conclude(sought, isComplete) }),
  };
  if (form !== "full") return { data: report, coverage, hasMore };
  const warnings = [...call.warnings].map((warning) => worded(warning, call.wording));
  return { data: { ...report, tallies, plan, isComplete, warnings }, coverage, hasMore };
}
