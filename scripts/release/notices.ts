// The licences that must travel with a binary, since it holds copies of its dependencies.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
}

const LICENCE = /^(?:licen[cs]e|notice|copying)|[/\\]licen[cs]e$/i;

/** The texts of the licences that the notices of Bun and of the training data only name. */
const TEXTS = join(import.meta.dir, "licences");

const TRAINING_DATA_NOTICE = `Training data of the model of main content

The executable holds a model that was fitted to labelled pages of these two data sets. It holds none of the pages.

WCXB, the Web Content Extraction Benchmark, by Murrough Foley
https://github.com/Murrough-Foley/web-content-extraction-benchmark
Licensed under CC BY 4.0: https://creativecommons.org/licenses/by/4.0/

Article extraction benchmark, Copyright (c) 2020 Scrapinghub
https://github.com/scrapinghub/article-extraction-benchmark
Licensed under the MIT licence, whose text is below.`;

function textOf(path: string): string {
  return readFileSync(path, "utf8").trim();
}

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
  const texts = files.map((file) => textOf(join(folder, file)));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** Bun's own packages have no licence file, but its types come with its documentation. */
function noticeOfBun(root: string): string {
  const types = folderOf("bun-types", root);
  const page = textOf(join(types, "docs/project/license.mdx")).replace(/^---.*?---\s*/s, "");
  return `Bun ${Bun.version} (MIT)

The executable holds the Bun runtime, which links JavaScriptCore (LGPL-2) and other libraries. Its source, with their
copyright notices, is at https://github.com/oven-sh/bun/tree/bun-v${Bun.version}. The texts of the licences are below.
Bun's documentation (${manifestIn(types).version}) says:

${page.replace(/ {2,}|(?<=---)-+/g, (padding) => padding[0])}`;
}

export function noticesOf(root: string): string {
  const folders = new Set([root]);
  for (const folder of folders) {
    for (const name of Object.keys(manifestIn(folder).dependencies ?? {})) folders.add(folderOf(name, folder));
  }
  folders.delete(root);
  // The scanner is compiled with parts of its standard library.
  folders.add(folderOf("assemblyscript", root));
  const texts = readdirSync(TEXTS)
    .sort()
    .map((file) => `The ${basename(file, ".txt")} licence\n\n${textOf(join(TEXTS, file))}`);
  const notices = [noticeOfBun(root), TRAINING_DATA_NOTICE, ...texts, ...[...folders].sort().map(noticeOf)];
  return `${notices.join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}
