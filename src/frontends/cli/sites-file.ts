// Reads the file of `--sites`.

import { firstBytes } from "../../base/bytes/chunks.ts";
import { decoderFor } from "../../base/bytes/decode.ts";
import { MIB } from "../../base/limits.ts";
import type { TableLayout } from "../../sitemaps/parse/table.ts";
import { usageError } from "../../tools/settings.ts";

const MAX_BYTES = 16 * MIB;
/** The headings that a spreadsheet may have above its column of sites. */
const HEADING =
  /^\W*(?:(?:web ?)?site[ _-]?)?(?:url|site|website|domain|host|address|homepage)(?:[ _-]?name|e?s)?\W*$/i;
const NAMES_A_SITE = /:\/\/|\w\.[a-z]{2}|\d\.\d+\.\d+\.\d/i;
const DELIMITER = /[\t;,|]/;
/** Enough to show how a table is laid out. */
const HEAD_LENGTH = 65_536;

async function bytesOf(name: string): Promise<Buffer> {
  try {
    return await firstBytes((name === "-" ? Bun.stdin : Bun.file(name)).stream(), MAX_BYTES + 1);
  } catch (error) {
    throw usageError(`--sites: ${name} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** Finds the column by its heading, since sites are often bare names that do not look like URLs. */
function headedLayoutOf(head: string): TableLayout | undefined {
  for (const line of head.split(/[\r\n]+/)) {
    const delimiter = DELIMITER.exec(line)?.[0];
    if (!delimiter || line.startsWith("#")) continue;
    if (NAMES_A_SITE.test(line)) break;
    const cells = line.split(delimiter);
    const column = cells.findIndex((cell) => HEADING.test(cell));
    if (column >= 0) return { delimiter, column, width: cells.length, hasHeading: true };
  }
  return undefined;
}

/** The file's lines or, if it is a table, what each row has in the column of sites. */
async function cellsOf(text: string): Promise<string[]> {
  const head = text.slice(0, HEAD_LENGTH);
  const table = DELIMITER.test(head) ? await import("../../sitemaps/parse/table.ts") : undefined;
  const layout = table && (headedLayoutOf(head) ?? table.tableLayoutOf(head, false));
  if (!table || !layout) return text.split(/[\r\n]+/);
  const rows = (await Array.fromAsync(table.rowsIn(new Blob([text]).stream(), layout, () => false))).flat();
  return rows.map(({ cells, urlCell }) => (cells[0].startsWith("#") ? "" : (urlCell ?? cells.join(layout.delimiter))));
}

function cleanCell(cell: string): string {
  return cell
    .replace(/(?:^|\s)#.*|^```.*/s, "")
    .replace(/^\s+|(?<![\s;,])[\s;,]+$/g, "")
    .replace(/^"(.*)"$/, "$1");
}

/** Returns each site once, as written. It skips blank lines, comments, and a heading with any title above it. */
export async function readSites(name: string): Promise<string[]> {
  const bytes = await bytesOf(name);
  if (bytes.length > MAX_BYTES) throw usageError(`--sites takes at most ${MAX_BYTES / MIB} MiB. Split the file.`);
  const cells = (await cellsOf(decoderFor(bytes, undefined, "xml").decode(bytes))).map(cleanCell);
  const firstSite = cells.findIndex((cell) => NAMES_A_SITE.test(cell));
  const heading = cells.slice(0, firstSite < 0 ? 1 : firstSite).findLastIndex((cell) => HEADING.test(cell));
  const sites = cells.slice(heading + 1).filter(Boolean);
  if (sites.length === 0) throw usageError(`--sites: ${name} names no site. Give one a line.`);
  return [...new Set(sites)];
}
