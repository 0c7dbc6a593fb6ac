// Checks of what pages say in their markup. The faults are gathered as each page is read.

import type { Source } from "../../schemas/audit.ts";
import type { SiteGraph } from "../pages/graph.ts";
import type { MarkupCode } from "../pages/markup-faults.ts";
import type { Mentions } from "../pages/mentions.ts";
import type { Checks } from "../subjects.ts";
import type { Fault } from "./faults.ts";

/** A holder is a page, a style sheet or the name of a sitemap. */
export function sourcesOf(mentions: Mentions<{ address: string } | string>, { naming }: SiteGraph): Source[] {
  return Array.from(mentions.places(), ({ holder, line, label }) => ({
    page: typeof holder === "string" ? holder : naming.sourceOf(holder.address),
    line: line || undefined,
    text: label,
  }));
}

export function* markupFaults(graph: SiteGraph, code: MarkupCode): Generator<Fault> {
  for (const { detail, mentions } of graph.faults.of(code))
    yield { url: graph.naming.shown(mentions.url), detail, sources: sourcesOf(mentions, graph) };
}

export const linkInvalid: Checks = { markup: ({ graph }) => markupFaults(graph, "link_invalid") };
export const mixedContent: Checks = { markup: ({ graph }) => markupFaults(graph, "mixed_content") };
export const jsonLdInvalid: Checks = { markup: ({ graph }) => markupFaults(graph, "json_ld_invalid") };
export const linkToDevelopment: Checks = { links: ({ graph }) => markupFaults(graph, "link_to_development") };
