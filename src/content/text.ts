import { decodeBody } from "./decoding.ts";
import { factsWith, type PageFacts, type PageLink, type Wants } from "./facts/types.ts";
import { checkCount } from "./limits.ts";
import { type Link, listLinks } from "./links.ts";
import { Addresses, isWebAddress } from "./markup/addresses.ts";
import type { Classification } from "./media-type.ts";
import { CODE_SPAN, FENCED_CODE, FRONT_MATTER, structureOf } from "./served-markdown.ts";
import type { FormatResult, PageSource } from "./types.ts";
import { DOCSIFY_TYPE, withDocsifyAnchors } from "./viewers/docsify-markdown.ts";

const TARGET = String.raw`(?:<(?<angled>[^<>\n]+)>|(?<href>(?:[^\s()[\]]|\([^\s()[\]]*\))+))`;
const LABEL = String.raw`(?<label>(?:[^[\]]|\[[^[\]]*\]){0,500})`;
/** Each kind of link that Markdown has, as alternatives, so that links come in the order of the text. */
const LINK = new RegExp(
  [
    String.raw`(?<image>!)?\[${LABEL}\]\(\s*${TARGET}`,
    String.raw`^ {0,3}\[(?!\^)(?<name>[^[\]\n]+)\]:[ \t]*<?(?<defined>[^\s<>]+)`,
    String.raw`\bhref=["'](?<attribute>[^"'\s]+)`,
    String.raw`(?<bare>https?://(?:[^\s<>"'\x60()[\]\\]|\([^\s<>"()]*\))+)`,
  ].join("|"),
  "gm",
);
const BARE_URL = /(?<bare>https?:\/\/[^\s<>"\\]+)/g;

/** Markdown and any other text, as it is. */
export function readText(source: PageSource, { kind }: Classification): FormatResult {
  const { url, form, wants } = source;
  const { text, warnings } = decodeBody(source, "xml");
  const facts = kind === "markdown" ? markdownFacts(text, url, wants) : undefined;
  const title = facts?.signals.title;
  if (!text) warnings.push("The body is empty.");
  if (form !== "links") {
    const structure = facts && structureOf(text, url, Boolean(wants?.links || wants?.linkPlaces));
    const isDocsify = structure && source.contentType === DOCSIFY_TYPE;
    return { content: text, ...(isDocsify ? withDocsifyAnchors(structure) : structure), title, facts, warnings };
  }
  const links =
    kind === "data" ? linksIn(text.replaceAll("&amp;", "&"), BARE_URL) : linksIn(text.replace(FENCED_CODE, ""));
  return { ...listLinks(links, url), title };
}

/** A Markdown page's title and links, as a crawl wants them of an HTML page. */
export function markdownFacts(text: string, url: string, wants: Wants = {}): PageFacts {
  const addresses = new Addresses(url);
  const links: PageLink[] = [];
  let length = 0;
  for (const { href, label } of wants.links ? linksIn(text.replace(FENCED_CODE, "").replace(CODE_SPAN, "")) : []) {
    const target = href ? addresses.resolve(href) : undefined;
    if (!isWebAddress(target)) continue;
    length += target.length;
    checkCount(links.push({ url: target, element: "a", isNofollow: false, label, line: 0 }), "links");
    checkCount(length, "characters in its links' addresses");
  }
  return factsWith({ title: markdownTitle(text) }, links);
}

export function* linksIn(text: string, pattern: RegExp = LINK): Generator<Link> {
  for (const { groups = {} } of text.matchAll(pattern)) {
    if (groups.image) continue;
    const bare = groups.bare?.replace(/[.,;:!?*]{1,8}$/, "");
    const label = (groups.label ?? groups.name ?? "").replace(/!\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/[*`\\]/g, "");
    yield { href: groups.angled ?? groups.href ?? groups.defined ?? groups.attribute ?? bare ?? "", label };
  }
}

/** The title in the front matter, or the heading that opens the text. */
function markdownTitle(text: string): string | undefined {
  const head = text.slice(0, 4096);
  const frontMatter = head.match(FRONT_MATTER)?.[0] ?? "";
  const named = frontMatter.match(/^title: *(["']?)(.+)\1$/m)?.[2];
  return (named ?? head.slice(frontMatter.length).match(/^\s*# +(.+)/)?.[1])?.trim();
}
