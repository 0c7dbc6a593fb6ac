// Decodes and case-folds URLs and patterns, so that they compare equal however they are escaped.

import { domainToUnicode } from "node:url";

/** One escaped character of UTF-8. Taking them singly lets the rest of a URL be read around a malformed escape. */
const ESCAPED_WIDE = /%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;
const ESCAPED = new RegExp(`%[0-7][\\da-f]|${ESCAPED_WIDE.source}`, "gi");
const PUNYCODE_HOST = /(?<=^https?:\/\/)[^/:]+/;

/** One spelling for texts that differ only in case or in how accents are composed. */
export function foldCase(text: string): string {
  return text.toLowerCase().normalize().replaceAll("ς", "σ").replaceAll("i\u0307", "i");
}

/** Escapes of ASCII, and of the two letters that fold into it: the dotted capital I and the Kelvin sign. */
const ESCAPED_AS_ASCII = /%(?:[0-7]|c4%b0|e2%84%aa)/i;

/** Whether decoding a URL could make a pattern match. For patterns in plain ASCII, most escapes cannot. */
export function decodingTest(patterns: readonly string[], mayEscapeAscii: boolean): (url: string) => boolean {
  const isAscii = patterns.every((pattern) => /^[ -$&-~]*$/.test(pattern));
  if (!isAscii) return (url) => url.includes("%") || url.includes("xn--");
  return (url) => mayEscapeAscii && ((url.includes("%") && ESCAPED_AS_ASCII.test(url)) || url.includes("xn--"));
}

/** A URL or a path with its escapes and Punycode decoded, and its case folded. */
export function decodeAndFold(url: string): string {
  const readable = url.includes("xn--") ? url.replace(PUNYCODE_HOST, (host) => domainToUnicode(host) || host) : url;
  return foldCase(decodeEach(readable, decodeURIComponent));
}

/** A key that is equal for every spelling of one URL. An escaped delimiter has its own meaning, so it stays escaped. */
export function comparisonKey(url: string): string {
  return url.includes("%") ? foldCase(decodeEach(url, decodeURI)) : url.toLowerCase();
}

/** Decodes what cannot be taken for syntax: spaces and non-ASCII characters. */
export function decodeWords(pattern: string): string {
  return pattern.replace(ESCAPED_WIDE, (text) => attempt(decodeURI, text) ?? text).replaceAll("%20", " ");
}

function decodeEach(url: string, decode: (text: string) => string): string {
  return attempt(decode, url) ?? url.replace(ESCAPED, (text) => attempt(decode, text) ?? text);
}

function attempt(decode: (text: string) => string, text: string): string | undefined {
  try {
    return decode(text);
  } catch {
    return undefined;
  }
}
