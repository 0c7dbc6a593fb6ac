// A sitemap on disk or on standard input. Only commands read files.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import querystring from "node:querystring";
import { ChunkReader } from "../../base/bytes/chunks.ts";
import { ScoutError } from "../../base/errors.ts";
import { shortened } from "../../base/urls.ts";
import type { RequestContext } from "../../net/http/request-context.ts";
import type { Level } from "../parse/file.ts";
import { notASitemap } from "../parse/sniff.ts";
import { type FileOutcome, type FileSource, failed, type OpenOptions } from "./files.ts";
import type { SitemapServices } from "./plan.ts";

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
  readonly #context: RequestContext<SitemapServices>;
  readonly #level: Level;
  readonly #site: FileSource | undefined;

  /**
   * An index's children are read from the files beside it. Any that are not there come from `site`, if that is given.
   */
  constructor(root: string, context: RequestContext<SitemapServices>, level: Level, site?: FileSource) {
    this.#root = root;
    this.#context = context;
    this.#level = level;
    this.#site = site;
  }

  async open(url: string, options: OpenOptions): Promise<FileOutcome> {
    const path = url === this.#root ? url : this.#pathOf(url);
    if (path === undefined) return this.#openElsewhere(url, options);
    if (options.isKnown?.(path)) return { kind: "known", url: path };
    try {
      const body = new ChunkReader((path === STANDARD_INPUT ? Bun.stdin : Bun.file(path)).stream());
      const request = { level: this.#level, contentType: /\.csv$/i.test(path) ? "text/csv" : undefined };
      const content = await this.#context.services.reader.read(body, request, this.#context.call.signal);
      return "format" in content ? { kind: "file", url: path, file: content } : failed(url, notASitemap(content));
    } catch (error) {
      const code = error instanceof ScoutError ? undefined : (error as NodeJS.ErrnoException).code;
      const unreadable = new ScoutError("INVALID_INPUT", `The file cannot be read (${code}). Check its permissions.`);
      return failed(url, code ? unreadable : error);
    }
  }

  async #openElsewhere(url: string, options: OpenOptions): Promise<FileOutcome> {
    if (this.#site) {
      this.#context.call.warn(`${shortened(url)} is not beside the index, so it is requested from its site.`);
      return this.#site.open(url, options);
    }
    const expected = join(dirname(this.#root), ...decodedSegments(url));
    const message = `No such file stands beside the index (looked for ${expected}). Build it, or take it out of the index.`;
    return failed(url, new ScoutError("UPSTREAM_ERROR", message, { status: 404 }));
  }

  release(url: string): void {
    this.#site?.release(url);
  }

  /**
   * The folder may be the site's root or any of its directories, so the longest existing tail of the URL's path wins.
   */
  #pathOf(url: string): string | undefined {
    const folder = dirname(this.#root);
    const segments = decodedSegments(url).filter(Boolean);
    const candidates = segments.map((_, from) => join(folder, ...segments.slice(from)));
    const isRoot = (path: string): boolean => resolve(path) === resolve(this.#root);
    // A missing `/de/sitemap.xml` must not be mistaken for the index `sitemap.xml` itself.
    const found = candidates.find(
      (path, from) => path !== STANDARD_INPUT && isLocalFile(path) && (from === 0 || !isRoot(path)),
    );
    return found !== undefined && isRoot(found) ? this.#root : found;
  }
}
