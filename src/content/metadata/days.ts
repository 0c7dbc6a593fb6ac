// Dates as pages give them, in ISO 8601. The day stays the one that the page names, whatever its time zone.

import { LRUCache } from "lru-cache";
import { startOf } from "../../base/dates/dates.ts";

const WITH_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(?:(Z|UTC|GMT)|([+-]\d\d):?(\d\d))?$/i;
/** Generators print 1970-01-01 or 0001-01-01 for a date that is not set. */
const UNSET = /^(?:0|1970-01-01|1969-12-31)/;
const MONTH = String.raw`(?<month>\p{L}{3,12})\.?`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;

/** A date that begins a longer name, as in `2026-03-01-hello.md`, is none. */
const FORMS = [
  String.raw`${YEAR} ?[-/.年년] ?(?<month>\d\d?) ?[-/.月월] ?(?<day>\d\d?)[日일]?`,
  `${DAY}(?: of| de)?[ /-]?${MONTH},?(?: de)?[ /-]${YEAR}`,
  `${MONTH} ${DAY},? ${YEAR}`,
  // Wherever dots are used, the day comes first.
  String.raw`(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?${YEAR}`,
  String.raw`\d\d?[/-]\d\d?[/-](?:19|20)\d\d`,
].map((form) => new RegExp(String.raw`(?<![\da-z])${form}(?!\d|[-_][a-z])`, "giu"));

const MONTHS = new LRUCache<string, string[]>({ max: 50 });

/** The names of the months in a language, as they stand in a date. */
function monthsIn(language: string): string[] {
  const code = /^[a-z]{2}(?![a-z])/i.exec(language)?.[0] ?? "en";
  const known = MONTHS.get(code);
  if (known) return known;
  const format = new Intl.DateTimeFormat(code, { month: "long", day: "numeric", calendar: "gregory", timeZone: "UTC" });
  const nameOf = (month: number): string =>
    format
      .formatToParts(Date.UTC(2001, month, 1))
      .find(({ type }) => type === "month")
      ?.value.toLowerCase() ?? "";
  const names = Array.from({ length: 12 }, (_, month) => nameOf(month));
  MONTHS.set(code, names);
  return names;
}

function dayAt(moment: number): string | undefined {
  const day = Number.isNaN(moment) ? undefined : new Date(moment).toISOString().slice(0, "2026-03-01".length);
  return day && !UNSET.test(day) ? day : undefined;
}

function dayOf({ 0: written, groups }: RegExpExecArray, language: string): string | undefined {
  // 03/04/2026 has two readings, and gets none.
  if (!groups) return dayAt(startOf(written));
  const { year, month, day } = groups;
  const inEnglish = dayAt(startOf(`${year}-${month}-${day}`));
  if (inEnglish || /^\d/.test(month)) return inEnglish;
  const number = monthsIn(language).findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  return dayAt(startOf(`${year}-${number}-${day}`));
}

interface DayInText {
  day: string;
  start: number;
  end: number;
}

/** In the order of the text. */
export function daysIn(text: string, language: string): DayInText[] {
  if (!/(?:19|20)\d\d/.test(text)) return [];
  const found = FORMS.flatMap((form) => [...text.matchAll(form)]).flatMap((match) => {
    const day = dayOf(match, language);
    return day ? { day, start: match.index, end: match.index + match[0].length } : [];
  });
  return found.sort((a, b) => a.start - b.start).filter(({ start }, i) => i === 0 || start >= found[i - 1].end);
}

/** The value of a field that is meant to hold a date. */
export function isoDate(value: unknown, language: string): string | undefined {
  if (typeof value !== "string" || value.length > 100) return undefined;
  const text = value.trim();
  const [, day, time, utc, hours, minutes] = WITH_TIME.exec(text) ?? [];
  if (day && dayAt(startOf(day)) && !Number.isNaN(startOf(`${day}T${time}Z`)))
    return `${day}T${time}${utc ? "Z" : hours ? `${hours}:${minutes}` : ""}`;
  // A year or a month alone names no day.
  return (
    daysIn(text, language).at(0)?.day ??
    (/^\d{8}$|^\d{10}$|\d:\d\d.*\d{4}$/.test(text) ? dayAt(startOf(text)) : undefined)
  );
}
