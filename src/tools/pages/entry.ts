// A page as one record.

import type { Call } from "../../base/call.ts";
import { worded } from "../../base/message.ts";
import { documentOf, type PageDocument } from "../../content/document.ts";
import { withoutAddresses } from "../../content/plain.ts";
import type { Structured } from "../../content/types.ts";
import { distinctLinksOf } from "../../crawl/page/record.ts";
import type { PageEntry } from "../../schemas/pages.ts";
import type { ReadPage } from "./source.ts";

/** Chinese and Japanese put no spaces between words, so there each character counts as one. */
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|[\p{L}\p{N}][^\s\u3040-\u30ff\u3400-\u9fff]*/gu;
const DIGEST_LENGTH = 32;

type Shown = (url: string) => string;

export function digestOf(text: string): string {
  return Bun.SHA256.hash(text, "hex").slice(0, DIGEST_LENGTH);
}

/** Without link addresses and images. */
export function plainOf(document: PageDocument): Structured {
  return withoutAddresses({ ...document, sections: new Map(document.sections) });
}

function wordsIn(text: string): number {
  let count = 0;
  while (WORD.test(text)) count++;
  return count;
}

function markdownOf({ content, links }: PageDocument, shown: Shown): string {
  let [markdown, done] = ["", 0];
  for (const { start, end } of links.toSorted((a, b) => a.start - b.start)) {
    markdown += content.slice(done, start) + shown(content.slice(start, end));
    done = end;
  }
  return markdown + content.slice(done);
}

export function withoutEmpty<Fields extends object>(fields: Fields): Fields {
  const hasValue = (value: unknown): boolean =>
    value !== undefined && value !== "" && value !== false && !(Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => hasValue(value))) as Fields;
}

/** The text of a page that scripts have yet to draw is not its own. */
export function documentIn({ outcome, content, contentError }: ReadPage["page"]): PageDocument | undefined {
  return outcome === "ok" && content && !contentError ? documentOf(content) : undefined;
}

function contentOf({ page }: ReadPage, shown: Shown): Partial<PageEntry> {
  const { signals, metadata } = page.facts;
  const document = documentIn(page);
  const markdown = document && markdownOf(document, shown);
  return {
    title: signals.documentTitle || document?.title,
    h1: signals.heading,
    description: metadata?.description,
    language: signals.language,
    canonical: signals.canonicals[0] && shown(signals.canonicals[0]),
    noindex: signals.noindexBy !== undefined,
    author: metadata?.author,
    published: metadata?.published,
    modified: metadata?.modified,
    json_ld: metadata?.jsonLd,
    markdown,
    words: document && wordsIn(plainOf(document).content),
    digest: markdown && digestOf(markdown),
    links: [...new Set(distinctLinksOf(page).map((link) => shown(link)))],
    content_type: document?.contentType ?? page.contentType?.split(";")[0].trim().toLowerCase(),
  };
}

export function entryOf(read: ReadPage, shown: Shown, { wording }: Call): PageEntry {
  const { url, asked, page, foundBy } = read;
  const error = page.error ?? page.contentError;
  return withoutEmpty({
    url: shown(url),
    requested_url: asked === url ? undefined : shown(asked),
    outcome: page.outcome,
    status: page.status,
    error: error && worded(error.marked, wording),
    ...(page.outcome === "ok" && contentOf(read, shown)),
    found_by: foundBy,
    rendered: page.rendered,
    retrieved_at: new Date().toISOString(),
  });
}
