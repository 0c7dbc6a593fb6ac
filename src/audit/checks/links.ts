import { counted } from "../../base/counted.ts";
import { pathEndOf, shortened } from "../../base/urls.ts";
import { isNamedNotFound } from "../../content/facts/not-found.ts";
import type { Place } from "../../schemas/audit.ts";
import { hostedKeyOf, isIndexable, isLaterPageOfList, originalOf } from "../pages/editions.ts";
import type { LinkingPage, LinkTarget, Mentions, SiteGraph } from "../pages/graph.ts";
import type { Checks } from "../subjects.ts";
import { type Fault, nameOfPlace } from "./faults.ts";

const PLACES_IN_EXAMPLE = 4;

function placesOf({ first }: Mentions, { naming }: SiteGraph): Place[] {
  const nameOf = (holder: LinkingPage): string =>
    typeof holder === "string" ? holder : naming.sourceOf(holder.address);
  return first.map(({ holder, line }) => ({ sitemap: nameOf(holder), line: line || undefined }));
}

/** One fault for an address, however many pages name it. */
function faultAt(mentions: Mentions, cause: string, graph: SiteGraph, fragment = ""): Fault {
  const [place, ...others] = placesOf(mentions, graph);
  const detailNaming = (places: Place[]): string => {
    const unnamed = mentions.count - 1 - places.length;
    const rest = unnamed > 0 ? ` and in ${counted(unnamed, "other page")}` : "";
    const names = places.map(({ sitemap, line }) => nameOfPlace({ sitemap: shortened(sitemap), line }));
    return places.length > 0 ? `${cause}. Also at ${names.join(", ")}${rest}` : cause;
  };
  const url = graph.naming.shown(mentions.url) + fragment;
  return { ...place, url, detail: detailNaming(others.slice(0, PLACES_IN_EXAMPLE)), fullDetail: detailNaming(others) };
}

/** An error page's own links to its address and its translations, which generators write but never publish. */
function isErrorPageItself({ address, users }: LinkTarget): boolean {
  const isErrorPage = (holder: LinkingPage): boolean => typeof holder !== "string" && isNamedNotFound(holder.address);
  return isNamedNotFound(address) && (users?.first.every(({ holder }) => isErrorPage(holder)) ?? false);
}

export const linkBroken: Checks = {
  *links({ graph }) {
    for (const target of graph.targets.values()) {
      if (!target.users || isErrorPageItself(target)) continue;
      const sign = !isNamedNotFound(target.address) && graph.endOf(target).traits?.notFoundBy;
      const cause = graph.failureOf(target) ?? (sign && `It loads, but ${sign}`);
      if (cause) yield faultAt(target.users, cause, graph);
    }
  },
};

export const anchorBroken: Checks = {
  *links({ graph }) {
    for (const target of graph.targets.values()) {
      // A redirect's own fragment takes the place of the link's.
      if (!target.fragments || (target.answer?.kind === "redirect" && target.answer.to.includes("#"))) continue;
      const { anchors, notFoundBy } = graph.endOf(target).traits ?? {};
      if (!anchors || notFoundBy) continue;
      for (const [fragment, mentions] of target.fragments) {
        if (!anchors.has(fragment)) yield faultAt(mentions, "No element there has that id", graph, `#${fragment}`);
      }
    }
  },
};

/** The pages that a link to this target brings a crawler to, by their keys. */
function reachedBy(target: LinkTarget, graph: SiteGraph): string[] {
  const end = graph.endOf(target);
  return [end.address, originalOf(end, graph)].map(hostedKeyOf);
}

export const pageNotListed: Checks = {
  *links({ graph, knowsAllListed, isInScope, isOpenToSearch }) {
    // Sitemaps that were built for another host have a finding of their own.
    if (!knowsAllListed || !graph.listed.some(({ address }) => graph.naming.isOwn(address))) return;
    // What a listed URL redirects to, or names as canonical, has a finding already.
    const known = new Set(graph.listed.flatMap((listed) => reachedBy(listed, graph)));
    for (const target of graph.targets.values()) {
      const page = graph.endOf(target);
      if (!target.linkers || !isInScope(page.address) || !isIndexable(page, graph)) continue;
      const key = hostedKeyOf(page.address);
      const link = page === target ? target.linkers.url : page.url;
      // A folder gives one file for any query.
      const url = page.address.includes("?") ? link : link.slice(0, pathEndOf(link));
      if (known.has(key) || isLaterPageOfList(page, graph) || !isOpenToSearch(url)) continue;
      known.add(key);
      const [place] = placesOf(target.linkers, graph);
      yield { ...place, url: graph.naming.shown(url), detail: "It is linked here, but no sitemap lists it" };
    }
  },
};

export const orphanPage: Checks = {
  *links({ graph, home, knowsAllLinks, isInScope }) {
    if (!knowsAllLinks) return;
    const linked = new Set(reachedBy(home, graph));
    for (const target of graph.targets.values()) {
      const linkers = target.linkers?.first.map(({ holder }) => hostedKeyOf((holder as LinkTarget).address));
      if (!linkers) continue;
      for (const key of reachedBy(target, graph)) if (linkers.some((linker) => linker !== key)) linked.add(key);
    }
    for (const { address, traits, listing } of graph.listed) {
      if (!traits?.isHtml || traits.notFoundBy || !isInScope(address) || linked.has(hostedKeyOf(address))) continue;
      yield { ...listing?.place, detail: "No other page links to it" };
    }
  },
};
