// The reader by itself, without a network.
import { chunksOf } from "../../src/base/bytes/chunks.ts";
import { type ReadRequest, readSitemap } from "../../src/sitemaps/parse/read.ts";
import { entriesOf } from "../../src/sitemaps/parse/row-objects.ts";
import { notASitemap } from "../../src/sitemaps/parse/sniff.ts";

export const ADDRESS = "https://tea.test/maps/sitemap.xml";

export async function read(content: string | Uint8Array | Uint8Array[], request: Partial<ReadRequest> = {}) {
  const chunks = [typeof content === "string" ? Buffer.from(content) : content].flat();
  const file = await readSitemap(chunksOf(...chunks), { level: "normalized", address: ADDRESS, ...request });
  if (!("format" in file)) throw notASitemap(file);
  const entries = entriesOf(file.columns, 0, file.rows, request.level === "details");
  const leftOut = file.locFaults.missing.count + file.locFaults.unusable.count;
  return { file, entries, leftOut, locs: entries.map(({ loc }) => loc) };
}
