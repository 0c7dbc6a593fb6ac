// The interface through which sitemaps, crawls and rankings all supply their URLs.

import type { Call } from "../base/call.ts";
import type { RobotsTxt } from "../net/robots/robots-txt.ts";
import type { Coverage } from "../schemas/meta.ts";

/** A place in a source from which any process can resume. It has whole numbers only, so that it fits in a cursor. */
export type Position = readonly number[];

/** Some rows of a source. An empty batch only reports that the position has advanced. */
export interface Batch {
  readonly length: number;
  /**
   * The position at which this row comes next. `length` gives the position after the batch. Valid until the next batch.
   */
  positionAt(row: number): Position;
  /** More is known to follow, and reaching it costs a request. A full page of results then ends here. */
  readonly promisesMore?: boolean;
  /** The batch does not count as progress, as when an index has only been opened. */
  readonly isPreliminary?: boolean;
  /** The source is going over its rows again, in case the site has changed. */
  readonly isRecheck?: boolean;
}

/** Rows as columns, since an object or an `await` for each would cost more than the parsing. */
export interface UrlBatch extends Batch {
  /** In normal form. */
  readonly urls: readonly string[];
  /** As `hashesOf` gives them: two halves for each URL. */
  readonly hashes: Int32Array;
  /** 0 for a URL in which no escape stands for an ASCII character, so that rules need not look at its escapes. */
  readonly asciiEscapes?: Uint8Array;
  readonly foundBy: "sitemap" | "feed" | "link";
  /** As written, with "" where a row has none. `source` is the sitemap that lists a URL, or the page that links to it. */
  column(name: "source" | "date" | "priority" | "title" | "mediaTitle"): readonly string[];
  /** All the URLs, one a line, if the source already has them in that form. */
  readonly lines?: Uint8Array;
}

/** What filters need to know of the site that a source reads. */
export interface Site {
  /** The origin of the URL given, and the origin that it redirects to. */
  origins: string[];
  /** The part of the site that the URL given stands for. */
  path: string;
  /** The robots.txt of the URL given. */
  robots?: RobotsTxt;
  /** The robots.txt that judges an origin's URLs, if it is known. No host is contacted merely because a URL names it. */
  robotsOf(origin: string): Promise<RobotsTxt | undefined>;
}

/** A source may be kept between calls, but only one call may use it at a time. */
export interface Source<Rows extends Batch> {
  /**
   * Yields the rows in a fixed order, duplicates included. Throws at the call's deadline, or at a rate limit that lasts
   * too long. `room` returns how many more rows are wanted at most, which limits reading ahead.
   */
  batches(call: Call, from?: Position, room?: () => number): AsyncIterable<Rows>;
  /**
   * Yields the batches up to `upTo` as they first came, skipping the files that failed then. The default is `batches`.
   */
  replay?(call: Call, from: Position | undefined, upTo: Position): AsyncIterable<Rows>;
  /** What was read and what is missing, from the start up to where the last call stopped. */
  coverage(): Coverage;
  /** Rough memory held. */
  readonly bytes?: number;
}

export interface UrlSource extends Source<UrlBatch> {
  site(call: Call): Promise<Site>;
}
