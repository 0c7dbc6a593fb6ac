// The part of a site that a URL stands for.

import { originOf, pathEndOf, pathStartOf, siteOf } from "../base/urls.ts";
import { INDEX_FILE, routeOf } from "./names.ts";
import { compilePatterns, type UrlMatcher } from "./patterns.ts";

/** A directory on an origin and on its `www` and https twins. */
export class Scope {
  /** With a final slash. */
  readonly directory: string;
  readonly origin: string;
  readonly #hostAndPath: string;
  readonly #withoutFinalSlash: string;

  constructor(directory: string) {
    this.directory = directory;
    this.origin = originOf(directory);
    this.#hostAndPath = siteOf(directory);
    this.#withoutFinalSlash = this.#hostAndPath.slice(0, -1);
  }

  /** `/docs` counts as inside `/docs/`, since it is the directory's own page. */
  has(url: string): boolean {
    if (url.startsWith(this.directory)) return true;
    return this.#mayHave(url) && `${siteOf(url.slice(0, pathEndOf(url)))}/`.startsWith(this.#hostAndPath);
  }

  /** A quick test, since a million listed URLs may be asked about. */
  #mayHave(url: string): boolean {
    return url.includes(this.#withoutFinalSlash);
  }

  /** Whether a URL is in the directory, and is not the directory's own page. */
  hasBelow(url: string): boolean {
    if (!this.#mayHave(url)) return false;
    const path = siteOf(url.slice(0, pathEndOf(url)));
    if (!path.startsWith(this.#hostAndPath)) return false;
    const isOwnPage = path.replace(INDEX_FILE, "/") === this.#hostAndPath && !routeOf(url);
    // Some sites keep all their pages at `/?p=1` and the like.
    return !isOwnPage || (url.includes("?") && this.directory === `${this.origin}/`);
  }

  isSameAs(other: Scope): boolean {
    return this.#hostAndPath === other.#hostAndPath;
  }

  /** Moves a URL from a twin origin to the scope's own. */
  respelled(url: string): string {
    return url.startsWith(this.directory) ? url : this.origin + url.slice(pathStartOf(url));
  }
}

/** The URL's path as a directory. */
export function asDirectory(url: string): string {
  const path = url.slice(0, pathEndOf(url));
  return path.endsWith("/") ? path : `${path}/`;
}

/** The root is its own parent. */
export function parentOf(url: string): string {
  const path = asDirectory(url).slice(0, -1);
  return path.length === pathStartOf(url) ? `${path}/` : path.slice(0, path.lastIndexOf("/") + 1);
}

/** The URL itself if any of the others lies under it, and otherwise its parent. */
export function directoryOf(url: string, others: Iterable<string>): string {
  const own = new Scope(asDirectory(url));
  for (const other of others) if (own.hasBelow(other)) return own.directory;
  return parentOf(url);
}

export interface PageRules {
  include?: string[];
  exclude?: string[];
}

export function compileRules({ include, exclude }: PageRules = {}): { include?: UrlMatcher; exclude?: UrlMatcher } {
  return {
    include: include?.length ? compilePatterns(include) : undefined,
    exclude: exclude?.length ? compilePatterns(exclude) : undefined,
  };
}

/** Matches the pages under a directory that pass the rules. */
export function matcherOf({ directory, rules }: { directory: string; rules: PageRules }): UrlMatcher {
  const scope = new Scope(directory);
  const { include, exclude } = compileRules(rules);
  return (url) => scope.has(url) && (!include || include(url)) && !exclude?.(url);
}
