// Downloads pages politely: robots.txt, Crawl-delay and the address guard at every hop.

import { ScoutError } from "../../base/errors.ts";
import { MAX_ROBOTS_BYTES, MIB } from "../../base/limits.ts";
import { originOf } from "../../base/urls.ts";
import type { SiteResponse } from "../client.ts";
import { Chain } from "../redirects.ts";
import { permitPage, type RobotsTxt, robotsTxtOf } from "../robots/robots-txt.ts";
import { botCheckIn, forbiddenLogin, mayHideBotCheck } from "./blocked.ts";
import { conditionalHeaders, validatorsOf } from "./cached-response.ts";
import { type PageBody, readPageBody } from "./page-body.ts";
import type { Ending, PageOutcome, PageValidators, Redirect } from "./page-outcome.ts";
import type { RequestContext } from "./request-context.ts";

export type { DownloadedPage, PageOutcome, PageValidators, Redirect } from "./page-outcome.ts";

const ACCEPT = {
  markdown: "text/markdown, text/html;q=0.9, text/plain;q=0.8, */*;q=0.7",
  html: "text/html, application/xhtml+xml, */*;q=0.8",
};

type Form = keyof typeof ACCEPT;

export interface PageOptions {
  prefers: Form;
  /** A person's own request, or an operator's choice, skips robots.txt. */
  obeysRobots: boolean;
  /** Otherwise the site is always asked, and nothing is kept. */
  usesCache?: boolean;
  /** A later piece of a page comes from the copy that the first came from, whatever its age. */
  isLaterPiece?: boolean;
  /** `contentType` is "" where the site names none. */
  wantsBody?(contentType: string, url: string): boolean;
  /** How long a request may wait for its turn, if not until the call's deadline. */
  maxWaitMs?: number;
}

export interface PageRequest {
  /** Asked before each redirect is followed. */
  follows?(next: string): boolean;
  /** From an earlier download, so that the site may answer that the page is unchanged. */
  validators?: PageValidators;
  /** The vetoed redirect, or the page with a `meta` refresh, that leads here. Its chain of redirects goes on. */
  after?: PageOutcome;
}

/** One hop's answer. */
interface Reply {
  status: number;
  headers: Headers;
  redirect?: string;
  body?: PageBody;
}

/** Whether the site may have failed only because Markdown was asked for, as when it leads to a twin that is missing. */
function isWorthAskingForHtml(outcome: PageOutcome, start: string): boolean {
  if (outcome.kind === "page") return outcome.bytes.length === 0;
  if (outcome.kind !== "failed" || outcome.error.code === "RATE_LIMITED") return false;
  const { reason, status, retry_after } = outcome.error.details;
  if (reason === "http_status") return status !== 401 && status !== 503 && retry_after === undefined;
  return reason === "redirect" || (reason === "robots_disallowed" && outcome.url !== start);
}

function endingOf(url: string, { status, headers, body }: Reply, given: PageValidators | undefined): Ending {
  const contentType = headers.get("content-type") ?? undefined;
  const found = validatorsOf(headers);
  if (status === 304) {
    const [etag, lastModified] = [found?.etag ?? given?.etag, found?.lastModified ?? given?.lastModified];
    return { kind: "unchanged", status, headers, validators: { url, etag, lastModified } };
  }
  if (!body) return { kind: "skipped", status, headers, contentType };
  const { bytes, isCut } = body;
  const validators = found && !isCut ? { url, ...found } : undefined;
  return { kind: "page", status, headers, contentType, bytes, isCut, validators };
}

/** Serves one run, and asks for each origin's robots.txt once. */
export class PageDownloader {
  static #count = 0;
  readonly #id = PageDownloader.#count++;
  readonly #context: RequestContext;
  readonly #options: PageOptions;
  readonly #robots = new Map<string, Promise<RobotsTxt>>();

  constructor(context: RequestContext, options: PageOptions) {
    this.#context = context;
    this.#options = options;
  }

  robotsOf(origin: string): Promise<RobotsTxt> {
    const robots = this.#robots.get(origin) ?? this.#loadRobots(origin);
    this.#robots.set(origin, robots);
    return robots;
  }

