import { withScanner } from "../scanner/scanner.ts";
import { ColumnBuilder } from "./column.ts";

/** The hashes that these URLs, in normal form, would have as a sitemap's rows. */
export async function hashesOf(urls: readonly string[]): Promise<Int32Array> {
  const builder = new ColumnBuilder();
  for (const url of urls) builder.add(url);
  const column = builder.finish();
  return (column && (await withScanner((scanner) => scanner.inspectUrls(column, true).hashes))) ?? new Int32Array();
}
