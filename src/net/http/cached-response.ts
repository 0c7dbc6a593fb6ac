// A cached response, and the rules for its freshness. https://www.rfc-editor.org/rfc/rfc9111#section-4

import type { Deadline } from "../../base/call.ts";
import { msUntil } from "../http-time.ts";

const MAX_FRESH_MS = 60_000;
/** A 304 has no body, so these headers in it do not describe the cached body. */
const BODY_HEADERS = /^content-(?:length|encoding|range|type)$|^transfer-encoding$/;
/** These headers describe one response, and are dropped on revalidation. */
const PER_RESPONSE_HEADERS = ["age", "date", "set-cookie"];

export interface Cacheable<T> {
  value: T;
  bytes: number;
  /** The large buffers in `value`, if they can be freed once the call has ended. */
  buffers?: ArrayBuffer[];
  /** A flawed copy is reused only for a client that is paging through it. */
  isFlawed?: boolean;
}

export interface CachedResponse<T> extends Omit<Cacheable<T>, "buffers"> {
  headers: Headers;
  /** When the site last sent or confirmed it. */
  confirmedAt: number;
  freshUntil: number;
  /** When the site says that it last changed, on our clock. */
  modifiedAt?: number;
  /** The deadline of the last call that waited for this copy. */
  deadline?: Deadline;
}

/**
 * A copy is accepted if it was still fresh at `since`, or was confirmed later. `revalidate` accepts only the latter.
 */
export interface FreshnessPolicy {
  since: number;
  revalidate: boolean;
  /** Makes no exception for a copy that an earlier call timed out on (see `isAwaitedByRetry`). */
  isStrict?: boolean;
}

/** The values that a conditional request sends. */
export interface Validators {
  etag?: string;
  lastModified?: string;
}

function ageMs(headers: Headers): number {
  return 1000 * Number(/^\d+/.exec(headers.get("age") ?? "") ?? 0);
}

function lifetimeMs(headers: Headers): number {
  const control = headers.get("cache-control") ?? "";
  if (/no-cache|no-store/i.test(control) || headers.get("vary")?.includes("*")) return 0;
  const seconds = /(?:^|[\s,])max-age\s*=\s*"?(\d+)/i.exec(control)?.[1];
  if (seconds === undefined && !headers.has("expires")) return MAX_FRESH_MS;
  // An Expires that is no date, such as 0, means that it has expired.
  const grantedMs = seconds === undefined ? (msUntil("expires", headers) ?? 0) : Number(seconds) * 1000;
  return Math.min(Math.max(grantedMs - ageMs(headers), 0), MAX_FRESH_MS);
}

/** A redirect that sets cookies is never fresh, because each chain of redirects must get its own cookies. */
export function copyOf<T>(
  { value, bytes, isFlawed }: Cacheable<T>,
  headers: Headers,
  isRedirect = false,
): CachedResponse<T> {
  const confirmedAt = Date.now();
  const isReusable = !isFlawed && !(isRedirect && headers.has("set-cookie"));
  const freshUntil = confirmedAt + (isReusable ? lifetimeMs(headers) : 0);
  const untilModified = msUntil("last-modified", headers);
  const modifiedAt = untilModified === undefined ? undefined : confirmedAt + Math.min(untilModified, 0);
  return { value, bytes, isFlawed, headers, confirmedAt, freshUntil, modifiedAt };
}

/** The same content, with the headers of a 304 laid over its own. */
export function confirmed<T>(held: CachedResponse<T>, updates: Headers): CachedResponse<T> {
  const headers = new Headers(held.headers);
  for (const name of PER_RESPONSE_HEADERS) headers.delete(name);
  for (const [name, value] of updates) if (!BODY_HEADERS.test(name)) headers.set(name, value);
  return copyOf(held, headers);
}

export function isFreshEnough(copy: CachedResponse<unknown>, { since, revalidate }: FreshnessPolicy): boolean {
  return !copy.isFlawed && (copy.confirmedAt > since || (!revalidate && copy.freshUntil > since));
}

/**
 * A call that timed out on this download was told to call again. The next call accepts the cached copy; otherwise a
 * slow site would always time out.
 */
export function isAwaitedByRetry({ deadline, confirmedAt, isFlawed }: CachedResponse<unknown>): boolean {
  return deadline?.hasPassed === true && !isFlawed && Date.now() < confirmedAt + MAX_FRESH_MS;
}

/** Whether the site gives an ETag, but neither a lifetime nor a modification date. */
export function hasOnlyEtag({ headers }: CachedResponse<unknown>): boolean {
  const hasLifetime = headers.has("expires") || /max-age|no-cache|no-store/i.test(headers.get("cache-control") ?? "");
  return headers.has("etag") && !hasLifetime && !headers.has("last-modified");
}

/**
 * A `Last-Modified` in the same second as the response is not used: it would hide a later edit in that second (RFC
 * 9110, 8.8.2.2).
 */
export function validatorsOf(headers: Headers): Validators | undefined {
  const etag = headers.get("etag") ?? undefined;
  const isStrong = (msUntil("last-modified", headers) ?? 0) <= -1000;
  const lastModified = isStrong ? (headers.get("last-modified") as string) : undefined;
  return etag || lastModified ? { etag, lastModified } : undefined;
}

export function conditionalHeaders({ etag, lastModified }: Validators = {}): Record<string, string> {
  return { ...(etag && { "if-none-match": etag }), ...(lastModified && { "if-modified-since": lastModified }) };
}
