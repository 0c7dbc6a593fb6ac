// The audit's answer, and how it is kept small.

import { sizeAsJson } from "../base/limits.ts";
import { shortened } from "../base/urls.ts";
import type { AuditReport, Example, Finding, Occurrence, Severity } from "../schemas/audit.ts";
import type { Audited, AuditPlan } from "./auditor.ts";
import type { BaselineCounts } from "./baseline.ts";
import type { RuleTally } from "./findings.ts";

/** Leaves room for the envelope and its warnings within 20 KB. */
const MAX_BYTES = 15_000;
const LONGEST_TEXT = 400;

/** Only a command has a baseline. */
export interface CommandReport extends AuditReport {
  baseline?: BaselineCounts;
}

/** For the formats that show every occurrence. */
export interface FullReport extends CommandReport {
  tallies: RuleTally[];
  plan: AuditPlan;
  isComplete: boolean;
  warnings: string[];
}

function clipped({ examples, ...finding }: Finding, length: number): Finding {
  const clip = ({ sitemap, line, column, url, detail }: Example): Example => ({
    sitemap: shortened(sitemap, length),
    ...(line && { line }),
    ...(column && { column }),
    ...(url && { url: shortened(url, length) }),
    detail: shortened(detail, length),
  });
  return { ...finding, examples: examples.map(clip) };
}

/** Every finding keeps one example. Texts are cut only as far as that needs; then the bulkiest lose examples. */
export function fitted(all: Finding[]): Finding[] {
  const barest = all.map((finding) => ({ ...finding, examples: finding.examples.slice(0, 1) }));
  let length = LONGEST_TEXT;
  while (length > 0 && sizeAsJson(barest.map((finding) => clipped(finding, length))) > MAX_BYTES) length >>= 1;
  const findings = all.map((finding) => clipped(finding, length));
  while (sizeAsJson(findings) > MAX_BYTES) {
    const spare = findings.map(({ examples }) => examples).filter((examples) => examples.length > 1);
    if (!spare.sort((a, b) => sizeAsJson(b) - sizeAsJson(a))[0]?.pop()) break;
  }
  return findings;
}

/** With `occurrences`, the findings have no examples. */
export function reportOf({ findings: found, sitemaps, urls, pages }: Audited, occurrences?: Occurrence[]): AuditReport {
  const findings = fitted(found.list().map((finding) => (occurrences ? { ...finding, examples: [] } : finding)));
  const total = (severity: Severity): number =>
    findings.reduce((sum, finding) => sum + (finding.severity === severity ? finding.count : 0), 0);
  return {
    summary: { errors: total("error"), warnings: total("warning"), sitemaps, urls },
    ...(pages && { pages_checked: pages.checked }),
    findings,
    ...(occurrences && { occurrences }),
  };
}
