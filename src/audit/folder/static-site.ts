// A folder as a static host would serve it.

import { ScoutError } from "../../base/errors.ts";
import { MAX_PAGE_BYTES, tooLarge } from "../../base/limits.ts";
import { decoded } from "../../base/url-text.ts";
import { originOf, pathEndOf, pathStartOf, siteOf } from "../../base/urls.ts";
import type { Fetched, Fetcher } from "../../crawl/page/fetcher.ts";
import type { Naming } from "../pages/graph.ts";
import type { FolderFiles } from "./files.ts";
import { RedirectRules } from "./redirect-rules.ts";

/** Pages are read as if they stood here. That tells the links that name the site's host from those that name none. */
export const NO_HOST = "http://folder.invalid";

const HTML_HEADERS = new Headers({ "content-type": "text/html" });
const OTHER_FILE: Fetched = { status: 200, headers: new Headers() };

function notFound(cause: string): ScoutError {
  return new ScoutError("UPSTREAM_ERROR", `${cause}.`, { reason: "http_status", status: 404 });
}

/** Where the folder is published. */
export interface Mount {
  /** Absent if nothing in the folder tells. */
  origin: string | undefined;
  /** The path of its top, like `/` or `/docs/`. */
  base: string;
}

/** A URL's path as file names spell it. Hosts take two slashes for one. */
export function filePathOf(url: string): string {
  return decoded(url.slice(pathStartOf(url), pathEndOf(url))).replace(/\/{2,}/g, "/");
}

export class StaticSite implements Naming, Fetcher {
  readonly files: FolderFiles;
  readonly mount: Mount;
  readonly #redirects: RedirectRules;

  constructor(files: FolderFiles, mount: Mount) {
    this.files = files;
    this.mount = mount;
    this.#redirects = new RedirectRules(files.text("_redirects"));
  }

  get home(): string {
    return this.#addressOfName("");
  }

  /** The addresses of its HTML files, the home page first. */
  pages(): string[] {
    const names = this.files.names().filter((name) => this.files.isHtml(name));
    const isHome = (name: string): number => Number(name === "index.html");
    return names.sort((a, b) => isHome(b) - isHome(a)).map((name) => this.#addressOfName(name));
  }

  #addressOfName(name: string): string {
    const path = (this.mount.base + name).replace(/\/index\.html$/, "/").toWellFormed();
    return new URL(NO_HOST + path.replace(/[%?#\\\s]/g, encodeURIComponent)).href;
  }

  /** The path below the top, if the URL lies there. */
  #inside(url: string): string | undefined {
    const [path, { base }] = [filePathOf(url), this.mount];
    return `${path}/`.startsWith(base) ? path.slice(base.length) : undefined;
  }

  /** A link like `/about/` in a site under `/docs/` that has that page. Any other may be meant for a neighbour. */
  #lacksBase(url: string): boolean {
    const path = filePathOf(url).slice(1);
    return originOf(url) === NO_HOST && path !== "" && this.files.serving(path) !== undefined;
  }

  addressOf(url: string): string {
    const [origin, published] = [originOf(url), this.mount.origin];
    if (origin !== NO_HOST && !(published && siteOf(origin) === siteOf(published))) return url;
    const path = this.#inside(url);
    if (path !== undefined)
      return this.#addressOfName(this.files.serving(path) ?? path.replace(/(?<=^|\/)index\.html$/, ""));
    return this.#lacksBase(url) ? url.slice(0, pathEndOf(url)) : this.shown(url);
  }

  isOwn(address: string): boolean {
    return address.startsWith(`${NO_HOST}/`);
  }

  #fileAt(address: string): string | undefined {
    const path = this.#inside(address);
    return path === undefined ? undefined : this.files.serving(path);
  }

  hasFile(address: string): boolean {
    return this.#fileAt(address) !== undefined;
  }

  sourceOf(address: string): string {
    return this.files.pathOf(this.#fileAt(address) ?? "");
  }

  shown(url: string): string {
    return this.isOwn(url) ? (this.mount.origin ?? "") + url.slice(NO_HOST.length) : url;
  }

  async fetch(address: string): Promise<Fetched> {
    const name = this.#fileAt(address);
    if (name === undefined) return this.#withoutFile(address);
    if (!this.files.isHtml(name)) return OTHER_FILE;
    if (Bun.file(this.files.pathOf(name)).size > MAX_PAGE_BYTES) throw tooLarge("page", MAX_PAGE_BYTES, "Split it.");
    return { status: 200, headers: HTML_HEADERS, body: { bytes: this.files.read(name), isCut: false } };
  }

  #withoutFile(address: string): Fetched {
    const rule = this.#redirects.apply(new URL(address).pathname);
    const redirect = rule && rule.status < 400 && URL.parse(rule.to, address)?.href;
    // A rewrite serves something under this address, but its anchors and signals are another's.
    if (redirect) return rule.status < 300 ? OTHER_FILE : { ...OTHER_FILE, status: rule.status, redirect };
    const path = this.#inside(address);
    if (path === undefined) throw notFound(`It lacks the site's base path ${this.mount.base}`);
    const near = this.files.nearMissOf(path);
    throw notFound(`The folder has no such file${near ? `, but it has ${near}` : ""}`);
  }
}
