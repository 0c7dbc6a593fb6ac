// What a response's status and headers mean.

import type { Chunks } from "../base/bytes/chunks.ts";
import type { ScoutError } from "../base/errors.ts";
import type { WireResponse } from "./exchange.ts";
import { botCheck, httpFailure, partialContent } from "./failures.ts";

/** The headers by which firewalls mark a challenge, whatever its status. */
const CHALLENGE_HEADERS = ["cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha"];

/** A success, a 304 or a redirect. Any other answer is thrown, unless the caller asked to read it. */
export interface SiteResponse {
  status: number;
  headers: Headers;
  body: Chunks;
  /** All of a small body, if it has come already. Otherwise read `body`. */
  arrivedBody?(): Uint8Array | undefined;
  redirect?: string;
  /** What the status means, if it is a failure. */
  failure?: ScoutError;
  /** The body has no length and came through a proxy, so only its content can show whether it is truncated. */
  isUnframed: boolean;
  /** If the body is cut off, the request will not be retried. */
  isLastTry: boolean;
}

/** The error that a response means, if any. Do not call this for a redirect or an expected 304. */
export function failureOf({ status, headers }: WireResponse, url: URL): ScoutError | undefined {
  if (CHALLENGE_HEADERS.some((name) => headers.has(name))) return botCheck(url.host, status);
  return status < 300 ? undefined : httpFailure(status, headers, url);
}

/** We never request a range. If a server sends a partial one anyway, it fails like a body that was cut off. */
export function bodyOf({ status, headers, body }: WireResponse, url: URL): Chunks {
  if (status !== 206) return body;
  const [, first, last, length] = /^bytes (\d+)-(\d+)\/(\d+|\*)$/i.exec(headers.get("content-range") ?? "") ?? [];
  // If the start is missing, even the first line may be incomplete.
  if (Number(first) !== 0) throw partialContent(url);
  return Number(last) + 1 === Number(length) ? body : failingAtEnd(body, url);
}

async function* failingAtEnd(body: Chunks, url: URL): Chunks {
  yield* body;
  throw partialContent(url);
}
