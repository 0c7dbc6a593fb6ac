// Reads a CSV-like table with a column of URLs. This module is loaded only for a file that may be one.
import { type ParseResult, Parser } from "papaparse";
import type { Chunks } from "../../base/bytes/chunks.ts";
import { ScoutError } from "../../base/errors.ts";
import { MIB } from "../../base/limits.ts";

/** If two delimiters fit equally well, the one that is rarer in URLs and prose wins. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;
const MAX_ROW_LENGTH = MIB;

const URL_HEADING = /^(?:(?:full|page|top)[ _-]?)?(?:urls?|loc|location|address|links?|permalink|pages?)$/i;
/** Text that is more likely a cell of its own than the end of a URL: nothing, words, a date, a priority or a status. */
const OWN_CELL =
  /^$|\s|^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:T\S+)?|0\.\d+|1\.0|200|30[1278]|40[134]|(?:dai|week|month|year)ly)$/;
const ROW_INSIDE_CELL = /\n(?:https?:\/\/\S+[\t;,|]|.*[\t;,|]https?:\/\/)/i;

export interface TableLayout {
  delimiter: string;
  /** The index of the cell that holds the URL. */
  column: number;
  width: number;
  hasHeading: boolean;
}

function isUrl(cell = ""): boolean {
  return /^https?:\/\//i.test(cell);
}

/** The column with a heading such as "URL", or else the first column that is mostly URLs. */
function urlColumnOf(heading: string[], rows: string[][]): number | undefined {
  const columns = [...new Set(rows.flatMap((row) => row.flatMap((cell, column) => (isUrl(cell) ? column : []))))];
  const isFilled = (column: number): boolean => 2 * rows.filter((row) => isUrl(row[column])).length >= rows.length;
  columns.sort((a, b) => a - b);
  return columns.find((column) => URL_HEADING.test(heading[column] ?? "")) ?? columns.find(isFilled);
}

/** Unless `isLast`, a final row without its line break is returned unparsed as `rest`. */
function parseRows(
  text: string,
  delimiter: string,
  isLast: boolean,
): { rows: string[][]; rest: string; isInQuotes: boolean } {
  // People type a space before a quoted cell, and begin unquoted ones with a "quotation".
  const tidy = text
    .replace(/\r\n?/g, "\n")
    .replace(new RegExp(`(^|[${delimiter}]) +"`, "gm"), '$1"')
    .replace(new RegExp(`(^|[${delimiter}])"([^"\n${delimiter}]+)"(?= *[^"\\s${delimiter}])`, "gm"), "$1$2");
  const { data, errors, meta }: ParseResult<string[]> = new Parser({ delimiter, newline: "\n" }).parse(
    tidy,
    0,
    !isLast,
  );
  return {
    rows: data.map((row) => row.map((cell) => cell.trim())),
    rest: tidy.slice(meta.cursor),
    isInQuotes: errors.some(({ code }) => code === "MissingQuotes"),
  };
}

function layoutWith(delimiter: string, head: string, isDeclared: boolean): TableLayout | undefined {
  const sample = parseRows(head, delimiter, true)
    .rows.filter((row) => row.some(Boolean))
    .slice(0, SAMPLE_ROWS);
  const rows = sample.filter((row) => row.some(isUrl));
  const width = rows.map((row) => row.length).sort((a, b) => a - b)[(rows.length - 1) >> 1] ?? 0;
  const above = sample.slice(0, sample.indexOf(rows.find((row) => row.length >= width) ?? []));
  const heading =
    above.find((row) => row.length > 1 && row.some((cell) => URL_HEADING.test(cell))) ?? above.at(-1) ?? [];
  const column = urlColumnOf(heading, rows);
  if (column === undefined) return undefined;
  const hasHeading = heading.length > 1 && (heading.length === width || URL_HEADING.test(heading[column] ?? ""));
  // Commas and semicolons are valid in a URL, so their presence alone does not prove a table.
  const hasOwnCells = 2 * rows.filter((row) => row.slice(1).some((cell) => OWN_CELL.test(cell))).length > rows.length;
  const isProse = rows.some((row) => /\s\w/.test(row[column] ?? "")) && 2 * rows.length <= sample.length;
  const isTable = hasHeading || (width > 1 && !isProse && (isDeclared || column > 0 || hasOwnCells));
  return isTable ? { delimiter, column, width: Math.max(width, heading.length), hasHeading } : undefined;
}

/**
 * Detects a table's layout from its start, or returns `undefined`. `isDeclared` means that its name or type says CSV.
 */
export function tableLayoutOf(head: string, isDeclared: boolean): TableLayout | undefined {
  const layouts = DELIMITERS.flatMap(
    (delimiter) => (head.includes(delimiter) && layoutWith(delimiter, head, isDeclared)) || [],
  );
  return layouts.find(({ hasHeading }) => hasHeading) ?? layouts[0];
}

function unclosedRow(line: number): ScoutError {
  const message = `A quote on line ${line} of the table is never closed, or that row is longer than ${MAX_ROW_LENGTH / MIB} MiB. Close the quote, or remove the row.`;
  return new ScoutError("PARSE_ERROR", message, { line });
}

/** A row with too many cells has an unquoted delimiter, which may have split the URL. */
function urlCellOf(row: string[], { delimiter, column, width }: TableLayout): string | undefined {
  const last = row.findLastIndex(Boolean);
  if (last < width || delimiter === "\t") return row[column];
  return column === width - 1 && isUrl(row[last]) ? row[last] : undefined;
}

export interface TableRow {
  line: number;
  cells: string[];
  /** The cell in the URL column, unless the row is ambiguous. */
  urlCell: string | undefined;
}

/** Batches of the rows that are not empty. A last row that was cut short is left out, since it may hold half a URL. */
export async function* rowsIn(chunks: Chunks, layout: TableLayout, isCut: () => boolean): AsyncGenerator<TableRow[]> {
  const decoder = new TextDecoder();
  let rest = "";
  let line = 1;

  function take(text: string, isLast: boolean): TableRow[] {
    // A final carriage return may be half of a line break.
    const heldBreak = text.endsWith("\r") && !isLast ? "\r" : "";
    const parsed = parseRows(text.slice(0, text.length - heldBreak.length), layout.delimiter, isLast);
    const rows: TableRow[] = [];
    for (const cells of parsed.rows) {
      const folded = cells.filter((cell) => cell.includes("\n"));
      if ((parsed.isInQuotes && isLast) || folded.some((cell) => ROW_INSIDE_CELL.test(cell))) throw unclosedRow(line);
      if (cells.some(Boolean)) rows.push({ line, cells, urlCell: urlCellOf(cells, layout) });
      line += folded.length === 0 ? 1 : folded.join().split("\n").length;
    }
    rest = parsed.rest + heldBreak;
    if (rest.length > MAX_ROW_LENGTH) throw unclosedRow(line);
    return rows;
  }

  for await (const chunk of chunks) yield take(rest + decoder.decode(chunk, { stream: true }), false);
  if (!isCut()) yield take(rest + decoder.decode(), true);
}
