// Makes a page's requests for it, through our own client, and notes how they went.

import { LRUCache } from "lru-cache";
import type { Chunks } from "../../base/bytes/chunks.ts";
import { Unpacked } from "../../base/bytes/unpack.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_PAGE_BYTES, MIB, tooLarge } from "../../base/limits.ts";
import { addressOf, shortened } from "../../base/urls.ts";
import { classify } from "../../content/media-type.ts";
import type { HttpClient, SiteResponse } from "../../net/client.ts";
import { isTransientStatus } from "../../net/failures.ts";
import { addHeader } from "../../net/site-headers.ts";
import type { ViewedFile } from "../page/viewers/files.ts";
import { MAX_DOWNLOAD_BYTES, MAX_PAGE_MS, MAX_REQUESTS, overLimit } from "./failures.ts";
import { isNeedless, isOfSite, refusalOf } from "./policy.ts";
import type { PausedRequest, Reply } from "./tab.ts";

const KEPT_FILES_BYTES = 32 * MIB;
/** A request that has been made this often already is a poll. */
const POLL_REPEATS = 3;
/** Our client sets these itself, or they ask for less than the whole. */
const NOT_SENT =
  /^(?:host|connection|user-agent|accept-(?:encoding|language)|content-length|range|if-.*|proxy-.*|sec-ch-.*)$/;
/** These describe the transfer, or would make the browser connect or report somewhere. */
const NOT_PASSED =
  /^(?:content-(?:encoding|length|disposition)|transfer-encoding|connection|alt-svc|link|nel|report-to|reporting-endpoints|cross-origin-opener-policy|origin-agent-cluster|document-isolation-policy)$/;

/** How a page's requests reach their sites. */
export interface PageAccess {
  client: HttpClient;
  /** Throws if robots.txt forbids the address. */
  permit(url: string): Promise<unknown>;
  /** What this caller shows to this URL's site alone. */
  headersFor(url: string): Record<string, string>;
  reroute(url: string): string;
}

export interface FailedRequest {
  /** The request, and what became of it. */
  text: string;
  /** The page's own site gave no answer, 429 or 5xx. */
  isOutage: boolean;
  isOwnData: boolean;
  isRefusal: boolean;
}

/** The scripts and style sheets of one run, so that a site sends each once. */
export type KeptFiles = LRUCache<string, Reply>;

export function keptFiles(): KeptFiles {
  return new LRUCache({ maxSize: KEPT_FILES_BYTES, sizeCalculation: ({ body }) => body.length + 1000 });
}

export function replyOf(status: number, sent: Headers, body: Uint8Array): Reply {
  return { status, headers: new Headers([...sent].filter(([name]) => !NOT_PASSED.test(name))), body };
}

/** A CORS preflight is answered here, since only reads are sent. The real answer must still allow the page to see it. */
function preflightReply(headers: Headers): Reply {
  const allowed = new Headers({
    "access-control-allow-origin": headers.get("origin") ?? "*",
    "access-control-allow-headers": headers.get("access-control-request-headers") ?? "",
    "access-control-allow-credentials": "true",
  });
  return { status: 204, headers: allowed, body: new Uint8Array() };
}

/** The query is left out, since it often holds a token. */
function shown(url: string): string {
  return shortened(addressOf(url).split("?")[0]);
}

function isPartOfPage({ resourceType }: PausedRequest): boolean {
  return resourceType === "Script" || resourceType === "Stylesheet" || resourceType === "Document";
}

export class Relay {
  readonly failures: FailedRequest[] = [];
  /** When a request that is no poll last ended. */
  activeAt = performance.now();
  /** The last description of an API that the page has asked for. */
  apiDescription: ViewedFile | undefined;
  readonly #page: URL;
  readonly #access: PageAccess;
  readonly #files: KeptFiles;
  readonly #stop: AbortController;
  /** Those that are under way, polls aside. */
  readonly #awaited = new Set<PausedRequest>();
  readonly #times = new Map<string, number>();
  #loadedAt = 0;
  #requests = 0;
  #bytes = 0;

  /** `stop` ends the downloads, and is fired here at a limit. */
  constructor(page: string, access: PageAccess, files: KeptFiles, stop: AbortController) {
    this.#page = new URL(page);
    this.#access = access;
    this.#files = files;
    this.#stop = stop;
  }

  get isBusy(): boolean {
    return this.#awaited.size > 0;
  }

  /** When a script, a style sheet or a frame was last on its way. */
  get loadingAt(): number {
    return this.#awaited.values().some(isPartOfPage) ? performance.now() : this.#loadedAt;
  }

  /** The address of a request that is still open. */
  get awaited(): string | undefined {
    const [first] = this.#awaited;
    return first && shown(first.request.url);
  }

