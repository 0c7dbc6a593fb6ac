// Fifty clients page frontiers of a faulty, changing site through nginx and two replicas, one of which is killed.
import { freePort } from "../test/support/ports.ts";
import { type Outcome, pageThrough } from "./client.ts";
import { failAfter, type Replica, startNginx, startReplica, startSite } from "./processes.ts";

const SECONDS = Number(process.env.SOAK_SECONDS ?? 60);
const CLIENTS = 50;
const SHAPE = { files: 20, urlsPerFile: 2000 };
const LIMITS = [1000, 2500, 3333, 5000, 10_000];
const MAX_MEGABYTES = 600;
/** Memory has levelled off if its last third averages no more than this much of the third before. */
const MAX_GROWTH = 1.25;

failAfter(SECONDS + 180);
const site = await startSite(SHAPE, "--faulty");
const ports = [freePort(), freePort()];
const start = (port: number): Promise<Replica> =>
  startReplica(port, site.origin, "--timeout", "2000", "--deadline", "10000");
const replicas = await Promise.all(ports.map(start));
const endpoint = await startNginx(ports);
const endsAt = Date.now() + SECONDS * 1000;
const outcomes: Outcome[] = [];
const problems: string[] = [];
const samples = replicas.map((): number[] => []);
let peakOfKilled = 0;

async function runClient(client: number): Promise<void> {
  try {
    do outcomes.push(await pageThrough(endpoint, site.origin, SHAPE, LIMITS[client % LIMITS.length]));
    while (Date.now() < endsAt);
  } catch (error) {
    problems.push(`Client ${client}: ${(error as Error).message}`);
  }
}

/** The restart comes early, so that the new replica too has time to level off. */
async function restartAndWatch(): Promise<void> {
  await Bun.sleep((SECONDS * 1000) / 6);
  peakOfKilled = replicas[1].memory().peak;
  await replicas[1].kill();
  await Bun.sleep(2000);
  replicas[1] = await start(ports[1]);
  for (; Date.now() < endsAt; await Bun.sleep(250)) {
    for (const [i, replica] of replicas.entries()) samples[i].push(replica.memory().now);
  }
}

function meanOfThird(values: number[], third: number): number {
  const part = values.slice((third * values.length) / 3, ((third + 1) * values.length) / 3);
  return Math.round(part.reduce((sum, value) => sum + value, 0) / part.length);
}

console.log(`${CLIENTS} clients, ${SECONDS} s, ${SHAPE.files} files of ${SHAPE.urlsPerFile} URLs`);
await Promise.all([restartAndWatch(), ...Array.from({ length: CLIENTS }, (_, client) => runClient(client))]);

const total = (field: keyof Outcome): number => outcomes.reduce((sum, outcome) => sum + Number(outcome[field]), 0);
const exact = outcomes.filter(({ missingFiles, mustStartAgain }) => missingFiles === 0 && !mustStartAgain).length;
const [faults, editions] = [site.count("fault"), site.count("edition")];
console.log(`${outcomes.length} frontiers: ${exact} exact, ${total("mustStartAgain")} told to start again`);
console.log(`${total("pages")} pages, ${total("urls")} URLs, ${total("missingFiles")} files named as missing`);
console.log(`${total("retries")} calls made again; the site made ${faults} faults and changed ${editions} times`);
if (exact === 0) problems.push("No frontier was exact.");
if (faults === 0 || editions === 0) problems.push("The site made no fault or no change, so nothing was shown.");
for (const [i, replica] of replicas.entries()) {
  const thirds = [0, 1, 2].map((third) => meanOfThird(samples[i], third));
  const peak = Math.max(replica.memory().peak, i === 1 ? peakOfKilled : 0);
  console.log(`Replica ${i + 1}: ${thirds.join(", ")} MB by thirds of the run, ${peak} MB at most`);
  if (!(peak < MAX_MEGABYTES)) problems.push(`Replica ${i + 1} passed ${MAX_MEGABYTES} MB.`);
  if (!(thirds[2] <= thirds[1] * MAX_GROWTH)) problems.push(`Replica ${i + 1}'s memory did not level off.`);
}
console.log(
  problems.length > 0 ? `FAILED, ${problems.length} problems:\n${problems.slice(0, 10).join("\n")}` : "Passed.",
);
process.exit(problems.length > 0 ? 1 : 0);
