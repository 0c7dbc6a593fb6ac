// An audit as a compiler would print it, so that editors and CI logs link each example to its line.

import { counted } from "../../base/counted.ts";
import { safeLine } from "../../base/safe-text.ts";
import type { Example, Finding } from "../../schemas/audit.ts";
import type { BaselineCounts } from "../baseline.ts";
import type { CommandReport } from "../report.ts";

function drawExample({ sitemap, line, column, url, detail }: Example, { severity, code }: Finding): string {
  const place = [sitemap, line, column].filter(Boolean).join(":");
  return safeLine(`${place}: ${severity}: ${url ? `${url}: ` : ""}${detail} [${code}]`);
}

function drawFinding(finding: Finding): string[] {
  const { code, count, examples, message, fix } = finding;
  const others = count - examples.length;
  return [
    ...examples.map((example) => drawExample(example, finding)),
    ...(others > 0 ? [`  and ${others.toLocaleString("en")} more: --code ${code} lists them all`] : []),
    `  ${message} ${fix}`,
    "",
  ];
}

export function baselineNoteOf({ file, known, mended, wasWritten }: BaselineCounts): string {
  const findings = counted(known, wasWritten ? "finding" : "known finding");
  const gone = mended
    ? `; ${mended.toLocaleString("en")} now mended${wasWritten ? "" : ", which --update-baseline removes"}`
    : "";
  return safeLine(wasWritten ? `Wrote ${findings} to ${file}${gone}.` : `The baseline leaves out ${findings}${gone}.`);
}

export function summaryOf({ summary, pages_checked, baseline }: CommandReport): string {
  const found = `${counted(summary.errors, "error")} and ${counted(summary.warnings, "warning")}`;
  const read = `${counted(summary.sitemaps, "sitemap")} with ${counted(summary.urls, "URL")}`;
  const pages =
    pages_checked === undefined
      ? ". No page was asked for: give a site --check-pages N or --check-links, or audit a built folder"
      : `; ${counted(pages_checked, "page")} checked`;
  return `${found} in ${read}${pages}.${baseline ? ` ${baselineNoteOf(baseline)}` : ""}`;
}

export function drawAudit(report: CommandReport): string {
  const { findings: all, occurrences } = report;
  const findings = occurrences
    ? all.filter(({ code }) => code === occurrences[0]?.code).map((finding) => ({ ...finding, examples: occurrences }))
    : all;
  return [...findings.flatMap(drawFinding), `${summaryOf(report)}\n`].join("\n");
}
