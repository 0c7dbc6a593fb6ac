// What the tables of pages hold.

import type { ErrorRecord } from "../../base/errors.ts";
import type { PageDocument, PageText } from "../../content/document.ts";
import type { PageMetadata, PageSignals, SearchIndexFile } from "../../content/facts/types.ts";
import type { Validators } from "../../net/http/cached-response.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { PageRules } from "../../urls/scope.ts";

/** The part of a stored site that a caller asks about. */
export interface PageScope {
  site: number;
  directory: string;
  rules: PageRules;
}

/** What a page's record needs, beyond what a crawl needs. */
export interface PageDetails {
  metadata: PageMetadata;
  signals: Pick<PageSignals, "documentTitle" | "heading" | "language">;
  /** All that it links to, one a line, if that is not what a crawl may follow. */
  links?: string;
}

/** What a crawl needs to pass through a page again without asking for it. */
export interface StoredPageAnswer {
  kind: "page";
  title?: string;
  /** The addresses that a crawl may follow from it, one a line. */
  links: string;
  canonical?: string;
  hasRoutes?: boolean;
  needsScripts?: boolean;
  rendered?: boolean;
  hasMore?: boolean;
  isNoindex?: boolean;
  isLogin?: boolean;
  /** It is kept here and not with the text, so that it never counts as a change. */
  outsideProse?: string[];
  searchIndex?: SearchIndexFile;
  /** Only once `pages --changed` has read this answer. */
  details?: PageDetails;
  /** It is no page, but data or a download. */
  isAsset?: boolean;
  validators?: Validators;
  /** Of the answer as it was downloaded. */
  digest?: string;
}

export type StoredAnswer = StoredPageAnswer | { kind: "redirect"; to: string } | { kind: "gone"; error: ErrorRecord };

export interface StoredAddress {
  checkedAt: number;
  answer: StoredAnswer;
  text?: PageText;
  fingerprint?: number;
  /** The URL under which its text is indexed, if it is. */
  name?: string;
}

/** Any other address that had this name loses it. With null, the page leaves the index. */
export interface Naming {
  name: string | null;
  isListed: boolean;
}

/** `isDue`: it could not be read, so what is stored stays, but is to be checked by the next run. */
export type AddressUpdate = { url: string } & (Omit<StoredAddress, "name"> | Naming | { isDue: true });

export interface KnownAddress {
  url: string;
  checkedAt: number;
  /** Only a page with text has it. */
  likeness?: number;
  isListed: boolean;
}

export function urlsWithText(pages: Pick<KnownAddress, "url" | "likeness">[]): Set<string> {
  return new Set(pages.flatMap(({ url, likeness }) => (likeness === undefined ? [] : url)));
}

/** What the store knows of who has read which of a site's pages. */
export interface EarlierRuns {
  /** The `hashOfUrl` of each page that runs from the same start have reached. */
  reached: Set<number>;
  /** The directories that runs from other starts have covered. */
  otherDirectories: string[];
}

export interface ListedBatch {
  /** One a line. */
  urls: string;
  titles: string;
  count: number;
  /** As opposed to a feed or an llms.txt. */
  isSitemap: boolean;
}

/** The URLs that a site's sitemaps list. */
export interface PageList {
  /** Set once it has only the URLs under it. */
  directory?: string;
  /** The URL given is itself a sitemap or a feed, and stands for what it lists. */
  isOneFile: boolean;
  listedAt: number;
  coverage: Coverage;
  warnings: string[];
  batches: ListedBatch[];
  /** The `Last-Modified` of each sitemap that has one. */
  fileDates?: Record<string, number>;
}

export interface RunReport {
  directory: string;
  /** When the oldest page or sitemap that it used was last checked with the site. */
  confirmedAt: number;
  /** Until this moment, a question needs no new run. */
  standsUntil: number;
  /** The run had failures, so the next question tries again. If that fails too, its report stands for ten minutes. */
  awaitsRetry?: boolean;
  maxPages: number;
  coverage: Coverage;
  warnings: string[];
  /** The pages that were read in a browser. */
  rendered?: string[];
}

export interface StoredPage extends PageDocument {
  url: string;
}

export function bytesOf(numbers: Int32Array): Uint8Array {
  return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
}

/** SQLite gives each blob a buffer of its own, so it is aligned. */
export function numbersOf(blob: Uint8Array): Int32Array {
  return new Int32Array(blob.buffer, blob.byteOffset, blob.length / 4);
}

export function hashOfUrl(url: string): number {
  return Bun.hash.xxHash32(url) | 0;
}
