// What `pages` needs of a live site, a built folder or a list.

import type { Call } from "../../base/call.ts";
import type { PageText } from "../../content/document.ts";
import { mainText } from "../../crawl/page/details.ts";
import type { Fetcher } from "../../crawl/page/fetcher.ts";
import { PageReader } from "../../crawl/page/reader.ts";
import type { PageRecord } from "../../crawl/page/record.ts";
import type { Target } from "../../net/target.ts";
import type { CrawlMode } from "../../schemas/crawl.ts";
import type { Coverage } from "../../schemas/meta.ts";
import type { Chunk, PageEntry } from "../../schemas/pages.ts";
import type { PageRules } from "../../urls/scope.ts";
import type { Services } from "../services.ts";

export interface PagesRequest {
  /** Its `url` is a path if the source is a folder or a file. */
  target: Target;
  rules: PageRules;
  crawl: CrawlMode | undefined;
  maxPages: number | undefined;
  /** The production address. Only a folder has use for its path. */
  standsFor: string | undefined;
}

/** It resolves once the reader has taken the records, which is what holds a run back. */
export type Give = (records: (PageEntry | Chunk)[]) => Promise<unknown>;

export interface ReadPage {
  /** The page's one name. */
  url: string;
  asked: string;
  page: PageRecord<PageText>;
  foundBy: PageEntry["found_by"];
  /** It was read only for its links. */
  isLeftOut?: boolean;
}

/** An address that redirects, or a copy of a page that has another name. */
export interface Alias {
  url: string;
  to: string;
}

export interface RecordSource {
  /** Where the depth of a page is counted from. */
  start?: string;
  steps(call: Call): AsyncIterable<ReadPage | Alias>;
  /** What the source calls the target of a link. */
  nameOf(link: string): string;
  /** Where an address leads that was no step, if that can be known without a request. */
  redirectOf?(url: string, call: Call): Promise<string | undefined>;
  /** An address as it is published, which a folder's and a staging server's are not. */
  shown(url: string): string;
  /** Tells the call what is missing. */
  finish(call: Call): Coverage;
}

export function readerOf(fetcher: Fetcher, { converter }: Services): PageReader<PageText> {
  converter.warmUp();
  return new PageReader(fetcher, mainText(converter, { withMetadata: true }));
}

/** A page behind a login keeps its own address, or all such pages would have the same. */
export function placeOf(url: string, asked: string, { error }: PageRecord): string {
  return error?.details.blocked_by === "login" ? asked : url;
}
