// The site's sections as bars, with the faults that lie in each.
import type { Severity } from "../../schemas/audit.ts";
import type { AuditPlan } from "../auditor.ts";
import type { RuleTally } from "../findings.ts";
import { directoriesOf, Sections } from "../sections.ts";
import { html, type Markup } from "./markup.ts";

const MOST_SECTIONS = 12;

/** The listed URLs and the pages that were found besides. */
function sectionsOf({ sections = new Sections(), pages }: AuditPlan): ReturnType<Sections["largest"]> {
  for (const { address, traits, listing } of pages?.graph.targets.values() ?? []) {
    if (traits?.isHtml && !listing) sections.add(address);
  }
  return sections.largest(MOST_SECTIONS);
}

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
