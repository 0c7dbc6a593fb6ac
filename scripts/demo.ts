// Serves the small site in fixtures/ on loopback, and shows the binary at work on it.
import { join } from "node:path";
import { BINARY } from "../test/support/binary.ts";
import { temporaryFolder } from "../test/support/folders.ts";

const SITE = join(import.meta.dir, "../fixtures/site");
/** The origin that the fixtures are written for. */
const WRITTEN_FOR = "https://tea.example";

async function respond(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  const name = pathname.includes(".")
    ? pathname.replace(/(?<=shop\.xml)\.gz$/, "")
    : `${pathname.replace(/\/$/, "/index")}.html`;
  const file = Bun.file(join(SITE, name));
  if (!(await file.exists())) return new Response("Not found", { status: 404 });
  const text = (await file.text()).replaceAll(WRITTEN_FOR, origin);
  return pathname.endsWith(".gz")
    ? new Response(Bun.gzipSync(text))
    : new Response(text, { headers: { "content-type": file.type } });
}

const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: respond });
const site = server.url.origin;

const STEPS: [purpose: string, args: string[]][] = [
  ["Ask the site a question", ["ask", site, "how long does green tea stay fresh?", "--limit", "1"]],
  ["Find the sitemaps", ["discover", site]],
  ["See the shape of the site", ["outline", site]],
  [
    "Build a crawl frontier: unique, filtered and allowed by robots.txt",
    ["frontier", site, "--exclude", "/shop", "--exclude", "/journal"],
  ],
  ["Find pages on a topic", ["search", site, "how do I brew green tea", "--limit", "3"]],
  ["Read one", ["fetch", `${site}/guides/brewing-green-tea`]],
  ["Audit the sitemaps, which have two faults on purpose", ["audit", site]],
];

using store = temporaryFolder();
// A bare environment, so that no proxy takes the traffic and the user's store stays as it is.
const env = { SITEMAP_SCOUT_STORE: store.path };

for (const [purpose, args] of STEPS) {
  console.log(`\n# ${purpose}\n$ sitemap-scout ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  const status = await Bun.spawn([BINARY, ...args], { env, stdout: "inherit" }).exited;
  const expected = args[0] === "audit" ? 1 : 0;
  if (status !== expected) throw new Error(`${args[0]} ended with status ${status}.`);
}
await server.stop();
