import { collectNowAndThen } from "../../base/memory.ts";
import { pathEndOf, shortened } from "../../base/urls.ts";
import { isNamedNotFound } from "../../content/facts/not-found.ts";
import { hostedKeyOf, isIndexable, isLaterPageOfList, originalOf } from "../pages/copies.ts";
import type { LinkingPage, LinkTarget, SiteGraph } from "../pages/graph.ts";
import type { Mentions } from "../pages/mentions.ts";
import type { Checks } from "../subjects.ts";
import type { Fault } from "./faults.ts";
import { sourcesOf } from "./markup.ts";

const LONG_CHAIN = 3;

/** One fault for an address, however many pages name it. */
function faultAt(
  target: LinkTarget,
  mentions: Mentions<LinkingPage>,
  detail: string,
  graph: SiteGraph,
  fragment = "",
): Fault {
  const [url, address] = [mentions.url, target.address].map((each) => graph.naming.shown(each) + fragment);
  return { url, address, detail, sources: sourcesOf(mentions, graph) };
}

/** An error page's own links to its address and its translations, which generators write but never publish. */
function isErrorPageItself({ address, users }: LinkTarget): boolean {
  const isErrorPage = (holder: LinkingPage): boolean => typeof holder !== "string" && isNamedNotFound(holder.address);
  return isNamedNotFound(address) && (users?.holders.every(isErrorPage) ?? false);
}

/** Why nobody who names it gets what they want, unless a fault of the address itself has been found. */
function whyDead(target: LinkTarget, graph: SiteGraph): string | undefined {
  if (!target.users || isErrorPageItself(target) || graph.faults.hasErrorFor(target.users.url)) return undefined;
  const sign = !isNamedNotFound(target.address) && graph.endOf(target).traits?.notFoundBy;
  return graph.failureOf(target) ?? (sign ? `It loads, but ${sign}` : undefined);
}

export const canonicalBroken: Checks = {
  *links({ graph }) {
    for (const target of graph.targets.values()) {
      const cause = target.copies && whyDead(target, graph);
      if (!target.copies || !target.users || !cause) continue;
      const fault = faultAt(target, target.copies, cause, graph);
      const copies = new Set(fault.sources?.map(({ page }) => page));
      const others = sourcesOf(target.users, graph).filter(({ page }) => !copies.has(page));
      yield { ...fault, sources: fault.sources?.concat(others) };
    }
  },
};

export const linkBroken: Checks = {
  *links({ graph, looksFor }) {
    for (const target of graph.targets.values()) {
      const { users, loaders, copies } = target;
      const cause = whyDead(target, graph);
      if (users && cause) {
        const isCanonicalFault = copies && (looksFor("canonical_broken") || copies.count === users.count);
        if (!isCanonicalFault) yield faultAt(target, users, cause, graph);
      } else if (loaders) {
        const { answer, traits } = graph.endOf(target);
        if (traits?.isWebPage || answer?.kind === "shell")
          yield faultAt(target, loaders, "It answers with a web page in place of the file", graph);
      }
    }
  },
};

export const redirectChain: Checks = {
  *links({ graph }) {
    for (const target of graph.targets.values()) {
      const hops = graph.hopsFrom(target);
      if (!target.users || hops < LONG_CHAIN || whyDead(target, graph)) continue;
      const end = shortened(graph.naming.shown(graph.endOf(target).url));
      yield faultAt(target, target.users, `It passes through ${hops} redirects to ${end}`, graph);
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
        if (!anchors.has(fragment))
          yield faultAt(target, mentions, "No element there has that id", graph, `#${fragment}`);
      }
    }
  },
};

/** The pages that a link to this target brings a crawler to, by their keys. */
function reachedBy(target: LinkTarget, graph: SiteGraph): string[] {
  collectNowAndThen();
  const end = graph.endOf(target);
  return [...new Set([end.address, originalOf(end, graph)])].map(hostedKeyOf);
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
      const [{ page: sitemap, line }] = sourcesOf(target.linkers, graph);
      yield { sitemap, line, url: graph.naming.shown(url), detail: "It is linked here, but no sitemap lists it" };
    }
  },
};

export const orphanPage: Checks = {
  *links({ graph, home, knowsAllLinks, isInScope }) {
    if (!knowsAllLinks) return;
    const linked = new Set(reachedBy(home, graph));
    for (const target of graph.targets.values()) {
      const linkers = target.linkers?.holders;
      if (!linkers) continue;
      for (const key of reachedBy(target, graph))
        if (linkers.some(({ address }) => hostedKeyOf(address) !== key)) linked.add(key);
    }
    for (const { address, traits, listing } of graph.listed) {
      if (!traits?.isHtml || traits.notFoundBy || !isInScope(address) || linked.has(hostedKeyOf(address))) continue;
      yield { ...listing?.place, detail: "No other page links to it" };
    }
  },
};
