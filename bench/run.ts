// Prints the benchmark as a Markdown table. Usage: run.ts [PART]...
import { cpus, machine } from "node:os";
import { benchAsk } from "./ask.ts";
import { benchChanges } from "./changes.ts";
import { benchAudit, benchCommands, benchOtherText, benchPeers } from "./commands.ts";
import { benchCrawl } from "./crawl.ts";
import { benchFolder } from "./folder.ts";
import { benchPages } from "./pages.ts";
import { benchParsers } from "./parsers.ts";
import { benchRender } from "./render.ts";
import { benchLatency, benchSecondSearch, benchStart } from "./server.ts";
import { benchThreshold } from "./threshold.ts";

const PARTS: Record<string, () => Promise<void>> = {
  parsers: benchParsers,
  pages: benchPages,
  commands: benchCommands,
  audit: benchAudit,
  crawl: benchCrawl,
  render: benchRender,
  folder: benchFolder,
  changes: benchChanges,
  peers: benchPeers,
  text: benchOtherText,
  start: benchStart,
  latency: benchLatency,
  search: benchSecondSearch,
  ask: benchAsk,
  threshold: benchThreshold,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => name in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(", ")}.`);

if (chosen.length === 1 && process.env.BENCH_PART) {
  await PARTS[chosen[0]]();
} else {
  console.log(`${cpus().length} cores, ${machine()}, Bun ${Bun.version}\n`);
  console.log("| Work | Ours | Against | Outcome | Target |\n|---|---|---|---|---|");
  // A process for each part, so that none runs in the heap that another has left.
  for (const name of chosen) {
    const { success } = Bun.spawnSync([process.execPath, import.meta.path, name], {
      env: { ...process.env, BENCH_PART: "1" },
      stdout: "inherit",
      stderr: "inherit",
    });
    if (!success) process.exit(1);
  }
}
