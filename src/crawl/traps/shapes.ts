// Reduces addresses to templates and shapes, so that those which one program generates can be grouped.

import { pathEndOf, pathStartOf } from "../../base/urls.ts";
import { isToken } from "../../urls/names.ts";

/** A run of letters and digits. Percent escapes are matched separately, since their digits are not a number. */
const WORD = /%[\da-f]{2}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z\d]+/gi;

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?";
const RECENT_YEAR = "(?:19|20)\\d\\d";
const YEAR = new RegExp(
  [
    // 2026-03, 2026/3/1, 2026-w09, 2026/march and 20260301
    `(?<![\\da-z%])${RECENT_YEAR}(?=[-/_.](?:(?:0?[1-9]|1[0-2]|w\\d\\d?)(?!\\d)|${MONTH}(?:/|$))|(?:0[1-9]|1[0-2])[0-3]\\d(?!\\d))`,
    `(?<=[/=]${MONTH}[-/_])${RECENT_YEAR}(?!\\d)`,
    "(?<=[?&](?:y|yr|year)=)\\d{4}(?!\\d)",
  ].join("|"),
  "i",
);
const CALENDAR_WORD = /calend|kalend|agenda|[/?&_-](?:cal|date|day|week|month|year)[/=?]/i;
const PAGE_NUMBER = /(?:\/page[-/]?|\?(?:paged?|start|offset)=)\d+(?:\/|\.html)?$/i;

export function pathAndQueryOf(url: string): string {
  return url.slice(pathStartOf(url));
}

export function segmentsOf(url: string): string[] {
  return url
    .slice(pathStartOf(url) + 1, pathEndOf(url))
    .split("/")
    .filter(Boolean);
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

/** A template without its query parameters, because a shop's filters vary those. */
export function shapeOf(template: string): string {
  const mark = template.indexOf("?");
  return mark < 0 ? template : template.slice(0, mark + 1);
}

/** The top directory, with a `?` added if the address has a query. */
export function areaOf(url: string): string {
  const start = pathStartOf(url);
  const end = pathEndOf(url);
  const slash = url.indexOf("/", start + 1);
  const top = slash < 0 || slash > end ? "/" : url.slice(start, slash).replace(/\d+/g, "#");
  return end < url.length ? `${top}?` : top;
}

export function isDated(url: string): boolean {
  const address = pathAndQueryOf(url);
  return YEAR.test(address) || (CALENDAR_WORD.test(address) && /\d/.test(address));
}

/** Whether the date is recent or in the future. A blog's archive is dated too, but lies in the past. */
export function mayBeCalendar(url: string): boolean {
  const address = pathAndQueryOf(url);
  const year = YEAR.exec(address)?.[0];
  const yearsAhead = year ? Number(year) - new Date().getUTCFullYear() : 0;
  return yearsAhead > 0 || (yearsAhead > -3 && CALENDAR_WORD.test(address));
}

/** Whether the address is a numbered page, with no other parameter, of the list that `from` shows. */
export function isPageOfList(url: string, from: string): boolean {
  const listOf = (address: string): string => address.replace(PAGE_NUMBER, "").replace(/\/$/, "");
  return PAGE_NUMBER.test(url) && listOf(url) === listOf(from);
}

/** The letters of a shape. A calendar's month pages and day pages have the same ones. */
export function lettersOf(shape: string): string {
  return shape.replace(/[^a-z]/gi, "");
}

/** The same address in another year, if it names one. */
export function inYear(url: string, year: number): string | undefined {
  const address = pathAndQueryOf(url);
  return YEAR.test(address) ? url.slice(0, -address.length) + address.replace(YEAR, String(year)) : undefined;
}
