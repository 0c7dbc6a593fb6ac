// Sitemaps that are not XML: a URL on each line, or an llms.txt with its lists of Markdown links.

import { Sweeper } from "../base/sweeper.ts";
import { shortened, withoutCredentials } from "../base/urls.ts";
import type { Chunks } from "../bytes/chunks.ts";
import { ColumnBuilder } from "./column.ts";
import { detailsOfLine } from "./details.ts";
import { checkEntryCount, type LocFault, type RawFile } from "./file.ts";
import { MarkdownLinks } from "./markdown-links.ts";

const MAX_LINE = 16 * 1024;
const LINES_PER_SWEEP = 250_000;
const STRAYS_KEPT = 5;
export const LINE_BREAK = /\r\n|\r|\n/;
/** Where lines need no numbers, empty ones cost nothing. */
const LINE_BREAKS = /[\r\n]+/;

/** Spreadsheets add quotes, and more cells after a tab. */
const URL_LINE = /^(?:"(https?:\/\/[^"]+)"(?:[,;\t].*)?|(https?:\/\/[^\t]+)(?:\t.*)?)$/i;
/** Commas and semicolons are valid in a URL, so they end a cell only under a heading that shows a table. */
const TABLE_HEADING = /^"?(?:urls?|loc|address|link)"?([,;])/i;
const HTML_BREAK = /<br ?\/?>/i;

export function urlOfLine(line: string): string | undefined {
  const match = URL_LINE.exec(line.trim());
  return match ? (match[1] ?? match[2]) : undefined;
}

/** A path alone is a relative location. Scripts that print a list may end its lines as they would a page's. */
function locationsOfLine(line: string): string[] {
  const url = urlOfLine(line);
  if (!url) return /^\/[^\s/*]\S*$/.test(line) ? [line] : [];
  const listed = url.includes(" #") ? url.split(" #", 1)[0] : url;
  return listed.includes("<") ? listed.split(HTML_BREAK).filter(Boolean) : [listed];
}

/** Batches of lines. A line too long to be a URL is cut to a length that shows it, so none is held whole. */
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

export async function readTextList(
  chunks: Chunks,
  format: "text" | "llms",
  { withDetails, isCut }: { withDetails: boolean; isCut: () => boolean },
): Promise<RawFile> {
  const [locs, titles, details] = [new ColumnBuilder(), new ColumnBuilder(), new ColumnBuilder()];
  const sweeper = new Sweeper(LINES_PER_SWEEP);
  const markdown = new MarkdownLinks();
  let [rows, lineNumber] = [0, 0];
  let separator: string | undefined;
  const strayLines: LocFault = { count: 0, examples: [] };
  const add = (loc: string, title: string): void => {
    locs.add(loc);
    if (format === "llms") titles.add(title);
    if (withDetails) details.add(detailsOfLine(lineNumber));
    rows++;
  };
  const addLinks = (line: string, isWhole: boolean): void => {
    for (const { loc, title } of markdown.of(line)) add(isWhole ? loc : "", title);
  };
  const addListed = (line: string, isWhole: boolean): void => {
    if (rows === 0) separator ??= TABLE_HEADING.exec(line)?.[1];
    const locations = locationsOfLine(separator && !line.startsWith('"') ? line.split(separator, 1)[0] : line);
    for (const loc of locations) add(isWhole ? loc : "", "");
    if (locations.length === 0 && !line.startsWith("#") && strayLines.count++ < STRAYS_KEPT) {
      strayLines.examples.push({ written: shortened(withoutCredentials(line)), line: lineNumber });
    }
  };
  const addLine = format === "text" ? addListed : addLinks;
  for await (const lines of linesIn(chunks, withDetails ? LINE_BREAK : LINE_BREAKS, isCut)) {
    for (const written of lines) {
      lineNumber++;
      const line = written.slice(0, MAX_LINE + 1).trim();
      if (line !== "") addLine(line, written.length <= MAX_LINE);
    }
    checkEntryCount(rows + strayLines.count);
    sweeper.did(lines.length);
  }
  return {
    format,
    rows,
    columns: { loc: locs.finish(), title: titles.finish(), details: details.finish() },
    isClosed: true,
    ...(strayLines.count > 0 && { strayLines }),
  };
}
