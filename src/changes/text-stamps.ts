// Lines of a page's main text that only say when the site was built.

import { areUniform, isNearlyAll } from "../base/dates/dates.ts";

const MAX_LINE_LENGTH = 200;
/** So many pages must share a line that speaks of a build, if it has no date. Of two pages, both. */
const LEAST_PAGES = 3;

const MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
const VARYING = new RegExp(
  `\\b(?:${MONTH}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|[ap]m|[\\da-f]{7,40})\\b|\\d+(?:st|nd|rd|th)?`,
  "gi",
);
const DATE = new RegExp(
  `20\\d\\d[-/.年]\\d\\d?[-/.月]\\d|\\d[-/.]\\d\\d?[-/.]20\\d\\d|\\b${MONTH}\\b.{1,16}20\\d\\d|\\d:\\d\\d:\\d\\d`,
  "i",
);
const SPEAKS_OF_BUILD =
  /\b(?:built|build|generated|rendered|deployed|commit|revision|copyright|last (?:updated?|modified|edited))\b|©/i;
const BEGINS_AS_STAMP =
  /^\W*(?:(?:this )?(?:page|site|document(?:ation)?) (?:was )?)?(?:last (?:updated?|modified|edited|built)|(?:updated|generated|built)(?: on| at|:))/i;

/** A line that may be a stamp, without what varies in it. */
function shapeOf(line: string): string | undefined {
  if (line.length > MAX_LINE_LENGTH || !(SPEAKS_OF_BUILD.test(line) || DATE.test(line))) return undefined;
  return `${BEGINS_AS_STAMP.test(line) && DATE.test(line) ? "!" : "?"}${line.replace(VARYING, "#")}`;
}

function linesOnlyIn(lines: string[], others: string[]): string[] {
  const known = new Set(others);
  return lines.filter((line) => !known.has(line));
}

/** The shapes of the lines that both versions have, but with other dates or numbers. */
export function restampedShapes(before: string, after: string): Set<string> {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const shapes = (lines: string[]): Set<string> => new Set(lines.flatMap((line) => shapeOf(line) ?? []));
  return shapes(linesOnlyIn(old, now)).intersection(shapes(linesOnlyIn(now, old)));
}

/** The earlier text as the later build would have stamped it. */
export function restamped(before: string, after: string, stamps: ReadonlySet<string>): string {
  if (stamps.size === 0) return before;
  const newLines = Map.groupBy(after.split("\n"), (line) => shapeOf(line) ?? "");
  const renewed = (line: string): string => {
    const shape = shapeOf(line) ?? "";
    return (stamps.has(shape) && newLines.get(shape)?.shift()) || line;
  };
  return before.split("\n").map(renewed).join("\n");
}

/** The less a line looks like a stamp, the more pages must have it restamped at once. */
export function stampsAmong(
  pagesByShape: Map<string, number>,
  pages: { compared: number; differing: number },
): Set<string> {
  const leastPages = pages.compared === 2 ? 2 : LEAST_PAGES;
  const isStamp = ([shape, count]: [string, number]): boolean =>
    shape.startsWith("!") ||
    (SPEAKS_OF_BUILD.test(shape) && count >= leastPages && isNearlyAll(count, pages.differing)) ||
    areUniform(count, pages.compared);
  return new Set([...pagesByShape].filter(isStamp).map(([shape]) => shape));
}
