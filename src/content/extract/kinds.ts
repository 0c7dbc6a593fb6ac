// Tells a page's kind (manual, story or thread) from its metadata and markup.

import type { ParsedPage } from "../html/parse.ts";
import { type Element, Holds } from "../markup/element.ts";

const SCHEMA_TYPE = /"@type"\s*:\s*\[?\s*"(\w+)"/g;
const DOCS_GENERATOR = /doc|sphinx|starlight|vitepress|vuepress|book|antora|mintlify|nextra|wiki/i;
/** A blog may show a little code, so a page with a date must have many more signs. */
const MANUAL_SIGNS = { undated: 2, dated: 30 };

export interface PageMetadata {
  meta: Map<string, string>;
  /** The schema.org types that its data and its elements name. */
  types: Set<string>;
}

export function metadataOf({ body, data, reader }: ParsedPage): PageMetadata {
  const types = new Set<string>();
  for (const json of data) for (const [, type] of json.matchAll(SCHEMA_TYPE)) types.add(type);
  for (const item of body.allOfKind(Holds.item).filter(({ isBlock }) => isBlock)) {
    types.add(item.attribute("itemtype")?.split("/").at(-1) as string);
  }
  return { meta: reader.head.meta, types };
}

export function isDated({ meta, types }: PageMetadata): boolean {
  return meta.has("article:published_time") || types.has("NewsArticle") || types.has("BlogPosting");
}

export function isThread({ types }: PageMetadata): boolean {
  return types.has("DiscussionForumPosting") || types.has("QAPage");
}

export function isProduct({ meta, types }: PageMetadata): boolean {
  return meta.get("og:type")?.toLowerCase().includes("product") === true || types.has("Product");
}

export function isStory(metadata: PageMetadata): boolean {
  const isArticle = metadata.meta.get("og:type") === "article" || metadata.types.has("NewsArticle");
  return isArticle && isDated(metadata) && !isThread(metadata);
}

/** Code, and parts that are made to be linked to. Inline code counts for less. */
function signOfManual({ name, anchor, href, parent }: Element): number {
  if (name === "pre" || (name === "dt" && anchor) || (href?.startsWith("#") && parent?.isHeading)) return 1;
  return name === "code" ? 0.25 : 0;
}

export function isManual(metadata: PageMetadata, region: Element): boolean {
  if (DOCS_GENERATOR.test(metadata.meta.get("generator") ?? "")) return true;
  if (isThread(metadata)) return false;
  if (region.codeText > region.text / 2) return true;
  const needed = isDated(metadata) ? MANUAL_SIGNS.dated : MANUAL_SIGNS.undated;
  let signs = 0;
  const isEnough = (element: Element): boolean => {
    signs += signOfManual(element);
    // A heading's permalink has been dropped by now.
    if (element.isHeading)
      signs += Number(element.children.some((link) => typeof link !== "string" && link.isDropped && link.href));
    return signs >= needed;
  };
  return region.find(isEnough) !== undefined;
}
