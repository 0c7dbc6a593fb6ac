export const MINUTE = 60_000;
export const HOUR = 3_600_000;
export const DAY = 86_400_000;

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const DAYS_FROM_YEAR_1_TO_1970 = 719_162;
/** Earlier years, such as 0000 and 0001, are what generators print for "no date". */
const FIRST_YEAR = 1000;

/** Epoch ms of a day's first moment, or NaN if there is no such day. Date.UTC would roll 30 February into March. */
export function utcDay(year: number, month: number, day: number): number {
  if (!(year >= FIRST_YEAR && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const dayOfYear = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leap : 0) + day;
  if (dayOfYear > DAYS_BEFORE_MONTH[month] + (month > 1 ? leap : 0)) return Number.NaN;
  const past = year - 1;
  const leapDays = (past >> 2) - ((past / 100) | 0) + ((past / 400) | 0);
  return (past * 365 + leapDays + dayOfYear - 1 - DAYS_FROM_YEAR_1_TO_1970) * DAY;
}

/** Ms since midnight, or NaN. ISO 8601 allows a leap second, and 24:00:00 for the end of the day. */
export function timeOfDay(hour: number, minute: number, second: number): number {
  const inDay = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second <= 60;
  const endOfDay = hour === 24 && minute === 0 && second === 0;
  return inDay || endOfDay ? (hour * 3600 + minute * 60 + second) * 1000 : Number.NaN;
}

/** The size of a zone's offset in ms, or NaN. */
export function offsetSize(hours: number, minutes: number): number {
  return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60 ? (hours * 60 + minutes) * MINUTE : Number.NaN;
}
