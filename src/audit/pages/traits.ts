// What a page tells a search engine about itself, in its headers and its HTML.

import { detached } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import type { Wants } from "../../content/facts/types.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import { normalForm } from "../../urls/normal-form.ts";
import { Anchors } from "./anchors.ts";

export const WITH_LINKS: Wants = { links: true, resources: true, lines: true, anchors: true };

const NOINDEX_IN = { meta: "A robots meta tag", header: "The X-Robots-Tag header" };

export interface Traits {
  isHtml: boolean;
  title: string | undefined;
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
    title: signals.title && detached(shortened(signals.title)),
    noindexIn: signals.noindexBy && NOINDEX_IN[signals.noindexBy],
    canonicals: signals.canonicals.map(normalForm),
    alternates: signals.alternates.map((alternate) => normalForm(alternate.url)),
    notFoundBy: error?.details.sign as string | undefined,
    isBehindLogin: isLogin && error !== undefined && redirects.length === 0,
    isStub: signals.refresh !== undefined || isLogin,
    needsScripts: signals.needsScripts,
    anchors: isHtml && !signals.needsScripts && !viewer ? new Anchors(facts.anchors) : undefined,
  };
}
