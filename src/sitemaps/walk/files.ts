// The interface through which the walk opens files, and the possible outcomes.

import { ScoutError } from "../../base/errors.ts";
import type { CachedResponse } from "../../net/http/cached-response.ts";
import type { SitemapFile } from "../parse/file.ts";

/** A body as it was sent. */
export interface SentBody {
  bytes: Uint8Array;
  isUnframed: boolean;
}

/** A response to the seed URL: a redirect or a page. */
export interface SeedAnswer extends Pick<CachedResponse<unknown>, "headers" | "confirmedAt" | "freshUntil"> {
  url: string;
  status: number;
  redirect?: string;
  sent?: SentBody;
}

export interface OpenOptions {
  /** The file's type is enough, unless it is an index. */
  typeOnly: boolean;
  /** The address is a guess, so a cached miss is accepted. */
  isGuess: boolean;
  /** Called with each response on the way, so that a crawl from this address need not request it again. */
  onAnswer?(answer: SeedAnswer): void;
  /** The version of the file that earlier pages of results came from. */
  version?: number;
  /** The memory that has been reserved for the file. */
  reservedBytes?: number;
  /** Whether the walk has already visited an address. A redirect to one ends the download. */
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
  /** Kept only for a text file, which may turn out to be a crawl's start page. */
  sent?: SentBody;
  /** The site sent this file with status 404. */
  hasStatus404?: boolean;
  /** When the site says that the file last changed, on our clock. */
  modifiedAt?: number;
  /** The same time on the site's own clock, unless it lies in the site's future. */
  lastModified?: number;
  /** When the file arrived, if the site gives an ETag but neither a lifetime nor a modification date. */
  presumedFreshFrom?: number;
}

/** The result of opening an address. `url` is where its redirects ended. */
export type FileOutcome =
  | ({ kind: "file"; url: string } & OpenedFile)
  | { kind: "known"; url: string }
  | { kind: "failed"; url: string; error: ScoutError; named?: NamedFiles };

export interface FileSource {
  /** Never rejects. */
  open(url: string, options: OpenOptions): Promise<FileOutcome>;
  /** Releases a file that is no longer needed. */
  release(url: string): void;
}

export function failed(url: string, error: unknown): FileOutcome & { kind: "failed" } {
  return { kind: "failed", url, error: ScoutError.from(error) };
}

/** Whether there is certainly no sitemap at the address. After any other failure, there still may be one. */
export function isMiss({ details: { status, reason } }: ScoutError): boolean {
  return status === 404 || status === 410 || reason === "not_a_sitemap";
}

/** A feed lists only some of a site's pages, while a sitemap is meant to list them all. */
export function isFeed({ format }: SitemapFile): boolean {
  return format === "rss" || format === "atom" || format === "llms";
}

const KNOWN_FILE_ATTEMPTS = 3;

/**
 * Retries a time-out or a truncation, for files that earlier pages of results came from. Without those files, entries
 * would be repeated or lost. A truncated copy is accepted if it is the version that those pages used.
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
        if (tries === KNOWN_FILE_ATTEMPTS || !isFlawed(outcome, options.version)) return outcome;
        files.release(outcome.url);
      }
    },
  };
}
