// Checks of the titles under which search engines show the listed pages.

import { isIndexable } from "../pages/copies.ts";
import type { LinkTarget, SiteGraph } from "../pages/graph.ts";
import type { Checks } from "../subjects.ts";
import { quoted } from "./faults.ts";
import { namesAsAlternate } from "./hreflang.ts";

/** Scripts that draw a page also give it its title. */
function showsItsTitle(page: LinkTarget, graph: SiteGraph): boolean {
  return !page.traits?.needsScripts && isIndexable(page, graph);
}

function areTranslations(a: LinkTarget, b: LinkTarget, graph: SiteGraph): boolean {
  const family = a.listing?.family;
  return (
    (family !== undefined && family === b.listing?.family) ||
    namesAsAlternate(a, b, graph) ||
    namesAsAlternate(b, a, graph)
  );
}

export const titleMissing: Checks = {
  page: ({ page, graph }) =>
    !page.traits?.documentTitle && showsItsTitle(page, graph)
      ? { detail: "It has no title element, or an empty one" }
      : undefined,
};

export const titleDuplicate: Checks = {
  *markup({ graph }) {
    const titled = graph.listed.filter(({ traits }) => traits?.documentTitle);
    for (const group of Map.groupBy(titled, ({ traits }) => `${traits?.language} ${traits?.documentTitle}`).values()) {
      if (group.length === 1) continue;
      // The order of a sitemap changes from build to build, and must not decide which page is blamed.
      const pages = group
        .filter((page) => showsItsTitle(page, graph))
        .sort((a, b) => a.address.length - b.address.length || (a.address < b.address ? -1 : 1));
      for (const [i, page] of pages.entries()) {
        const first = pages.find((other, j) => j === i || !areTranslations(page, other, graph));
        if (first === page) continue;
        const title = quoted(page.traits?.documentTitle ?? "");
        yield { ...page.listing?.place, detail: `Its title ${title} is also that of ${first?.listing?.url}` };
      }
    }
  },
};
