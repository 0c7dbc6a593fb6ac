// What the addresses that one program makes have in common.

import { pathEndOf, pathStartOf } from "../../../base/urls.ts";

/** A run of letters and digits. Percent escapes are matched apart, since their digits are no number. */
const WORD = /%[\da-f]{2}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]+/gi;
const RANDOM = /^(?:[\da-f-]{36}|(?=.*[a-f])[\da-f]{8,}|(?:[a-z]*\d+(?=[a-z])){2}[a-z\d]*|[a-z\d]{20,})$/i;
const MIN_TOKEN_LENGTH = 8;

/** Like 2026-03, 2026/3/1 and 20260301, or a year that a parameter names as such. */
const YEAR =
  /(?<![\da-z%])(?:19|20)\d\d(?=[-/_.](?:0?[1-9]|1[0-2]|w\d\d?)(?!\d)|(?:0[1-9]|1[0-2])[0-3]\d(?!\d))|(?<=[?&](?:y|yr|year)=)\d{4}(?!\d)/i;
const CALENDAR_WORD = /calend|kalend|agenda|[/?&_-](?:cal|date|day|week|month|year)[/=?]/i;

export function pathAndQueryOf(url: string): string {
  return url.slice(pathStartOf(url));
}

export function segmentsOf(url: string): string[] {
  return url
    .slice(pathStartOf(url) + 1, pathEndOf(url))
    .split("/")
    .filter(Boolean);
}

function isToken(word: string): boolean {
  return word.length >= MIN_TOKEN_LENGTH && /\d/.test(word) && RANDOM.test(word);
}

/** The path and query with `#` for each number and `~` for each random token. */
export function templateOf(url: string): string {
  return pathAndQueryOf(url)
    .replace(WORD, (word) => {
      if (word[0] === "%") return word;
      return isToken(word) ? "~" : word.replace(/\d+/g, "#");
    })
    .replaceAll("=-#", "=#");
}

export function withoutTokens(url: string): string {
  return pathAndQueryOf(url).replace(WORD, (word) => (isToken(word) ? "~" : word));
}

export function hasToken(url: string): boolean {
  return pathAndQueryOf(url).match(WORD)?.some(isToken) ?? false;
}

/** A template without its parameters, since facets vary those. */
export function shapeOf(template: string): string {
  const mark = template.indexOf("?");
  return mark < 0 ? template : template.slice(0, mark + 1);
}

/** The top directory, with its queries apart. */
export function areaOf(url: string): string {
  const [start, end] = [pathStartOf(url), pathEndOf(url)];
  const slash = url.indexOf("/", start + 1);
  const top = slash < 0 || slash > end ? "/" : url.slice(start, slash).replace(/\d+/g, "#");
  return end < url.length ? `${top}?` : top;
}

export function isDated(url: string): boolean {
  const address = pathAndQueryOf(url);
  return YEAR.test(address) || (CALENDAR_WORD.test(address) && /\d/.test(address));
}

/** The same address in another year, if it names one. */
export function inYear(url: string, year: number): string | undefined {
  const address = pathAndQueryOf(url);
  return YEAR.test(address) ? url.slice(0, -address.length) + address.replace(YEAR, String(year)) : undefined;
}
