// Reads the file of `--sites`.
import { MIB } from "../base/limits.ts";
import { firstBytes } from "../bytes/chunks.ts";
import { decoderFor } from "../bytes/decode.ts";
import { usageError } from "../settings.ts";

const MAX_BYTES = 16 * MIB;
/** What a spreadsheet of one column has above its sites. */
const HEADING = /^(?:url|site|website|domain|host|address)(?:e?s)?$/i;

async function bytesOf(name: string): Promise<Buffer> {
  try {
    return await firstBytes((name === "-" ? Bun.stdin : Bun.file(name)).stream(), MAX_BYTES + 1);
  } catch (error) {
    throw usageError(`--sites: ${name} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** Each site once, as it is written. Blank lines and comments are passed over. */
export async function readSites(name: string): Promise<string[]> {
  const bytes = await bytesOf(name);
  if (bytes.length > MAX_BYTES) throw usageError(`--sites takes at most ${MAX_BYTES / MIB} MiB. Split the file.`);
  const lines = decoderFor(bytes, undefined, "xml")
    .decode(bytes)
    .split(/[\r\n]+/);
  const sites = lines
    .map((line) =>
      line
        .replace(/(?:^|\s)#.*/s, "")
        .trim()
        .replace(/^"(.*)"$/, "$1"),
    )
    .filter(Boolean);
  if (HEADING.test(sites[0] ?? "")) sites.shift();
  if (sites.length === 0) throw usageError(`--sites: ${name} names no site. Give one a line.`);
  return [...new Set(sites)];
}
