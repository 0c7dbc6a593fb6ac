// The audit as one page for people. It has no script and loads nothing, so it can be mailed, searched and printed.
import { counted } from "../../base/counted.ts";
import { MAX_WARNINGS } from "../../base/limits.ts";
import { shortened } from "../../base/urls.ts";
import type { Severity, Source } from "../../schemas/audit.ts";
import type { AuditPlan } from "../auditor.ts";
import { MOST_PAGES_OF_A_LINK, nameOfPlace } from "../checks/faults.ts";
import type { RuleTally } from "../findings.ts";
import type { KeptOccurrence } from "../occurrences.ts";
import type { FullReport } from "../report.ts";
import { directoriesOf, Sections } from "../sections.ts";
import { html, type Markup, STYLE } from "./html-markup.ts";
import { baselineNoteOf } from "./text.ts";

const SHOWN = 10;
/** The others stand in folded blocks of plain text, which a browser neither lays out nor hides from its search. */
const PER_BLOCK = 1000;
const MOST_LISTED = 100_000;
const FILES_NAMED = 3;
/** Of the pages that hold a link, so many are shown at once, and so many when they are unfolded. */
const SOURCES = { shown: 3, listed: 1000 };
/** Characters. */
const LONGEST_UNFOLDED = 400;

/** Every file or page in which an occurrence lies. */
function holdersOf({ sitemap, sources }: KeptOccurrence): string[] {
  return sources?.map(({ page }) => page) ?? [sitemap];
}

function lineOf({ page, line, text }: Source): string {
  return `${nameOfPlace({ sitemap: page, line })}${text && `  “${text}”`}`;
}

/** One a line, and a count of those past the limit. */
function linesOf(sources: Source[], most: number): string[] {
  const rest = sources.length - most;
  return [
    ...sources.slice(0, most).map(lineOf),
    ...(rest > 0 ? [`and ${counted(rest, "more page")}, which --format ndjson lists`] : []),
  ];
}

function sourceList(sources: Source[]): Markup {
  const shown = sources
    .slice(0, SOURCES.shown)
    .map(
      ({ page, line, text }) =>
        html`<span><span class="place">${nameOfPlace({ sitemap: page, line })}</span> ${text && html`<q>${text}</q>`}</span>`,
    );
  const rest = sources.slice(SOURCES.shown);
  return html`${shown}${rest.length > 0 && html`<details><summary>And ${counted(rest.length, "more page")}</summary><pre>${linesOf(rest, SOURCES.listed).join("\n")}</pre></details>`}`;
}

function item({ url, detail, sources, ...place }: KeptOccurrence): Markup {
  const target = /^https?:\/\//i.test(url ?? "")
    ? html`<a href="${url}" rel="noreferrer">${url}</a>`
    : url && html`<span>${url}</span>`;
  const spread = sources && sources.length > 1 && html` <b>In ${counted(sources.length, "page")}.</b>`;
  const reason =
    detail.length > LONGEST_UNFOLDED
      ? html`<details><summary>${shortened(detail, LONGEST_UNFOLDED / 2)}</summary>${detail}</details>`
      : html`<span>${detail}${spread && "."}${spread}</span>`;
  return html`<li>${target}${reason}${sources ? sourceList(sources) : html`<span class="place">${nameOfPlace(place)}</span>`}</li>`;
}

function block(occurrences: Iterable<KeptOccurrence>, first: number, isOnly: boolean): Markup {
  const entries = Array.from(occurrences, ({ url, detail, sources, ...place }) => {
    const places = sources ? linesOf(sources, MOST_PAGES_OF_A_LINK) : [nameOfPlace(place)];
    return `${[url, detail, ...places].filter(Boolean).join("\n  ")}\n`;
  });
  const text = html`<pre>${entries.join("")}</pre>`;
  return isOnly ? text : html`<details><summary>${first} to ${first + entries.length - 1}</summary>${text}</details>`;
}

function others({ occurrences, rule }: RuleTally): Markup | undefined {
  const listed = Math.min(occurrences.length, MOST_LISTED);
  if (listed <= SHOWN) return undefined;
  const blocks: Markup[] = [];
  for (let from = SHOWN, to = PER_BLOCK; from < listed; from = to, to += PER_BLOCK) {
    const examples = occurrences.from(from).take(Math.min(to, listed) - from);
    blocks.push(block(examples, from + 1, listed <= PER_BLOCK));
  }
  const unlisted = occurrences.length - listed;
  return html`<details><summary>Show ${listed - SHOWN} more</summary>${blocks}</details>
<p class="on-paper faint">And ${listed - SHOWN} more, in the HTML file.</p>
${unlisted > 0 && html`<p>The last ${unlisted} are left out. The audit lists them with <code>--code ${rule.code} --format csv</code>.</p>`}`;
}

/** Many faults in few files mostly have one cause. */
function commonestFiles({ occurrences }: RuleTally): Markup | undefined {
  const files = new Map<string, number>();
  for (const file of occurrences.from(0).flatMap(holdersOf)) files.set(file, (files.get(file) ?? 0) + 1);
  if (occurrences.length <= SHOWN && files.size <= occurrences.length) return undefined;
  const most = [...files].sort(([, a], [, b]) => b - a).slice(0, FILES_NAMED);
  if (files.size === 1) return html`<p class="faint">All are in ${most[0][0]}.</p>`;
  const isUneven = files.values().some((count) => count < most[0][1]);
  const named = most.map(([file, count], i) => html`${i > 0 && ", "}${file} (${count})`);
  return html`<p class="faint">In ${counted(files.size, "file")}${isUneven && html`${files.size > FILES_NAMED ? ", most of all" : ":"} ${named}`}.</p>`;
}

/** One code's part of the report: what it means, where it is commonest, and its occurrences. */
function findingSection(tally: RuleTally): Markup {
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
  const read = graph?.targets.values().filter(({ traits, isStyleSheet }) => traits?.isHtml || isStyleSheet) ?? [];
  const addresses = new Map([...read].map(({ address }) => [graph?.naming.sourceOf(address), address]));
  for (const { rule, occurrences } of tallies) {
    for (const occurrence of occurrences.from(0)) {
      for (const holder of holdersOf(occurrence)) {
        // A bad link lies in each page that holds it, and any other fault at its own URL.
        const address = (occurrence.sources && addresses.get(holder)) || occurrence.url || "";
        const row = byPath.get(directoriesOf(address).findLast((directory) => byPath.has(directory)) ?? "");
        if (row && address) row[rule.severity]++;
      }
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
<table><tr><th>Section</th><th class="number">Pages</th><th class="number">Errors</th><th class="number">Warnings</th></tr>${lines}</table>
${graph && tallies.length > 0 && html`<p class="faint">Here a link counts once for each page that holds it.</p>`}`;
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

function notes({ warnings, pages_checked, baseline, plan: { ignored } }: FullReport): Markup | false {
  const all = [
    ...(pages_checked === undefined ? ["Only sitemaps were checked, not the pages or their links."] : []),
    ...(ignored.length > 0 ? [`Left out on request: ${ignored.join(", ")}.`] : []),
    ...(baseline ? [baselineNoteOf(baseline)] : []),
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
