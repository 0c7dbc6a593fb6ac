// The part of an audit that looks at pages: a sample of them, a whole live site, or a folder.

import type { Call } from "../../base/call.ts";
import { counted } from "../../base/counted.ts";
import { collectNowAndThen } from "../../base/memory.ts";
import { option } from "../../base/message.ts";
import { shortened } from "../../base/urls.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { Roots } from "../../sitemaps/walk/roots.ts";
import type { UrlMatcher } from "../../urls/patterns.ts";
import type { Entry } from "../entry-reader.ts";
import type { Findings } from "../findings.ts";
import type { LinkTarget, SiteGraph } from "./graph.ts";

export interface LinkOptions {
  checksExternal: boolean;
  maxPages: number | undefined;
  /** Neither requested nor judged. */
  exclude?: UrlMatcher;
  /** Read on, even where they look like a trap. */
  include?: UrlMatcher;
}

export interface PagesJudged {
  /** Pages that got a verdict. */
  checked: number;
  coverage: Partial<Coverage> & { complete: boolean };
  warnings: string[];
}

export interface PageAudit {
  readonly graph: SiteGraph;
  readonly checksLinks: boolean;
  /** Rough memory held. */
  readonly bytes: number;
  /** Sees each entry of a page. `isNew` unless its URL was listed before. */
  offer(entry: Entry, isNew: boolean): void;
  /** After the last sitemap. Throws at the deadline, and carries on when it is called again. */
  run(call: Call, roots: Roots): Promise<void>;
  /** Shows what is known by now to the rules. `hasAllSitemaps`: the site has sitemaps, and every one was read. */
  judge(findings: Findings, hasAllSitemaps: boolean): PagesJudged;
}

/** Lists an entry's page, and asks that its alternates load. */
export function addEntry(graph: SiteGraph, { url, place, alternates, layout }: Entry): LinkTarget {
  const page = graph.list(url, place);
  for (const [i, alternate] of alternates.entries()) {
    if (alternate && alternate !== url) graph.use(alternate, place.sitemap, layout.links[i]);
  }
  if (page.listing && alternates.length > 0) page.listing.family ??= Bun.hash.xxHash32(alternates.toSorted().join());
  return page;
}

/** Shows the listed pages to the rules, and the markup of all that were read. */
export function judgePages(graph: SiteGraph, findings: Findings): void {
  for (const page of graph.listed) {
    collectNowAndThen();
    if (page.answer && page.listing) findings.examine("page", { ...page.listing, page, graph });
  }
  findings.examine("markup", { place: { sitemap: "" }, graph });
}

/** The HTML pages that were read, and the other listed URLs that got a verdict. */
export function pagesChecked({ targets }: SiteGraph): number {
  const hasVerdict = ({ answer }: LinkTarget): boolean =>
    answer?.kind === "loaded" || answer?.kind === "redirect" || answer?.kind === "broken";
  return targets
    .values()
    .filter((target) => target.traits?.isHtml || (target.listing && hasVerdict(target)))
    .toArray().length;
}

/** One warning for each cause that kept these targets from a verdict. `noun` is like "page". */
export function unjudgedWarnings(targets: Iterable<LinkTarget>, noun: string, graph: SiteGraph): string[] {
  const causeOf = ({ answer }: LinkTarget): string => (answer?.kind === "unjudged" ? answer.cause : "");
  return [...Map.groupBy(targets, causeOf)]
    .filter(([cause]) => cause !== "")
    .map(
      ([cause, group]) =>
        `${counted(group.length, noun)} got no verdict, such as ${shortened(graph.naming.shown(group[0].url))}. ${cause}.`,
    );
}

export function elsewhereWarning(urls: number): string {
  return `No request was made for ${counted(urls, "listed URL")} on other hosts. If this is a staging server, give ${option("stands_for")}.`;
}

export const NO_ORPHANS_SOUGHT =
  "Orphans were not looked for, as the pages that exclude leaves unread may link to them.";