  /** Never rejects. A redirect goes back to the browser, so that each hop is judged here. */
  async answer(paused: PausedRequest): Promise<Reply | undefined> {
    const { url, method, postData, headers } = paused.request;
    try {
      if (isNeedless(paused)) return undefined;
      if (++this.#requests > MAX_REQUESTS) this.#stop.abort(overLimit(`${MAX_REQUESTS} requests`));
      if (method === "OPTIONS") return preflightReply(new Headers(headers));
      const refusal = refusalOf(paused, this.#page);
      if (refusal) throw new ScoutError("INVALID_INPUT", refusal);
      const key = `${url.replace(/=\d{10,}|=0\.\d+/g, "")} ${postData}`;
      this.#times.set(key, (this.#times.get(key) ?? 0) + 1);
      if ((this.#times.get(key) as number) <= POLL_REPEATS) this.#awaited.add(paused);
      return await this.#request(paused);
    } catch (cause) {
      const error = ScoutError.from(cause);
      this.#note(paused, error);
      const { status, reason } = error.details;
      return status && reason !== "robots_unavailable" ? replyOf(status, new Headers(), new Uint8Array()) : undefined;
    } finally {
      if (this.#awaited.delete(paused)) {
        this.activeAt = performance.now();
        if (isPartOfPage(paused)) this.#loadedAt = this.activeAt;
      }
    }
  }

  #note({ request, resourceType }: PausedRequest, { code, details, marked }: ScoutError): void {
    const url = URL.parse(request.url);
    if (this.#stop.signal.aborted || !url) return;
    const { reason, status = 0 } = details;
    const isRefusal = code === "INVALID_INPUT" || reason === "robots_disallowed" || reason === "too_large";
    const isOwnData = resourceType !== "Stylesheet" && isOfSite(url, this.#page);
    const isOutage = isOwnData && !isRefusal && (status === 0 || status >= 500 || isTransientStatus(status));
    const text = `Its request for ${shown(request.url)} ${isRefusal ? "was refused" : "failed"}. ${marked}`;
    this.failures.push({ text, isOutage, isOwnData, isRefusal });
  }

  async #request(paused: PausedRequest): Promise<Reply> {
    const [{ request, resourceType }, { client, permit, headersFor, reroute }] = [paused, this.#access];
    const [url, { signal }] = [reroute(addressOf(request.url)), this.#stop];
    const isFile = resourceType === "Script" || resourceType === "Stylesheet";
    const kept = isFile ? this.#files.get(`${this.#page.origin} ${url}`) : undefined;
    if (kept) return kept;
    await client.checkAddress(url, signal);
    await permit(url);
    const headers = Object.fromEntries([...new Headers(request.headers)].filter(([name]) => !NOT_SENT.test(name)));
    for (const [name, value] of Object.entries(headersFor(url))) {
      if (name === "cookie") addHeader(headers, name, value);
      else headers[name] = value;
    }
    const body = request.method === "POST" ? request.postData : undefined;
    const options = { signal, headers, body, maxWaitMs: MAX_PAGE_MS, readsFailure: () => true };
    const reply = await client.get(url, options, (response) => this.#read(paused, response));
    const isKept = isFile && reply.status === 200 && !reply.headers.get("cache-control")?.includes("no-store");
    if (isKept && !reply.headers.has("set-cookie")) this.#files.set(`${this.#page.origin} ${url}`, reply);
    const file = { url, bytes: reply.body, contentType: reply.headers.get("content-type") ?? undefined, isCut: false };
    if (!isPartOfPage(paused) && classify(file).kind === "openapi") this.apiDescription = file;
    return reply;
  }

  async #read(paused: PausedRequest, { status, headers, body, failure, isLastTry }: SiteResponse): Promise<Reply> {
    if (failure && isTransientStatus(status) && !isLastTry) throw failure;
    if (failure) this.#note(paused, failure);
    // A stream never ends, and would hold one of the host's few connections.
    const isStream = headers.get("content-type")?.startsWith("text/event-stream");
    return replyOf(status, headers, isStream ? new Uint8Array() : await this.#whole(body, headers));
  }

  async #whole(body: Chunks, headers: Headers): Promise<Uint8Array> {
    const refusal = (): ScoutError => tooLarge("file", MAX_PAGE_BYTES, "Read it with another program.");
    const encoding = headers.get("content-encoding");
    const content = encoding ? new Unpacked(body, encoding, MAX_PAGE_BYTES, refusal) : body;
    const chunks: Uint8Array[] = [];
    let length = 0;
    for await (const chunk of content) {
      length += chunk.length;
      this.#bytes += chunk.length;
      if (this.#bytes > MAX_DOWNLOAD_BYTES) this.#stop.abort(overLimit(`${MAX_DOWNLOAD_BYTES / MIB} MiB of downloads`));
      if (length > MAX_PAGE_BYTES) throw refusal();
      chunks.push(new Uint8Array(chunk));
    }
    if (content instanceof Unpacked && content.isCut)
      throw new ScoutError("UPSTREAM_ERROR", "It arrived cut short. Try again later.", { reason: "cut_short" });
    return Buffer.concat(chunks, length);
  }
}
