// Asks a site for its pages politely: robots.txt, Crawl-delay and the address guard hold at every hop.

import { chunksOf } from "../../base/bytes/chunks.ts";
import type { Call } from "../../base/call.ts";
import { MAX_ROBOTS_BYTES, MIB } from "../../base/limits.ts";
import { originOf } from "../../base/urls.ts";
import { mayBeRedocBuild } from "../../content/viewers/viewer-page.ts";
import type { RequestOptions } from "../../net/client.ts";
import { botCheckIn, mayHideBotCheck } from "../../net/http/bot-check.ts";
import { conditionalHeaders } from "../../net/http/cached-response.ts";
import type { ContextOptions, HttpServices } from "../../net/http/request-context.ts";
import { RequestContext } from "../../net/http/request-context.ts";
import type { SiteResponse } from "../../net/response.ts";
import type { RobotsTxt } from "../../net/robots/robots-txt.ts";
import { permitPage, robotsTxtOf } from "../../net/robots/robots-txt.ts";
import type { AgentRules } from "../../net/robots/rules.ts";
import type { SeedAnswer } from "../../sitemaps/walk/files.ts";
import type { SitemapSource } from "../../sitemaps/walk/source.ts";
import type { Fetched, Fetcher, FetchRequest, ShellAnswer, StartTest } from "./fetcher.ts";
import { readPageBody } from "./page-body.ts";
import { PageRoom } from "./room.ts";
import type { Viewers } from "./viewers/index.ts";

const ACCEPT = {
  markdown: "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.7",
  html: "text/html, application/xhtml+xml, */*;q=0.8",
};

export interface FetcherOptions extends Pick<ContextOptions, "credentials" | "reroute"> {
  /** Shares what another reader of the site knows, such as its robots.txt. By default each call has a new one. */
  contextOf?(call: Call): RequestContext;
  /** The answers that the search for sitemaps got at the start, which are not asked for again. */
  seedAnswers?(call: Call): Promise<SeedAnswer[] | undefined>;
  prefers?: keyof typeof ACCEPT;
  /** For a person's own request. The operator's setting skips robots.txt too. */
  skipsRobots?: boolean;
  /** Otherwise the site is always asked, and nothing is kept. */
  usesCache?: boolean;
  /** A later piece of a page comes from the copy that the first came from, whatever its age. */
  isLaterPiece?: boolean;
  /** How long a request may wait for its turn, if not until the call's deadline. */
  maxWaitMs?: number;
}

function wants({ wantsBody }: FetchRequest, { headers }: { headers: Headers }): boolean | StartTest {
  return wantsBody?.(headers.get("content-type") ?? "") ?? true;
}

async function fetchedFrom(response: SiteResponse, url: string, request: FetchRequest): Promise<Fetched> {
  const { status, headers, redirect, failure } = response;
  if (failure) throw (await botCheckIn(response, url)) ?? failure;
  const wanted = !redirect && status !== 304 && wants(request, response);
  if (!wanted) return { status, headers, redirect };
  return { status, headers, body: await readPageBody(response, request.room, wanted === true ? undefined : wanted) };
}

async function fromSeed(answer: SeedAnswer, { chain }: FetchRequest, context: RequestContext): Promise<Fetched> {
  const { url, status, headers, redirect, sent } = answer;
  chain.takeCookies(url, headers);
  context.use(answer);
  const body = sent && (await readPageBody({ headers, body: chunksOf(sent.bytes), isUnframed: sent.isUnframed }));
  return { status, headers, redirect, body };
}

/** For a reader that goes on from the search for a site's sitemaps, and need not repeat its requests. */
export function sharingWith(sitemaps: SitemapSource): FetcherOptions {
  return {
    contextOf: (call) => sitemaps.context(call),
    seedAnswers: async (call) => (await sitemaps.roots(call)).seedAnswers,
  };
}

/** It may outlive a call. */
export class HttpFetcher implements Fetcher {
  static #count = 0;
  readonly reroute: Fetcher["reroute"];
  readonly #id = HttpFetcher.#count++;
  readonly #services: HttpServices;
  readonly #options: FetcherOptions;
  readonly #contexts = new WeakMap<Call, RequestContext>();
  #viewers: Viewers | undefined;
  #seedAnswers: SeedAnswer[] | undefined;

  constructor(services: HttpServices, options: FetcherOptions = {}) {
    this.reroute = options.reroute;
    this.#services = services;
    this.#options = options;
  }

