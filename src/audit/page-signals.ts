// What a page tells a search engine about itself, in its headers and its HTML.
// https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag

import { withoutCredentials } from "../base/urls.ts";
import { decoderFor } from "../bytes/decode.ts";
import type { PageBody } from "../page/download.ts";

export interface PageSignals {
  /** What forbids indexing, in words. */
  noindexIn?: string;
  canonicals: string[];
  /** The target of an instant `meta` refresh, which is how static hosts redirect. */
  refreshesTo?: string;
}

/** Before a colon, any other word names a crawler. */
const RULE_WITH_VALUE = /^(?:max-[\w-]+|unavailable_after)$/;

function forbidsIndexing(rules: string): boolean {
  let crawler = "googlebot";
  return rules
    .toLowerCase()
    .split(",")
    .some((part) => {
      const [, label, rule] = /^\s*(?:([a-z][\w-]*)\s*:)?(.*)/s.exec(part) as RegExpExecArray;
      if (RULE_WITH_VALUE.test(label ?? "")) return false;
      crawler = label ?? crawler;
      return crawler === "googlebot" && /(?:^|[\s;])noindex(?:[\s;]|$)|^\s*none\s*$/.test(rule);
    });
}

function canonicalsOfHeader(link: string): string[] {
  return [...link.matchAll(/<([^<>]*)>([^<]*)/g)]
    .filter(([, , parameters]) => /;\s*rel\s*=\s*(?:"[^"]*)?\bcanonical\b/i.test(parameters))
    .map(([, href]) => Buffer.from(href, "latin1").toString());
}

/** HTMLRewriter gives attributes as written. */
function unescaped(attribute: string | null): string {
  return (attribute ?? "").trim().replace(/&(?:amp|#(\d{1,5})|#x([\da-f]{1,4}));/gi, (_, decimal, hex) => {
    return decimal || hex ? String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex, 16)) : "&";
  });
}

interface Head {
  base?: string;
  canonicals: string[];
  refresh?: string;
  isNoindex: boolean;
}

function readHead(html: string): Head {
  const head: Head = { canonicals: [], isNoindex: false };
  let isInBody = false;
  const handlers: Record<string, (attribute: (name: string) => string) => void> = {
    body() {
      isInBody = true;
    },
    "base[href]"(attribute) {
      head.base ??= attribute("href");
    },
    'link[rel~="canonical" i][href]'(attribute) {
      if (!isInBody) head.canonicals.push(attribute("href"));
    },
    // Google obeys these in the body too.
    'meta[name="robots" i], meta[name="googlebot" i]'(attribute) {
      head.isNoindex ||= forbidsIndexing(attribute("content"));
    },
    'meta[http-equiv="refresh" i]'(attribute) {
      head.refresh ??= /^0\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)/i.exec(attribute("content"))?.[1];
    },
  };
  const rewriter = new HTMLRewriter();
  for (const [selector, handle] of Object.entries(handlers)) {
    rewriter.on(selector, { element: (element) => handle((name) => unescaped(element.getAttribute(name))) });
  }
  rewriter.transform(html);
  return head;
}

export function signalsOf({ bytes, contentType, robotsTag, link }: PageBody, url: string): PageSignals {
  const isHtml = /html/i.test(contentType ?? "html");
  const head = readHead(isHtml ? decoderFor(bytes, contentType, "html").decode(bytes) : "");
  const base = URL.parse(head.base ?? "", url)?.href ?? url;
  const resolved = (hrefs: string[], against: string): string[] =>
    hrefs.flatMap((href) => URL.parse(href, against)?.href ?? []).map(withoutCredentials);
  const inTag = head.isNoindex ? "A robots meta tag" : undefined;
  return {
    noindexIn: forbidsIndexing(robotsTag ?? "") ? "The X-Robots-Tag header" : inTag,
    canonicals: [...resolved(canonicalsOfHeader(link ?? ""), url), ...resolved(head.canonicals, base)],
    refreshesTo: resolved(head.refresh ? [head.refresh] : [], base)[0],
  };
}
