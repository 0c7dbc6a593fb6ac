// An audit as a compiler would print it, so that editors and CI logs link each example to its line.

import { counted } from "../base/counted.ts";
import { safeLine } from "../base/safe-text.ts";
import type { AuditReport, Example, Finding } from "../schemas/audit.ts";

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

export function drawAudit({ summary, findings: all, occurrences, pages_checked }: AuditReport): string {
  const findings = occurrences
    ? all.filter(({ code }) => code === occurrences[0]?.code).map((finding) => ({ ...finding, examples: occurrences }))
    : all;
  const found = `${counted(summary.errors, "error")} and ${counted(summary.warnings, "warning")}`;
  const read = `${counted(summary.sitemaps, "sitemap")} with ${counted(summary.urls, "URL")}`;
  const pages = pages_checked === undefined ? "" : `; ${counted(pages_checked, "page")} checked`;
  return [...findings.flatMap(drawFinding), `${found} in ${read}${pages}.\n`].join("\n");
}
