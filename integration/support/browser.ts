// The binary with Debian's chromium, and pages that scripts draw.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, scratchFolder } from "../../test/support/binary.ts";
import { htmlPage } from "../../test/support/site.ts";
import { run } from "./run.ts";

export const CHROMIUM = Bun.which("chromium") as string;
if (!CHROMIUM) throw new Error("These tests need chromium on the PATH. Debian's package has that name.");

export const IS_ROOT = process.getuid?.() === 0;

/** A page with no text until its script has run. The script may call `draw`. */
export const shell = (code: string, markup = "") =>
  htmlPage(
    `<div id="root"></div>${markup}<script>const draw = (html) => { root.innerHTML = "<main><h1>Drawn</h1><p>" + html + "</main>"; }; ${code}</script>`,
  );

/** A page that draws what it gets from an address. */
export const drawing = (address: string) =>
  shell(`fetch("${address}").then((answer) => answer.ok ? answer.text() : "Sorry.").then(draw)`);

/** Use with `using`. The program has a store and a temporary folder of its own. */
export function openPlace() {
  const folder = scratchFolder();
  const temporary = join(folder.path, "tmp");
  mkdirSync(temporary);
  const env = { PATH: process.env.PATH, HOME: folder.path, TMPDIR: temporary, SITEMAP_SCOUT_STORE: "store" };
  const command = (...args: string[]) => [BINARY, "--browser", CHROMIUM, "--no-browser-sandbox", ...args];
  const scout = (args: string[], more = {}, input?: string) =>
    run(command(...args), { cwd: folder.path, env: { ...env, ...more } }, input);
  const pages = async (args: string[], input?: string) => {
    const { stdout, ...outcome } = await scout(["pages", ...args], {}, input);
    return {
      ...outcome,
      records: stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    };
  };
  return { cwd: folder.path, env, temporary, command, scout, pages, [Symbol.dispose]: () => folder[Symbol.dispose]() };
}

export function processFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The ids of the processes whose profile lies under this folder. */
export const browsersUnder = (folder: string) =>
  readdirSync("/proc").filter((pid) => processFile(pid, "cmdline").includes(`--user-data-dir=${folder}`));
