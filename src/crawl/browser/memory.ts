// Measures the browser from outside, since its own limits leave out typed arrays and the DOM.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import type { BrowserProcess } from "./launch.ts";

export interface ProcessSize {
  pid: number;
  bytes: number;
  isRenderer: boolean;
}

async function outputOf(command: string, ...args: string[]): Promise<string[]> {
  return (await promisify(execFile)(command, args, { windowsHide: true })).stdout.split("\n");
}

/** Counts only processes of this group. A browser in a container of its own gives ids that mean other processes here. */
async function kilobytesOf(pids: number[], group: number | undefined): Promise<Map<number, number>> {
  const sizes = new Map<number, number>();
  if (process.platform === "win32") {
    for (const line of await outputOf("tasklist", "/fo", "csv", "/nh")) {
      const cells = line.split('","');
      sizes.set(Number(cells[1]), Number(cells.at(-1)?.replace(/\D/g, "")));
    }
  } else if (process.platform === "linux") {
    for (const pid of pids) {
      const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
      const field = (name: string): number => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(status)?.[1] ?? 0);
      // The program's own pages are shared, and would count once for each process.
      if (field("NSpgid") === group) sizes.set(pid, field("RssAnon") + field("RssShmem") + field("VmSwap"));
    }
  } else {
    for (const line of await outputOf("/bin/ps", "-o", "pid=,pgid=,rss=", "-p", pids.join(","))) {
      const [pid, pgid, size] = line.trim().split(/\s+/).map(Number);
      if (pgid === group) sizes.set(pid, size);
    }
  }
  return sizes;
}

/** The largest first. */
export async function processSizes({ connection, pid: group }: BrowserProcess): Promise<ProcessSize[]> {
  const { processInfo } = await connection.send<{ processInfo: { id: number; type: string }[] }>(
    "SystemInfo.getProcessInfo",
  );
  const pids = processInfo.map(({ id }) => id);
  const sizes = await kilobytesOf(pids, group);
  return processInfo
    .map(({ id, type }) => ({ pid: id, bytes: 1024 * (sizes.get(id) ?? 0), isRenderer: type === "renderer" }))
    .sort((a, b) => b.bytes - a.bytes);
}
