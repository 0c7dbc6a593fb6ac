import { decodeBody } from "./decoding.ts";
import { type Link, listLinks } from "./links.ts";
import { structureOf } from "./served-markdown.ts";
import type { FormatResult, PageSource } from "./types.ts";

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
const MARKDOWN_PATH = /(?:\.(?:mdx?|markdown)|\/llms(?:-full)?\.txt)(?:[?#]|$)/i;
const BARE_URL = /(?<bare>https?:\/\/[^\s<>"\\]+)/g;
const FENCED_CODE = /^[ \t]*(```|~~~).*?(?:^[ \t]*\1|(?!.))/gms;

/** Markdown and any other text, as it is. */
export function readText(source: PageSource, mediaType: string): FormatResult {
  const { url, form, wants } = source;
  const { text, warnings } = decodeBody(source, "xml");
  // Markdown is often served as plain text.
  const mayBeMarkdown = /markdown|mdx|plain/.test(mediaType);
  const isMarkdown = /markdown|mdx/.test(mediaType) || (mayBeMarkdown && MARKDOWN_PATH.test(url));
  const title = isMarkdown ? markdownTitle(text) : undefined;
  if (!text) warnings.push("The body is empty.");
  if (form !== "links")
    return {
      content: text,
      ...(isMarkdown && structureOf(text, url, Boolean(wants?.links || wants?.linkPlaces))),
      title,
      warnings,
    };
  const links = mayBeMarkdown
    ? linksIn(text.replace(FENCED_CODE, ""))
    : linksIn(text.replaceAll("&amp;", "&"), BARE_URL);
  return { ...listLinks(links, url), title };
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
  const frontMatter = head.match(/^---\r?\n.*?\n---/s)?.[0] ?? "";
  const named = frontMatter.match(/^title: *(["']?)(.+)\1$/m)?.[2];
  return (named ?? head.slice(frontMatter.length).match(/^\s*# +(.+)/)?.[1])?.trim();
}
