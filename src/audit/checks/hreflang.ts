// Checks of hreflang links. https://developers.google.com/search/docs/specialty/international/localized-versions

import type { DetailElement } from "../../sitemaps/parse/details.ts";
import { pageKeyOf } from "../../urls/names.ts";
import type { Entry } from "../entry-reader.ts";
import { problemWithTag } from "../language-tags.ts";
import { isIndexable } from "../pages/copies.ts";
import type { LinkTarget, SiteGraph } from "../pages/graph.ts";
import type { Checks } from "../subjects.ts";
import { comparable } from "../values.ts";
import { faultsOf, nameOfPlace, quoted } from "./faults.ts";
import { markupFaults } from "./markup.ts";

function problemWithLink({ attributes }: DetailElement, url: string | undefined): string | undefined {
  const [tag, href] = [attributes.get("hreflang") ?? "", attributes.get("href")];
  const problem = problemWithTag(tag.toLowerCase());
  if (problem) return `${quoted(tag)} ${problem}`;
  const rel = attributes.get("rel") ?? "";
  if (rel !== "alternate" && !/(?:^|\s)alternate(?:\s|$)/i.test(rel)) return 'The link lacks rel="alternate"';
  if (!href) return `The link for ${quoted(tag)} has no href`;
  return url ? undefined : `${quoted(href)} is not an absolute URL`;
}

export const invalidHreflang: Checks = {
  entry({ layout: { links }, alternates }) {
    if (links.length === 0) return undefined;
    const firstUrls = new Map<string, string | undefined>();
    return faultsOf(links, (link, i) => {
      const tag = link.attributes.get("hreflang") ?? "";
      const isAmbiguous = firstUrls.getOrInsert(tag.toLowerCase(), alternates[i]) !== alternates[i];
      return problemWithLink(link, alternates[i]) ?? (isAmbiguous && `${quoted(tag)} is given to two different pages`);
    });
  },
  markup: ({ graph }) => markupFaults(graph, "invalid_hreflang"),
};

function namesItself({ url, alternates }: Entry): boolean {
  // A link without a proper URL may be meant as the page's own, and is invalid_hreflang.
  return alternates.some((alternate) => !alternate || comparable(alternate) === comparable(url));
}

/** Whether the HTML of `page` has `other` among its alternates. */
export function namesAsAlternate(page: LinkTarget, other: LinkTarget, graph: SiteGraph): boolean {
  const alternates = page.traits?.alternates ?? [];
  if (alternates.some((url) => graph.endOf(graph.at(url)) === other)) return true;
  return alternates.some((url) => pageKeyOf(graph.at(url).address) === pageKeyOf(other.address));
}

export const hreflangNoSelf: Checks = {
  entry: (entry) =>
    entry.alternates.length === 0 || namesItself(entry)
      ? undefined
      : { detail: "None of its alternates is the page itself" },
  page({ page, graph }) {
    if (!page.traits?.alternates.length || !isIndexable(page, graph) || namesAsAlternate(page, page, graph))
      return undefined;
    return { detail: "None of the alternates in its HTML is the page itself" };
  },
};

export const hreflangNotReturned: Checks = {
  *page({ page, graph }) {
    if (!page.traits?.alternates.length || !isIndexable(page, graph)) return;
    for (const other of new Set(page.traits.alternates.map((url) => graph.endOf(graph.at(url))))) {
      const { traits, listing, url } = other;
      if (other === page || !traits?.isHtml || traits.notFoundBy || traits.needsScripts) continue;
      // An entry with alternates may link back in place of the HTML.
      if (listing?.family !== undefined || namesAsAlternate(other, page, graph)) continue;
      yield { detail: `Its alternate ${graph.naming.shown(url)} does not link back in its HTML` };
    }
  },
  *site({ inventory: { links, register }, isWhole }) {
    for (const { from, to } of links.oneWay()) {
      // A page that no sitemap lists may link back in its HTML, and a missing file may hold a page's alternates.
      if (!(isWhole ? register.isListed(to) : register.hasAlternates(to))) continue;
      const alternate = register.placeOf(to);
      const name = alternate.url ? `${alternate.url} (${nameOfPlace(alternate)})` : `at ${nameOfPlace(alternate)}`;
      yield { ...register.placeOf(from), detail: `Its alternate ${name} does not link back` };
    }
  },
};
