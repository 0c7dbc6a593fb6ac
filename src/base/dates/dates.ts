// Parses the dates in sitemaps and pages, by a fast path first and then in any written form.

import { DAY } from "./calendar.ts";
import { readCommonForm } from "./common.ts";
import { readWritten } from "./written.ts";

const DAY_FORM_LENGTH = "2024-03-01".length;
const UNIFORM = { leastDates: 10, share: 0.9 };

/** Epoch ms of the first moment that the text covers; NaN if it is no date. No zone means UTC. */
export function startOf(text: string): number {
  const moment = readCommonForm(text);
  return Number.isNaN(moment) ? (readWritten(text)?.start ?? Number.NaN) : moment;
}

/** Epoch ms of the last moment that the text covers. A day, a month or a year without a time covers all of itself. */
export function endOf(text: string): number {
  const moment = readCommonForm(text);
  if (Number.isNaN(moment)) return readWritten(text)?.end ?? Number.NaN;
  return text.length === DAY_FORM_LENGTH ? moment + DAY - 1 : moment;
}

/** Whether so many of a site's dates share one minute that they must be the sitemap's build time. */
export function areUniform(inCommonestMinute: number, dates: number): boolean {
  return dates >= UNIFORM.leastDates && isNearlyAll(inCommonestMinute, dates);
}

export function isNearlyAll(part: number, all: number): boolean {
  return part >= UNIFORM.share * all;
}
