// How the files of a site hang together: which are copies, which are indexes, and which robots.txt leads to.

import { lineOf } from "../sitemaps/parse/details.ts";
import type { Child, Sitemap } from "../sitemaps/walk/lists.ts";
import type { Roots } from "../sitemaps/walk/roots.ts";
import type { WalkEvent } from "../sitemaps/walk/walk.ts";
import type { Mention } from "./subjects.ts";

export class FileTree {
  /** The versions read, alone and with the address without `.gz`. */
  readonly #versions = new Set<string>();
  readonly #indexes = new Set<string>();
  #undeclaredRoot: string | undefined;

  /** Notes a file, and tells whether it is only another address of one that has been read. */
  isCopy({ url, file }: Sitemap, child: Child): boolean {
    const content = `${file.version} ${file.isIndex} ${file.xmlFault?.message}`;
    const named = `${content} ${url.replace(/\.gz$/, "")}`;
    const isCopy = this.#versions.has(child.certainty === "guess" ? content : named);
    this.#versions.add(content).add(named);
    if (file.isIndex) this.#indexes.add(url).add(child.url);
    return isCopy;
  }

  /** The root above this file, if robots.txt should declare it. An index that adds nothing to the declared need not be. */
  undeclaredRootOf({ url, file }: Sitemap, child: Child, { robots }: Roots): string | undefined {
    const declaresNone = robots?.file.sitemaps.length === 0;
    if (!child.parent) {
      // The one file that was given may well be the child of a declared index.
      const isUndeclared = child.from === "input" ? declaresNone : child.from !== "robots_txt";
      this.#undeclaredRoot =
        isUndeclared && robots?.isUnavailable === false && file.format !== "llms" ? url : undefined;
    }
    if (file.isIndex && !declaresNone) return undefined;
    const root = this.#undeclaredRoot;
    this.#undeclaredRoot = undefined;
    return root;
  }

  mentionOf(event: Exclude<WalkEvent, { kind: "rows" }>): Mention {
    const { child } = event;
    const { parent, url } = child;
    const line = parent && lineOf(parent.file.columns.details, parent.row, "loc");
    const place = parent ? { sitemap: parent.url, line, url } : { sitemap: url };
    if (event.kind === "failure") return { place, child, outcome: event.error };
    if (event.kind === "file") return { place, child, outcome: event.file.isIndex ? "index" : "pages" };
    const isIndex = child.certainty === "declared" && this.#indexes.has(url);
    return { place, child, outcome: event.isCycle ? "cycle" : isIndex ? "index" : "repeat" };
  }
}
