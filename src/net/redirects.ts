import { ScoutError } from "../base/errors.ts";
import { MAX_REDIRECTS } from "../base/limits.ts";
import { addressOf } from "../base/urls.ts";
import { isName } from "./addresses.ts";
import { badRedirect } from "./failures.ts";

/** Servers refuse longer headers. */
const MAX_COOKIE_LENGTH = 4096;
const MAX_COOKIES = 50;

interface Cookie {
  /** `name=value`, as the site wrote it. */
  pair: string;
  path: string;
  isSecure: boolean;
  isFor(url: URL): boolean;
}

function isWithin(hostname: string, domain: string): boolean {
  return hostname === domain || (isName(hostname) && domain.includes(".") && hostname.endsWith(`.${domain}`));
}

function isUnder({ pathname }: URL, path: string): boolean {
  return pathname === path || pathname.startsWith(path.endsWith("/") ? path : `${path}/`);
}

/** The cookies of one chain of redirects. https://www.rfc-editor.org/rfc/rfc6265#section-5.3 */
class CookieJar {
  readonly #cookies = new Map<string, Cookie>();

  /** Takes the value of one `Set-Cookie` header. */
  set(line: string, from: URL): void {
    const pair = line.split(";", 1)[0].trim();
    if (!pair.includes("=") || line.length > MAX_COOKIE_LENGTH) return;
    const attributes = attributesOf(line);
    const domain = attributes?.domain?.replace(/^\./, "").toLowerCase();
    if (!attributes || (domain && !isWithin(from.hostname, domain))) return;
    const { path, secure: isSecure } = attributes;
    const key = `${domain || from.host} ${path} ${pair.split("=", 1)[0]}`;
    const isFor = (url: URL): boolean => (domain ? isWithin(url.hostname, domain) : url.host === from.host);
    if (attributes.isExpired()) this.#cookies.delete(key);
    else if (this.#cookies.size < MAX_COOKIES) this.#cookies.set(key, { pair, path, isSecure, isFor });
  }

  /** The value of the `Cookie` header, or "". */
  headerFor(url: URL): string {
    const isSent = ({ isFor, path, isSecure }: Cookie): boolean =>
      isFor(url) && isUnder(url, path) && (!isSecure || url.protocol === "https:");
    return [...this.#cookies.values()]
      .filter(isSent)
      .map(({ pair }) => pair)
      .join("; ");
  }
}

/**
 * Bun rejects some names and rewrites some values that browsers accept, so it parses the attributes with a dummy pair.
 */
function attributesOf(line: string): Bun.Cookie | undefined {
  try {
    return Bun.Cookie.parse(line.replace(/^[^;]*/, "name=value"));
  } catch {
    return undefined;
  }
}

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/** A header that is sent twice arrives as one, joined by a comma and a space. If the two differ, the target is ambiguous. */
function singleLocation(header: string): string {
  const values = header.split(", ");
  if (values.every((value) => value === values[0])) return values[0];
  if (values.slice(1).some((value) => /^(?:https?:\/)?\//i.test(value))) {
    throw badRedirect("redirects to several addresses at once");
  }
  return header;
}

/** Where an answer redirects to, if it does. */
export function redirectOf(status: number, headers: Headers, from: URL): string | undefined {
  const location = REDIRECT_STATUSES.has(status) ? headers.get("location") : null;
  if (location === null) return undefined;
  // Headers arrive as Latin-1, while servers write raw UTF-8 in this one.
  const encoded = singleLocation(location).replace(
    /[\x80-\xff]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  const url = URL.parse(encoded, from.href);
  if (!url) throw badRedirect("redirects to something that is not a URL");
  if (url.protocol === "http:" || url.protocol === "https:") return addressOf(url);
  const message = `The address redirects to a ${url.protocol} URL, and only http and https are read. Check the address.`;
  throw new ScoutError("INVALID_INPUT", message, { reason: "bad_scheme" });
}

export type Hop<T> = { redirect: string; status?: number } | { arrived: T };

/** One chain of redirects: the requests made so far, and the cookies that were set on the way. */
export class Chain {
  readonly start: string;
  #requests: string[];
  #jar: CookieJar | undefined;

  constructor(start: string) {
    this.start = start;
    this.#requests = [`${start} `];
  }

  /** A copy that can follow further redirects without changing this one. */
  copy(): Chain {
    const chain = new Chain(this.start);
    chain.#requests = [...this.#requests];
    chain.#jar = this.#jar;
    return chain;
  }

  /** The value of the `Cookie` header, or "". */
  cookieFor(url: string): string {
    return this.#jar?.headerFor(new URL(url)) ?? "";
  }

  /**
   * The cache key of a request. A response to a cookie serves only requests that followed the same redirects. The cookie
   * itself is no part of the key, since it is often new each time.
   */
  keyOf(url: string): string {
    return this.cookieFor(url) ? `${url} hop ${this.#requests.length} from ${this.start}` : url;
  }

  takeCookies(url: string, headers: Headers): void {
    for (const line of headers.getSetCookie()) {
      this.#jar ??= new CookieJar();
      this.#jar.set(line, new URL(url));
    }
  }

  /** Throws at a loop, or past the limit. Returning to a URL with a new cookie is not a loop. */
  moveTo(url: string): void {
    const request = `${url} ${this.cookieFor(url)}`;
    if (this.#requests.includes(request)) throw badRedirect("redirects in a loop");
    if (this.#requests.push(request) > MAX_REDIRECTS + 1) {
      throw badRedirect(`passes the limit of ${MAX_REDIRECTS} redirects`);
    }
  }
}

/** Follows redirects one hop at a time, so that the caller can check, cache or share each. */
export async function followRedirects<T>(
  start: string,
  step: (url: string, chain: Chain) => Promise<Hop<T>>,
): Promise<T> {
  const chain = new Chain(start);
  for (let url = start; ; ) {
    const hop = await step(url, chain);
    if ("arrived" in hop) return hop.arrived;
    url = hop.redirect;
    chain.moveTo(url);
  }
}
