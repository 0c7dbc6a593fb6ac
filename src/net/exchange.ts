// One request on the wire, with its time-outs. The only file that calls `fetch`.

import type { Chunks } from "../base/bytes/chunks.ts";
import { MAX_MILLISECONDS } from "../base/limits.ts";
import { collectIfGrown } from "../base/memory.ts";
import { connectionFailure, noAnswer, slowDownload } from "./failures.ts";
import type { SocketResponse } from "./socket-fetch.ts";

/** A whole download may wait for the site for this many times the time-out. */
const TIMEOUTS_PER_DOWNLOAD = 10;

export interface Route extends Pick<BunFetchRequestInit, "proxy" | "tls"> {
  /**
   * Use the slower client in socket-fetch.ts, which detects a reset in a body without a length. It cannot use a proxy.
   */
  watchesSocket?: boolean;
}

export interface Outgoing {
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: string;
}

export interface WireResponse {
  status: number;
  headers: Headers;
  /** As sent: not decompressed. */
  body: Chunks;
  /** The body ends when the connection closes, so a reset would look like its end. */
  isUnframed: boolean;
  /** The whole body, if it has already arrived. This is far cheaper than reading `body`, but only for small bodies. */
  arrivedBody(): Uint8Array | undefined;
  /** Drops whatever of the body is unread. */
  close(): void;
}

function lacksLength({ status, headers }: SocketResponse): boolean {
  if (headers.has("content-length") || status === 204 || status === 304) return false;
  return !/chunked/i.test(headers.get("transfer-encoding") ?? "");
}

/** The time-outs count only waiting for the site, and not waiting for a slow reader or for memory. */
export class WireRequest {
  readonly #url: URL;
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal;
  readonly #request = new AbortController();
  readonly #cancel = (): void => this.#request.abort(this.#signal.reason);
  #timer: Timer | undefined;
  #waitingSince: number | undefined;
  #waitedMs = 0;
  #isRead = false;

  constructor(url: URL, timeoutMs: number, signal: AbortSignal) {
    this.#url = url;
    this.#timeoutMs = timeoutMs;
    this.#signal = signal;
  }

  /** `address` is where to connect, which may be the URL with an IP address for its host. */
  async send(
    address: string,
    { headers, body }: Outgoing,
    { proxy, tls, watchesSocket }: Route,
  ): Promise<WireResponse> {
    this.#signal.throwIfAborted();
    collectIfGrown();
    this.#signal.addEventListener("abort", this.#cancel);
    const { signal } = this.#request;
    try {
      this.#beginWait();
      const method = body === undefined ? "GET" : "POST";
      const options = {
        method,
        headers,
        body,
        proxy,
        tls,
        signal,
        redirect: "manual",
        decompress: false,
        timeout: false,
      } as const;
      const send = watchesSocket ? (await import("./socket-fetch.ts")).socketFetch : fetch;
      const response = await send(address, options);
      this.#endWait();
      const isUnframed = !watchesSocket && lacksLength(response);
      return {
        status: response.status,
        headers: response.headers,
        body: this.#read(response),
        arrivedBody: () => this.#arrivedBody(response),
        isUnframed,
        close: this.close,
      };
    } catch (error) {
      const cause = signal.aborted ? signal.reason : error;
      this.close();
      throw cause;
    }
  }

  readonly close = (): void => {
    clearTimeout(this.#timer);
    this.#signal.removeEventListener("abort", this.#cancel);
    if (!this.#isRead) this.#request.abort();
  };

  /** Reads a clone, so that a body that is still arriving can be streamed from the original, under the time-out. */
  #arrivedBody(response: SocketResponse): Uint8Array | undefined {
    if (!(response instanceof Response)) return undefined;
    const bytes = response.clone().bytes();
    this.#isRead = Bun.peek.status(bytes) === "fulfilled";
    if (this.#isRead) return Bun.peek(bytes) as Uint8Array;
    bytes.catch(() => {});
    return undefined;
  }

  async *#read(response: SocketResponse): AsyncGenerator<Uint8Array> {
    const { signal } = this.#request;
    try {
      for (const reader = response.body?.getReader(); reader; ) {
        signal.throwIfAborted();
        this.#beginWait();
        const { done, value } = await reader.read();
        this.#endWait();
        if (done) break;
        if (value.length > 0) yield value;
      }
      signal.throwIfAborted();
      this.#isRead = true;
    } catch (error) {
      throw connectionFailure(signal.aborted ? signal.reason : error, this.#url);
    }
  }

  /** One timer serves many waits, since most end at once. */
  #beginWait(): void {
    const wholeMs = Math.min(TIMEOUTS_PER_DOWNLOAD * this.#timeoutMs, MAX_MILLISECONDS);
    if (this.#waitedMs > wholeMs) throw slowDownload(this.#url, wholeMs);
    this.#waitingSince = performance.now();
    this.#timer ??= setTimeout(() => this.#checkSilence(), this.#timeoutMs);
  }

  #endWait(): void {
    this.#waitedMs += performance.now() - (this.#waitingSince ?? 0);
    this.#waitingSince = undefined;
  }

  #checkSilence(): void {
    this.#timer = undefined;
    if (this.#waitingSince === undefined) return;
    const leftMs = this.#waitingSince + this.#timeoutMs - performance.now();
    if (leftMs > 0) this.#timer = setTimeout(() => this.#checkSilence(), leftMs);
    else this.#request.abort(noAnswer(this.#url, this.#timeoutMs));
  }
}
