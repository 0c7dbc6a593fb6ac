// What a page tells a search engine about itself, in its headers and its HTML.

import { decoderFor } from "../../base/bytes/decode.ts";
import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import { styleSheetFacts } from "../../content/facts/resources.ts";
import type { Wants } from "../../content/facts/types.ts";
import { type Detail, htmlFacts } from "../../crawl/page/details.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { normalForm } from "../../urls/normal-form.ts";
import { Anchors } from "./anchors.ts";

export const WITH_LINKS: Wants = { links: true, labels: true, resources: true, lines: true, anchors: true };

/** For an address that is named as a style sheet, and may answer with a page. */
export const STYLE_SHEET: Detail<never> = {
  kinds: new Set(["html", "data", "text"]),
  examine(body, call) {
    if (body.kind === "html") return htmlFacts(WITH_LINKS).examine(body, call);
    return { facts: styleSheetFacts(decoderFor(body.bytes, body.contentType, "xml").decode(body.bytes), body.url) };
  },
};

const NOINDEX_IN = { meta: "A robots meta tag", header: "The X-Robots-Tag header" };

export interface Traits {
  isHtml: boolean;
  /** It is HTML by its bytes too. */
  isWebPage: boolean;
  title: string | undefined;
  /** The text of its `title` element. */
  documentTitle: string | undefined;
  language: string | undefined;
  /** What forbids indexing, in words. */
  noindexIn: string | undefined;
  /** In normal form. */
  canonicals: string[];
  /** Its hreflang links, in normal form. */
  alternates: string[];
  /** Why it is taken for an error page, in words. */
  notFoundBy: string | undefined;
  /** A login stands in its place. */
  isBehindLogin: boolean;
  /** It sends its visitors on after a while, or only asks them to log in. */
  isStub: boolean;
  needsScripts: boolean;
  /** Absent where they cannot be known. */
  anchors: Anchors | undefined;
}

export function traitsOf({ isHtml, facts, error, redirects, viewer }: PageRecord): Traits {
  const { signals } = facts;
  const isLogin = signals.blocker === "login";
  return {
    isHtml,
    isWebPage: isHtml && facts.markup?.isDocument === true,
    documentTitle: signals.documentTitle && detached(signals.documentTitle),
    language: signals.language && detached(signals.language.toLowerCase()),
    title: signals.title && detached(shortened(signals.title)),
    noindexIn: signals.noindexBy && NOINDEX_IN[signals.noindexBy],
    canonicals: signals.canonicals.map((url) => detached(normalForm(url))),
    alternates: signals.alternates.map((alternate) => detached(normalForm(alternate.url))),
    notFoundBy: error?.details.sign as string | undefined,
    isBehindLogin: isLogin && error !== undefined && redirects.length === 0,
    isStub: signals.refresh !== undefined || isLogin,
    needsScripts: signals.needsScripts,
    anchors: isHtml && !signals.needsScripts && !viewer ? new Anchors(facts.anchors) : undefined,
  };
}
