// The audit as one page for people. It has no script and loads nothing, so it can be mailed, searched and printed.

import { counted } from "../../base/counted.ts";
import { MAX_WARNINGS } from "../../base/limits.ts";
import type { AuditReport } from "../../schemas/audit.ts";
import type { AuditPlan } from "../auditor.ts";
import type { RuleTally } from "../findings.ts";
import { findingSection } from "./finding.ts";
import { html, type Markup } from "./markup.ts";
import { picture } from "./picture.ts";
import { STYLE } from "./style.ts";

export interface FullReport extends AuditReport {
  tallies: RuleTally[];
  plan: AuditPlan;
  isComplete: boolean;
  warnings: string[];
}

function verdict({ summary: { errors, warnings }, isComplete }: FullReport): Markup {
  const doubt = !isComplete && " The audit is incomplete, so there may be more.";
  if (errors > 0) return html`<p class="verdict error">The site has errors that need fixing.${doubt}</p>`;
  if (!isComplete) return html`<p class="verdict warning">No errors were found, but the audit is incomplete.</p>`;
  return html`<p class="verdict sound">${warnings > 0 ? "No errors were found, only warnings." : "No faults were found."}</p>`;
}

function totals({ summary: { errors, warnings, sitemaps, urls }, pages_checked }: FullReport): Markup {
  const total = (label: string, count: number, kind = ""): Markup =>
    html`<div><b class="${count > 0 && kind}">${count}</b> ${label}</div>`;
  return html`<div class="totals">${total("Errors", errors, "error")}${total("Warnings", warnings, "warning")}
${total("Sitemaps", sitemaps)}${total("Listed URLs", urls)}${pages_checked !== undefined && total("Pages checked", pages_checked)}</div>`;
}

function notes({ warnings, pages_checked, plan: { ignored } }: FullReport): Markup | false {
  const all = [
    ...(pages_checked === undefined ? ["Only sitemaps were checked, not the pages or their links."] : []),
    ...(ignored.length > 0 ? [`Left out on request: ${ignored.join(", ")}.`] : []),
    ...warnings.slice(0, MAX_WARNINGS),
    ...(warnings.length > MAX_WARNINGS ? [`And ${counted(warnings.length - MAX_WARNINGS, "more note")}.`] : []),
  ];
  return all.length > 0 && html`<ul class="faint">${all.map((note) => html`<li>${note}</li>`)}</ul>`;
}

function contents(tallies: RuleTally[]): Markup | false {
  const row = ({ rule: { code, severity, message }, count }: RuleTally): Markup =>
    html`<tr><td class="word ${severity}">${severity}</td><td><a href="#${code}">${message}</a></td><td class="number">${count}</td></tr>`;
  return tallies.length > 0 && html`<h2>What was found</h2><table>${tallies.map(row)}</table>`;
}

export function htmlOf(report: FullReport): string {
  const { plan, tallies } = report;
  const { seed, isLocal, localOrigin } = plan.scope;
  const site = (isLocal ? (localOrigin ?? seed) : seed).replace(/^https?:\/\/|\/$/g, "");
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="robots" content="noindex"><title>Audit of ${site}</title><style>${STYLE}</style></head>
<body><h1>Audit of ${site}</h1>
<p class="faint">${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC · ${isLocal && site !== seed && `${seed} · `}Sitemap Scout</p>
${verdict(report)}${totals(report)}${notes(report)}
${contents(tallies)}
${picture(plan, tallies)}
${tallies.length > 0 && html`<h2>Findings</h2>`}
${tallies.map(findingSection)}</body></html>
`.text;
}
