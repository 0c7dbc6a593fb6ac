// Detects a file's format from its first bytes, never from its name or Content-Type.

import { ScoutError } from "../../base/errors.ts";
import { advice, tool } from "../../base/message.ts";
import { isLabelledUrl, isLinkItem } from "./markdown-links.ts";
import { LINE_BREAK, mayBeTable, urlOfLine } from "./text-list.ts";

const XML_START = /<\?xml\s|<(?:[\w.-]{1,40}:)?(?:urlset|sitemapindex|rss|feed|rdf|url|sitemap)[\s>/]/i;
const HTML_START = /<!doctype\s+html|<(?:html|head|body)[\s>]/i;
const PAGE_START = /^\s*<(?:!doctype\s+html|html[\s>])/i;
const HTML_ELEMENT = /^(?:div|p|h1|br|script|meta|title|link)$/i;

const SIGNATURES: [RegExp, string][] = [
  [/^\s*$/, "empty"],
  [/^%PDF-/, "a PDF"],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: control characters are what tells binary data from text
  [/^PK\x03\x04/, "a ZIP archive"],
  // biome-ignore lint/suspicious/noControlCharactersInRegex: as above
  [/[\x00-\x08]/, "binary data"],
  [/^\s*[{[]/, "JSON"],
  [/^[ \t]*(?:user-agent|disallow)\s*:/im, "a robots.txt file"],
];

/** Anything that is not clearly a list goes to the XML scanner, which skips whatever precedes the root. */
export function syntaxOf(head: string): "xml" | "text" | "llms" {
  const markup = Math.min(...[XML_START, HTML_START].map((start) => head.search(start) >>> 0));
  if (markup === 0) return "xml";
  // Markdown may mention a tag, so a file that starts with a heading is searched past any markup.
  const lines = (/^\s*# /.test(head) ? head : head.slice(0, markup)).split(LINE_BREAK);
  const hasHeading = lines.some((line) => line.startsWith("# "));
  if (lines.some(isLinkItem) || (hasHeading && lines.some((line) => /\]\(\S/.test(line)))) return "llms";
  const isList = markup > head.length && !/^\s*(?:[{[]|%PDF|<(?!br|b>|!--|p>|div|font))/i.test(head);
  if (isList && lines.some(urlOfLine)) return "text";
  if (hasHeading && lines.some(isLabelledUrl)) return "llms";
  return isList && mayBeTable(head) ? "text" : "xml";
}

export function isWebPage(head: string): boolean {
  return PAGE_START.test(head);
}

function describe(head: string): string {
  const signed = SIGNATURES.find(([signature]) => signature.test(head.slice(0, 1024)));
  if (signed) return signed[1];
  if (HTML_START.test(head)) return "an HTML page";
  const element = /^\s*</.test(head) ? /<([a-z][\w:.-]{0,40})/i.exec(head)?.[1] : undefined;
  if (!element) return "text without URLs";
  return HTML_ELEMENT.test(element) ? "an HTML page" : `XML with the root <${element}>`;
}

/** What was found where a sitemap was expected. */
export interface OtherContent {
  /** In words, like "a PDF". */
  found: string;
  /** The start of a web page. */
  html?: string;
}

export function otherContent(head: string): OtherContent {
  const found = describe(head);
  return found === "an HTML page" ? { found, html: head } : { found };
}

export function notASitemap({ found }: OtherContent): ScoutError {
  const message = `This is not a sitemap: it is ${found}. Discover the site's sitemaps from its address. ${advice(`To read a page, use ${tool("fetch")}.`)}`;
  return new ScoutError("PARSE_ERROR", message, { reason: "not_a_sitemap", found });
}
