import { pathStartOf } from "../../base/urls.ts";

/** Plain are unreserved characters, delimiters whose escapes mean something else, and upper-case escapes beyond ASCII. */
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
