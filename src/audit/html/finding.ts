// One code's part of the report: what it means, where it is commonest, and its occurrences.

import { counted } from "../../base/counted.ts";
import { shortened } from "../../base/urls.ts";
import type { Example } from "../../schemas/audit.ts";
import type { RuleTally } from "../findings.ts";
import { nameOfPlace } from "../wording.ts";
import { html, type Markup } from "./markup.ts";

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
    blocks.push(
      block(
        occurrences
          .from(from)
          .take(Math.min(to, listed) - from)
          .toArray(),
        from + 1,
        listed <= PER_BLOCK,
      ),
    );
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
