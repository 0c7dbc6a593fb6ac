// Words the traps that a crawl has left.

import { shortened } from "../../../base/urls.ts";
import { counted } from "../../../base/words.ts";
import { compilePatterns } from "../../../urls/patterns.ts";
import type { Lead } from "../lead.ts";
import type { Allowance } from "./allowance.ts";
import { patternFor } from "./pattern.ts";
import { templateOf } from "./shapes.ts";

function allowancesOf({ suspicion }: Lead): Allowance[] {
  const { offence, stale } = suspicion ?? {};
  return [offence, stale?.family.allowance, stale?.branch].filter((allowance) => allowance !== undefined);
}

function holderOf(lead: Lead): Allowance | undefined {
  return lead.isTaken ? undefined : allowancesOf(lead).find(({ held }) => held.has(lead));
}

/** One warning for each kind of trap. `stale` are the leads whose pages had no new text. */
export function trapWarnings(leads: Lead[], stale: Set<Lead>): string[] {
  const isInTrap = (lead: Lead): boolean => allowancesOf(lead).some(({ held }) => held.size > 0);
  const trapped = leads.filter(
    (lead) => isInTrap(lead) && (!lead.isTaken || stale.has(lead) || lead.suspicion?.offence),
  );
  // A trap's first pages pass for real ones.
  const templates = new Set(trapped.map(({ url }) => templateOf(url)));
  const real = leads
    .filter((lead) => lead.isTaken && !stale.has(lead) && !templates.has(templateOf(lead.url)))
    .map(({ url }) => url);
  const kindOf = (lead: Lead): string =>
    (holderOf(lead) ?? allowancesOf(lead).find(({ held }) => held.size > 0))?.kind ?? "";
  const warnings: string[] = [];
  let rest = trapped;
  for (let first = rest.find(holderOf); first; first = rest.find(holderOf)) {
    const kind = kindOf(first);
    const pattern = patternFor(
      rest.filter((lead) => kindOf(lead) === kind).map(({ url }) => url),
      real,
    );
    const matches = compilePatterns([pattern]);
    const isCovered = (lead: Lead): boolean => kindOf(lead) === kind || matches(lead.url);
    const left = rest.filter((lead) => holderOf(lead) && isCovered(lead)).length;
    warnings.push(
      `Left "${pattern}" as a trap (${kind}), with ${counted(left, "link")} unread, such as ${shortened(first.url)}. ` +
        "Give that pattern as exclude to skip it, or as include to read on.",
    );
    rest = rest.filter((lead) => !isCovered(lead));
  }
  return warnings;
}
