// A folder as a static host would serve it.

import { counted } from "../../base/counted.ts";
import { ScoutError } from "../../base/errors.ts";
import { MAX_PAGE_BYTES, tooLarge } from "../../base/limits.ts";
import { decoded } from "../../base/url-text.ts";
import { originOf, pathEndOf, pathStartOf, shortened, siteOf } from "../../base/urls.ts";
import type { PageFacts } from "../../content/facts/types.ts";
import type { Fetched, Fetcher, FetchRequest } from "../../crawl/page/fetcher.ts";
import { type Naming, PLATFORM_PATH } from "../pages/graph.ts";
import type { FolderFiles } from "./files.ts";
import { type AppliedRule, RedirectRules } from "./redirect-rules.ts";

/** Pages are read as if they stood here. That tells the links that name the site's host from those that name none. */
export const NO_HOST = "http://folder.invalid";

const OWN_START = `${NO_HOST}/`;
const HTML_HEADERS = new Headers({ "content-type": "text/html" });
const CSS_HEADERS = new Headers({ "content-type": "text/css" });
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
  readonly #standsFor: string | undefined;
  /** Paths like `/about/` that only a file like `about.html` answers. */
  readonly #withSpareSlash = new Set<string>();

  /** `standsFor` is the address that the caller gave, as opposed to one that the files suggest. */
  constructor(files: FolderFiles, mount: Mount, standsFor?: string) {
    this.files = files;
    this.mount = mount;
    this.#standsFor = standsFor;
    this.#redirects = new RedirectRules(files.text("_redirects"), mount.origin);
  }

  get home(): string {
    return this.#addressOfName("");
  }

  /** The addresses of the HTML files that are served, the home page first. */
  pages(): string[] {
    const names = this.files.names().filter((name) => this.files.isHtml(name));
    const isHome = (name: string): number => Number(name === "index.html");
    return names.sort((a, b) => isHome(b) - isHome(a)).flatMap((name) => this.#addressOfFile(name) ?? []);
  }

  /** Forced rules may hide a file, or leave it only its address without `.html`. */
  #addressOfFile(name: string): string | undefined {
    const address = this.#addressOfName(name);
    if (!this.#redirects.hasForced) return address;
    return [address, address.replace(/\.html$/, "")].find((each) => this.#fileAt(each) === name);
  }

  #addressOfName(name: string): string {
    return this.#spelled(name.replace(/(?<=^|\/)index\.html$/, ""));
  }

  #spelled(path: string): string {
    return new URL(NO_HOST + (this.mount.base + path).toWellFormed().replace(/[%?#\\\s]/g, encodeURIComponent)).href;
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
    if (path !== undefined) return this.#addressOfPath(path, url);
    return this.#lacksBase(url) ? url.slice(0, pathEndOf(url)) : this.shown(url);
  }

  #addressOfPath(path: string, url: string): string {
    const name = this.files.serving(path);
    const rule = this.#ruleFor(url, name);
    if (rule) return this.#spelled(path) + (rule.needsQuery ? new URL(url).search : "");
    if (name === undefined) return this.#addressOfName(path);
    if (path.endsWith("/") && !name.startsWith(path)) this.#withSpareSlash.add(path);
    return this.#addressOfFile(name) ?? this.#spelled(path);
  }

  isOwn(address: string): boolean {
    return address.startsWith(OWN_START);
  }

  #fileFor(url: string): string | undefined {
    const path = this.#inside(url);
    return path === undefined ? undefined : this.files.serving(path);
  }

  /** A rewrite to the very file that is there, as in `/app/* /app/index.html 200!`, changes nothing. */
  #ruleFor(url: string, name = this.#fileFor(url)): AppliedRule | undefined {
    const rule = this.#redirects.apply(url, name !== undefined);
    if (!rule || name === undefined || rule.status >= 300 || !rule.to.startsWith("/")) return rule;
    return this.#fileFor(NO_HOST + rule.to) === name ? undefined : rule;
  }

  /** The file that answers under its own name. */
  #fileAt(address: string): string | undefined {
    const name = this.#fileFor(address);
    return name !== undefined && this.#ruleFor(address, name) ? undefined : name;
  }

  hasFile(address: string): boolean {
    return this.#fileAt(address) !== undefined;
  }

  sourceOf(address: string): string {
    return this.files.pathOf(this.#fileAt(address) ?? "_redirects");
  }

  shown(url: string): string {
    return this.isOwn(url) ? (this.mount.origin ?? "") + url.slice(NO_HOST.length) : url;
  }

  isSecure(): boolean {
    return this.mount.origin?.startsWith("https:") ?? false;
  }

  isMeantFor(origin: string): boolean {
    return this.#standsFor !== undefined && siteOf(origin) === siteOf(originOf(this.#standsFor));
  }

  /** Whether only a rewrite answers that gives one file for any address. */
  isCaught(address: string): boolean {
    return this.#ruleFor(address)?.isCatchAll ?? false;
  }

  /** For the page reader. Where scripts draw the catch-all, it may well be a page. */
  async matches({ facts }: { facts: PageFacts }, address: string): Promise<boolean> {
    return !facts.signals.needsScripts && this.isCaught(address);
  }

  async fetch(address: string, request: FetchRequest): Promise<Fetched> {
    const name = this.#fileAt(address);
    if (name !== undefined) return this.#served(name, request);
    const rule = this.#ruleFor(address);
    if (rule) return this.#byRule(rule, address, request);
    const path = this.#inside(address);
    if (path === undefined) throw notFound(`It lacks the site's base path ${this.mount.base}`);
    const near = this.files.nearMissOf(path);
    throw notFound(`The folder has no such file${near ? `, but it has ${near}` : ""}`);
  }

  #served(name: string, { wantsBody }: FetchRequest): Fetched {
    const isWantedCss = /\.css$/i.test(name) && wantsBody?.("text/css");
    if (!isWantedCss && !this.files.isHtml(name)) return OTHER_FILE;
    if (Bun.file(this.files.pathOf(name)).size > MAX_PAGE_BYTES) throw tooLarge("page", MAX_PAGE_BYTES, "Split it.");
    const headers = isWantedCss ? CSS_HEADERS : HTML_HEADERS;
    return { status: 200, headers, body: { bytes: this.files.read(name), isCut: false } };
  }

  #byRule({ to, status, line }: AppliedRule, address: string, request: FetchRequest): Fetched {
    const target = URL.parse(to, address)?.href;
    if (status >= 400) throw notFound(`Line ${line} of _redirects answers it with ${status}`);
    if (!target) throw notFound(`Line ${line} of _redirects sends it to what is no URL`);
    if (status >= 300) return { ...OTHER_FILE, status, redirect: target };
    // Another server or a function answers.
    if (!this.isOwn(this.addressOf(target)) || PLATFORM_PATH.test(target)) return OTHER_FILE;
    const name = this.#fileFor(target);
    if (name !== undefined) return this.#served(name, request);
    throw notFound(`Line ${line} of _redirects rewrites it to ${shortened(to)}, which the folder lacks`);
  }

  /** What a host may serve otherwise than this does. */
  warnings(): string[] {
    const [path] = this.#withSpareSlash;
    const slashes = `Only a file without the final slash answers ${counted(this.#withSpareSlash.size, "URL")}, such as ${this.mount.base}${path}. Netlify and Cloudflare Pages serve those, but other hosts may not.`;
    return [...this.#redirects.warnings(), ...(path ? [slashes] : [])];
  }
}
