// What the cache holds of one answer, and for how long it serves. https://www.rfc-editor.org/rfc/rfc9111#section-4

import type { Deadline } from "../../base/call.ts";
import { msUntil } from "../http-time.ts";

const MAX_FRESH_MS = 60_000;
/** A 304 has no body, so what it says of one is not about ours. */
const OF_THE_BODY = /^content-(?:length|encoding|range|type)$|^transfer-encoding$/;
/** These describe one answer, and do not outlast the next. */
const OF_THE_MOMENT = ["age", "date", "set-cookie"];

export interface Cacheable<T> {
  value: T;
  bytes: number;
  /** The large parts of `value`, if no answer will refer to them. */
  buffers?: ArrayBuffer[];
  /** A flawed copy serves only those who are paging through it. */
  isFlawed?: boolean;
}

export interface CachedResponse<T> extends Omit<Cacheable<T>, "buffers"> {
  headers: Headers;
  /** When the site last sent or confirmed it. */
  confirmedAt: number;
  freshUntil: number;
  /** When the site says that it last changed, on our clock. */
  modifiedAt?: number;
  /** Of the last call that waited for it. */
  deadline?: Deadline;
}

/** A copy will do if it was fresh at `since`, or came later. With `revalidate`, only if it came later. */
export interface FreshnessPolicy {
  since: number;
  revalidate: boolean;
  /** Not even a copy that is owed to an earlier call will do otherwise. */
  isStrict?: boolean;
}

/** What lets a site answer that nothing has changed. */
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

/** `isRedirect`: the cookies that a redirect sets are for one chain, so the next must get its own. */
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
export function confirmed<T>(held: CachedResponse<T>, news: Headers): CachedResponse<T> {
  const headers = new Headers(held.headers);
  for (const name of OF_THE_MOMENT) headers.delete(name);
  for (const [name, value] of news) if (!OF_THE_BODY.test(name)) headers.set(name, value);
  return copyOf(held, headers);
}

export function isFreshEnough(copy: CachedResponse<unknown>, { since, revalidate }: FreshnessPolicy): boolean {
  return !copy.isFlawed && (copy.confirmedAt > since || (!revalidate && copy.freshUntil > since));
}

/** A call that ran out of time was told to call again. That gains nothing unless what it waited for then serves. */
export function isOwed({ deadline, confirmedAt, isFlawed }: CachedResponse<unknown>): boolean {
  return deadline?.hasPassed === true && !isFlawed && Date.now() < confirmedAt + MAX_FRESH_MS;
}

/** The site tells neither how long a copy stays true nor when it changed, but would confirm it. */
export function hasOnlyEtag({ headers }: CachedResponse<unknown>): boolean {
  const hasLifetime = headers.has("expires") || /max-age|no-cache|no-store/i.test(headers.get("cache-control") ?? "");
  return headers.has("etag") && !hasLifetime && !headers.has("last-modified");
}

/** A `Last-Modified` of the answer's own second would hide an edit later in that second (RFC 9110, 8.8.2.2). */
export function validatorsOf(headers: Headers): Validators | undefined {
  const etag = headers.get("etag") ?? undefined;
  const isStrong = (msUntil("last-modified", headers) ?? 0) <= -1000;
  const lastModified = isStrong ? (headers.get("last-modified") as string) : undefined;
  return etag || lastModified ? { etag, lastModified } : undefined;
}

export function conditionalHeaders({ etag, lastModified }: Validators = {}): Record<string, string> {
  return { ...(etag && { "if-none-match": etag }), ...(lastModified && { "if-modified-since": lastModified }) };
}
