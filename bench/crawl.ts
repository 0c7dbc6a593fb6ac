// Following links, against other crawlers and against a download that looks at nothing.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compare, medians } from "./commands.ts";
import { type LinkedSite, serveLinked } from "./linked-site.ts";
import { BINARY, type Cost, fingerprintOf, runShell } from "./measure.ts";

const PAGES = 4000;
const ROUNDS = 5;

function frontierOf({ start }: LinkedSite): string {
  return `"${BINARY}" frontier ${start} --max-pages 200000 2>/dev/null`;
}

/** The site keeps count, since each crawler reports in its own way. */
async function readsAll(name: string, command: string, site: LinkedSite, pages: number): Promise<Cost> {
  site.served.clear();
  const cost = await runShell(command);
  if (site.served.size !== pages) throw new Error(`${name} read ${site.served.size} of ${pages} pages`);
  return cost;
}

export async function benchCrawl(): Promise<void> {
  using site = serveLinked(PAGES);
  using large = serveLinked(10 * PAGES);
  const folder = mkdtempSync(join(tmpdir(), "bench-crawl-"));
  const recursively = `-q -r -l 9 -nd --delete-after -P "${folder}" ${site.start}`;
  const commands = {
    ours: frontierOf(site),
    curl: `curl -s '${site.range}'`,
    wget: `wget ${recursively}`,
    wget2: `wget2 ${recursively}`,
  };
  try {
    const listed = await fingerprintOf(commands.ours);
    if (!listed.startsWith(`${PAGES} `)) throw new Error(`frontier gives ${listed}`);
    for (const [name, command] of Object.entries(commands)) await readsAll(name, command, site, PAGES);
    const { ours, curl, wget, wget2 } = await medians(commands, ROUNDS);
    const crawlee = await readsAll("Crawlee", `node crawl-peer.mjs ${site.start}`, site, PAGES);
    const work = `Following links, ${PAGES} pages`;
    compare(work, ours, "`curl` downloading them", curl, [2.5, 350]);
    for (const [name, cost] of Object.entries({ wget, wget2, Crawlee: crawlee })) compare(work, ours, name, cost);
    const tenfold = await readsAll("frontier", frontierOf(large), large, 10 * PAGES);
    compare("Following links, ten times as many", tenfold, `${PAGES} pages`, ours, [10, 350]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
