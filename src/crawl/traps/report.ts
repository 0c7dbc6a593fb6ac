// Words the traps that a crawl has left.

import { counted } from "../../base/counted.ts";
import { shortened } from "../../base/urls.ts";
import { compilePatterns } from "../../urls/patterns.ts";
import type { Lead } from "../links/lead.ts";
import type { Allowance } from "./allowance.ts";
import { patternFor, type Spared } from "./pattern.ts";
import { areaOf, shapeOf, templateOf } from "./shapes.ts";

/** Past this many, traps are no longer told apart by where they are. */
const MAX_PLACES = 5;

/** The allowance that holds back the lead, or others like it. */
function trapOf({ suspicion }: Lead): Allowance | undefined {
  const { heldBy, offence, stale } = suspicion ?? {};
  return [heldBy, offence, stale?.family.allowance, stale?.branch].find((allowance) => allowance?.held.size);
}

function isHeld(lead: Lead): boolean {
  return lead.suspicion?.heldBy?.held.has(lead) ?? false;
}

/** A trap's first pages pass for real ones, so those that lead into it or have its shape are only doubtful. */
function sparedAmong(leads: Lead[], trapped: Lead[], stale: Set<Lead>): Spared {
  const sources = new Map(leads.map(({ url, from }) => [url, from]));
  const waysIn = new Set([...trapped, ...stale].map(({ from }) => from));
  for (const url of waysIn) waysIn.add(sources.get(url) ?? "");
  const shapes = new Set(trapped.map(({ url }) => shapeOf(templateOf(url))));
  const isDoubtful = ({ url, from }: Lead): boolean =>
    from !== "" && (waysIn.has(url) || shapes.has(shapeOf(templateOf(url))));
  const others = leads.filter((lead) => !trapOf(lead) && !stale.has(lead));
  const { real = [], doubtful = [] } = Object.groupBy(others, (lead) => (isDoubtful(lead) ? "doubtful" : "real"));
  return { real: real.map(({ url }) => url), doubtful: doubtful.map(({ url }) => url) };
}

/** `stale` are the leads whose pages had no new text. */
export function trapWarnings(leads: Lead[], stale: Set<Lead>): string[] {
  let rest = leads.filter((lead) => trapOf(lead) && (!lead.isTaken || stale.has(lead) || lead.suspicion?.offence));
  const spared = sparedAmong(leads, rest, stale);
  const warnings: string[] = [];
  for (let first = rest.find(isHeld); first; first = rest.find(isHeld)) {
    const [kind, area] = [trapOf(first)?.kind, areaOf(first.url)];
    const isAlike = (lead: Lead): boolean =>
      trapOf(lead)?.kind === kind && (warnings.length >= MAX_PLACES || areaOf(lead.url) === area);
    const pattern = patternFor(
      rest.filter(isAlike).map(({ url }) => url),
      spared,
    );
    const matches = compilePatterns([pattern]);
    const left = rest.filter((lead) => isHeld(lead) && matches(lead.url)).length;
    warnings.push(
      `Left "${pattern}" as a trap (${kind}), with ${counted(left, "link")} unread, such as ${shortened(first.url)}. ` +
        "Give that pattern as exclude to skip it, or as include to read on.",
    );
    rest = rest.filter((lead) => !isAlike(lead) && !matches(lead.url));
  }
  return warnings;
}
