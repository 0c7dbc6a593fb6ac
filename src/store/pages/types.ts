import type { ErrorRecord } from "../../base/errors.ts";
import type { ContentLink, Heading, PageSection } from "../../content/types.ts";
import type { PageValidators } from "../../net/http/pages.ts";
import type { Coverage } from "../../schemas/meta.ts";

export interface PageRules {
  include?: string[];
  exclude?: string[];
}

/** The part of a stored site that a caller asks about. */
export interface PageScope {
  site: number;
  directory: string;
  rules: PageRules;
}

/** A page's main content, as Markdown with its links. */
export interface PageDocument {
  title: string;
  contentType: string;
  content: string;
  headings: Heading[];
  /** Those that the headings' anchors name. */
  sections: [anchor: string, PageSection][];
  links: ContentLink[];
}

/** What a crawl needs to pass through a page again without asking for it. */
export interface PageAnswer {
  kind: "page";
  title?: string;
  /** The addresses that it links to, one a line. */
  links: string;
  canonical?: string;
  needsScripts?: boolean;
  isAsset?: boolean;
  validators?: PageValidators;
  /** Of the bytes downloaded. */
  digest: string;
}

export type StoredAnswer = PageAnswer | { kind: "redirect"; to: string } | { kind: "gone"; error: ErrorRecord };

export interface StoredAddress {
  checkedAt: number;
  answer: StoredAnswer;
  /** The URL under which its document is indexed, if it is. */
  entry?: string;
  content: string;
}

export interface AddressUpdate {
  url: string;
  /** None where the site was not asked, and only `entry` is new. */
  checkedAt?: number;
  answer: StoredAnswer;
  /** A document replaces the stored one, null removes it, and none leaves it. */
  document?: PageDocument | null;
  /** The URL under which the document is to be indexed. Whichever address was indexed under it gives way. */
  entry?: string;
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
}

export interface RunReport {
  directory: string;
  /** When the oldest of what it rests on was confirmed with the site. */
  confirmedAt: number;
  /** Until when it stands in for reading again. */
  standsUntil: number;
  maxPages: number;
  coverage: Coverage;
  warnings: string[];
  /** Pages that gave no verdict. */
  failed: string[];
}

export interface StoredPage extends PageDocument {
  url: string;
}