  protected contextOf(call: Call): RequestContext {
    return this.#contexts.getOrInsertComputed(call, () => {
      const { contextOf, credentials, reroute } = this.#options;
      const freshness = { since: call.startedAt, revalidate: false };
      return contextOf?.(call) ?? new RequestContext(this.#services, call, { credentials, reroute, freshness });
    });
  }

  async #robotsOf(origin: string, call: Call): Promise<RobotsTxt | undefined> {
    if (this.#services.ignoreRobots || this.#options.skipsRobots) return undefined;
    const robots = await robotsTxtOf(origin, this.contextOf(call), this.#options.maxWaitMs);
    if (robots.isCut)
      call.warn(`${robots.url} is longer than ${MAX_ROBOTS_BYTES / MIB} MiB, so its last rules were not obeyed.`);
    return robots;
  }

  roomFor(call: Call): PageRoom {
    return new PageRoom(this.#services.scheduler, call);
  }

  async rulesOf(origin: string, call: Call): Promise<AgentRules | undefined> {
    return (await this.#robotsOf(origin, call))?.file.forAgent(this.#services.userAgent);
  }

  /** Throws if robots.txt forbids the address, and otherwise gives the milliseconds to keep between pages. */
  protected async permit(url: string, call: Call): Promise<number> {
    const robots = await this.#robotsOf(originOf(url), call);
    return robots ? permitPage(url, robots, this.#services.userAgent) : 0;
  }

  async fetch(url: string, request: FetchRequest, call: Call): Promise<Fetched> {
    const known = request.viewed && this.#viewers?.known(url, request, call);
    if (known) return known;
    const fetched = await this.#get(url, request, call);
    const { body, headers } = fetched;
    // Such a page may be too large to convert, so the reader must not see it first.
    const isRedocBuild =
      request.viewed && body?.isCut === false && mayBeRedocBuild(body.bytes, headers.get("content-type"));
    return isRedocBuild ? this.view({ ...fetched, body }, url, request, call) : fetched;
  }

  async view(shell: ShellAnswer, url: string, request: FetchRequest, call: Call): Promise<Fetched> {
    const { Viewers } = await import("./viewers/index.ts");
    this.#viewers ??= new Viewers(this);
    return this.#viewers.open(shell, url, request, call);
  }

  async #get(url: string, request: FetchRequest, call: Call): Promise<Fetched> {
    const { client, cache } = this.#services;
    const { prefers = "html", usesCache, maxWaitMs = Infinity } = this.#options;
    const context = this.contextOf(call);
    const { chain, validators } = request;
    const delayMs = await this.permit(url, call);
    this.#seedAnswers ??= [...((await this.#options.seedAnswers?.(call)) ?? [])];
    if (this.#seedAnswers[0]?.url === url) return fromSeed(this.#seedAnswers.shift() as SeedAnswer, request, context);
    const options = { delayMs, maxWaitMs: Math.min(call.remainingMs, maxWaitMs), readsFailure: mayHideBotCheck };
    if (usesCache && cache.hasRoom && !validators) return this.#throughCache(url, request, context, options);

    const headers = { accept: ACCEPT[prefers], ...context.headersFor(url, chain), ...conditionalHeaders(validators) };
    const fetched = await client.get(url, { signal: call.signal, headers, ...options }, (response) =>
      fetchedFrom(response, url, request),
    );
    chain.takeCookies(url, fetched.headers);
    call.noteFreshness(Date.now());
    return fetched;
  }

  async #throughCache(
    url: string,
    request: FetchRequest,
    context: RequestContext,
    options: Partial<RequestOptions>,
  ): Promise<Fetched> {
    const { prefers = "html", isLaterPiece } = this.#options;
    const cached = await context.download<Fetched>({
      ...options,
      kind: `page as ${prefers}`,
      // A download that may skip the body is of no use to others.
      variant: request.wantsBody && `for ${this.#id}`,
      url,
      chain: request.chain,
      accept: ACCEPT[prefers],
      // The page waits for a room of its own.
      reservedBytes: Infinity,
      suffices: (held) => held.redirect !== undefined || held.body !== undefined || wants(request, held) !== true,
      isPinned: isLaterPiece ? () => true : undefined,
      read: async (response) => {
        const value = await fetchedFrom(response, url, request);
        return { value, bytes: value.body?.bytes.buffer.byteLength ?? 0, isFlawed: value.body?.isCut };
      },
    });
    context.use(cached);
    return { ...cached.value, headers: cached.headers, body: wants(request, cached) ? cached.value.body : undefined };
  }
}
