// Measures how much of a page's text the crawl has not seen before.

import { HashSet } from "../../base/hash-set.ts";
import { decoded } from "../../base/url-text.ts";
import { pathStartOf } from "../../base/urls.ts";
import type { PageRecord } from "../page/record.ts";
import { hasToken, isDated, pathAndQueryOf, segmentsOf } from "./shapes.ts";

/** Past this many lines, all are forgotten. A trap's next page then counts as new once more. */
const MAX_BLOCKS = 1_000_000;

const DATE_WORDS = `january february march april may june july august september october november december jan feb mar
  apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun am pm`;

/** A line of text, as the sum of its words' hashes, so that their order does not count. */
interface Block {
  hash: number;
  /** The hash without the words that only echo the page's address. */
  hashWithoutEcho: number;
  /** The number of letters, without those echoed words. */
  length: number;
}

const OTHER = 0;
const LETTER = 1;
const DIGIT = 2;
const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z]/i.test(character)) return LETTER;
  return /\d/.test(character) ? DIGIT : OTHER;
});
/** From here on, scripts use no spaces, so each character is a word. */
const FIRST_IDEOGRAPH = 0x2e80;

/** Calls `onWord` for each word without a digit. That leaves out counters, times and tokens. */
function scanWords(text: string, onWord: (hash: number, length: number) => void): void {
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let hash = 0;
    let kinds = OTHER;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      const kind = code < 128 ? ASCII_KINDS[code] : code < FIRST_IDEOGRAPH ? LETTER : OTHER;
      if (kind === OTHER) break;
      kinds |= kind;
      hash = (Math.imul(hash, 31) + (code | 0x20)) | 0;
    }
    if (kinds === LETTER) onWord(mixed(hash), at - start);
    if (at < text.length && text.charCodeAt(at) >= FIRST_IDEOGRAPH) onWord(mixed(text.charCodeAt(at)), 1);
  }
}

/** Mixes a hash's bits, so that the sums for different words seldom collide. */
function mixed(hash: number): number {
  const product = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
  return Math.imul(product ^ (product >>> 13), 0x85ebca6b);
}

export function wordsOf(text: string): Set<number> {
  const words = new Set<number>();
  scanWords(text, (hash) => words.add(hash));
  return words;
}

const DATES = wordsOf(DATE_WORDS);

function blockOf(line: string, echoes: ReadonlySet<number>): Block {
  const block = { hash: 0, hashWithoutEcho: 0, length: 0 };
  scanWords(line, (hash, length) => {
    if (DATES.has(hash)) return;
    block.hash = (block.hash + hash) | 0;
    if (echoes.size > 0 && echoes.has(hash)) return;
    block.hashWithoutEcho = (block.hashWithoutEcho + hash) | 0;
    block.length += length;
  });
  return block;
}

interface Novelty {
  /** Letters in blocks that no page had before. */
  letters: number;
  /** Equal for pages of the same text. */
  fingerprint: number;
}

export class TextMemory {
  #blocks = new HashSet();

  get bytes(): number {
    return this.#blocks.bytes;
  }

  /** Measures a text against earlier ones, and remembers it. Words in `echoes` never make a line new. */
  noveltyOf(text: string, echoes: ReadonlySet<number> = new Set()): Novelty {
    if (this.#blocks.size > MAX_BLOCKS) this.#blocks = new HashSet();
    const novelty = { letters: 0, fingerprint: 0 };
    for (const line of text.split("\n")) {
      const { hash, hashWithoutEcho, length } = blockOf(line, echoes);
      if (hash === 0) continue;
      const isNew = this.#blocks.add(hash, 0);
      const isNewWithoutEcho = hashWithoutEcho === hash || this.#blocks.add(hashWithoutEcho, 0);
      if (isNew && isNewWithoutEcho) novelty.letters += length;
      novelty.fingerprint = (novelty.fingerprint + hash) | 0;
    }
    return novelty;
  }
}

/** A manual may repeat a page once for each version or language, up to this many times. */
const MAX_COPIES = 40;
const EDITION = /\?(?:hl|lang|language|locale|version)=[^&]*$/i;

/** Whether a relative link has made the address deeper than that of the page that holds it. */
function isDeeper(url: string, from: string): boolean {
  const directory = from.slice(0, from.lastIndexOf("/") + 1);
  const isBelow = directory.length > pathStartOf(from) + 1 && url.startsWith(directory);
  return isBelow && segmentsOf(url).length > segmentsOf(from).length;
}

/** What is new about a page. */
export interface PageNovelty {
  /**
   * The number of new letters. It is Infinity for a page that is real in any case: an unread document, or a manual's
   * copy.
   */
  letters: number;
  hasNewTitle: boolean;
  /** No earlier page had exactly these lines, though each line may have been seen. */
  isNewSelection: boolean;
}

export class NewTextJudge {
  readonly #text = new TextMemory();
  readonly #fingerprints = new HashSet();
  readonly #addressWords = new Set<number>();
  /** How often a page's text has been seen at the same depth and under the same file name. */
  readonly #copies = new Map<string, number>();

  get bytes(): number {
    return this.#text.bytes + this.#fingerprints.bytes + 100 * this.#copies.size + 20 * this.#addressWords.size;
  }

  noveltyOf(page: PageRecord, url: string, from: string): PageNovelty {
    const echoes = this.#echoesIn(url, from);
    const [title, text] = [page.facts.signals.title ?? "", page.text()].map((part) =>
      this.#text.noveltyOf(part, echoes),
    );
    const letters = title.letters + text.letters;
    const fingerprint = (title.fingerprint + text.fingerprint) | 0;
    const isReal = (fingerprint === 0 && page.facts.links.length === 0) || this.#isCopy(url, fingerprint, letters > 0);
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

  /**
   * The words of the address that must not count as new text, since a generated page often prints its address. In a
   * query, only words seen before count: filter values recur, while a real page's name is new.
   */
  #echoesIn(url: string, from: string): Set<number> {
    if (!url.includes("?") && !isDeeper(url, from)) return new Set();
    const words = wordsOf(decoded(pathAndQueryOf(url)));
    if (!url.includes("?")) return words;
    const echoes = words.intersection(this.#addressWords);
    for (const word of words) this.#addressWords.add(word);
    return echoes;
  }
}
