import { type Element, Holds, isCell, type Node, textOf } from "../markup/element.ts";
import { codeOf } from "./code.ts";
import { Gap } from "./output.ts";
import type { Writer } from "./writer.ts";

const MAX_COLUMN_SPAN = 50;
/** Spans are filled with empty cells, within a budget that keeps the output in proportion to the page. */
const SPARE_CELLS_PER_CELL = 3;
/** A cell this long, in a table without headers, is a column of the page's layout. */
const LAYOUT_CELL_LENGTH = 1300;
const PHRASE_LENGTH = 200;

interface Row {
  element: Element;
  cells: Element[];
}

function isFilled({ text, holds, isDropped }: Element): boolean {
  return !isDropped && (text > 0 || (holds & Holds.image) !== 0);
}

/** Sorts what a table holds into rows, and what stands outside its cells, such as a caption. */
function gather(parent: Element, rows: Row[], strays: Node[], openRow?: Row): void {
  let row = openRow;
  for (const child of parent.children) {
    if (typeof child === "string") {
      if (child.trim()) strays.push(child, " ");
    } else if (isCell(child)) {
      row ??= { element: parent, cells: [] };
      if (rows.at(-1) !== row) rows.push(row);
      row.cells.push(child);
    } else if (child.isDropped) continue;
    else if (child.name === "tr") {
      row = undefined;
      rows.push({ element: child, cells: [] });
      gather(child, rows, strays, rows.at(-1));
    } else if (!(child.holds & Holds.table) && child.find(isCell)) gather(child, rows, strays, row);
    else if (/^t(?:body|head|foot)$/.test(child.name)) gather(child, rows, strays);
    else strays.push(child);
  }
}

function placeOf({ element: { parent } }: Row): number {
  return Number(parent?.name === "tfoot") - Number(parent?.name === "thead");
}

function isGrid(table: Element, rows: Row[]): boolean {
  if (table.role === "presentation") return false;
  const cells = rows.flatMap((row) => row.cells);
  if (cells.some(({ name }) => name === "th")) return rows.some((row) => row.cells.length > 1);
  const isLayout = ({ text, holds }: Element): boolean =>
    text > LAYOUT_CELL_LENGTH || (holds & (Holds.code | Holds.heading | Holds.table)) !== 0;
  const filled = rows.map((row) => row.cells.filter(isFilled).length).filter(Boolean);
  return filled.length > 1 && filled.some((count) => count > 1) && !cells.some(isLayout);
}

/** Highlighters put a column of line numbers beside the code, under any class name. */
function isNumberedCode([{ cells }, ...others]: Row[]): boolean {
  if (others.length || cells.length !== 2 || !cells[1].codeText) return false;
  const numbers = codeOf(cells[0]).trim().split(/\s+/).map(Number);
  return numbers.length > 1 && numbers.every((number, index) => number === numbers[0] + index);
}

/** Gives each cell its column. A place that a span covers is `undefined`. */
function arrange(rows: Row[]): (Element | undefined)[][] {
  let coveredUntil: number[] = [];
  let spare = MAX_COLUMN_SPAN ** 2;
  return rows.map(({ element, cells }, index) => {
    // No cell reaches past its group of rows.
    if (element.parent !== rows[index - 1]?.element.parent) coveredUntil = [];
    const places: (Element | undefined)[] = [];
    for (const cell of cells) {
      spare += SPARE_CELLS_PER_CELL;
      while (coveredUntil[places.length] >= index && spare-- > 0) places.push(undefined);
      const rowSpan = Number.parseInt(cell.attribute("rowspan") ?? "1", 10);
      const columnSpan = Math.min(Number.parseInt(cell.attribute("colspan") ?? "1", 10) || 1, MAX_COLUMN_SPAN);
      for (let column = 0; !column || (column < columnSpan && spare-- > 0); column++) {
        coveredUntil[places.length] = rowSpan === 0 ? rows.length : index + (rowSpan || 1) - 1;
        places.push(column ? undefined : cell);
      }
    }
    return places;
  });
}

function writeGrid(rows: Row[], writer: Writer): void {
  const { output } = writer;
  const grid = arrange(rows);
  const width = grid.reduce((widest, places) => Math.max(widest, places.length), 0);
  let isFirst = true;
  grid.forEach((places, index) => {
    if (!rows[index].cells.some(isFilled)) return;
    writer.addAnchor(rows[index].element);
    output.writeBare("|");
    output.singleLine = "cell";
    // Markdown takes the number of columns from the first row; later rows may be shorter.
    for (let column = 0; column < (isFirst ? width : places.length); column++) {
      output.writeBar(" ");
      const cell = places[column];
      if (cell) writer.writeNode(cell);
      output.writeBar(" |");
    }
    output.singleLine = undefined;
    output.gap(Gap.line);
    if (isFirst) output.writeBare(`|${" --- |".repeat(width)}`);
    output.gap(Gap.line);
    isFirst = false;
  });
}

/** Phrases side by side are one line, such as the parts of a signature. Sentences are not. */
function writeLayoutRow({ element, cells }: Row, writer: Writer): void {
  const isPhrase = (cell: Element): boolean => cell.text < PHRASE_LENGTH && !/[\w)][.!?]$/.test(textOf(cell));
  const gap = cells.every(isPhrase) ? Gap.space : Gap.paragraph;
  writer.addAnchor(element);
  for (const cell of cells) {
    writer.writeNode(cell);
    writer.output.gap(gap);
  }
  writer.output.gap(Gap.paragraph);
}

/** Writes a Markdown table or, where the table is only layout, its cells one after another. */
export function writeTable(table: Element, writer: Writer): void {
  const rows: Row[] = [];
  const strays: Node[] = [];
  gather(table, rows, strays);
  for (const stray of strays) writer.writeNode(stray);
  writer.output.gap(Gap.paragraph);
  if (!rows.length) return;
  // A footer may come first in the source, and a header last.
  rows.sort((a, b) => placeOf(a) - placeOf(b));
  if (isNumberedCode(rows)) writer.writeNode(rows[0].cells[1]);
  else if (!writer.output.singleLine && isGrid(table, rows)) writeGrid(rows, writer);
  else for (const row of rows) writeLayoutRow(row, writer);
}
