// Where the links of a copy lead: to another file, and to the place in it that their fragment named on the site.

import { posix } from "node:path";
import { linkTarget } from "../../content/markdown/syntax.ts";
import { withoutAddresses } from "../../content/plain.ts";
import { slugOf, uniqueNamer } from "../../content/served-markdown.ts";
import type { StoredPage } from "../../store/pages/rows.ts";
import { withoutAnchor } from "../../urls/names.ts";
import { spellingsOf } from "../fetch/fragment.ts";
import { addedTitle } from "./documents.ts";

/** The signs of quotations, lists and tables before the text of a line. */
const MARGIN = /(?:[ >]|- |\d+\. )*(?:\| )?/y;

/** What stands for an anchor in a file: a heading's slug, or else a mark that is written `at` an offset if a link needs it. */
interface Place {
  id: string;
  at?: number;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

function textStart(content: string, lineStart: number): number {
  MARGIN.lastIndex = lineStart;
  return MARGIN.test(content) ? MARGIN.lastIndex : lineStart;
}

/** The names that a renderer gives the headings, by where they start. */
function slugsOf(page: StoredPage, unique: (name: string) => string): Map<number, string> {
  const { content, headings } = withoutAddresses({ ...page, sections: new Map() });
  const slugs = new Map<number, string>();
  for (const [index, { start, level, isUnwritten }] of headings.entries()) {
    if (level > 6 || isUnwritten) continue;
    const end = content.indexOf("\n", start);
    const line = content.slice(textStart(content, start), end < 0 ? undefined : end);
    slugs.set(page.headings[index].start, unique(slugOf(line.replace(/^#+ | #+$/g, "").trim())));
  }
  return slugs;
}

function placesIn(page: StoredPage): Map<string, Place> {
  const { content, contentType, sections, anchors = [] } = page;
  const unique = uniqueNamer();
  const title = addedTitle(page);
  const top = title ? unique(slugOf(title)) : "";
  const slugs = slugsOf(page, unique);
  const places = new Map<string, Place>();
  for (const [name, start] of [...sections.map(([name, { start }]) => [name, start] as const), ...anchors]) {
    const slug = slugs.get(start) ?? (start === 0 ? top : undefined);
    if (slug) places.set(name, { id: slug });
    // A site's own Markdown has its marks already.
    else if (!contentType.includes("markdown"))
      places.set(name, { id: unique(name.replace(/[^\p{L}\p{N}_.:=-]/gu, "-")), at: start });
  }
  for (const place of places.values()) if (place.at !== undefined) place.at = textStart(content, place.at);
  return places;
}

/** A mark cannot share a line with a code fence, and must not run into it. */
function markFor(content: string, id: string, at: number): string {
  const mark = `<a id="${id}"></a>`;
  if (!content.startsWith("```", at)) return mark;
  const margin = content.slice(content.lastIndexOf("\n", at) + 1, at).replace(/[^>]/g, " ");
  return `${mark}\n${margin.trimEnd()}\n${margin}`;
}

/** It must `learn` every page before it writes the links of any. */
export class LocalLinks {
  readonly #pathOf: (url: string) => string | undefined;
  /** Both by path. */
  readonly #places = new Map<string, Map<string, Place>>();
  readonly #fragments = new Map<string, Set<string>>();

  constructor(pathOf: (url: string) => string | undefined) {
    this.#pathOf = pathOf;
  }

  learn(page: StoredPage): void {
    this.#places.set(this.#pathOf(page.url) ?? "", placesIn(page));
    for (const { url } of page.links) {
      const { path, fragment } = url.includes("#") ? this.#targetOf(url) : {};
      if (path && fragment) this.#fragments.getOrInsertComputed(path, () => new Set()).add(fragment);
    }
  }

  /** A page's content for its file. */
  contentOf({ content, links }: StoredPage, path: string): string {
    const edits: Edit[] = [];
    for (const { url, isImage, start, end } of links) {
      const text = isImage ? undefined : this.#relativeLink(path, url);
      if (text) edits.push({ start, end, text });
    }
    const linked = Array.from(this.#fragments.get(path) ?? [], (fragment) => this.#placeOf(path, fragment));
    for (const { id, at } of new Set(linked.filter((place) => place !== undefined)))
      if (at !== undefined) edits.push({ start: at, end: at, text: markFor(content, id, at) });
    let edited = "";
    let done = 0;
    for (const { start, end, text } of edits.sort((a, b) => a.start - b.start || (a.text < b.text ? -1 : 1))) {
      if (start < done) continue;
      edited += content.slice(done, start) + text;
      done = end;
    }
    return edited + content.slice(done);
  }

  #targetOf(url: string): { path?: string; fragment?: string } {
    // A file has ordinary anchors where Docsify has `?id=`.
    const local = this.#pathOf(withoutAnchor(url)) ? url : url.replace(/(#\/[^?#]*)\?id=/, "$1#");
    const address = withoutAnchor(local);
    return { path: this.#pathOf(address), fragment: local.slice(address.length).replace(/^#(?:!?\/?(?:#|$))?/, "") };
  }

  #placeOf(path: string, fragment: string): Place | undefined {
    const places = this.#places.get(path);
    return [...spellingsOf(fragment), `?id=${fragment}`].map((name) => places?.get(name)).find(Boolean);
  }

  /** Without a character that would begin a query or a scheme, a path needs no escapes. */
  #relativeLink(from: string, url: string): string | undefined {
    const { path, fragment } = this.#targetOf(url);
    if (!path) return undefined;
    const id = fragment && (this.#placeOf(path, fragment)?.id ?? fragment);
    return linkTarget((from === path && id ? "" : posix.relative(posix.dirname(from), path)) + (id ? `#${id}` : ""));
  }
}
