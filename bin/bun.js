// Starts a file of the sources with the Bun that npm installed beside them. It needs no install script.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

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

const FLAGS = [
  // Like the compiled binary, take neither code nor settings from the working directory.
  `--config=${beside("bunfig.toml")}`,
  "--no-env-file",
  "--no-install",
  "--use-system-ca",
  // SIGKILL cannot be passed on.
  "--no-orphans",
];

export function startBun(source, args, options) {
  return spawn(findBun(), [...FLAGS, beside(`../src/${source}`), ...args], options);
}

export function whyNotStarted({ message }) {
  return `Bun could not be started (${message}). Install again with optional dependencies, or put Bun 1.5 on the PATH.`;
}
