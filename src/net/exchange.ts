// One request on the wire, with its time-outs. The only file that calls `fetch`.

import type { Chunks } from "../base/bytes/chunks.ts";
import { MAX_MILLISECONDS } from "../base/limits.ts";
import { collectIfGrown } from "../base/memory.ts";
import { connectionFailure, silence, trickle } from "./failures.ts";
import type { SocketResponse } from "./socket-fetch.ts";

/** A whole download may keep us waiting for this many time-outs. */
const WHOLE_DOWNLOAD = 10;

export interface Route extends Pick<BunFetchRequestInit, "proxy" | "tls"> {
  /** The slower client, which notices a reset where a body has no length. It knows no proxies. */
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
  /** Only the connection's end marks the body's end, and a reset would pass for that. */
  isUnframed: boolean;
  /** In place of `body`, and far cheaper: all of it, if it has come already. For small bodies only. */
  arrivedBody(): Uint8Array | undefined;
  /** Drops whatever of the body is unread. */
  close(): void;
}

function lacksLength({ status, headers }: SocketResponse): boolean {
  if (headers.has("content-length") || status === 204 || status === 304) return false;
  return !/chunked/i.test(headers.get("transfer-encoding") ?? "");
}

/** Its clocks run only while we wait for the site, not while a slow reader or a full budget keeps us. */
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
      const response = await (watchesSocket ? (await import("./socket-fetch.ts")).socketFetch : fetch)(
        address,
        options,
      );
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

  /** A clone is asked, so that a body that is still on its way can be read piece by piece, under the time-out. */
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
    const wholeMs = Math.min(WHOLE_DOWNLOAD * this.#timeoutMs, MAX_MILLISECONDS);
    if (this.#waitedMs > wholeMs) throw trickle(this.#url, wholeMs);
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
    else this.#request.abort(silence(this.#url, this.#timeoutMs));
  }
}
