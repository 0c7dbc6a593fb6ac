import { ScoutError } from "../base/errors.ts";
import { MAX_REDIRECTS } from "../base/limits.ts";
import { addressOf } from "../base/urls.ts";
import { CookieJar } from "./cookies.ts";
import { badRedirect } from "./failures.ts";

const REDIRECT_STATUSES = new Set([301, 302, 303, 307, 308]);

/** A header that is sent twice arrives as one, joined by a comma and a space. Two that differ leave it open where to go. */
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

export type Hop<T> = { redirect: string } | { arrived: T };

/** One run of redirects: where it has been, and the cookies that were set on the way. */
export class Chain {
  readonly start: string;
  #passed: string[];
  #jar: CookieJar | undefined;

  constructor(start: string) {
    this.start = start;
    this.#passed = [`${start} `];
  }

  /** One that can go on from here by itself. */
  copy(): Chain {
    const chain = new Chain(this.start);
    chain.#passed = [...this.#passed];
    chain.#jar = this.#jar;
    return chain;
  }

  /** The value of the `Cookie` header, or "". */
  cookieFor(url: string): string {
    return this.#jar?.headerFor(new URL(url)) ?? "";
  }

  /**
   * What a request for this URL is known by. An answer to a cookie serves only those who came the same way. The cookie
   * itself is no part of the key, since it is often new each time.
   */
  keyOf(url: string): string {
    return this.cookieFor(url) ? `${url} hop ${this.#passed.length} from ${this.start}` : url;
  }

  takeCookies(url: string, headers: Headers): void {
    for (const line of headers.getSetCookie()) {
      this.#jar ??= new CookieJar();
      this.#jar.set(line, new URL(url));
    }
  }

  /** Throws at a loop, or past the limit. To come back with a new cookie is no loop. */
  moveTo(url: string): void {
    const request = `${url} ${this.cookieFor(url)}`;
    if (this.#passed.includes(request)) throw badRedirect("redirects in a loop");
    if (this.#passed.push(request) > MAX_REDIRECTS + 1) {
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
