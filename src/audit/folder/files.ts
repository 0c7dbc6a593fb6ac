// The files of a built site.

import {
  closeSync,
  type Dirent,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { join } from "node:path";
import { decoderFor } from "../../base/bytes/decode.ts";
import { ScoutError } from "../../base/errors.ts";
import { classify } from "../../content/media-type.ts";

const HTML_NAME = /\.[sx]?html?$/i;
/** A final number, as in `v1.2`, is no extension. */
const EXTENSION = /\.\d*[a-z][a-z\d]*$/i;
const BYTES_OF_START = 4096;

export const NO_PAGES = "The folder has no HTML file. Build the site first, and give the folder that is published.";

export class FolderFiles {
  readonly root: string;
  /** Each file's path from the root, with `/` and in composed form, and how the disk spells it. Shallow ones come first. */
  readonly #spellings = new Map<string, string>();
  #byLowerCase: Map<string, string> | undefined;

  /** Lists the names itself, so that letter case counts as it does on a server, whatever this machine's disk thinks. */
  constructor(root: string) {
    this.root = root;
    const folders = [{ path: "", above: [realpathSync(root)] }];
    for (const { path, above } of folders) {
      for (const entry of this.#entriesOf(path)) {
        const name = path + entry.name;
        const kind = entry.isSymbolicLink() ? this.#behindLink(name) : entry;
        if (kind?.isFile()) this.#spellings.set(name.normalize(), name);
        if (!kind?.isDirectory() || entry.name === ".git") continue;
        const real = realpathSync(join(root, name));
        if (!above.some((outer) => join(outer, "/").startsWith(join(real, "/"))))
          folders.push({ path: `${name}/`, above: [...above, real] });
      }
    }
  }

  #entriesOf(path: string): Dirent[] {
    try {
      return readdirSync(join(this.root, path), { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      throw unreadable(join(this.root, path), error);
    }
  }

  /** A link that dangles, or leads to itself, is a missing file. */
  #behindLink(name: string): Stats | undefined {
    const path = join(this.root, name);
    return existsSync(path) ? statSync(path) : undefined;
  }

  names(): string[] {
    return [...this.#spellings.keys()];
  }

  has(name: string): boolean {
    return this.#spellings.has(name);
  }

  pathOf(name: string): string {
    return join(this.root, this.#spellings.get(name) ?? name);
  }

  read(name: string): Buffer {
    try {
      return readFileSync(this.pathOf(name));
    } catch (error) {
      throw unreadable(this.pathOf(name), error);
    }
  }

  /** Builds for an object store write their pages without an extension. */
  isHtml(name: string): boolean {
    return EXTENSION.test(name)
      ? HTML_NAME.test(name)
      : classify({ bytes: this.#startOf(name), contentType: undefined, url: "" }).kind === "html";
  }

  #startOf(name: string): Buffer {
    const start = Buffer.alloc(BYTES_OF_START);
    try {
      const descriptor = openSync(this.pathOf(name), "r");
      const length = readSync(descriptor, start);
      closeSync(descriptor);
      return start.subarray(0, length);
    } catch (error) {
      throw unreadable(this.pathOf(name), error);
    }
  }

  /** "" if there is no such file. */
  text(name: string): string {
    if (!this.has(name)) return "";
    const bytes = this.read(name);
    return decoderFor(bytes, undefined, "xml").decode(bytes);
  }

  /** The file that a static host serves for a decoded path, which is given without its first slash. */
  serving(path: string): string | undefined {
    return candidatesFor(path).find((name) => this.has(name));
  }

  /** The file that a path misses only by letter case or a final slash. */
  nearMissOf(path: string): string | undefined {
    this.#byLowerCase ??= new Map(this.names().map((name) => [name.toLowerCase(), name]));
    const candidates = candidatesFor(path.toLowerCase().replace(/\/$/, ""));
    return candidates.map((name) => this.#byLowerCase?.get(name)).find(Boolean);
  }
}

function candidatesFor(path: string): string[] {
  const indexesOf = (folder: string): string[] => [`${folder}index.html`, `${folder}index.htm`];
  if (path === "") return indexesOf(path);
  return path.endsWith("/")
    ? [...indexesOf(path), `${path.slice(0, -1)}.html`]
    : [path, `${path}.html`, ...indexesOf(`${path}/`)];
}

function unreadable(path: string, error: unknown): ScoutError {
  const { code } = error as NodeJS.ErrnoException;
  return new ScoutError("INVALID_INPUT", `${path} cannot be read (${code}). Check its permissions.`);
}
