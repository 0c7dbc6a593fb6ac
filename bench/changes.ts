// Snapshots of a million URLs: the first, and one after a twentieth of them have gone.
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compare } from "./commands.ts";
import { BINARY, type Cost, median, report, runShell } from "./measure.ts";
import { serveMillion, urlset } from "./site.ts";

const ROUNDS = 3;

function megabytesIn(folder: string): number {
  return readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6;
}

async function round(): Promise<{ costs: Cost[]; sizes: number[] }> {
  using site = serveMillion({ text: "ascii" });
  const store = mkdtempSync(join(tmpdir(), "sitemap-scout-bench-"));
  const changes = `"${BINARY}" changes ${site.origin} --store "${store}" 2>/dev/null`;
  try {
    const costs = [await runShell(`"${BINARY}" frontier ${site.origin}`), await runShell(changes)];
    const first = megabytesIn(store);
    site.replace(site.files[3], Bun.gzipSync(urlset(site.origin, site.files.length, { text: "ascii" }, 100)));
    costs.push(await runShell(changes));
    return { costs, sizes: [first, megabytesIn(store) - first] };
  } finally {
    rmSync(store, { recursive: true });
  }
}

export async function benchChanges(): Promise<void> {
  const rounds: Awaited<ReturnType<typeof round>>[] = [];
  while (rounds.length < ROUNDS) rounds.push(await round());
  const [frontier, first, later] = [0, 1, 2].map((i) => ({
    ms: median(rounds.map(({ costs }) => costs[i].ms)),
    mb: median(rounds.map(({ costs }) => costs[i].mb)),
  }));
  compare("`changes`, first snapshot", first, "`frontier`", frontier, [5, 500]);
  compare("`changes`, 50,000 URLs removed", later, "`frontier`", frontier, [5, 500]);
  const [whole, added] = rounds[0].sizes;
  report(
    "The store, first snapshot",
    `${whole.toFixed(1)} MB`,
    "",
    `the second adds ${added.toFixed(1)} MB`,
    "60 MB",
    whole <= 60,
  );
}
