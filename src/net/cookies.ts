import { isName } from "./addresses.ts";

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
export class CookieJar {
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

/** Bun refuses some names and rewrites some values that browsers take as they are, so it is shown neither. */
function attributesOf(line: string): Bun.Cookie | undefined {
  try {
    return Bun.Cookie.parse(line.replace(/^[^;]*/, "name=value"));
  } catch {
    return undefined;
  }
}
