// A page's links, anchors and signals. Builds no tree, and is quick enough for the main thread.

import { decodeHtml, type HtmlBody } from "../markup/decode.ts";
import { tokenize } from "../markup/tokenizer.ts";
import { FactsReader } from "./reader.ts";
import type { PageFacts, Wants } from "./types.ts";

export type { Blocker, PageFacts, PageLink, PageSignals, Wants } from "./types.ts";

/** `url` is the page's address after redirects. */
export function scanFacts(html: string, url: string, wants: Wants = {}): PageFacts {
  const reader = new FactsReader(html, url, wants);
  tokenize(html, reader);
  return reader.facts();
}

export function readFacts(body: HtmlBody, url: string, wants?: Wants): PageFacts {
  return scanFacts(decodeHtml(body), url, wants);
}