  async #loadRobots(origin: string): Promise<RobotsTxt> {
    const robots = await robotsTxtOf(origin, this.#context, this.#options.maxWaitMs);
    if (robots.isCut) {
      this.#context.call.warn(
        `${robots.url} is longer than ${MAX_ROBOTS_BYTES / MIB} MiB, so its last rules were not obeyed.`,
      );
    }
    return robots;
  }

  /** Rejects only if the call is cancelled. Every other failure is an outcome. */
  async download(url: string, request: PageRequest = {}): Promise<PageOutcome> {
    const { prefers } = this.#options;
    const outcome = await this.#follow(url, prefers, request);
    const isWorthAnother = prefers !== "html" && isWorthAskingForHtml(outcome, this.#context.reroute(url));
    return isWorthAnother ? this.#follow(url, "html", request) : outcome;
  }

  async #follow(start: string, form: Form, { follows, validators, after }: PageRequest): Promise<PageOutcome> {
    const { reroute, call, services } = this.#context;
    let url = reroute(start);
    const chain = after?.chain.copy() ?? new Chain(url);
    const redirects: Redirect[] = after ? [...after.redirects] : [];
    if (after?.kind === "page") redirects.push({ status: after.status, url: start });
    try {
      if (after) chain.moveTo(url);
      while (true) {
        const delayMs = this.#options.obeysRobots
          ? permitPage(url, await this.robotsOf(originOf(url)), services.userAgent)
          : 0;
        const given = validators?.url === url ? validators : undefined;
        const reply = await this.#hop(url, form, chain, delayMs, given);
        const { status, redirect: next } = reply;
        if (next === undefined) return { url, redirects, chain, ...endingOf(url, reply, given) };
        redirects.push({ status, url: next });
        if (follows?.(next) === false) return { url, redirects, chain, kind: "vetoed", status, next };
        chain.moveTo(reroute(next));
        url = reroute(next);
      }
    } catch (cause) {
      call.signal.throwIfAborted();
      const error = ScoutError.from(cause);
      // That status is robots.txt's, not the page's.
      const status = error.details.reason === "robots_unavailable" ? undefined : error.details.status;
      return { url, redirects, chain, kind: "failed", status, error: forbiddenLogin(error, chain.start, url) ?? error };
    }
  }

  async #hop(url: string, form: Form, chain: Chain, delayMs: number, given?: PageValidators): Promise<Reply> {
    const context = this.#context;
    const { call, services } = context;
    const { usesCache, isLaterPiece, wantsBody } = this.#options;
    const options = {
      delayMs,
      maxWaitMs: Math.min(call.remainingMs, this.#options.maxWaitMs ?? Infinity),
      readsFailure: mayHideBotCheck,
    };
    if (given || !usesCache || !services.cache.hasRoom) {
      const headers = {
        accept: ACCEPT[form],
        ...context.headersFor(url, chain),
        ...(given && conditionalHeaders(given)),
      };
      const read = (response: SiteResponse): Promise<Reply> => this.#read(url, response);
      const reply = await services.client.get(url, { signal: call.signal, holder: call, headers, ...options }, read);
      chain.takeCookies(url, reply.headers);
      call.used(Date.now());
      return reply;
    }
    const copy = await context.download<Reply>({
      ...options,
      kind: `page as ${form}`,
      // A download that may skip the body is of no use to others.
      variant: wantsBody && `for ${this.#id}`,
      url,
      chain,
      accept: ACCEPT[form],
      suffices: (reply) => reply.redirect !== undefined || reply.body !== undefined || !this.#wantsBody(reply, url),
      isPinned: isLaterPiece ? () => true : undefined,
      read: async (response) => {
        const value = await this.#read(url, response);
        return { value, bytes: value.body?.bytes.buffer.byteLength ?? 0, isFlawed: value.body?.isCut };
      },
    });
    context.use(copy);
    return { ...copy.value, headers: copy.headers, body: this.#wantsBody(copy, url) ? copy.value.body : undefined };
  }

  #wantsBody({ headers }: { headers: Headers }, url: string): boolean {
    return this.#options.wantsBody?.(headers.get("content-type") ?? "", url) ?? true;
  }

  async #read(url: string, response: SiteResponse): Promise<Reply> {
    const { status, headers, redirect, failure } = response;
    if (failure) throw (await botCheckIn(response, url)) ?? failure;
    if (redirect || status === 304 || !this.#wantsBody(response, url)) return { status, headers, redirect };
    return { status, headers, body: await readPageBody(response) };
  }
}
