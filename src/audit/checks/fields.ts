// Checks of an entry's optional fields. https://www.sitemaps.org/protocol.html#xmlTagDefinitions

import { MINUTE } from "../../dates/calendar.ts";
import { areUniform } from "../../dates/dates.ts";
import type { Checks } from "../subjects.ts";
import { isDecimalWithin, quoted, w3cTime } from "../values.ts";
import { faultsOf, standingFor } from "./faults.ts";

const FREQUENCIES = ["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"];
/** How far the earliest time zone is ahead of UTC. A date within this is the present somewhere. */
const ZONE_LEAD_MS = 14 * 60 * MINUTE;

function whyNoDate(text: string): string {
  if (!Number.isNaN(w3cTime(`${text}Z`))) return "has a time but no zone";
  return /^\d{4}-\d\d-\d\d$/.test(text) ? "is no real day" : "is not a W3C date";
}

export const invalidLastmod: Checks = {
  entry: ({ fields }) =>
    faultsOf(fields, "lastmod", ({ text }) => Number.isNaN(w3cTime(text)) && `${quoted(text)} ${whyNoDate(text)}`),
};

export const futureLastmod: Checks = {
  entry: ({ fields, now }) =>
    faultsOf(fields, "lastmod", ({ text }) => w3cTime(text) > now + ZONE_LEAD_MS && `${quoted(text)} is yet to come`),
};

export const uniformLastmod: Checks = {
  site({ moments }) {
    const { time, count, places } = moments.commonest();
    if (!areUniform(count, moments.size)) return undefined;
    const detail = `${count} of ${moments.size} dated URLs share ${new Date(time).toISOString().slice(0, 16)}Z`;
    const examples = places.map((place) => ({ ...place, detail }));
    return standingFor(count, examples);
  },
};

export const invalidPriority: Checks = {
  entry: ({ fields }) =>
    faultsOf(fields, "priority", ({ text }) => !isDecimalWithin(text, 0, 1) && `${quoted(text)} is no priority`),
};

export const invalidChangefreq: Checks = {
  entry: ({ fields }) =>
    faultsOf(fields, "changefreq", ({ text }) => !FREQUENCIES.includes(text) && `${quoted(text)} is no frequency`),
};
