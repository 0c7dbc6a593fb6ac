// Parses a moment that a caller gives: a date, "today", "yesterday", or an age such as "7d".
import { DAY, HOUR } from "./calendar.ts";
import { startOf } from "./dates.ts";

const UNITS: Record<string, number> = { h: HOUR, d: DAY, w: 7 * DAY };
const DAYS_AGO = ["today", "yesterday"];

/** Days begin at midnight UTC, so that replicas in different zones agree. */
function relativeMoment(text: string, now: number): number | undefined {
  const word = text.trim().toLowerCase();
  if (DAYS_AGO.includes(word)) return (Math.floor(now / DAY) - DAYS_AGO.indexOf(word)) * DAY;
  const age = /^(\d{1,5}(?:\.\d+)?) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/.exec(word);
  return age ? Math.max(0, now - Math.round(Number(age[1]) * UNITS[age[2][0]])) : undefined;
}

/** Epoch ms, or NaN if the text is no moment. */
export function momentOf(text: string, now: number): number {
  return relativeMoment(text, now) ?? startOf(text);
}

/**
 * Turns a relative `modified_since` into a date. `startedAt` is when the first page of results was requested, so that
 * every page has the same cut-off.
 */
export function withCutOff<Rules extends { modified_since?: string }>(rules: Rules, startedAt: number): Rules {
  const moment = relativeMoment(rules.modified_since ?? "", startedAt);
  return moment === undefined ? rules : { ...rules, modified_since: new Date(moment).toISOString() };
}
