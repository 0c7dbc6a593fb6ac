#!/usr/bin/env node
// The npm package's command: runs the sources with the Bun that npm installed beside them. It needs no install script.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

// A server stops gently on SIGINT or SIGTERM, and at once on a second of the same kind. Ctrl-C reaches the whole process
// group, so the child has had it already: passed on as the other kind, it still counts as one.
const PASSED_ON_AS = { SIGINT: "SIGTERM", SIGTERM: "SIGINT", SIGHUP: "SIGHUP" };
// npx passes on its own copy of a signal to the group, too.
const ECHO_MS = 100;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Optional dependencies may be left out, and do not cover every system; the PATH is then the only hope. */
function findBun() {
  const [system, file] = process.platform === "win32" ? ["windows", "bun.exe"] : [process.platform, "bun"];
  const cpu = process.arch === "arm64" ? "aarch64" : process.arch;
  try {
    return createRequire(import.meta.url).resolve(`@oven/bun-${system}-${cpu}/bin/${file}`);
  } catch {
    return "bun";
  }
}

const flags = [
  // Like the compiled binary, take neither code nor settings from the working directory.
  `--config=${beside("bunfig.toml")}`,
  "--no-env-file",
  "--no-install",
  "--use-system-ca",
  // SIGKILL cannot be passed on.
  "--no-orphans",
];

const child = spawn(findBun(), [...flags, beside("../src/main.ts"), ...process.argv.slice(2)], { stdio: "inherit" });
let received;
let receivedAt = 0;
for (const [signal, other] of Object.entries(PASSED_ON_AS)) {
  process.on(signal, () => {
    const isEcho = signal === received && Date.now() - receivedAt < ECHO_MS;
    [received, receivedAt] = [signal, Date.now()];
    // On Windows any signal kills at once, and the console has told the child itself.
    if (!isEcho && !(process.platform === "win32" && signal === "SIGINT")) child.kill(other);
  });
}

child.on("error", ({ message }) => {
  console.error(
    `error: Bun could not be started (${message}). Install again with optional dependencies, or put Bun 1.5 on the PATH.`,
  );
  process.exit(1);
});

child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) process.removeAllListeners(received ?? signal).kill(process.pid, received ?? signal);
});
