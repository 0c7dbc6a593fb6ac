// The folder in which one browser keeps all that it writes.

import { lstatSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const PREFIX = "sitemap-scout-browser-";
const PROFILE_NAME = new RegExp(`^${PREFIX}(\\d+)-\\w{6}$`);
/** A browser that has just been killed may still write for a moment. */
const REMOVAL_TRIES = 20;
const REMOVAL_PAUSE_MS = 25;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as { code?: string }).code !== "ESRCH";
  }
}

/** It blocks, since it also runs as the program exits. What it cannot remove, the next run does. */
export function removeProfile(path: string): void {
  for (let tries = 0; tries < REMOVAL_TRIES; tries++) {
    try {
      rmSync(path, { recursive: true, force: true });
      if (!lstatSync(path, { throwIfNoEntry: false })) return;
    } catch {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, REMOVAL_PAUSE_MS);
    }
  }
}

/** Also removes this user's profiles whose program was killed. */
export function newProfile(): string {
  const folder = tmpdir();
  for (const name of readdirSync(folder)) {
    const [pid, path] = [PROFILE_NAME.exec(name)?.[1], join(folder, name)];
    if (!pid || isRunning(Number(pid))) continue;
    if (lstatSync(path, { throwIfNoEntry: false })?.uid === (process.getuid?.() ?? 0)) removeProfile(path);
  }
  return mkdtempSync(join(folder, `${PREFIX}${process.pid}-`));
}
