// Gives each page a path that nothing else in the folder has, on any file system.

import { posix } from "node:path";
import { harmlessStem, nameKey, type WishedPath, wishedPaths } from "./file-names.ts";
import type { CopyFolder } from "./folder.ts";

export const INDEX_FILE = "llms.txt";
export const FULL_TEXT_FILE = "llms-full.txt";

interface Occupant {
  name: string;
  isFolder: boolean;
}

class Names {
  readonly #copy: CopyFolder;
  /** By folder, then by `nameKey`. */
  readonly #occupants = new Map<string, Map<string, Occupant>>();
  /** The last number given to each name, so that many pages of one name do not each count up from 1. */
  readonly #numbers = new Map<string, number>();

  constructor(copy: CopyFolder) {
    this.#copy = copy;
    for (const name of [INDEX_FILE, FULL_TEXT_FILE]) this.#in("").set(nameKey(name), { name, isFolder: false });
  }

  take({ folders, stem }: WishedPath): string {
    const folder = folders.reduce((parent, name) => this.#takeFolder(parent, name), "");
    const occupants = this.#in(folder);
    const wish = posix.join(folder, stem);
    for (let number = this.#numbers.get(wish) ?? 1; ; number++) {
      const name = `${numbered(stem, number)}.md`;
      if (occupants.has(nameKey(name))) continue;
      occupants.set(nameKey(name), { name, isFolder: false });
      this.#numbers.set(wish, number);
      return posix.join(folder, name);
    }
  }

  /** Folders that differ only in case become one. If a file or a link has the name, the folder gets a number. */
  #takeFolder(parent: string, wish: string): string {
    const occupants = this.#in(parent);
    for (let number = 1; ; number++) {
      const name = numbered(wish, number);
      const occupant = occupants.get(nameKey(name)) ?? { name, isFolder: true };
      occupants.set(nameKey(name), occupant);
      if (occupant.isFolder) return posix.join(parent, occupant.name);
    }
  }

  #in(folder: string): Map<string, Occupant> {
    let occupants = this.#occupants.get(folder);
    if (!occupants) {
      const entries = this.#copy.entriesIn(folder);
      occupants = new Map(
        entries.map((entry) => [nameKey(entry.name), { name: entry.name, isFolder: entry.isDirectory() }]),
      );
      this.#occupants.set(folder, occupants);
    }
    return occupants;
  }
}

function numbered(name: string, number: number): string {
  return number === 1 ? name : `${name}-${number}`;
}

/** An earlier release may have given a page a name that coding agents load as instructions, such as `CLAUDE.md`. */
function renameAgentFiles(copy: CopyFolder, names: Names): void {
  for (const file of [...copy.files.values()]) {
    const { dir, name } = posix.parse(file.path);
    const stem = harmlessStem(name);
    if (stem !== name) copy.rename(file, names.take({ folders: dir ? dir.split("/") : [], stem }));
  }
}

/** Paths by URL, of these pages and of those that the copy already has. A page keeps the path that it was once given. */
export function layOut(urls: readonly string[], copy: CopyFolder): Map<string, string> {
  const paths = new Map<string, string>();
  const names = new Names(copy);
  const wishes = wishedPaths(urls);
  renameAgentFiles(copy, names);
  for (const { path, page } of copy.files.values()) if (page) paths.set(page.url, path);
  for (const [i, url] of urls.entries()) if (!paths.has(url)) paths.set(url, names.take(wishes[i]));
  return paths;
}
