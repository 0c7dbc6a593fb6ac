// Whether a page says anything that the crawl has not read before.

import { decoded } from "../../../base/url-text.ts";
import { pathStartOf } from "../../../base/urls.ts";
import type { CrawledPage } from "../types.ts";
import { TextMemory, wordsOf } from "./novelty.ts";
import { hasToken, isDated, pathAndQueryOf, segmentsOf } from "./shapes.ts";

/** A manual may be there once for each version or language. */
const MAX_COPIES = 40;

/** Whether a relative link has made the address longer than that of the page which holds it. */
function isDeeper(url: string, from: string): boolean {
  const directory = from.slice(0, from.lastIndexOf("/") + 1);
  const isBelow = directory.length > pathStartOf(from) + 1 && url.startsWith(directory);
  return isBelow && segmentsOf(url).length > segmentsOf(from).length;
}

export class Freshness {
  readonly #text = new TextMemory();
  readonly #addressWords = new Set<number>();
  /** How often a page with new text was met again, at the same depth and under the same name. */
  readonly #copies = new Map<string, number>();

  get bytes(): number {
    return this.#text.bytes + 100 * this.#copies.size + 20 * this.#addressWords.size;
  }

  /** The page's new letters. Endless for what is real whatever it says: a document that is not read, or a manual's copy. */
  newLettersOf(page: CrawledPage, url: string, from: string): number {
    const { letters, fingerprint } = this.#text.noveltyOf(
      `${page.title ?? ""}\n${page.text()}`,
      this.#echoesIn(url, from),
    );
    if (fingerprint === 0 && page.links.length === 0) return Infinity;
    const segments = segmentsOf(url);
    const name = segments.at(-1) ?? "";
    if (!/^\D/.test(name) || url.includes("?") || hasToken(url) || isDated(url)) return letters;
    const key = `${fingerprint} ${segments.length} ${name}`;
    const copies = this.#copies.get(key) ?? 0;
    const isCopy = copies > 0 && copies < MAX_COPIES;
    if (letters > 0 || isCopy) this.#copies.set(key, copies + 1);
    return isCopy ? Infinity : letters;
  }

  /** A generated page often repeats its address. Filters come round again, while a real page's name is new. */
  #echoesIn(url: string, from: string): Set<number> {
    if (!url.includes("?") && !isDeeper(url, from)) return new Set();
    const words = wordsOf(decoded(pathAndQueryOf(url)));
    if (!url.includes("?")) return words;
    const echoes = words.intersection(this.#addressWords);
    for (const word of words) this.#addressWords.add(word);
    return echoes;
  }
}
