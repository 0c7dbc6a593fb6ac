// How Docsify maps the routes of a site to its files. https://docsify.js.org/#/configuration

import { posix } from "node:path";
import { objectsIn, Script } from "./script.ts";

export type DocsifySettings = Record<string, unknown>;

const MAX_ALIASES = 200;
const MAX_ALIAS_HOPS = 10;
const MAX_PATH_LENGTH = 300;
/** An alias is a regular expression of the site's, so those that could take very long to match are left out. */
const MAX_REPETITIONS = 2;
const MAX_CHOICES = 8;
const REPEATED_GROUP = /\)[*+{]/;

export function isAbsolute(address: string): boolean {
  return /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(address);
}

export function directoryOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Undefined if the code has none. */
export function docsifySettingsIn(code: string, url: string): DocsifySettings | undefined {
  return objectsIn([new Script(code, url).after(/\$docsify\s*=\s*(?:(?:window\.)?\$docsify\s*\|\|)?/)])[0];
}

function aliasesIn(alias: unknown): [RegExp, string][] {
  return Object.entries(objectsIn([alias])[0] ?? {})
    .slice(0, MAX_ALIASES)
    .flatMap(([pattern, target]): [RegExp, string][] => {
      const isSafe =
        !REPEATED_GROUP.test(pattern) &&
        (pattern.match(/[*+{]/g)?.length ?? 0) <= MAX_REPETITIONS &&
        pattern.split(/[?|]/).length <= MAX_CHOICES;
      try {
        return isSafe && typeof target === "string" ? [[new RegExp(`^${pattern}$`), target]] : [];
      } catch {
        return [];
      }
    });
}

/** A path is what Docsify calls a page, such as `/guide/install` or `/guide/`. */
export class DocsifySite {
  readonly settings: DocsifySettings;
  /** Otherwise its pages have ordinary addresses, at each of which the server gives the shell. */
  readonly hasRoutes: boolean;
  readonly #shell: string;
  /** Of the files, with a final slash. */
  readonly #base: string;
  readonly #extension: string;
  readonly #aliases: [RegExp, string][];

  constructor(shell: string, settings: DocsifySettings) {
    this.settings = settings;
    this.hasRoutes = settings.routerMode !== "history";
    this.#shell = shell;
    this.#extension = this.fileName("ext", ".md") ?? ".md";
    this.#aliases = aliasesIn(settings.alias);
    const home = new URL(this.hasRoutes ? shell : "/", shell);
    if (!/\/$|\.\w+$/.test(home.pathname)) home.pathname += "/";
    const basePath = this.fileName("basePath", "") || ".";
    this.#base = URL.parse(basePath.replace(/\/?$/, "/"), home.href)?.href ?? home.href;
  }

  /** A setting that names a file, or that is `true` for the usual one. */
  fileName(setting: string, usual: string): string | undefined {
    const value = this.settings[setting];
    return typeof value === "string" ? value : value === true ? usual : undefined;
  }

  /** The path that an address shows, in its one spelling. */
  pathAt(url: string): string {
    const { hash, pathname, href } = new URL(url);
    if (this.hasRoutes) return this.#tidied(hash.replace(/^#!?/, ""));
    return this.#tidied(href.startsWith(this.#base) ? href.slice(this.#base.length) : pathname);
  }

  /** The path that a link leads to, on the page at `from`. */
  pathOfLink(href: string, from: string): string {
    if (href === this.settings.homepage) return "/";
    return this.#tidied(this.settings.relativePath && !href.startsWith("/") ? directoryOf(from) + href : href);
  }

  #tidied(written: string): string {
    const path = posix.normalize(`/${written.split(/[?#]/, 1)[0]}`);
    const bare = path.endsWith(".md") ? path.slice(0, -".md".length) : path;
    return new URL(bare.replace(/\/README$/, "/").replaceAll("\\", "%5C"), this.#shell).pathname;
  }

  /** The address of a page, or of a heading on it. */
  urlOf(path: string, id?: string): string {
    if (!this.hasRoutes) {
      const root = this.#base.startsWith(new URL("/", this.#shell).href) ? this.#base : new URL("/", this.#shell).href;
      return root + path.slice(1) + (id ? `#${id}` : "");
    }
    return path === "/" && !id ? this.#shell : `${this.#shell}#${path}${id ? `?id=${id}` : ""}`;
  }

  /** The address of the file that holds a page, or a sidebar. */
  fileOf(path: string): string {
    let file = this.#aliased(path);
    if (!file.endsWith(this.#extension) && !file.endsWith(".html"))
      file += file.endsWith("/") ? `README${this.#extension}` : this.#extension;
    if (file === `/README${this.#extension}`) file = this.fileName("homepage", file) || file;
    return this.assetAt(file, "/");
  }

  /** The address of a picture or an included file that the page at `from` names. */
  assetAt(href: string, from: string): string {
    const address = isAbsolute(href) ? href : `.${directoryOf(from)}${href}`.replace(/\/{2,}/g, "/");
    return URL.parse(address, this.#base)?.href ?? this.#base;
  }

  #aliased(start: string): string {
    let [path, last] = [start, ""];
    for (let hops = 0; hops < MAX_ALIAS_HOPS && path !== last && path.length <= MAX_PATH_LENGTH; hops++) {
      const alias = this.#aliases.find(([pattern]) => pattern.test(path));
      [last, path] = [path, alias ? path.replace(...alias) : path];
    }
    return path;
  }

  /** The file of the cover that stands above a page, if it has one. */
  coverOf(path: string): string | undefined {
    const { coverpage } = this.settings;
    let name = path === "/" ? this.fileName("coverpage", "_coverpage") : undefined;
    if (Array.isArray(coverpage)) name = coverpage.includes(path) ? "_coverpage" : undefined;
    else if (typeof coverpage === "object") {
      const own = objectsIn([coverpage])[0]?.[path];
      name = own === true ? "_coverpage" : typeof own === "string" ? own : undefined;
    }
    return name ? this.fileOf(directoryOf(path) + name) : undefined;
  }
}
