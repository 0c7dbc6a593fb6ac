// A worker that does as it is told, for the pool's tests.
import { ScoutError } from "../../src/base/errors.ts";
import { serveJobs } from "../../src/base/workers/jobs.ts";

serveJobs<string, number>({
  async run(order, input) {
    if (order === "die") process.exit(1);
    if (order === "refuse") throw new ScoutError("PARSE_ERROR", "No.", { reason: "told" });
    while (order === "spin");
    for (const held = []; order === "grow"; Bun.sleepSync(5)) held.push(Buffer.alloc(2e6, 1));
    let bytes = 0;
    if (order === "count") for await (const chunk of input) bytes += chunk.length;
    return bytes;
  },
});
