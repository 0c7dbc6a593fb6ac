// Tells which addresses are only other ways to reach a page, and so need no link and no entry of their own.

import { pathEndOf } from "../../base/urls.ts";
import { pageKeyOf } from "../../urls/names.ts";
import type { LinkTarget, SiteGraph } from "./graph.ts";

const PAGE_NUMBER = /\/page[-_/]?\d+(?:\/|\.html?)?(?:\?|$)|[?&](?:page|paged|offset|start)=\d/i;
const FINAL_NUMBER = /\d{1,3}\/?$/;

/** Static hosts also serve a page with or without its `.html`. */
export function hostedKeyOf(address: string): string {
  return pageKeyOf(address).replace(/^([^?]*)\.html?(?=\?|$)/i, "$1");
}

function hasTitleOf({ traits }: LinkTarget, other: LinkTarget | undefined): boolean {
  return other?.traits !== undefined && other.traits.title === traits?.title;
}

/** The address of the page of which this is a copy: its canonical one, or the one without a query if both have one title. */
export function originalOf(page: LinkTarget, graph: SiteGraph): string {
  const canonical = page.traits?.canonicals[0];
  if (canonical) return graph.naming.addressOf(canonical);
  const plain = page.address.slice(0, pathEndOf(page.address));
  return hasTitleOf(page, graph.targets.get(plain)) ? plain : page.address;
}

/** Like `/blog/page/2/`, or `/blog/2/` under the title of `/blog/`. Generators leave these out of sitemaps. */
export function isLaterPageOfList(page: LinkTarget, graph: SiteGraph): boolean {
  if (PAGE_NUMBER.test(page.address)) return true;
  const list = page.address.replace(FINAL_NUMBER, "");
  if (list === page.address || !list.endsWith("/")) return false;
  return hasTitleOf(page, graph.find(list)) || hasTitleOf(page, graph.find(list.slice(0, -1)));
}

function isOriginal(page: LinkTarget, graph: SiteGraph): boolean {
  return hostedKeyOf(originalOf(page, graph)) === hostedKeyOf(page.address);
}

/** Whether it is a page that a search engine would take as it stands. */
export function isIndexable(page: LinkTarget, graph: SiteGraph): boolean {
  const { traits, address } = page;
  if (!traits?.isHtml || traits.noindexIn || traits.notFoundBy || traits.isStub) return false;
  return isOriginal(page, graph) && !/\/404(?:\.html|\/)?$/.test(address);
}
