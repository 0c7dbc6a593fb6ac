// The programs that a soak starts. All listen on loopback, and end with it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BINARY } from "../test/support/binary.ts";
import { freePort } from "../test/support/ports.ts";
import type { Shape } from "./layout.ts";

/** Ends the run as failed after this long, or when it is interrupted. */
export function failAfter(seconds: number): void {
  const fail = (cause: string): never => {
    console.error(`FAILED: ${cause}`);
    process.exit(1);
  };
  setTimeout(() => fail(`not done after ${seconds} s`), seconds * 1000).unref();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => fail("interrupted"));
}

async function untilHealthy(port: number, child: Bun.Subprocess): Promise<void> {
  while (!(await fetch(`http://127.0.0.1:${port}/health`, { proxy: false }).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`The server for port ${port} ended with status ${child.exitCode}.`);
    await Bun.sleep(50);
  }
}

export async function startSite(
  shape: Shape,
  ...flags: string[]
): Promise<{ origin: string; count(what: "fault" | "edition"): number }> {
  const script = join(import.meta.dir, "site.ts");
  const child = Bun.spawn([process.execPath, script, `${shape.files}`, `${shape.urlsPerFile}`, ...flags]);
  process.on("exit", () => child.kill());
  let output = "";
  child.stdout.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(text): void {
        output += text;
      },
    }),
  );
  while (!output.includes("\n")) await Bun.sleep(10);
  return { origin: output.split("\n")[0], count: (what) => output.split(`${what}:`).length - 1 };
}

export interface Replica {
  /** Resident megabytes, now and at most. From `/proc`, so only on Linux. */
  memory(): { now: number; peak: number };
  kill(): Promise<unknown>;
}

export async function startReplica(port: number, origin: string, ...flags: string[]): Promise<Replica> {
  const child = Bun.spawn([BINARY, "--port", `${port}`, "--allow-host", origin, ...flags], {
    env: {},
    stderr: "ignore",
  });
  process.on("exit", () => child.kill("SIGKILL"));
  await untilHealthy(port, child);
  return {
    memory() {
      const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
      const megabytes = (field: RegExp): number => Math.round((Number(field.exec(status)?.[1]) * 1024) / 1e6);
      return { now: megabytes(/VmRSS:\s*(\d+)/), peak: megabytes(/VmHWM:\s*(\d+)/) };
    },
    kill() {
      child.kill("SIGKILL");
      return child.exited;
    },
  };
}

/** Gives the URL of MCP behind it. */
export async function startNginx(replicaPorts: number[]): Promise<string> {
  const nginx = Bun.which("nginx", { PATH: `${process.env.PATH}:/usr/sbin` });
  if (!nginx) throw new Error("nginx is not installed. On Debian: apt-get install nginx-light");
  const [folder, port] = [mkdtempSync(join(tmpdir(), "sitemap-scout-soak-")), freePort()];
  const configuration = readFileSync(join(import.meta.dir, "nginx.conf"), "utf8")
    .replace("$PORT", `${port}`)
    .replace("$REPLICAS", replicaPorts.map((each) => `server 127.0.0.1:${each} fail_timeout=2s;`).join(" "));
  writeFileSync(join(folder, "nginx.conf"), configuration);
  const child = Bun.spawn([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  process.on("exit", () => {
    child.kill();
    rmSync(folder, { recursive: true, force: true });
  });
  await untilHealthy(port, child);
  return `http://127.0.0.1:${port}/mcp`;
}
