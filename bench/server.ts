// The MCP server: start-up, latency under load, and a second search.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { BARE_ENVIRONMENT, BINARY, duration, median, peakMb, percentile, report, timed } from "./measure.ts";
import { serveMillion } from "./site.ts";

const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
const LATENCY_SAMPLES = 2000;

/** The thinnest client, so that the times are the server's. */
class Connection implements Disposable {
  readonly child: Bun.Subprocess<"pipe", "pipe", "ignore">;
  readonly #waiting = new Map<number, (result: unknown) => void>();
  #lastId = 0;

  constructor(flags: string[]) {
    const options = { env: BARE_ENVIRONMENT, stdin: "pipe", stderr: "ignore" } as const;
    this.child = Bun.spawn([BINARY, "--stdio", "--allow-private", ...flags], options);
    createInterface({ input: Readable.fromWeb(this.child.stdout as never) }).on("line", (line) => {
      const { id, result } = JSON.parse(line);
      this.#waiting.get(id)?.(result);
      this.#waiting.delete(id);
    });
  }

  request(method: string, params?: object): Promise<unknown> {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++this.#lastId, method, params })}\n`);
    this.child.stdin.flush();
    return new Promise((resolve) => this.#waiting.set(this.#lastId, resolve));
  }

  async call(name: string, args: object): Promise<void> {
    const result = (await this.request("tools/call", { name, arguments: args })) as { isError: boolean };
    if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result)}`);
  }

  [Symbol.dispose](): void {
    this.child.kill("SIGKILL");
  }
}

export async function connect(flags: string[] = []): Promise<Connection> {
  const connection = new Connection(flags);
  await connection.request("initialize", HELLO);
  return connection;
}

export async function benchStart(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  const empty = join(folder, "empty");
  await Bun.write(`${empty}.ts`, "");
  await Bun.$`${process.execPath} build --compile --bytecode --format=esm ${empty}.ts --outfile ${empty}`.quiet();
  const runs: number[][] = [];
  for (let round = 0; round < 31; round++) {
    const start = performance.now();
    using connection = await connect();
    await connection.request("tools/list");
    const ours = performance.now() - start;
    connection.child.kill("SIGKILL");
    await connection.child.exited;
    runs.push([ours, await timed(() => Bun.spawn([empty], { env: BARE_ENVIRONMENT }).exited)]);
  }
  rmSync(folder, { recursive: true });
  const [ours, base] = [0, 1].map((side) => median(runs.map((run) => run[side])));
  report(
    "Start to the answer of `tools/list`",
    duration(ours),
    `an empty program ${duration(base)}`,
    `${(ours / base).toFixed(1)} of its time`,
    "6",
    ours <= 6 * base,
  );
}

export async function benchLatency(): Promise<void> {
  using site = serveMillion({ text: "ascii" });
  using server = await connect();
  const sample = async (): Promise<number> => {
    const times: number[] = [];
    while (times.length < LATENCY_SAMPLES) {
      times.push(await timed(() => server.call("list_sitemap_urls", { sitemap_url: `${site.origin}/small.xml` })));
      await Bun.sleep(2);
    }
    return percentile(times, 0.99);
  };
  const idle = await sample();
  let isLoaded = true;
  const load = (async (): Promise<void> => {
    while (isLoaded) await server.call("outline_site", { url: site.origin, refresh: true });
  })();
  const busy = await sample();
  isLoaded = false;
  await load;
  report(
    "A cached page during outlines, 99th percentile",
    duration(busy),
    `idle ${duration(idle)}`,
    `${duration(busy - idle)} more`,
    "20 ms",
    busy - idle <= 20,
  );
}

export async function benchSecondSearch(): Promise<void> {
  using site = serveMillion({ text: "ascii" });
  const runs: number[][] = [];
  for (let round = 0; round < 3; round++) {
    using server = await connect();
    const search = (query: string): Promise<number> =>
      timed(() => server.call("search_site", { url: site.origin, query }));
    runs.push([await search("green teapot"), await search("brewing history"), peakMb(server.child.pid)]);
  }
  const [first, second, mb] = [0, 1, 2].map((side) => median(runs.map((run) => run[side])));
  const holds = first >= 3 * second && mb <= 500;
  report(
    "A second `search_site`",
    `${duration(second)}, ${mb.toFixed(0)} MB`,
    `the first ${duration(first)}`,
    `${(first / second).toFixed(0)}× as fast`,
    "3×, 500 MB",
    holds,
  );
}
