// Tells from a page's head whether its generator has written a search index, and where.

import { type Addresses, isWebAddress } from "../markup/addresses.ts";
import type { Tag } from "../markup/tag.ts";
import type { SearchIndexFile } from "./types.ts";

const SPHINX_SEARCH_PAGE = /^(.*\/)search(\.html|\/)$/;
/** Where MkDocs' Material, default and Read the Docs themes keep their styles. */
const MKDOCS_STYLE = /^(.*\/)(?:assets\/stylesheets\/main\.\w+\.min|css\/base|css\/theme_extra)\.css$/;

function addressesOf(links: Tag[], relation: string, addresses: Addresses): string[] {
  const related = links.filter((tag) => tag.attribute("rel") === relation);
  return related.map((tag) => addresses.resolve(tag.attribute("href") ?? "")).filter(isWebAddress);
}

export function searchIndexOf(links: Tag[], generator: string, addresses: Addresses): SearchIndexFile | undefined {
  for (const url of addressesOf(links, "search", addresses)) {
    const [, root, pageEnding] = SPHINX_SEARCH_PAGE.exec(url) ?? [];
    if (root) return { generator: "sphinx", root, pageEnding };
  }
  const isNamed = /^(?:mkdocs|zensical)/i.test(generator);
  const has = (href: RegExp): boolean => links.some((tag) => href.test(tag.attribute("href") ?? ""));
  // The two themes that come with MkDocs do not name it.
  if (!isNamed && !has(/css\/(?:theme_extra|v4-font-face\.min)\.css$/)) return undefined;
  const roots = addressesOf(links, "stylesheet", addresses).map((url) => MKDOCS_STYLE.exec(url)?.[1]);
  return { generator: "mkdocs", root: roots.find(Boolean) };
}
