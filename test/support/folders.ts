import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Use with `using`. */
export function temporaryFolder() {
  const path = mkdtempSync(join(tmpdir(), "sitemap-scout-"));
  return { path, [Symbol.dispose]: () => rmSync(path, { recursive: true, force: true }) };
}
