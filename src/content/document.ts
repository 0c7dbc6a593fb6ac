// A page's main content in the form that is kept: compressed, and known by its digest.

import { compressed, decompressed, unpacked } from "../base/bytes/zstd.ts";
import { withoutSiteName } from "./facts/title.ts";
import type { PageFacts } from "./facts/types.ts";
import { likenessOf } from "./likeness.ts";
import type { ContentLink, ConvertedPage, Heading, PageSection } from "./types.ts";

/** A page's main content, as Markdown with its links. */
export interface PageDocument {
  title: string;
  /** Its `title` element without the site's name, where that says more than `title`. */
  longTitle?: string;
  contentType: string;
  content: string;
  headings: Heading[];
  /** Those that the headings' anchors name. */
  sections: [anchor: string, PageSection][];
  links: ContentLink[];
  /** Where the other anchors stand. This and `warnings` are absent where there are none. */
  anchors?: [anchor: string, start: number][];
  /** What its text lacks: the first sentence of each warning, since the rest advises on `fetch`. */
  warnings?: string[];
  /** The labels of its buttons, which the Markdown leaves out. Absent in a document of the store's schema 1. */
  buttons?: string[];
}

/** A document as it crosses threads and lies in the store. Only whoever needs its words unpacks it. */
export interface PageText {
  /** A whole number that JSON and SQLite keep exactly, and never 0. A document of the store's schema 1 has a negative one. */
  digest: number;
  bytes: Uint8Array;
  /** `bytes` holds only the title and the text, without addresses, as the store's schema 1 kept them for snapshots. */
  isPlain?: boolean;
  /** As `likenessOf` gives it. */
  likeness?: number;
}

/** What a worker makes of a page for the store. */
export interface Extracted {
  text: PageText;
  fingerprint: number;
  facts?: PageFacts;
}

/** Equal for two documents with the same title and words, wherever their links lead. */
export function fingerprintOf({ title, content, links }: PageDocument): number {
  let [hash, done] = [Bun.hash(title), 0];
  for (const { start, end } of links.toSorted((a, b) => a.start - b.start)) {
    hash = Bun.hash(content.slice(done, start), hash);
    done = end;
  }
  return Number(Bun.hash(content.slice(done), hash) >> 11n);
}

export function likenessOfDocument({ title, content }: Pick<PageDocument, "title" | "content">, url: string): number {
  return likenessOf(`${title}\n${content}`, url);
}

export function extractedFrom(page: ConvertedPage, url: string): Extracted {
  const { title = "", contentType, content, headings, links, buttons = [], facts } = page;
  const anchors = new Set(headings.map(({ anchor }) => anchor));
  const sections = [...page.sections].filter(([anchor]) => anchors.has(anchor));
  const document: PageDocument = { title, contentType, content, headings, sections, links, buttons };
  const longTitle = withoutSiteName(facts?.signals.documentTitle ?? "");
  if (longTitle.length > title.length && longTitle.startsWith(title)) document.longTitle = longTitle;
  const others = [...page.sections].filter(([anchor]) => !anchors.has(anchor));
  if (others.length > 0) document.anchors = others.map(([anchor, { start }]) => [anchor, start]);
  if (page.warnings.length > 0) document.warnings = page.warnings.map((warning) => warning.split(/(?<=\.) /, 1)[0]);
  const json = JSON.stringify(document);
  const digest = Number.parseInt(Bun.SHA256.hash(json, "hex").slice(0, 13), 16) || 1;
  // The compressor's result is a view of a larger buffer, all of which would cross to the other thread.
  return {
    text: { digest, bytes: new Uint8Array(compressed(json)), likeness: likenessOfDocument(document, url) },
    fingerprint: fingerprintOf(document),
    facts,
  };
}

export function documentOf({ bytes, isPlain }: Pick<PageText, "bytes" | "isPlain">): PageDocument {
  if (!isPlain) return unpacked(bytes);
  return { title: "", contentType: "text/plain", content: decompressed(bytes), headings: [], sections: [], links: [] };
}
