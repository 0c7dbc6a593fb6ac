// The links of an llms.txt, line by line. https://llmstxt.org/#format
import { noFault, noteFault } from "./file.ts";

/** Code and comments are matched too, so that what looks like a link inside them is skipped. */
const LINK = /`[^`]*`|<!--.*?(?:-->|$)|(!?)\[((?:\\.|[^[\]\\]|\[[^[\]]*\]){0,500})\]\(((?:[^()]|\([^()]*\))*)(\))?/g;
const LIST_MARKER = /^(?:[-*+•]|\d+[.)])\s+/;
/** Brackets belong to a URL in pairs, and the punctuation after it belongs to the sentence. */
const BARE_URL = /(?<!=["']?)https?:\/\/(?:[^\s<>()"]|\([^\s<>()]*\))*(?:[^\s<>()"':;,.!*]|\([^\s<>()]*\))/gi;
/** What may stand between a label and its URL. */
const AFTER_LABEL = /(?:[*_]{0,2}:[*_]{0,2}\s*|\s[-–—]\s+|\s*\()<?$/;
/** A URL on a line of its own, or as the definition of a reference. */
const LONE_URL = /^(?:\[[^\]]{1,200}\]:\s*)?<?(https?:\/\/[^\s<>]+)/i;
const LABELLED_URL = /^(?!sitemap:)[^:<>]{1,200}:[*_]{0,2}\s+<?https?:\/\/\S+$/i;
const FENCE = /^(?:```+(?=[^`]*$)|~~~+)/;
const NO_PAGE = /^(?:#|mailto:|tel:)/i;
const MAX_LABEL = 200;

/** `loc` is empty for a link without its closing bracket, since the URL may be incomplete. */
export interface MarkdownLink {
  loc: string;
  title: string;
}

/** Whether a line is a list item that begins with a link, as llms.txt prescribes, or that has a bare URL. */
export function isLinkItem(line: string): boolean {
  const item = line.trim().replace(LIST_MARKER, "");
  return item !== line.trim() && /^[*_]{0,2}\[.{0,500}?\]\(|^[^<\t]{0,200}?(?:^|[\s(<])https?:\/\//.test(item);
}

/** Whether a line is like `Label: URL`. */
export function isLabelledUrl(line: string): boolean {
  return LABELLED_URL.test(line);
}

/** What stands between a link's round brackets, without its angle brackets or its quoted title. */
function destinationOf(target: string): string {
  const destination = /^<([^<>]+)>/.exec(target)?.[1] ?? target.split(/\s["'(]/, 1)[0];
  return destination.trim().replaceAll("&amp;", "&");
}

function labelOf(before: string): string {
  const end = before.length > MAX_LABEL ? -1 : before.search(AFTER_LABEL);
  return end < 0 ? "" : before.slice(0, end).replace(/^[\s*_]+|[\s*_]+$/g, "");
}

function bareUrlsOf(item: string): MarkdownLink[] {
  return Array.from(item.matchAll(BARE_URL), ({ 0: loc, index }, place) => ({
    loc,
    title: place === 0 ? labelOf(item.slice(0, index)) : "",
  }));
}

function linksOfLine(line: string): MarkdownLink[] {
  const links: MarkdownLink[] = [];
  for (const [, imageMark, title, target, end] of line.matchAll(LINK)) {
    if (title === undefined || imageMark) continue;
    const loc = end ? destinationOf(target.trim()) : "";
    if (!NO_PAGE.test(loc)) links.push({ loc, title: title.trim().replace(/\\([[\]])/g, "$1") });
  }
  if (links.length > 0) return links;
  if (LIST_MARKER.test(line) || isLabelledUrl(line)) {
    const withoutMarkup = line.replace(LINK, (markup) => (/^`[^:]*`$/.test(markup) ? markup : ""));
    return bareUrlsOf(withoutMarkup.replace(LIST_MARKER, ""));
  }
  const loc = LONE_URL.exec(line)?.[1];
  return loc ? [{ loc, title: "" }] : [];
}

export class MarkdownLinks {
  /** The links in the open code block or comment. If that is never closed, they may have been meant as real links. */
  unclosed = noFault();
  /** The fence that opened the code block we are in. */
  #fence: string | undefined;
  #isInComment = false;

  /** Returns the links on the next line, which must be trimmed. */
  of(line: string): MarkdownLink[] {
    const fence = this.#isInComment ? undefined : FENCE.exec(line)?.[0];
    if (!this.#fence) this.#fence = fence;
    else if (fence?.startsWith(this.#fence)) this.#fence = undefined;
    if (this.#isInComment || (!this.#fence && line.startsWith("<!--"))) this.#isInComment = !line.includes("-->");
    if (this.#fence || this.#isInComment) {
      if (isLinkItem(line)) noteFault(this.unclosed, line);
      return [];
    }
    if (this.unclosed.count > 0) this.unclosed = noFault();
    return linksOfLine(line);
  }
}
