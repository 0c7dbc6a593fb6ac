// Turns Allow and Disallow lines into patterns, with one spelling for patterns and URLs.

import { pathStartOf } from "../../base/urls.ts";
import type { Directive } from "./directives.ts";

/**
 * Finds what may need respelling: anything but unreserved characters, delimiters, and upper-case escapes beyond ASCII.
 */
const NOT_PLAIN = /[^%\w.~/?:@&=+,;!()-]|%(?![89A-F][\dA-F]|20)/g;
const TO_RESPELL = /%[0-7][\da-fA-F]|[^%\w.~/?:@&=+,;!()-]+/g;
const UNRESERVED = /[\w.~-]/;

/**
 * One spelling for a rule's text and a URL's (RFC 9309, 2.2.2): ASCII only, unreserved characters bare, escapes in upper
 * case. `*` and `$` are escaped, which is how a rule names them.
 */
export function canonical(text: string): string {
  NOT_PLAIN.lastIndex = 0;
  if (!NOT_PLAIN.test(text)) return text;
  // The second pass also covers an escape that decoding has formed after a stray percent sign.
  return text.replace(TO_RESPELL, respell).replace(/(?:%[\da-f]{2})+/gi, (escaped) => escaped.toUpperCase());
}

function respell(text: string): string {
  if (!text.startsWith("%")) return Buffer.from(text).toString("hex").replace(/../g, "%$&");
  const character = String.fromCharCode(Number.parseInt(text.slice(1), 16));
  return UNRESERVED.test(character) ? character : text;
}

/** The path and query of a URL in WHATWG normal form, spelled canonically. */
export function targetOf(url: string): string {
  const start = pathStartOf(url);
  NOT_PLAIN.lastIndex = start;
  if (!NOT_PLAIN.test(url)) return url.slice(start);
  const hash = url.indexOf("#", start);
  return canonical(url.slice(start, hash < 0 ? url.length : hash));
}

export interface PathRule {
  /** The rule's index among the agent's rules. */
  id: number;
  directive: Directive;
  /** Canonically spelled, with its stars and final `$`. */
  pattern: string;
  /** The text before its first star. */
  head: string;
  /** The texts after its stars. */
  fragments: string[];
  /** The text before its final `$`, or "". */
  tail: string;
}

/** The rules that Allow and Disallow lines stand for. */
export function rulesOf(directives: readonly Directive[]): PathRule[] {
  const spelled = directives.flatMap((directive) => patternsOf(directive).map((pattern) => ({ directive, pattern })));
  return spelled.map(({ directive, pattern }, id) => {
    const [head, ...fragments] = pattern.replace(/\$$/, "").split("*");
    const tail = pattern.endsWith("$") ? (fragments.at(-1) ?? head) : "";
    return { id, directive, pattern, head, fragments: fragments.filter(Boolean), tail };
  });
}

/** Empty if the line could match no path. */
function patternsOf({ field, value }: Directive): string[] {
  if (!value.startsWith("/") && !value.startsWith("*")) return [];
  const anchor = value.endsWith("$") ? "$" : "";
  // robots-parser walks the whole URL for each star, so a long run of stars is shortened.
  const written = value.slice(0, value.length - anchor.length).replace(/(\*{16})\*+/g, "$1");
  const body = written.split("*").map(canonical).join("*");
  const patterns = querySpellings(body).map((spelling) => spelling + anchor);
  // As for Googlebot, allowing an index page allows the directory's own address, which serves the same page.
  const directory = field === "allow" ? /^(.*\/)index\.html?$/.exec(body)?.[1] : undefined;
  return directory ? [...patterns, `${directory}$`] : patterns;
}

/** In a query, `:` and `/` mean the same escaped or bare (RFC 9309, figure 4). */
function querySpellings(body: string): string[] {
  const at = body.indexOf("?");
  if (at < 0) return [body];
  const path = body.slice(0, at);
  const query = body.slice(at);
  const bare = query.replace(/%3A|%2F/g, decodeURIComponent);
  return [...new Set([body, path + bare, path + query.replace(/[:/]/g, encodeURIComponent)])];
}
