// The site's main directories, for the picture in the report.
import { decoded, detached } from "../base/url-text.ts";
import { pathEndOf, pathStartOf } from "../base/urls.ts";

const MOST_KEPT = 5000;
const DEEPEST = 4;

/** The directories of a URL or a path, outermost first, like `/`, `/docs/` and `/docs/api/`. */
export function directoriesOf(url: string): string[] {
  const path = url.slice(url.startsWith("/") ? 0 : pathStartOf(url), pathEndOf(url));
  const directories: string[] = [];
  for (let at = 0; at >= 0 && directories.length <= DEEPEST; at = path.indexOf("/", at + 1))
    directories.push(path.slice(0, at + 1));
  return directories;
}

export class Sections {
  readonly #pages = new Map<string, number>();

  add(url: string): void {
    for (const directory of directoriesOf(url)) {
      const count = this.#pages.get(directory);
      if (count !== undefined) this.#pages.set(directory, count + 1);
      // Directories of single pages come last in a path, and must not crowd out those above them.
      else if (this.#pages.size < MOST_KEPT * (directory.indexOf("/", 1) === directory.length - 1 ? 2 : 1))
        this.#pages.set(detached(directory), 1);
    }
  }

  /** The directory that holds the whole site, and the largest ones directly in it. Each page counts in one. */
  largest(most: number): { path: string; name: string; pages: number }[] {
    const total = this.#pages.get("/") ?? 0;
    const top = [...this.#pages].findLast(([, pages]) => pages === total)?.[0] ?? "/";
    const inside = [...this.#pages]
      .filter(([path, pages]) => pages > 1 && path !== top && directoriesOf(path).at(-2) === top)
      .sort(([, a], [, b]) => b - a)
      .slice(0, most)
      .map(([path, pages]) => ({ path, name: decoded(path), pages }));
    const rest = total - inside.reduce((sum, { pages }) => sum + pages, 0);
    return rest > 0
      ? [...inside, { path: top, name: inside.length > 0 ? `Others in ${decoded(top)}` : decoded(top), pages: rest }]
      : inside;
  }
}
