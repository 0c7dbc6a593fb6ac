// The slow path for dates: every form that people and generators write.

import { DAY, MINUTE, offsetSize, timeOfDay, utcDay } from "./calendar.ts";

/** Hours east of UTC. CST is North America's, as in RFC 822; other names with several meanings (IST) are left out. */
const ZONES_BY_OFFSET: readonly [number, string][] = [
  [-10, "hst"],
  [-9, "akst"],
  [-8, "pst akdt"],
  [-7, "mst pdt"],
  [-6, "cst mdt"],
  [-5, "est cdt"],
  [-4, "edt"],
  [-3, "brt adt"],
  [0, "z ut utc gmt wet"],
  [1, "cet met mez bst west wat"],
  [2, "cest mest mesz eet sast"],
  [3, "eest msk eat"],
  [7, "wib ict"],
  [8, "hkt sgt awst"],
  [9, "jst kst"],
  [9.5, "acst"],
  [10, "aest"],
  [10.5, "acdt"],
  [11, "aedt"],
  [12, "nzst"],
  [13, "nzdt"],
];
const ZONES: ReadonlyMap<string, number> = new Map(
  ZONES_BY_OFFSET.flatMap(([hours, names]) => names.split(" ").map((name) => [name, hours * 60 * MINUTE] as const)),
);

const OFFSET = /^(?:gmt|utc?|z)? ?([+-])(\d\d?)(?::?(\d\d))?(?: ?[a-z]{1,5})?$/;
const CLOCK = /^(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:[.,](\d+))?)?)?(?: ?([ap])\.?m\b\.?)? ?(.*)$/;
const COMPACT_CLOCK = /^(\d\d)(\d\d)(\d\d)?(?!\d)/;

/** Ms east of UTC for a zone in lower case, 0 for none, NaN for an unknown one. */
function readZone(text: string): number {
  if (text === "") return 0;
  const offset = OFFSET.exec(text);
  if (!offset) return ZONES.get(text) ?? Number.NaN;
  return (offset[1] === "-" ? -1 : 1) * offsetSize(Number(offset[2]), Number(offset[3] ?? 0));
}

/** Ms after midnight UTC for a time of day and its zone, in lower case; NaN if it is no time. */
function readClock(text: string): number {
  const clock = CLOCK.exec(
    text.replace(COMPACT_CLOCK, (_, hour, minute, second = "00") => `${hour}:${minute}:${second}`),
  );
  if (!clock) return Number.NaN;
  const [, hours, minutes = "0", seconds = "0", fraction = "", half, zone] = clock;
  if (half && Number(hours) > 12) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const milliseconds = Number(fraction.slice(0, 3).padEnd(3, "0"));
  return timeOfDay(hour, Number(minutes), Number(seconds)) + milliseconds - readZone(zone);
}

/** The first and last moments that a date covers, in epoch ms. */
interface Span {
  start: number;
  end: number;
}

const LONGEST_DATE = 100;
const MONTHS = "january february march april may june july august september october november december".split(" ");

const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]* ?/;
/** JavaScript appends `(Central European Time)`, Java `[Europe/Paris]`. */
const ZONE_COMMENT = / ?(?:\([^()]*\)|\[[^[\]]*\])$/;
/** `mar 1 10:00:00 utc 2024`, as C and the `date` command print it. */
const YEAR_AFTER_CLOCK = /^([a-z]+ \d\d?) (\d\d?:.*) (\d{4})$/;
const EPOCH = /^(?:(\d{9,10}(?:\.\d+)?)|(\d{12,13}))$/;
const YEAR_OR_MONTH = /^(?<year>\d{4})(?:[-/.](?<month>\d\d?))?$/;
const NAMED_MONTH = /^(?<month>[a-z]+)\.?,? (?<year>\d{4})$/;
const BEFORE_CLOCK = /^(?:,? (?:at |- |t ?)?|[t_,])(?=\d)/;

/** Each reads a day from the start of the text. `first` and `second` are a day and a month in either order. */
const DAY_FORMS = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?|[a-z]+)[-/.](?<day>\d\d?)(?!\d)/,
  /^(?<year>\d{4}) ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日일]/,
  /^(?<year>(?:19|2\d)\d\d)(?<month>\d\d)(?<day>\d\d)(?=$|\D|\d{4}$|\d{6}(?!\d))/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?(?: of)?[ /-]?(?<month>[a-z]+)\.?,?[ /-]?(?<year>\d{4}|\d\d)(?![\d:])/,
  /^(?<month>[a-z]+)\.?[ /-](?<day>\d\d?)(?:st|nd|rd|th)?(?:, ?|[ /-])(?<year>\d{4}|\d\d)(?![\d:])/,
  /^(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.](?<year>\d{4})(?!\d)/,
];

/** Date.parse is not used, because it guesses at ambiguous dates and reads them in the machine's own time zone. */
export function readWritten(written: string): Span | undefined {
  const trimmed = written.trim();
  if (trimmed === "" || trimmed.length > LONGEST_DATE) return undefined;
  const text = trimmed
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(WEEKDAY, "")
    .replace(ZONE_COMMENT, "")
    .replace(YEAR_AFTER_CLOCK, "$1 $3 $2");
  return readDay(text) ?? readYearOrMonth(text) ?? readEpoch(text);
}

function readDay(text: string): Span | undefined {
  for (const form of DAY_FORMS) {
    const match = form.exec(text);
    if (!match?.groups) continue;
    const midnight = midnightOf(match.groups);
    const rest = text.slice(match[0].length);
    const zone = readZone(rest.trimStart());
    if (Number.isNaN(zone)) return span(midnight + readClock(rest.replace(BEFORE_CLOCK, "")));
    return span(midnight - zone, DAY);
  }
  return undefined;
}

function midnightOf({ year, month, day, first, second }: Record<string, string>): number {
  if (first === undefined) return utcDay(fullYear(year), monthNumber(month), Number(day));
  const smaller = Math.min(Number(first), Number(second));
  const larger = Math.max(Number(first), Number(second));
  const isCertain = larger > 12 || smaller === larger;
  return isCertain ? utcDay(Number(year), smaller, larger) : Number.NaN;
}

function readYearOrMonth(text: string): Span | undefined {
  const fields = (YEAR_OR_MONTH.exec(text) ?? NAMED_MONTH.exec(text))?.groups;
  if (!fields) return undefined;
  const year = Number(fields.year);
  const [first, last] = fields.month ? [monthNumber(fields.month), monthNumber(fields.month)] : [1, 12];
  const start = utcDay(year, first, 1);
  return span(start, Date.UTC(year, last, 1) - start);
}

function readEpoch(text: string): Span | undefined {
  const [, seconds, milliseconds] = EPOCH.exec(text) ?? [];
  return span(seconds ? Math.round(Number(seconds) * 1000) : Number(milliseconds));
}

/** Two digits mean 1950 to 2049, as in RFC 5322. */
function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year < 50 ? 2000 : 1900);
}

/** The month's number from 1, or 0 if the text names no month. */
function monthNumber(text: string): number {
  return text.length < 3 ? Number(text) : MONTHS.findIndex((name) => name.startsWith(text)) + 1;
}

function span(start: number, length = 1): Span | undefined {
  return Number.isNaN(start) ? undefined : { start, end: start + length - 1 };
}
