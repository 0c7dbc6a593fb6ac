// Whether a page says anything that the crawl has not read before.

import { HashSet } from "../../base/hash-set.ts";
import { decoded } from "../../base/url-text.ts";
import { pathStartOf } from "../../base/urls.ts";
import type { CrawledPage } from "../links/types.ts";
import { TextMemory, wordsOf } from "./novelty.ts";
import { hasToken, isDated, pathAndQueryOf, segmentsOf } from "./shapes.ts";

/** A manual may be there once for each version or language. */
const MAX_COPIES = 40;
const EDITION = /\?(?:hl|lang|language|locale|version)=[^&]*$/i;

/** Whether a relative link has made the address longer than that of the page which holds it. */
function isDeeper(url: string, from: string): boolean {
  const directory = from.slice(0, from.lastIndexOf("/") + 1);
  const isBelow = directory.length > pathStartOf(from) + 1 && url.startsWith(directory);
  return isBelow && segmentsOf(url).length > segmentsOf(from).length;
}

/** What is new about a page. */
export interface News {
  /** Endless for what is real whatever it says: a document that is not read, or a manual's copy. */
  letters: number;
  hasNewTitle: boolean;
  /** No page had just these lines, though each of them may be known. */
  isNewSelection: boolean;
}

export class NewTextJudge {
  readonly #text = new TextMemory();
  readonly #fingerprints = new HashSet();
  readonly #addressWords = new Set<number>();
  /** How often a page with new text was met again, at the same depth and under the same name. */
  readonly #copies = new Map<string, number>();

  get bytes(): number {
    return this.#text.bytes + this.#fingerprints.bytes + 100 * this.#copies.size + 20 * this.#addressWords.size;
  }

  newsOf(page: CrawledPage, url: string, from: string): News {
    const echoes = this.#echoesIn(url, from);
    const [title, text] = [page.title ?? "", page.text()].map((part) => this.#text.noveltyOf(part, echoes));
    const [letters, fingerprint] = [title.letters + text.letters, (title.fingerprint + text.fingerprint) | 0];
    const isReal = (fingerprint === 0 && page.links.length === 0) || this.#isCopy(url, fingerprint, letters > 0);
    return {
      letters: isReal ? Infinity : letters,
      hasNewTitle: title.letters > 0,
      isNewSelection: this.#fingerprints.add(fingerprint, 0),
    };
  }

  #isCopy(url: string, fingerprint: number, hasNewText: boolean): boolean {
    const segments = segmentsOf(url);
    const name = segments.at(-1) ?? "";
    const hasQuery = url.replace(EDITION, "").includes("?");
    if (!/^\D/.test(name) || hasQuery || hasToken(url) || isDated(url)) return false;
    const key = `${fingerprint} ${segments.length} ${name}`;
    const copies = this.#copies.get(key) ?? 0;
    const isCopy = copies > 0 && copies < MAX_COPIES;
    if (hasNewText || isCopy) this.#copies.set(key, copies + 1);
    return isCopy;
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
