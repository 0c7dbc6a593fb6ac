// Where the walk gets its files: from the site, through the cache.

import { ScoutError } from "../../base/errors.ts";
import { MAX_SITEMAP_BYTES } from "../../base/limits.ts";
import { ChunkReader, type Chunks } from "../../bytes/chunks.ts";
import type { Copy, Reading } from "../../http/cache.ts";
import type { Visit } from "../../http/visit.ts";
import type { SiteResponse } from "../../net/client.ts";
import { followRedirects, type Hop } from "../../net/redirects.ts";
import { buffersOf, type Level, reaches, type SitemapFile } from "../../sitemap/file.ts";
import { BROKEN_OFF, type ReadRequest, sitemapTooLarge } from "../../sitemap/read.ts";
import type { SitemapServices } from "./plan.ts";

const ACCEPT = "application/xml, text/xml, */*;q=0.8";

export interface OpenOptions {
  /** Knowing the type will do, unless it is an index. */
  typeOnly: boolean;
  /** The address is a guess, so a recent miss need not be asked again. */
  isGuess: boolean;
  /** The version that earlier pages came from. */
  version?: number;
  /** Addresses at which the download can stop, since the walk has been there. */
  isKnown?(url: string): boolean;
}

/** What opening an address can come to. `url` is where its redirects ended. */
export type Outcome =
  | { kind: "file"; url: string; file: SitemapFile; isStartOnly?: boolean }
  | { kind: "known"; url: string }
  | { kind: "failed"; url: string; error: ScoutError };

export interface FileSource {
  /** Never rejects. */
  open(url: string, options: OpenOptions): Promise<Outcome>;
  /** Lets go of a file that has been dealt with. */
  release(url: string): void;
}

export function failed(url: string, error: unknown): Outcome & { kind: "failed" } {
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
export function persistent(files: FileSource): FileSource {
  const isFlawed = (outcome: Outcome, version?: number): boolean =>
    outcome.kind === "failed"
      ? outcome.error.code === "TIMEOUT"
      : outcome.kind === "file" && outcome.file.isCut && outcome.file.version !== version;
  return {
    release: (url) => files.release(url),
    async open(url, options): Promise<Outcome> {
      for (let tries = 1; ; tries++) {
        const outcome = await files.open(url, options);
        if (tries === TRIES_FOR_A_KNOWN_FILE || !isFlawed(outcome, options.version)) return outcome;
        files.release(outcome.url);
      }
    },
  };
}

type Answer = Hop<{ file: SitemapFile; isStartOnly: boolean } | { miss: ScoutError }>;

function arrivedFile(answer: Answer): { file: SitemapFile; isStartOnly: boolean } | undefined {
  return "arrived" in answer && "file" in answer.arrived ? answer.arrived : undefined;
}

export class SiteFiles implements FileSource {
  readonly #visit: Visit<SitemapServices>;
  readonly #level: Level;
  /** Hops that are under way or not yet dealt with, so that two ways to one file download it once, cache or none. */
  readonly #open = new Map<string, { typeOnly: boolean; copy: Promise<Copy<Answer>> }>();

  constructor(visit: Visit<SitemapServices>, level: Level) {
    this.#visit = visit;
    this.#level = level;
  }

  async open(start: string, options: OpenOptions): Promise<Outcome> {
    let last = this.#visit.reroute(start);
    try {
      return await followRedirects<Outcome>(last, async (url) => {
        last = url;
        if (options.isKnown?.(url)) return { arrived: { kind: "known", url } };
        const copy = await this.#hop(url, options);
        const answer = copy.value;
        if ("redirect" in answer) return { redirect: this.#visit.reroute(answer.redirect) };
        if ("miss" in answer.arrived) throw answer.arrived.miss;
        this.#visit.use(copy);
        return { arrived: { kind: "file", url, ...answer.arrived } };
      });
    } catch (error) {
      return failed(last, error);
    }
  }

  release(url: string): void {
    this.#open.delete(url);
  }

  #hop(url: string, { typeOnly, isGuess, version }: OpenOptions): Promise<Copy<Answer>> {
    const open = this.#open.get(url);
    if (open && (typeOnly || !open.typeOnly)) return open.copy;
    const copy = this.#visit.download<Answer>({
      kind: "sitemap",
      variant: `${this.#level} ${typeOnly}`,
      url,
      accept: ACCEPT,
      suffices: (answer) => {
        const held = arrivedFile(answer);
        if (!held) return "redirect" in answer || isGuess;
        return (typeOnly && !held.file.isIndex) || (!held.isStartOnly && reaches(held.file.level, this.#level));
      },
      isPinned: version === undefined ? undefined : (answer) => arrivedFile(answer)?.file.version === version,
      read: (response, signal) => this.#read(url, response, typeOnly, signal),
      recover: (error) => (error instanceof ScoutError && isMiss(error) ? { arrived: { miss: error } } : undefined),
    });
    this.#open.set(url, { typeOnly, copy });
    copy.catch(() => this.release(url));
    return copy;
  }

  async #read(
    address: string,
    response: SiteResponse,
    typeOnly: boolean,
    signal: AbortSignal,
  ): Promise<Reading<Answer>> {
    const { headers, redirect } = response;
    if (redirect) return { value: { redirect }, bytes: 0 };
    if (Number(headers.get("content-length")) > MAX_SITEMAP_BYTES) throw sitemapTooLarge();
    const request: ReadRequest = {
      level: this.#level,
      address,
      contentType: headers.get("content-type") ?? undefined,
      contentEncoding: headers.get("content-encoding") ?? undefined,
    };
    let reset: unknown;
    /** Once retries are spent, the start of a file is better than nothing. */
    async function* whatArrives(): Chunks {
      try {
        yield* response.body;
      } catch (error) {
        if (!response.isLastTry || ScoutError.from(error).details.reason !== "connection_reset") throw error;
        reset = error;
        yield BROKEN_OFF;
      }
    }
    const { reader } = this.#visit.services;
    const body = new ChunkReader(whatArrives());
    try {
      const start = typeOnly ? await reader.glance(body, request) : undefined;
      const file = start ?? (await reader.read(body, request, signal));
      if (reset && file.rows === 0) throw reset;
      const bytes = buffersOf(file).reduce((sum, buffer) => sum + buffer.byteLength, 0);
      return { value: { arrived: { file, isStartOnly: start !== undefined } }, bytes, isFlawed: file.isCut };
    } catch (error) {
      throw reset ?? error;
    } finally {
      body.close();
    }
  }
}
