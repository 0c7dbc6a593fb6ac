// What the walk asks of whatever gives it files, and what can come of opening one.

import { ScoutError } from "../../base/errors.ts";
import type { CachedResponse } from "../../net/http/cached-response.ts";
import type { SitemapFile } from "../parse/file.ts";

/** A body as it was sent. */
export interface SentBody {
  bytes: Uint8Array;
  isUnframed: boolean;
}

/** A redirect or a page that the URL given answered with. */
export interface SeedAnswer extends Pick<CachedResponse<unknown>, "headers" | "confirmedAt" | "freshUntil"> {
  url: string;
  status: number;
  redirect?: string;
  sent?: SentBody;
}

export interface OpenOptions {
  /** Knowing the type will do, unless it is an index. */
  typeOnly: boolean;
  /** The address is a guess, so a recent miss need not be asked again. */
  isGuess: boolean;
  /** Told of each answer on the way that a crawl from this address would otherwise ask for again. */
  onAnswer?(answer: SeedAnswer): void;
  /** The version that earlier pages came from. */
  version?: number;
  /** The room in memory that has been set aside for it. */
  reservedBytes?: number;
  /** Addresses at which the download can stop, since the walk has been there. */
  isKnown?(url: string): boolean;
}

/** The sitemaps and the feeds that a web page names in its head. */
export interface NamedFiles {
  sitemaps: string[];
  feeds: string[];
}

export interface OpenedFile {
  file: SitemapFile;
  isStartOnly?: boolean;
  /** Kept only of a text that may be the start page. */
  sent?: SentBody;
  /** The site sent it with status 404. */
  isCalledMissing?: boolean;
  /** When the site says that it last changed. */
  modifiedAt?: number;
  /** The same by the site's own clock, unless that is in its future. */
  lastModified?: number;
  /** When it came, if its site says neither that nor how long it stays fresh, but can confirm it by its ETag. */
  presumedFreshFrom?: number;
}

/** What opening an address can come to. `url` is where its redirects ended. */
export type FileOutcome =
  | ({ kind: "file"; url: string } & OpenedFile)
  | { kind: "known"; url: string }
  | { kind: "failed"; url: string; error: ScoutError; named?: NamedFiles };

export interface FileSource {
  /** Never rejects. */
  open(url: string, options: OpenOptions): Promise<FileOutcome>;
  /** Lets go of a file that has been dealt with. */
  release(url: string): void;
}

export function failed(url: string, error: unknown): FileOutcome & { kind: "failed" } {
  return { kind: "failed", url, error: ScoutError.from(error) };
}

/** Nothing is there, or no sitemap. Any other failure leaves open what is there. */
export function isMiss({ details: { status, reason } }: ScoutError): boolean {
  return status === 404 || status === 410 || reason === "not_a_sitemap";
}

/** These list a choice of a site's pages, where a sitemap means to list them all. */
export function isFeed({ format }: SitemapFile): boolean {
  return format === "rss" || format === "atom" || format === "llms";
}

const TRIES_FOR_A_KNOWN_FILE = 3;

/**
 * For files that earlier pages came from. They were there a moment ago, and without them entries would be repeated or
 * lost, so a stall or a truncation is worth more tries. A copy of the version that those pages saw always does.
 */
export function withRetries(files: FileSource): FileSource {
  const isFlawed = (outcome: FileOutcome, version?: number): boolean =>
    outcome.kind === "failed"
      ? outcome.error.code === "TIMEOUT"
      : outcome.kind === "file" && outcome.file.isCut && outcome.file.version !== version;
  return {
    release: (url) => files.release(url),
    async open(url, options): Promise<FileOutcome> {
      for (let tries = 1; ; tries++) {
        const outcome = await files.open(url, options);
        if (tries === TRIES_FOR_A_KNOWN_FILE || !isFlawed(outcome, options.version)) return outcome;
        files.release(outcome.url);
      }
    },
  };
}
