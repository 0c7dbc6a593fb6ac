// Sitemaps that are not XML: a URL on each line or in each row of a table, or an llms.txt with its Markdown links.

import type { Chunks } from "../../base/bytes/chunks.ts";
import { ColumnBuilder } from "./column.ts";
import { detailsOfLine } from "./details.ts";
import { checkEntryCount, noFault, noteFault, type RawFile } from "./file.ts";
import { type MarkdownLink, MarkdownLinks } from "./markdown-links.ts";

const MAX_LINE = 16 * 1024;
export const LINE_BREAK = /\r\n|\r|\n/;
/** Where line numbers are not needed, a run of empty lines is skipped at once. */
const LINE_BREAKS = /[\r\n]+/;

/** A URL in quotes or before a tab is whole, whatever follows it. */
const URL_LINE = /^(?:"(https?:\/\/[^"]+)"(?:[,;\t].*)?|(https?:\/\/[^\t]+)(?:\t.*)?)$/i;
const MAY_BE_TABLE = /[,;|\t] *"?https?:\/\/|^ *"?https?:\/\/.*[,;|\t]/im;
/** Separates URLs on one line: a `<br>`, or a comma or semicolon before a URL that is not a value in a query. */
const BETWEEN_URLS = /<br ?\/?>|[,;](?:\s+(?=https?:\/\/)|(?=https?:\/\/)(?<!=https?:\/\/\S{0,500}))/i;
const MAY_BE_LOCATION = /\/|\.[a-z]/i;
const FOOT_OF_LIST = /^\W*(?:grand )?totals?\b|^```/i;

export function urlOfLine(line: string): string | undefined {
  const match = URL_LINE.exec(line.trim());
  return match ? (match[1] ?? match[2]) : undefined;
}

export function mayBeTable(head: string): boolean {
  return MAY_BE_TABLE.test(head);
}

/** A path alone is a relative location. */
function locationsOfLine(line: string): string[] {
  const url = urlOfLine(line);
  if (!url) return /^\/[^\s/*]\S*$/.test(line) ? [line] : [];
  const listed = url.includes(" #") ? url.split(" #", 1)[0] : url;
  return /[<,;]/.test(listed) ? listed.split(BETWEEN_URLS).filter(Boolean) : [listed];
}

/** Yields batches of lines. A line that is too long for a URL is cut just past the limit, to bound memory. */
async function* linesIn(chunks: Chunks, separator: RegExp, isCut: () => boolean): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of chunks) {
    const text = rest + decoder.decode(chunk, { stream: true });
    // A final carriage return may be half of a line break.
    const heldBreak = text.endsWith("\r") ? "\r" : "";
    const lines = text.slice(0, text.length - heldBreak.length).split(separator);
    rest = (lines.pop() ?? "").slice(0, MAX_LINE + 1) + heldBreak;
    yield lines;
  }
  // The last line of a file that was cut short may be half a URL.
  if (!isCut() || rest.endsWith("\r")) yield [rest + decoder.decode()];
}

/** Collects a text's entries, and the lines that are not entries. */
class ListBuilder {
  readonly #withDetails: boolean;
  readonly #columns = {
    loc: new ColumnBuilder(),
    title: new ColumnBuilder(),
    details: new ColumnBuilder(),
    oversized: new ColumnBuilder(),
  };
  readonly #strayLines = noFault();
  readonly #captions = noFault();
  #rows = 0;

  constructor(withDetails: boolean) {
    this.#withDetails = withDetails;
  }

  #add(loc: string, line: number, isWhole: boolean): void {
    this.#columns.loc.add(isWhole ? loc : "");
    if (!isWhole) {
      this.#columns.oversized.padTo(this.#rows);
      this.#columns.oversized.add("1");
    }
    if (this.#withDetails) this.#columns.details.add(detailsOfLine(line));
    checkEntryCount(++this.#rows);
  }

  addLinks(links: MarkdownLink[], line: number, isWhole: boolean): void {
    for (const { loc, title } of links) {
      this.#add(loc, line, isWhole);
      this.#columns.title.add(title);
    }
  }

  /** `text` is the part that should be a location: the whole line as `written`, or one cell of it. */
  addListed(text: string, written: string, line: number, isWhole: boolean): void {
    const locations = locationsOfLine(text);
    for (const loc of locations) this.#add(loc, line, isWhole);
    if (locations.length > 0 || written.startsWith("#")) return;
    const mayBeLocation = written.includes("://") || MAY_BE_LOCATION.test(text);
    const isCaption = !mayBeLocation && (this.#rows === 0 || FOOT_OF_LIST.test(written));
    noteFault(isCaption ? this.#captions : this.#strayLines, written, this.#withDetails ? line : undefined);
    checkEntryCount(this.#rows + this.#strayLines.count + this.#captions.count);
  }

  finish(format: "text" | "llms"): RawFile {
    const { loc, title, details, oversized } = this.#columns;
    oversized.padTo(this.#rows);
    return {
      format,
      rows: this.#rows,
      columns: { loc: loc.finish(), title: title.finish(), details: details.finish(), oversized: oversized.finish() },
      isClosed: true,
      captions: this.#captions,
      ...(this.#strayLines.count > 0 && { strayLines: this.#strayLines }),
    };
  }
}

export interface TextOptions {
  /** The start of the text. */
  head: string;
  /** Whether the file's type or name says CSV. This matters only if the content is ambiguous. */
  isCsv: boolean;
  withDetails: boolean;
  isCut: () => boolean;
}

async function eachLine(
  chunks: Chunks,
  { withDetails, isCut }: TextOptions,
  take: (text: string, line: number, isWhole: boolean) => void,
): Promise<void> {
  let line = 0;
  for await (const lines of linesIn(chunks, withDetails ? LINE_BREAK : LINE_BREAKS, isCut)) {
    for (const written of lines) {
      line++;
      const text = written.slice(0, MAX_LINE + 1).trim();
      if (text !== "") take(text, line, written.length <= MAX_LINE);
    }
  }
}

export async function readLlms(chunks: Chunks, options: TextOptions): Promise<RawFile> {
  const list = new ListBuilder(options.withDetails);
  const markdown = new MarkdownLinks();
  await eachLine(chunks, options, (text, line, isWhole) => list.addLinks(markdown.of(text), line, isWhole));
  const { unclosed } = markdown;
  return { ...list.finish("llms"), ...(unclosed.count > 0 && { strayLines: unclosed }) };
}

/** `undefined` if the text proves to be prose that only mentions URLs. */
export async function readTextList(chunks: Chunks, options: TextOptions): Promise<RawFile | undefined> {
  const list = new ListBuilder(options.withDetails);
  const table = mayBeTable(options.head) ? await import("./table.ts") : undefined;
  const layout = table?.tableLayoutOf(options.head, options.isCsv);
  if (table && layout) {
    for await (const rows of table.rowsIn(chunks, layout, options.isCut)) {
      for (const { line, cells, urlCell = "" } of rows) {
        list.addListed(urlCell, cells.join(layout.delimiter), line, urlCell.length <= MAX_LINE);
      }
    }
  } else if (options.head.split(LINE_BREAK).some(urlOfLine)) {
    await eachLine(chunks, options, (text, line, isWhole) => list.addListed(text, text, line, isWhole));
  } else {
    return undefined;
  }
  return list.finish("text");
}
