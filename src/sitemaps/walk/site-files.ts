// Gets the walk's files from the site, through the cache.

import { ScoutError } from "../../base/errors.ts";
import { mayHideBotCheck } from "../../net/http/bot-check.ts";
import type { CachedResponse } from "../../net/http/cache.ts";
import { hasOnlyEtag } from "../../net/http/cached-response.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import { lastModifiedOf } from "../../net/http-time.ts";
import { type Chain, followRedirects, type Hop } from "../../net/redirects.ts";
import { blockedError } from "../../urls/logins.ts";
import { type Level, reaches } from "../parse/file.ts";
import {
  type FileOutcome,
  type FileSource,
  failed,
  isMiss,
  type OpenedFile,
  type OpenOptions,
  type SeedAnswer,
} from "./files.ts";
import type { SitemapServices } from "./plan.ts";
import { type Arrival, readResponse } from "./response.ts";

const ACCEPT = "application/xml, text/xml, */*;q=0.8";

function fileIn(hop: Hop<Arrival>): OpenedFile | undefined {
  return "arrived" in hop && "file" in hop.arrived ? hop.arrived : undefined;
}

function seedAnswerOf(
  url: string,
  { value, headers, confirmedAt, freshUntil }: CachedResponse<Hop<Arrival>>,
): SeedAnswer | undefined {
  const answer = { url, headers, confirmedAt, freshUntil };
  if ("redirect" in value) return { ...answer, status: value.status ?? 302, redirect: value.redirect };
  return value.arrived.sent && { ...answer, status: 200, sent: value.arrived.sent };
}

export class SiteFiles implements FileSource {
  readonly #context: RequestContext<SitemapServices>;
  readonly #level: Level;
  /**
   * Downloads that are running or not yet released, so that two routes to one file download it once, even without a
   * cache.
   */
  readonly #open = new Map<string, { typeOnly: boolean; copy: Promise<CachedResponse<Hop<Arrival>>> }>();

  constructor(context: RequestContext<SitemapServices>, level: Level) {
    this.#context = context;
    this.#level = level;
  }

  async open(start: string, options: OpenOptions): Promise<FileOutcome> {
    let last = this.#context.reroute(start);
    try {
      return await followRedirects<FileOutcome>(last, async (url, chain) => {
        last = url;
        if (options.isKnown?.(url)) return { arrived: { kind: "known", url } };
        const copy = await this.#hop(url, chain, options);
        const hop = copy.value;
        const answer = options.onAnswer && seedAnswerOf(url, copy);
        if (answer) options.onAnswer?.(answer);
        if ("redirect" in hop) return { redirect: this.#context.reroute(hop.redirect) };
        if ("miss" in hop.arrived) {
          const { miss, named, blocker, status } = hop.arrived;
          return { arrived: { ...failed(url, blockedError(blocker, chain.start, url, status) ?? miss), named } };
        }
        this.#context.use(copy);
        const presumedFreshFrom = hasOnlyEtag(copy) ? copy.confirmedAt : undefined;
        const dates = { modifiedAt: copy.modifiedAt, lastModified: lastModifiedOf(copy.headers), presumedFreshFrom };
        return { arrived: { kind: "file", url, ...hop.arrived, ...dates } };
      });
    } catch (error) {
      return failed(last, error);
    }
  }

  release(url: string): void {
    this.#open.delete(url);
  }

  async #hop(url: string, chain: Chain, options: OpenOptions): Promise<CachedResponse<Hop<Arrival>>> {
    // The response to a request with a cookie cannot be shared with another chain.
    if (chain.keyOf(url) !== url) return this.#download(url, chain, options);
    const open = this.#open.get(url);
    if (open && (options.typeOnly || !open.typeOnly)) {
      const copy = await open.copy;
      chain.takeCookies(url, copy.headers);
      return copy;
    }
    const copy = this.#download(url, chain, options);
    this.#open.set(url, { typeOnly: options.typeOnly, copy });
    copy.catch(() => this.release(url));
    return copy;
  }

  #download(url: string, chain: Chain, options: OpenOptions): Promise<CachedResponse<Hop<Arrival>>> {
    const { typeOnly, isGuess, version, reservedBytes } = options;
    const level = this.#level;
    const keepsPage = options.onAnswer !== undefined;
    return this.#context.download<Hop<Arrival>>({
      kind: "sitemap",
      variant: `${level} ${typeOnly}`,
      url,
      chain,
      accept: ACCEPT,
      reservedBytes,
      // The seed may be a page, so the next page's Crawl-delay must count from this request.
      delayMs: keepsPage && isGuess ? 0 : undefined,
      suffices: (hop) => {
        const held = fileIn(hop);
        // An audit must request its start page itself, so a cached miss is not enough for it.
        if (!held) return "redirect" in hop || (isGuess && !(keepsPage && level === "strict"));
        return (typeOnly && !held.file.isIndex) || (!held.isStartOnly && reaches(held.file.level, level));
      },
      isPinned: version === undefined ? undefined : (hop) => fileIn(hop)?.file.version === version,
      readsFailure: (status) => mayHideBotCheck(status) || status === 404,
      read: (response, signal) =>
        readResponse(response, this.#context.services.reader, { url, level, typeOnly, keepsPage, signal }),
      recover: (error) => (error instanceof ScoutError && isMiss(error) ? { arrived: { miss: error } } : undefined),
    });
  }
}
