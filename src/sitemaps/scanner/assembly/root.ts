// Finds the root element, whatever a server printed before it.
import { contains, matchesAt } from "./bytes";
import { lineAt, wantsDetails } from "./details";
import { keyOf, Name } from "./names";
import { depth, isInside, nameAt } from "./stack";
import { attribute, readAttribute, tag } from "./tag";

/** In the order of `FORMATS` in the wrapper. */
export enum RootFormat {
  None,
  Urlset,
  Index,
  Rss,
  Atom,
}

const MAX_ROOT_TAG: usize = 8 * 1024;

class RootElement {
  format: RootFormat = RootFormat.None;
  isClosed: bool = false;
  line: u32 = 0;
  /** The tag as written, without its brackets: the wrapper reads namespaces and `xml:base` from it. */
  readonly tag: usize = memory.data(i32(MAX_ROOT_TAG));
  tagLength: usize = 0;
  prefix: u64 = 0;
  /** A prefix that the root binds to the sitemap namespace. */
  declaredPrefix: u64 = 0;
}

export const root = new RootElement();

export function resetRoot(): void {
  root.format = RootFormat.None;
  root.isClosed = false;
  root.tagLength = 0;
  root.prefix = root.declaredPrefix = 0;
}

/** The format that the current tag shows. Inside a web page only `urlset` and `sitemapindex` count. */
function formatOfTag(): RootFormat {
  if (isInside(Name.Quotation)) return RootFormat.None;
  if (tag.name === Name.Urlset) return RootFormat.Urlset;
  if (tag.name === Name.SitemapIndex) return RootFormat.Index;
  if (isInside(Name.Page)) return RootFormat.None;
  const parent = nameAt(depth - 1);
  if (tag.name === Name.Rss || (tag.name === Name.Channel && parent === Name.Rdf)) return RootFormat.Rss;
  if (tag.name === Name.Feed) return RootFormat.Atom;
  if (tag.name === Name.Loc && parent === Name.Url) return RootFormat.Urlset;
  if (tag.name === Name.Loc && parent === Name.Sitemap) return RootFormat.Index;
  return RootFormat.None;
}

/** Takes the current tag as the root, if it proves a format. */
export function tryAsRoot(): bool {
  root.format = formatOfTag();
  if (root.format === RootFormat.None) return false;
  root.prefix = tag.prefix;
  root.isClosed = tag.isSelfClosing;
  root.line = wantsDetails ? lineAt(tag.nameStart) : 0;
  root.tagLength = min(tag.attributesEnd - tag.nameStart, MAX_ROOT_TAG);
  memory.copy(root.tag, tag.nameStart, root.tagLength);
  for (let at = readAttribute(tag.nameEnd); at !== 0; at = readAttribute(at)) {
    const isPrefix = matchesAt(attribute.nameStart, "xmlns:");
    if (isPrefix && contains(attribute.valueStart, attribute.valueEnd, "sitemaps.org/schemas/sitemap/0.9")) {
      root.declaredPrefix = keyOf(attribute.nameStart + "xmlns:".length, attribute.nameEnd);
    }
  }
  return true;
}

export function isFeed(): bool {
  return root.format >= RootFormat.Rss;
}

export function isRootName(name: Name): bool {
  if (isFeed()) return name === Name.Rss || name === Name.Rdf || name === Name.Feed;
  return name === Name.Urlset || name === Name.SitemapIndex;
}

/** Whether the current tag is the format's own, and not an extension's. */
export function hasOwnPrefix(): bool {
  return tag.prefix === root.prefix || tag.prefix === 0 || (tag.prefix === root.declaredPrefix && !isFeed());
}
