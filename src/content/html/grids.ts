// Tables that are built of other elements, and laid out by a style sheet.

import { Element } from "../markup/element.ts";
import { Style } from "./class-names.ts";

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
