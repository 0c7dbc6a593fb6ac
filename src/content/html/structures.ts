// Restores the callouts, tables and lists that a page builds from other elements and a style sheet.

import { Element, Holds } from "../markup/element.ts";
import { Style } from "./class-names.ts";

const MAX_TITLE_LENGTH = 100;
/** A longer "note" is the page itself, as on a site for notes. */
const MAX_CALLOUT_LENGTH = 5000;
const ALERT = /(?:^|\s)alert--?(?:info|note|tip|warning|danger|caution|success|secondary)(?:\s|$)/;

/** Makes a quotation of a note or a warning, so that a reader sees where it ends. Its title is no heading of the page. */
export function markCallout(element: Element): void {
  const { name, styles, role, classes, text } = element;
  if (!/^(?:div|aside|details)$/.test(name) || text > MAX_CALLOUT_LENGTH || element.holds & Holds.h1) return;
  if (!(styles & Style.callout || role === "note" || ALERT.test(classes))) return;
  const [first] = element.elements;
  if (first?.name === "blockquote" && first.text === text) return;
  element.rename("blockquote");
  if (!first || first.text > MAX_TITLE_LENGTH || first.text === text) return;
  if (
    !first.isHeading &&
    first.name !== "summary" &&
    !(first.styles & Style.calloutTitle) &&
    !/heading/i.test(first.classes)
  )
    return;
  first.rename("p");
  first.wrapChildren("b");
}

const NAME_OF_ROLE = new Map([
  ["row", "tr"],
  ["columnheader", "th"],
  ["rowheader", "th"],
  ["cell", "td"],
  ["gridcell", "td"],
]);

function isHeaderCell({ name, styles }: Element): boolean {
  return name === "div" && (styles & Style.headerCell) !== 0;
}

export function isGridPart({ name, role, children }: Element): boolean {
  if (name !== "div") return false;
  const first = typeof children[0] === "string" ? children[1] : children[0];
  return role === "table" || role === "grid" || (typeof first === "object" && isHeaderCell(first));
}

/** Makes a real table, so that it is written as rows and not as a paragraph for each cell. */
export function restoreTable(grid: Element): void {
  if (grid.role) {
    for (const part of grid.findAll(({ role }) => role))
      part.rename(NAME_OF_ROLE.get(part.role as string) ?? part.name);
    grid.rename("table");
    return;
  }
  // A CSS grid has cells but no rows: its header cells tell the number of columns.
  const cells = grid.elements;
  const columns = cells.findIndex((cell) => !isHeaderCell(cell));
  if (columns < 2 || cells.length % columns || grid.ownText) return;
  grid.rename("table");
  grid.takeChildren();
  for (let start = 0; start < cells.length; start += columns) {
    grid.append(
      Element.of("tr", ...cells.slice(start, start + columns).map((cell) => Element.of(start ? "td" : "th", cell))),
    );
  }
}

/** Moves each child that belongs to the item before it into that item, where it is indented. */
function nest(list: Element, isNested: (child: Element) => boolean): void {
  let item: Element | undefined;
  for (const child of list.takeChildren()) {
    if (typeof child !== "string" && item && isNested(child)) item.append(child);
    else list.append(child);
    if (typeof child !== "string" && child.name === "li") item = child;
  }
}

function isList({ name }: Element): boolean {
  return name === "ul" || name === "ol";
}

/** A table of contents made of terms defines nothing. */
function isListOfLinks({ name, text, linkText, holds }: Element): boolean {
  return name === "dl" && linkText > text * 0.9 && !(holds & (Holds.anchor | Holds.paragraph));
}

/** A list that only lays out a page's sections has no bullets. */
function isListOfSections(list: Element): boolean {
  const isSection = ({ ownText, elements }: Element): boolean =>
    !ownText && elements.length === 1 && elements[0].name === "section";
  return list.name === "ul" && (list.holds & Holds.heading) !== 0 && list.elements.every(isSection);
}

/** Mends lists that a browser shows as nested, or as no list, although their markup says otherwise. */
export function mendList(list: Element): void {
  if (isListOfSections(list)) for (const part of [list, ...list.elements]) part.rename("div");
  else if (isListOfLinks(list)) {
    list.rename("ul");
    for (const child of list.elements)
      child.rename(child.name === "dt" ? "li" : child.name === "dd" ? "span" : child.name);
    nest(list, ({ name }) => name === "span");
  } else if (isList(list) && list.children.some((child) => typeof child !== "string" && isList(child)))
    nest(list, isList);
}
