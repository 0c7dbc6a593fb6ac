// What a page tells a search engine about itself, in its headers and its HTML.

import { detached } from "../../base/url-text.ts";
import { shortened, withoutCredentials } from "../../base/urls.ts";
import type { PageFacts, Wants } from "../../content/facts/index.ts";
import { canonicalsOfHeader } from "../../content/facts/link-header.ts";
import { forbids } from "../../content/facts/robots-rules.ts";
import { classify } from "../../content/media-type.ts";
import { normalForm } from "../../urls/normal-form.ts";
import { quoted } from "../checks/faults.ts";
import { Anchors } from "./anchors.ts";
import { notFoundNotice } from "./not-found.ts";

export const WITH_LINKS: Wants = { links: true, resources: true, lines: true, anchors: true };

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
  /** It sends its visitors on after a while, or only asks them to log in. */
  isStub: boolean;
  needsScripts: boolean;
  /** Absent where they cannot be known. */
  anchors: Anchors | undefined;
}

/** What is no HTML has no `facts`, and a file on disk has no `headers`. */
export function traitsOf(url: string, facts?: PageFacts, headers?: Headers): Traits {
  const signals = facts?.signals;
  const inTag = signals?.isNoindex ? "A robots meta tag" : undefined;
  const canonicals = [...canonicalsOfHeader(headers?.get("link") ?? "", url), ...(signals?.canonicals ?? [])];
  const notice = signals && notFoundNotice(signals, url);
  return {
    isHtml: facts !== undefined,
    title: signals?.title && detached(shortened(signals.title)),
    noindexIn: forbids(headers?.get("x-robots-tag") ?? "", "noindex") ? "The X-Robots-Tag header" : inTag,
    canonicals: canonicals.map((canonical) => normalForm(withoutCredentials(canonical))),
    alternates: signals?.alternates.map((alternate) => normalForm(alternate.url)) ?? [],
    notFoundBy: notice && `it only says ${quoted(notice)}`,
    isStub: signals?.refresh !== undefined || signals?.blocker === "login",
    needsScripts: signals?.needsScripts ?? false,
    anchors: facts && !signals?.needsScripts ? new Anchors(facts.anchors) : undefined,
  };
}

/** For what has neither a type nor an extension to go by. */
export function looksLikeHtml(bytes: Uint8Array): boolean {
  return classify({ bytes, contentType: undefined, url: "", form: "raw" }).kind === "html";
}
