// A table with a column of URLs, as spreadsheets and other tools save it. Loaded only for a file that may be one.
import { pipeline } from "node:stream";
import { type CsvError, type Options, parse as parseStream } from "csv-parse";
import { parse } from "csv-parse/sync";
import { ScoutError } from "../base/errors.ts";
import { MIB } from "../base/limits.ts";
import type { Chunks } from "../bytes/chunks.ts";

/** Where two fit equally, the one that is rarer in URLs and prose wins. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE_ROWS = 200;
const LENIENT: Options = {
  bom: true,
  trim: true,
  relax_quotes: true,
  relax_column_count: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  max_record_size: MIB,
};

const URL_HEADING = /^(?:(?:full|page|top)[ _-]?)?(?:urls?|loc|location|address|links?|permalink|pages?)$/i;
/** What stands beside a URL and is hardly ever the end of one: nothing, words, a date, a priority, a status. */
const OWN_CELL =
  /^$|\s|^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:T\S+)?|0\.\d+|1\.0|200|30[1278]|40[134]|(?:dai|week|month|year)ly)$/;
const ROW_INSIDE_CELL = /[\r\n](?:https?:\/\/\S+[\t;,|]|.*[\t;,|]https?:\/\/)/i;

export interface TableLayout {
  delimiter: string;
  /** The place of the URLs in a row. */
  column: number;
  width: number;
  hasHeading: boolean;
}

function isUrl(cell = ""): boolean {
  return /^https?:\/\//i.test(cell);
}

/** The column that its heading calls the URL, else the first that is mostly URLs. */
function urlColumnOf(heading: string[], rows: string[][]): number | undefined {
  const columns = [...new Set(rows.flatMap((row) => row.flatMap((cell, column) => (isUrl(cell) ? column : []))))];
  const isFilled = (column: number): boolean => 2 * rows.filter((row) => isUrl(row[column])).length >= rows.length;
  columns.sort((a, b) => a - b);
  return columns.find((column) => URL_HEADING.test(heading[column] ?? "")) ?? columns.find(isFilled);
}

function layoutWith(delimiter: string, head: string): TableLayout | undefined {
  const options = { ...LENIENT, delimiter, to: SAMPLE_ROWS, skip_records_with_error: true };
  const sample = parse(head, options).filter((row) => row.some(Boolean));
  const rows = sample.filter((row) => row.some(isUrl));
  const width = rows.map((row) => row.length).sort((a, b) => a - b)[(rows.length - 1) >> 1] ?? 0;
  const above = sample.slice(0, sample.indexOf(rows.find((row) => row.length >= width) ?? []));
  const heading =
    above.find((row) => row.length > 1 && row.some((cell) => URL_HEADING.test(cell))) ?? above.at(-1) ?? [];
  const column = urlColumnOf(heading, rows);
  if (column === undefined) return undefined;
  const hasHeading = heading.length > 1 && (heading.length === width || URL_HEADING.test(heading[column] ?? ""));
  // Commas and semicolons are valid in a URL, so it takes more than their presence to show a table.
  const hasOwnCells = 2 * rows.filter((row) => row.slice(1).some((cell) => OWN_CELL.test(cell))).length > rows.length;
  const isTable = hasHeading || column > 0 || hasOwnCells;
  return isTable ? { delimiter, column, width: Math.max(width, heading.length), hasHeading } : undefined;
}

/** How a text that begins like this is laid out, or `undefined` if it is no table. */
export function tableLayoutOf(head: string): TableLayout | undefined {
  const layouts = DELIMITERS.flatMap((delimiter) => (head.includes(delimiter) && layoutWith(delimiter, head)) || []);
  return layouts.find(({ hasHeading }) => hasHeading) ?? layouts[0];
}

function unclosedQuote(line: number): ScoutError {
  const message = `A quote on line ${line} of the table is never closed, so its rows cannot be told apart. Close it, or remove it.`;
  return new ScoutError("PARSE_ERROR", message, { line });
}

/** A row with too many cells has a delimiter that lacks its quotes, and that may have cut the URL in two. */
function urlCellOf(row: string[], { delimiter, column, width }: TableLayout): string | undefined {
  const last = row.findLastIndex(Boolean);
  if (last < width || delimiter === "\t") return row[column];
  return column === width - 1 && isUrl(row[last]) ? row[last] : undefined;
}

export interface TableRow {
  line: number;
  cells: string[];
  /** What stands in the column of URLs, if that is certain. */
  urlCell: string | undefined;
}

/** The rows that are not empty. The last of a table that was cut short is left out, since it may hold half a URL. */
export async function* rowsIn(chunks: Chunks, layout: TableLayout, isCut: () => boolean): AsyncGenerator<TableRow> {
  // The parser keeps the end of a chunk, which its source goes on using.
  async function* copies(): Chunks {
    for await (const chunk of chunks) yield Buffer.from(chunk);
  }
  // A stream that fails drops the rows that it holds, so the parser's fault waits until they are taken.
  let fault: CsvError | undefined;
  const parser = parseStream({ ...LENIENT, delimiter: layout.delimiter, skip_records_with_error: true });
  parser.on("skip", (error: CsvError) => {
    fault ??= error;
  });
  let held: TableRow | undefined;
  let line = 1;
  for await (const cells of pipeline(copies(), parser, () => {}) as AsyncIterable<string[]>) {
    if (held) yield held;
    held = cells.some(Boolean) ? { line, cells, urlCell: urlCellOf(cells, layout) } : undefined;
    const folded = cells.filter((cell) => cell.includes("\n") || cell.includes("\r"));
    if (folded.some((cell) => ROW_INSIDE_CELL.test(cell))) throw unclosedQuote(line);
    line += folded.join().split(/\r\n?|\n/).length;
  }
  if (fault && !isCut()) throw unclosedQuote(line);
  if (held && (fault || !isCut())) yield held;
}
