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
import type { SiteServices } from "./plan.ts";

const ACCEPT = "application/xml, text/xml, */*;q=0.8";

export interface OpenOptions {
  /** Knowing the type will do, unless it is an index. */
  glance: boolean;
  /** The address is a guess, so a recent miss need not be asked again. */
  isGuess: boolean;
  /** The version that earlier pages came from. */
  version?: number;
  /** Addresses at which the download can stop, since the walk has been there. */
  isKnown?(url: string): boolean;
}

export interface Opened {
  /** The address after redirects. */
  url: string;
  /** Absent if the redirects led to a known address. */
  file?: SitemapFile;
  /** `file` is only the start of the file. */
  isGlance?: boolean;
}

export interface FileSource {
  open(url: string, options: OpenOptions): Promise<Opened>;
  /** Lets go of a file that has been dealt with. */
  release(url: string): void;
}

/** A failed address keeps where its redirects ended. */
export class FileFailure extends ScoutError {
  readonly url: string;

  constructor(error: unknown, url: string) {
    const { code, message, details } = ScoutError.from(error);
    super(code, message, details);
    this.url = url;
  }
}

/** Nothing is there, or no sitemap. Any other failure leaves open what is there. */
export function isMiss({ details: { status, reason } }: ScoutError): boolean {
  return status === 404 || status === 410 || reason === "not_a_sitemap";
}

const TRIES_FOR_A_KNOWN_FILE = 3;

/**
 * Opens a file that earlier pages came from. It was there a moment ago, and without it entries would be repeated or
 * lost, so a stall or a truncation is worth more tries. A copy of the `version` that those pages saw always does.
 */
export async function openAgain(
  open: () => Promise<Opened | ScoutError>,
  version?: number,
): Promise<Opened | ScoutError> {
  for (let tries = 1; ; tries++) {
    const opened = await open();
    const isFlawed =
      opened instanceof ScoutError ? opened.code === "TIMEOUT" : opened.file?.isCut && opened.file.version !== version;
    if (!isFlawed || tries === TRIES_FOR_A_KNOWN_FILE) return opened;
  }
}

type Answer = Hop<{ file: SitemapFile; isGlance: boolean } | { miss: ScoutError }>;

function arrivedFile(answer: Answer): { file: SitemapFile; isGlance: boolean } | undefined {
  return "arrived" in answer && "file" in answer.arrived ? answer.arrived : undefined;
}

export class SiteFiles implements FileSource {
  readonly #visit: Visit<SiteServices>;
  readonly #level: Level;
  /** Hops that are under way or not yet dealt with, so that two ways to one file download it once, cache or none. */
  readonly #open = new Map<string, { glance: boolean; copy: Promise<Copy<Answer>> }>();

  constructor(visit: Visit<SiteServices>, level: Level) {
    this.#visit = visit;
    this.#level = level;
  }

  async open(start: string, options: OpenOptions): Promise<Opened> {
    let last = this.#visit.reroute(start);
    try {
      return await followRedirects<Opened>(last, async (url) => {
        last = url;
        if (options.isKnown?.(url)) return { arrived: { url } };
        const copy = await this.#hop(url, options);
        const answer = copy.value;
        if ("redirect" in answer) return { redirect: this.#visit.reroute(answer.redirect) };
        if ("miss" in answer.arrived) throw answer.arrived.miss;
        this.#visit.use(copy);
        return { arrived: { url, ...answer.arrived } };
      });
    } catch (error) {
      throw new FileFailure(error, last);
    }
  }

  release(url: string): void {
    this.#open.delete(url);
  }

  #hop(url: string, { glance, isGuess, version }: OpenOptions): Promise<Copy<Answer>> {
    const open = this.#open.get(url);
    if (open && (glance || !open.glance)) return open.copy;
    const copy = this.#visit.download<Answer>({
      kind: "sitemap",
      variant: `${this.#level} ${glance}`,
      url,
      accept: ACCEPT,
      suffices: (answer) => {
        const held = arrivedFile(answer);
        if (!held) return "redirect" in answer || isGuess;
        return (glance && !held.file.isIndex) || (!held.isGlance && reaches(held.file.level, this.#level));
      },
      isPinned: version === undefined ? undefined : (answer) => arrivedFile(answer)?.file.version === version,
      read: (response, signal) => this.#read(url, response, glance, signal),
      recover: (error) => (error instanceof ScoutError && isMiss(error) ? { arrived: { miss: error } } : undefined),
    });
    this.#open.set(url, { glance, copy });
    copy.catch(() => this.release(url));
    return copy;
  }

  async #read(address: string, response: SiteResponse, glance: boolean, signal: AbortSignal): Promise<Reading<Answer>> {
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
      const start = glance ? await reader.glance(body, request) : undefined;
      const file = start ?? (await reader.read(body, request, signal));
      if (reset && file.rows === 0) throw reset;
      const bytes = buffersOf(file).reduce((sum, buffer) => sum + buffer.byteLength, 0);
      return { value: { arrived: { file, isGlance: start !== undefined } }, bytes, isFlawed: file.isCut };
    } catch (error) {
      throw reset ?? error;
    } finally {
      body.close();
    }
  }
}
