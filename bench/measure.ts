import { readFileSync } from "node:fs";

export { BINARY } from "../test/support/binary.ts";

/** No proxy variables, which would take the traffic. */
export const BARE_ENVIRONMENT = { PATH: process.env.PATH };

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The most resident memory that a live process has had. Linux only. */
export function peakMb(pid: number): number {
  try {
    return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

export interface Cost {
  ms: number;
  mb: number;
}

/** Runs a shell command with its output piped away. The shell becomes the command, so the memory is the command's. */
export async function runShell(command: string, statuses: number[] = [0]): Promise<Cost> {
  const start = performance.now();
  const child = Bun.spawn(["bash", "-c", `exec > >(wc -l >/dev/null); exec ${command}`], {
    env: BARE_ENVIRONMENT,
    cwd: import.meta.dir,
    stdout: "ignore",
  });
  let mb = 0;
  const sampler = setInterval(() => {
    mb = Math.max(mb, peakMb(child.pid));
  }, 15);
  const status = await child.exited;
  clearInterval(sampler);
  if (!statuses.includes(status)) throw new Error(`${command.slice(0, 80)} ended with status ${status}`);
  return { ms: performance.now() - start, mb };
}

/** A fingerprint of the URLs that a command prints, in any order and spelling. */
export async function fingerprintOf(command: string): Promise<string> {
  const child = Bun.spawn(["bash", "-c", command], { env: BARE_ENVIRONMENT, cwd: import.meta.dir });
  const lines = (await child.stdout.text()).split("\n").filter(Boolean);
  const urls = lines.map(
    (line) =>
      new URL(
        line
          .replace(/<\/?loc>/g, "")
          .replaceAll("&amp;", "&")
          .trim(),
      ).href,
  );
  return `${urls.length} URLs, ${urls.reduce((sum, url) => BigInt.asUintN(64, sum + Bun.hash.wyhash(url)), 0n)}`;
}

export function report(work: string, ours: string, against: string, outcome: string, target = "", holds = true): void {
  console.log(`| ${work} | ${ours} | ${against} | ${outcome} | ${target}${holds ? "" : " **missed**"} |`);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms.toPrecision(ms < 100 ? 2 : 3)} ms` : `${(ms / 1000).toPrecision(3)} s`;
}

export function shown({ ms, mb }: Cost): string {
  return `${duration(ms)}, ${mb.toFixed(0)} MB`;
}
