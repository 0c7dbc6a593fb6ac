// The licences that must travel with a binary, since it holds copies of its dependencies.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
}

const LICENCE = /^(?:licen[cs]e|notice|copying)|[/\\]licen[cs]e$/i;

const BUN_NOTICE = `Bun ${Bun.version} (MIT)

The executable holds the Bun runtime, which links JavaScriptCore (LGPL-2) and other libraries.
Their licences, and how to relink: https://github.com/oven-sh/bun/blob/bun-v${Bun.version}/LICENSE.md`;

function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** Found by its folder, since a package's `exports` may hide its package.json. */
function folderOf(name: string, from: string): string {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (dirname(from) === from) throw new Error(`${name} is not installed.`);
  return folderOf(name, dirname(from));
}

function noticeOf(folder: string): string {
  const { name, version, license } = manifestIn(folder);
  // A folder of data, such as pdf.js's character maps, may have a licence of its own.
  const files = ["*", "*/*"]
    .flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(folder)])
    .filter((file) => LICENCE.test(file))
    .sort();
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

export function noticesOf(root: string): string {
  const folders = new Set([root]);
  for (const folder of folders) {
    for (const name of Object.keys(manifestIn(folder).dependencies ?? {})) folders.add(folderOf(name, folder));
  }
  folders.delete(root);
  return `${[BUN_NOTICE, ...[...folders].sort().map(noticeOf)].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}
