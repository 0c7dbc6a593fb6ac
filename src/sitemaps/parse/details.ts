// The `details` column: every element of an entry, as the scanner recorded it.
import { type Column, valueAt } from "./column.ts";

const RECORD = "\x1e";
const UNIT = "\x1f";

export interface DetailElement {
  /** As written, with any prefix. */
  qualifiedName: string;
  /** Without the prefix, in lower case. */
  name: string;
  line: number;
  attributes: Map<string, string>;
  text: string;
  children: DetailElement[];
}

/** The details of an entry that is only a line of text. */
export function detailsOfLine(line: number): string {
  return `${RECORD}0${UNIT}${line}${UNIT}${UNIT}`;
}

/** The entry's own element, with the rest as its descendants. */
export function parseDetails(details: string): DetailElement | undefined {
  const open: DetailElement[] = [];
  for (const record of details.split(RECORD).slice(1)) {
    const [depthText, line, qualifiedName = "", ...rest] = record.split(UNIT);
    const text = rest.pop()?.trim() ?? "";
    const attributes = new Map<string, string>();
    for (let i = 0; i + 1 < rest.length; i += 2) attributes.set(rest[i].toLowerCase(), rest[i + 1].trim());
    const name = qualifiedName.slice(qualifiedName.indexOf(":") + 1).toLowerCase();
    const element: DetailElement = { qualifiedName, name, line: Number(line), attributes, text, children: [] };
    // The second of two locations in one entry has no record of the entry around it.
    const depth = Math.min(Number(depthText), open.length);
    open[depth - 1]?.children.push(element);
    open.length = depth;
    open.push(element);
  }
  return open[0];
}

/** The line of an entry's child with this name, or else the entry's own line. Needs the `details` level. */
export function lineOf(details: Column | undefined, row: number, childName?: string): number | undefined {
  const entry = parseDetails(valueAt(details, row));
  return (entry?.children.find(({ name }) => name === childName) ?? entry)?.line;
}
