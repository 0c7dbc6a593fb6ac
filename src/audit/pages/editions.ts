// Tells which addresses are only other ways to reach a page, and so need no link and no entry of their own.
import { pathEndOf, siteOf } from "../../base/urls.ts";
import type { SiteGraph, Target } from "./graph.ts";

const OPTIONAL_ENDING = /(?:\/(?:index|default)\.(?:html?|php|aspx?)|\.html?|\/)$/i;
const PAGE_NUMBER = /\/page[-_/]?\d+(?:\/|\.html?)?(?:\?|$)|[?&](?:page|paged|offset|start)=\d/i;
const FINAL_NUMBER = /\d{1,3}\/?$/;

/** Equal for addresses that differ only by scheme, `www`, an index file's name, `.html` or a final slash. */
export function pageKeyOf(address: string): string {
  const end = pathEndOf(address);
  return siteOf(address.slice(0, end)).replace(OPTIONAL_ENDING, "") + address.slice(end);
}

function hasTitleOf({ traits }: Target, other: Target | undefined): boolean {
  return other?.traits !== undefined && other.traits.title === traits?.title;
}

/** The address of the page of which this is a copy: its canonical one, or the one without a query if both have one title. */
export function originalOf(page: Target, graph: SiteGraph): string {
  const canonical = page.traits?.canonicals[0];
  if (canonical) return graph.naming.addressOf(canonical);
  const plain = page.address.slice(0, pathEndOf(page.address));
  return hasTitleOf(page, graph.targets.get(plain)) ? plain : page.address;
}

/** Like `/blog/page/2/`, or `/blog/2/` under the title of `/blog/`. Generators leave these out of sitemaps. */
export function isLaterPageOfList(page: Target, graph: SiteGraph): boolean {
  if (PAGE_NUMBER.test(page.address)) return true;
  const list = page.address.replace(FINAL_NUMBER, "");
  if (list === page.address || !list.endsWith("/")) return false;
  return hasTitleOf(page, graph.find(list)) || hasTitleOf(page, graph.find(list.slice(0, -1)));
}
