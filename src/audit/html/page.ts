// The audit as one page for people. It has no script and loads nothing, so it can be mailed, searched and printed.
import { counted } from "../../base/counted.ts";
import { MAX_WARNINGS } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import type { AuditReport, Example, Severity } from "../../schemas/audit.ts";
import type { AuditPlan } from "../auditor.ts";
import { nameOfPlace } from "../checks/faults.ts";
import type { RuleTally } from "../findings.ts";
import { directoriesOf, Sections } from "../sections.ts";
import { html, type Markup, STYLE } from "./markup.ts";

const SHOWN = 10;
/** The others stand in folded blocks of plain text, which a browser neither lays out nor hides from its search. */
const PER_BLOCK = 1000;
const MOST_LISTED = 100_000;
const FILES_NAMED = 3;
/** Characters of a detail, which may name many pages. */
const LONGEST_UNFOLDED = 400;

function item({ url, detail, ...place }: Example): Markup {
  const target = /^https?:\/\//i.test(url ?? "")
    ? html`<a href="${url}" rel="noreferrer">${url}</a>`
    : url && html`<span>${url}</span>`;
  const reason =
    detail.length > LONGEST_UNFOLDED
      ? html`<details><summary>${shortened(detail, LONGEST_UNFOLDED / 2)}</summary>${detail}</details>`
      : html`<span>${detail}</span>`;
  return html`<li>${target}<span class="place">${nameOfPlace(place)}</span>${reason}</li>`;
}

function block(examples: Example[], first: number, isOnly: boolean): Markup {
  const lines = examples.map(
    ({ url, detail, ...place }) => `${url ? `${url}\n  ` : ""}${nameOfPlace(place)}\n  ${detail}\n`,
  );
  const text = html`<pre>${lines.join("")}</pre>`;
  return isOnly ? text : html`<details><summary>${first} to ${first + examples.length - 1}</summary>${text}</details>`;
}

function others({ occurrences, rule }: RuleTally): Markup | undefined {
  const listed = Math.min(occurrences.length, MOST_LISTED);
  if (listed <= SHOWN) return undefined;
  const blocks: Markup[] = [];
  for (let from = SHOWN, to = PER_BLOCK; from < listed; from = to, to += PER_BLOCK) {
    const examples = occurrences.from(from).take(Math.min(to, listed) - from);
    blocks.push(block([...examples], from + 1, listed <= PER_BLOCK));
  }
  const unlisted = occurrences.length - listed;
  return html`<details><summary>Show ${listed - SHOWN} more</summary>${blocks}</details>
<p class="on-paper faint">And ${listed - SHOWN} more, in the HTML file.</p>
${unlisted > 0 && html`<p>The last ${unlisted} are left out. The audit lists them with <code>--code ${rule.code} --format csv</code>.</p>`}`;
}

/** Many faults in few files mostly have one cause. */
function commonestFiles({ occurrences }: RuleTally): Markup | undefined {
  if (occurrences.length <= SHOWN) return undefined;
  const files = new Map<string, number>();
  for (const { sitemap } of occurrences.from(0)) files.set(sitemap, (files.get(sitemap) ?? 0) + 1);
  const most = [...files].sort(([, a], [, b]) => b - a).slice(0, FILES_NAMED);
  if (files.size === 1) return html`<p class="faint">All are in ${most[0][0]}.</p>`;
  const named = most.map(([file, count], i) => html`${i > 0 && ", "}${file} (${count})`);
  return html`<p class="faint">In ${counted(files.size, "file")}${most[0][1] > 1 && html`${files.size > FILES_NAMED ? ", most of all" : ":"} ${named}`}.</p>`;
}

/** One code's part of the report: what it means, where it is commonest, and its occurrences. */
export function findingSection(tally: RuleTally): Markup {
  const { rule, count, occurrences } = tally;
  return html`<section id="${rule.code}">
<header class="${rule.severity}"><h3>${rule.message}</h3>
<p>${count} ${rule.severity}${count !== 1 && "s"} · <code>${rule.code}</code></p>
<p class="fix"><b>Fix:</b> ${rule.fix}</p></header>
${commonestFiles(tally)}<ol>${occurrences.from(0).take(SHOWN).map(item).toArray()}</ol>${others(tally)}
</section>
`;
}

const MOST_SECTIONS = 12;

/** The listed URLs and the pages that were found besides. */
function sectionsOf({ sections = new Sections(), pages }: AuditPlan): ReturnType<Sections["largest"]> {
  for (const { address, traits, listing } of pages?.graph.targets.values() ?? []) {
    if (traits?.isHtml && !listing) sections.add(address);
  }
  return sections.largest(MOST_SECTIONS);
}

/** The site's sections as bars, with the faults that lie in each. */
export function picture(plan: AuditPlan, tallies: RuleTally[]): Markup | undefined {
  const rows = sectionsOf(plan).map((section) => ({ ...section, error: 0, warning: 0 }));
  if (rows.length === 0) return undefined;
  const byPath = new Map(rows.map((row) => [row.path, row]));
  const graph = plan.pages?.graph;
  const read = graph?.targets.values().filter(({ traits }) => traits?.isHtml) ?? [];
  const addresses = new Map([...read].map(({ address }) => [graph?.naming.sourceOf(address), address]));
  for (const { rule, occurrences } of tallies) {
    for (const { sitemap, url } of occurrences.from(0)) {
      // A bad link lies in the page that holds it, and any other fault at its own URL.
      const address = (rule.code !== "page_not_listed" && addresses.get(sitemap)) || url || "";
      const row = byPath.get(directoriesOf(address).findLast((directory) => byPath.has(directory)) ?? "");
      if (row && address) row[rule.severity]++;
    }
  }
  const largest = Math.max(...rows.map(({ pages }) => pages));
  const cell = (count: number, severity: Severity): Markup =>
    html`<td class="number ${count > 0 ? severity : "faint"}">${count || "–"}</td>`;
  const lines = rows.map(
    ({ name, pages, error, warning }) =>
      html`<tr><td>${name}<span class="bar" style="width:${((100 * pages) / largest).toFixed(1)}%"></span></td>
<td class="number">${pages}</td>${cell(error, "error")}${cell(warning, "warning")}</tr>`,
  );
  return html`<h2>Sections of the site</h2>
<table><tr><th>Section</th><th class="number">Pages</th><th class="number">Errors</th><th class="number">Warnings</th></tr>${lines}</table>`;
}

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
