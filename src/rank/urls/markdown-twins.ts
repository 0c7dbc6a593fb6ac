import type { TextColumn } from "./columns.ts";

const MARKDOWN = /\.mdx?$/i;
const PAGE_ENDING = /(?:\/index)?(?:\.html?)?(?:\.mdx?)?\/?$/i;

/** What `/x`, `/x/`, `/x.html`, `/x.md`, `/x/index.md` and `/x/index.html.md` have in common. */
function stemOf(url: string): string {
  const tail = Math.max(url.length - "/index.html.mdx/".length, 0);
  return url.slice(0, tail + url.slice(tail).search(PAGE_ENDING));
}

/** Pairs the Markdown copies that an llms.txt lists with the pages that they copy. */
export class MarkdownTwins {
  /** The row of each copy's page. */
  readonly pageOf = new Map<number, number>();
  /** The rows of the copies whose page is not known yet, by stem. */
  readonly #unpaired = new Map<string, number[]>();
  #isUpToDate = true;

  get bytes(): number {
    return (this.pageOf.size + this.#unpaired.size) * 150;
  }

  add(url: string, row: number): void {
    this.#isUpToDate = false;
    if (!url.endsWith("d") && !url.endsWith("x")) return;
    if (MARKDOWN.test(url)) this.#unpaired.getOrInsert(stemOf(url), []).push(row);
  }

  /** The rows of the copies that are paired by this call. */
  pair(urls: TextColumn): number[] {
    if (this.#isUpToDate || this.#unpaired.size === 0) return [];
    this.#isUpToDate = true;
    const paired: number[] = [];
    let row = 0;
    for (const url of urls) {
      const copies = this.#unpaired.get(stemOf(url));
      if (copies && !MARKDOWN.test(url)) {
        for (const copy of copies) this.pageOf.set(copy, row);
        paired.push(...copies);
        this.#unpaired.delete(stemOf(url));
      }
      row++;
    }
    return paired;
  }
}
