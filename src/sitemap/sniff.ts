// What a file is, judged by its first bytes and never by its name or Content-Type.
import { ScoutError } from "../base/errors.ts";
import { isLabelledUrl, isLinkItem } from "./markdown-links.ts";
import { LINE_BREAK, mayBeTable, urlOfLine } from "./text-list.ts";

const XML_START = /<\?xml\s|<(?:[\w.-]{1,40}:)?(?:urlset|sitemapindex|rss|feed|rdf|url|sitemap)[\s>/]/i;
const HTML_START = /<!doctype\s+html|<(?:html|head|body)[\s>]/i;
const PAGE_START = /^\s*<(?:!doctype\s+html|html[\s>])/i;
const MAX_LINKS = 10;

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

/** Anything that is not plainly a list goes to the XML scanner, which looks past whatever precedes the root. */
export function syntaxOf(head: string): "xml" | "text" | "llms" {
  const markup = Math.min(...[XML_START, HTML_START].map((start) => head.search(start) >>> 0));
  if (markup === 0) return "xml";
  // Markdown may well mention a tag.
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

/** The sitemaps and the feeds that a page names in its `link` elements. */
function linksOfPage(html: string, address: string | undefined): { links?: string[]; feeds?: string[] } {
  const [sitemaps, feeds]: string[][] = [[], []];
  let base = address;
  const resolve = (href: string | null): string | undefined =>
    href ? URL.parse(href.trim().replaceAll("&amp;", "&"), base)?.href : undefined;
  new HTMLRewriter()
    .on("base[href]", {
      element(element): void {
        base = resolve(element.getAttribute("href")) ?? base;
      },
    })
    .on("link[rel][href]", {
      element(link): void {
        const [rel, type] = [link.getAttribute("rel") ?? "", link.getAttribute("type") ?? ""];
        const url = resolve(link.getAttribute("href"));
        if (!url?.startsWith("http")) return;
        if (/\bsitemap\b/i.test(rel)) sitemaps.push(url);
        else if (/\b(?:alternate|feed)\b/i.test(rel) && /(?:rss|atom)\+xml/i.test(type)) feeds.push(url);
      },
    })
    .transform(html);
  const firstOf = (urls: string[]): string[] => [...new Set(urls)].slice(0, MAX_LINKS);
  return {
    ...(sitemaps.length > 0 && { links: firstOf(sitemaps) }),
    ...(feeds.length > 0 && { feeds: firstOf(feeds) }),
  };
}

function describe(head: string): string {
  const signed = SIGNATURES.find(([signature]) => signature.test(head.slice(0, 1024)));
  if (signed) return signed[1];
  const element = /^\s*</.test(head) ? /<([a-z][\w:.-]{0,40})/i.exec(head)?.[1] : undefined;
  const isHtml = HTML_START.test(head) || /^(?:div|p|h1|br|script|meta|title|link)$/i.test(element ?? "");
  return isHtml ? "an HTML page" : element ? `XML with the root <${element}>` : "text without URLs";
}

/** For a page, `details.links` and `details.feeds` hold the sitemaps and the feeds that it links to. */
export function notASitemap(head: string, address: string | undefined): ScoutError {
  const found = describe(head);
  const links = found === "an HTML page" ? linksOfPage(head, address) : {};
  const message = `This is not a sitemap: it is ${found}. Discover the site's sitemaps from its address, or read a page with fetch.`;
  return new ScoutError("PARSE_ERROR", message, { reason: "not_a_sitemap", found, ...links });
}
