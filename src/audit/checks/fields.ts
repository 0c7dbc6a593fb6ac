// Checks of an entry's optional fields. https://www.sitemaps.org/protocol.html#xmlTagDefinitions

import { MINUTE } from "../../base/dates/calendar.ts";
import { areUniform } from "../../base/dates/dates.ts";
import type { DetailElement } from "../../sitemaps/parse/details.ts";
import type { Checks } from "../subjects.ts";
import { isDecimalWithin, w3cTime } from "../values.ts";
import { singleFieldsOf } from "./extensions.ts";
import { type Fault, quoted } from "./faults.ts";

const FREQUENCIES = new Set(["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"]);
/** How far the earliest time zone is ahead of UTC. A date within this is the present somewhere. */
const ZONE_LEAD_MS = 14 * 60 * MINUTE;
const BEFORE_THE_WEB = Date.UTC(1990, 0, 1);

function faultOfValue({ text, line }: DetailElement, problem: string): Fault {
  return { detail: `${quoted(text)} ${problem}`, line };
}

function whyNoDate(text: string): string {
  if (!Number.isNaN(w3cTime(`${text}Z`))) return "has a time but no zone";
  return /^\d{4}-\d\d-\d\d$/.test(text) ? "is no real day" : "is not a W3C date";
}

export const invalidLastmod: Checks = {
  entry: ({ layout: { field }, modified }) =>
    field.lastmod && Number.isNaN(modified) ? faultOfValue(field.lastmod, whyNoDate(field.lastmod.text)) : undefined,
};

export const futureLastmod: Checks = {
  entry: ({ layout: { field }, modified, facts }) =>
    field.lastmod && modified > facts.now + ZONE_LEAD_MS ? faultOfValue(field.lastmod, "is yet to come") : undefined,
};

export const implausibleLastmod: Checks = {
  entry: ({ layout: { field }, modified }) =>
    field.lastmod && modified < BEFORE_THE_WEB ? faultOfValue(field.lastmod, "is older than the web") : undefined,
};

export const uniformLastmod: Checks = {
  site({ inventory: { lastmods } }) {
    const { time, count, place } = lastmods.commonest();
    if (!areUniform(count, lastmods.size)) return undefined;
    return {
      ...place,
      // The URL is only the first of them, and another may be in the next build.
      address: "",
      detail: `${count} of ${lastmods.size} dated URLs share ${new Date(time).toISOString().slice(0, 16)}Z`,
    };
  },
};

export const invalidPriority: Checks = {
  entry: ({ layout: { field } }) =>
    field.priority && !isDecimalWithin(field.priority.text, 0, 1)
      ? faultOfValue(field.priority, "is no priority")
      : undefined,
};

export const invalidChangefreq: Checks = {
  entry: ({ layout: { field } }) =>
    field.changefreq && !FREQUENCIES.has(field.changefreq.text)
      ? faultOfValue(field.changefreq, "is no frequency")
      : undefined,
};

/** One fault for each name, at its second element. */
function repeatsAmong(elements: DetailElement[]): Fault[] {
  return [...Map.groupBy(elements, ({ name }) => name).values()]
    .filter((sameName) => sameName.length > 1)
    .map(({ 1: second, length }) => ({
      detail: `<${second.qualifiedName}> stands ${length} times`,
      line: second.line,
    }));
}

export const repeatedField: Checks = {
  layout({ layout: { fields, extensions }, file }) {
    // In broken XML, it is anyone's guess which element holds which. A second `loc` is `missing_loc`.
    if (file.xmlFault) return undefined;
    return [fields.filter(({ name }) => name !== "loc"), ...extensions.flatMap(singleFieldsOf)].flatMap(repeatsAmong);
  },
};
