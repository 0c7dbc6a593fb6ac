// Pages over MCP through the frontier of one very large site, and checks that every URL comes once.
import { freePort } from "../test/support/ports.ts";
import { pageThrough } from "./client.ts";
import { failAfter, startReplica, startSite } from "./processes.ts";

const SHAPE = { files: Number(process.env.SOAK_FILES ?? 2000), urlsPerFile: 5000 };
const PAGE_SIZE = 10_000;

failAfter(15 * 60);
const [{ origin }, port] = [await startSite(SHAPE), freePort()];
const replica = await startReplica(port, origin);
const startedAt = performance.now();
const { urls, pages, retries } = await pageThrough(`http://127.0.0.1:${port}/mcp`, origin, SHAPE, PAGE_SIZE);
const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);

console.log(
  `${urls} URLs of ${SHAPE.files} files in ${pages} pages: ${seconds} s, ${replica.memory().peak} MB at most`,
);
const expected = SHAPE.files * SHAPE.urlsPerFile;
const isRight = urls === expected && retries === 0;
console.log(isRight ? "Passed." : `FAILED: ${expected} URLs expected, ${retries} calls failed.`);
process.exit(isRight ? 0 : 1);
