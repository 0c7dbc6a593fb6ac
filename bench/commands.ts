// The commands on a million URLs, against a pipe that parses nothing.
import { BINARY, type Cost, duration, fingerprintOf, median, report, runShell, shown } from "./measure.ts";
import { type BenchSite, serveMillion } from "./site.ts";

const ROUNDS = 5;

function commandsFor({ origin, files }: BenchSite): Record<string, string> {
  return {
    pipe: `sh -c "curl -s ${files.join(" ")} | gzip -d | grep -F '<loc>'"`,
    list: `"${BINARY}" list ${origin}/sitemap.xml --recursive`,
    frontier: `"${BINARY}" frontier ${origin} --exclude '*checkout*' 2>/dev/null`,
    newest: `"${BINARY}" frontier ${origin} --order newest`,
    tenfold: `"${BINARY}" list ${origin}/tenfold.xml --recursive`,
    outline: `"${BINARY}" outline ${origin}`,
    search: `"${BINARY}" search ${origin} 'green teapot 123456 чайник'`,
  };
}

async function checkSameUrls(commands: Record<string, string>): Promise<void> {
  let expected: string | undefined;
  for (const [name, command] of Object.entries(commands)) {
    const fingerprint = await fingerprintOf(command);
    expected ??= fingerprint;
    if (fingerprint !== expected || !fingerprint.startsWith("1000000 "))
      throw new Error(`${name} gives ${fingerprint}, not ${expected}`);
  }
}

/** Runs the commands in turn, and gives each one's medians. */
export async function medians(commands: Record<string, string>, rounds: number): Promise<Record<string, Cost>> {
  const runs = new Map(Object.keys(commands).map((name): [string, Cost[]] => [name, []]));
  for (let round = 0; round < rounds; round++)
    for (const [name, costs] of runs) costs.push(await runShell(commands[name]));
  const summary = (costs: Cost[]): Cost => ({
    ms: median(costs.map(({ ms }) => ms)),
    mb: median(costs.map(({ mb }) => mb)),
  });
  return Object.fromEntries([...runs].map(([name, costs]) => [name, summary(costs)]));
}

export function compare(
  work: string,
  ours: Cost,
  name: string,
  base: Cost,
  target?: [ratio?: number, mb?: number],
): void {
  const ratio = ours.ms / base.ms;
  const [mostRatio, mostMb] = target ?? [];
  const holds = ratio <= (mostRatio ?? Infinity) && ours.mb <= (mostMb ?? Infinity);
  report(
    work,
    shown(ours),
    `${name} ${duration(base.ms)}`,
    `${ratio.toFixed(2)} of its time`,
    target && [mostRatio, mostMb && `${mostMb} MB`].filter(Boolean).join(", "),
    holds,
  );
}

export async function benchCommands(): Promise<void> {
  using site = serveMillion({ text: "ascii" });
  const commands = commandsFor(site);
  await checkSameUrls({ pipe: commands.pipe, list: commands.list, frontier: commands.frontier });
  const { pipe, list, frontier, newest, tenfold, outline, search } = await medians(commands, ROUNDS);
  compare("`list --recursive`", list, "the pipe", pipe, [0.42, 140]);
  compare("`frontier`", frontier, "the pipe", pipe, [0.95, 200]);
  compare("`frontier --order newest`", newest, "`frontier`", frontier, [undefined, 350]);
  compare("`list` of ten million", tenfold, "one million", list, [10, 300]);
  compare("`outline`", outline, "`frontier`", frontier, [3, 500]);
  compare("`search`", search, "`frontier`", frontier, [3, 500]);
  compare("`audit`", await runShell(`"${BINARY}" audit ${site.origin}`), "the pipe", pipe, [4, 350]);
}

export async function benchOtherText(): Promise<void> {
  using site = serveMillion({ text: "other" });
  const { tenfold, newest, ...commands } = commandsFor(site);
  await checkSameUrls({ pipe: commands.pipe, list: commands.list, frontier: commands.frontier });
  const { pipe, list, frontier, outline, search } = await medians(commands, 3);
  compare("`list --recursive`, not ASCII", list, "the pipe", pipe);
  compare("`frontier`, not ASCII", frontier, "the pipe", pipe, [1.3]);
  compare("`outline`, not ASCII", outline, "`frontier`", frontier);
  compare("`search`, not ASCII", search, "`frontier`", frontier);
}

export async function benchPeers(): Promise<void> {
  using site = serveMillion({ text: "ascii" });
  const { list } = commandsFor(site);
  const peers = Object.fromEntries(
    ["@crawlee/utils", "sitemapper"].map((name) => [name, `node peers.mjs ${name} ${site.origin}/sitemap.xml`]),
  );
  await checkSameUrls({ list, ...peers });
  const { list: ours, ...costs } = await medians({ list, ...peers }, 3);
  for (const [name, cost] of Object.entries(costs)) {
    report(
      "`list --recursive`",
      shown(ours),
      `\`${name}\` ${shown(cost)}`,
      `${(cost.ms / ours.ms).toFixed(0)}× as fast`,
    );
  }
}

export async function benchAudit(): Promise<void> {
  using site = serveMillion({ text: "ascii", extensions: true });
  const frontier = await runShell(commandsFor(site).frontier);
  const audit = await runShell(`"${BINARY}" audit ${site.origin}`);
  compare("`audit`, with hreflang and images", audit, "`frontier`", frontier, [12, 500]);
}
