// A sitemap on disk or on standard input. Only commands read files.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import querystring from "node:querystring";
import { ScoutError } from "../../base/errors.ts";
import { ChunkReader } from "../../bytes/chunks.ts";
import type { Visit } from "../../http/visit.ts";
import type { Level } from "../../sitemap/file.ts";
import { FileFailure, type FileSource, type Opened, type OpenOptions } from "./files.ts";
import type { SiteServices } from "./plan.ts";

export const STANDARD_INPUT = "-";

export function isLocalFile(name: string): boolean {
  return name === STANDARD_INPUT || (existsSync(name) && !statSync(name).isDirectory());
}

function decodedSegments(url: string): string[] {
  // A decoded segment must not lead out of the folder.
  return new URL(url).pathname
    .split("/")
    .map((segment) => querystring.unescape(segment))
    .filter((segment) => segment !== ".." && !/[/\\\0]/.test(segment));
}

export class LocalFiles implements FileSource {
  readonly #root: string;
  readonly #visit: Visit<SiteServices>;
  readonly #level: Level;
  readonly #site: FileSource | undefined;

  /** An index's children come from `site` or, without it, from the files beside the index. */
  constructor(root: string, visit: Visit<SiteServices>, level: Level, site?: FileSource) {
    this.#root = root;
    this.#visit = visit;
    this.#level = level;
    this.#site = site;
  }

  async open(url: string, options: OpenOptions): Promise<Opened> {
    if (url !== this.#root && this.#site) return this.#site.open(url, options);
    try {
      const path = url === this.#root ? url : this.#pathOf(url);
      if (options.isKnown?.(path)) return { url: path };
      const body = new ChunkReader((path === STANDARD_INPUT ? Bun.stdin : Bun.file(path)).stream());
      const file = await this.#visit.services.reader.read(body, { level: this.#level }, this.#visit.call.signal);
      return { url: path, file };
    } catch (error) {
      const code = error instanceof ScoutError ? undefined : (error as NodeJS.ErrnoException).code;
      const unreadable = new ScoutError("INVALID_INPUT", `The file cannot be read (${code}). Check its permissions.`);
      throw new FileFailure(code ? unreadable : error, url);
    }
  }

  release(url: string): void {
    this.#site?.release(url);
  }

  /** The folder is the site's root or one of its directories, so the longest tail of the URL's path that exists wins. */
  #pathOf(url: string): string {
    const folder = dirname(this.#root);
    const segments = decodedSegments(url).filter(Boolean);
    const candidates = segments.map((_, from) => join(folder, ...segments.slice(from)));
    const isRoot = (path: string): boolean => resolve(path) === resolve(this.#root);
    // `/de/sitemap.xml` that is missing must not be taken for the index `sitemap.xml` itself.
    const found = candidates.find(
      (path, from) => path !== STANDARD_INPUT && isLocalFile(path) && (from === 0 || !isRoot(path)),
    );
    if (found) return isRoot(found) ? this.#root : found;
    const message = `No such file stands beside the index (looked for ${candidates[0] ?? folder}). Build it, or take it out of the index.`;
    throw new ScoutError("UPSTREAM_ERROR", message, { status: 404 });
  }
}
