import { ScoutError } from "../base/errors.ts";
import { addressOf, shortened } from "../base/urls.ts";
import { isLoopbackHost } from "./addresses.ts";

export interface Credentials {
  /** The only origin that they are sent to. */
  origin: string;
  authorization: string;
}

/** A URL that somebody gave us. Its credentials are kept apart, so that `url` can be shown anywhere. */
export interface Target {
  url: string;
  credentials?: Credentials;
}

/** `host:8080` and `user:password@host` look as if they began with a scheme, and must not match. */
const SCHEME = /^([a-z][a-z\d+.-]*):(?!\d+(?:[/?#]|$)|[^/]*@)/i;
/** The URL parser accepts these as hosts, but they can never resolve. */
const NO_HOST = /^[_.-]+$|[^\w.:[\]-]/;

function percentDecoded(text: string): Buffer {
  const binary = text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Buffer.from(binary, "latin1");
}

function invalid(problem: string): ScoutError {
  return new ScoutError("INVALID_INPUT", `${problem}. Give an address like https://example.com/.`, {
    reason: "bad_url",
  });
}

/** A bare domain means https, and a bare loopback host means http. */
function withAssumedScheme(text: string): URL | null {
  const bare = text.replace(/^\/\//, "");
  if (/^[/.\\]/.test(bare)) return null;
  const scheme = isLoopbackHost(URL.parse(`http://${bare}`)?.hostname ?? "") ? "http" : "https";
  return URL.parse(`${scheme}://${bare}`);
}

export function parseTarget(typed: string): Target {
  const text = typed.trim();
  const scheme = (/^(mailto):/i.exec(text) ?? SCHEME.exec(text))?.[1].toLowerCase();
  if (scheme && scheme !== "http" && scheme !== "https") throw invalid(`Only http and https are read, not ${scheme}:`);
  const url = scheme ? URL.parse(text) : withAssumedScheme(text);
  if (!url || NO_HOST.test(url.hostname)) throw invalid(`"${shortened(text.replace(/^.*@/s, ""), 80)}" is not a URL`);
  if (!url.username && !url.password) return { url: addressOf(url) };
  const authorization = `Basic ${percentDecoded(`${url.username}:${url.password}`).toString("base64")}`;
  return { url: addressOf(url), credentials: { origin: url.origin, authorization } };
}

export function authorizationFor(url: string, credentials: Credentials | undefined): string | undefined {
  return credentials && url.startsWith(`${credentials.origin}/`) ? credentials.authorization : undefined;
}
