// Measures how much of a page's text is new.

import { HashSet } from "../../../base/hash-set.ts";

/** Past this the memory starts afresh, which costs a trap's first page once more. */
const MAX_BLOCKS = 1_000_000;
const NEWLINE = 10;

const DATE_WORDS = `january february march april may june july august september october november december jan feb mar
  apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun am pm`;

/** A line of text, as the sum of its words' hashes, so that their order does not count. */
interface Block {
  hash: number;
  /** The same without the words that only echo the page's address. */
  hashWithoutEcho: number;
  /** Letters, without those words. */
  length: number;
}

/** Tells of each word that has no digit, and of each line's end. Counters, times and tokens all have digits. */
function scanWords(text: string, onWord: (hash: number, length: number) => void, onLineEnd?: () => void): void {
  let [hash, length, hasDigit] = [0, 0, false];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : NEWLINE;
    const isDigit = (code ^ 0x30) <= 9;
    if (code > 0x7f || ((code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a)) {
      hash = Math.imul(hash ^ (code | 0x20), 0x9e3779b1) ^ (hash >>> 15);
      length++;
      // Scripts without spaces would lose a whole sentence to one digit.
      if (code < 0x2e80) continue;
      hasDigit = false;
    } else if (isDigit) {
      hasDigit = true;
      continue;
    }
    if (length > 0 && !hasDigit) onWord(hash, length);
    hash = length = 0;
    hasDigit = false;
    if (code === NEWLINE) onLineEnd?.();
  }
}

export function wordsOf(text: string): Set<number> {
  const words = new Set<number>();
  scanWords(text, (hash) => words.add(hash));
  return words;
}

const DATES = wordsOf(DATE_WORDS);

function blocksOf(text: string, echoes: ReadonlySet<number>): Block[] {
  const blocks: Block[] = [];
  let block: Block = { hash: 0, hashWithoutEcho: 0, length: 0 };
  const addWord = (hash: number, length: number): void => {
    if (DATES.has(hash)) return;
    block.hash = (block.hash + hash) | 0;
    if (echoes.has(hash)) return;
    block.hashWithoutEcho = (block.hashWithoutEcho + hash) | 0;
    block.length += length;
  };
  scanWords(text, addWord, () => {
    if (block.hash !== 0) blocks.push(block);
    block = { hash: 0, hashWithoutEcho: 0, length: 0 };
  });
  return blocks;
}

export interface Novelty {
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

  /** Also remembers the text. `echoes` are words that make no block new. */
  noveltyOf(text: string, echoes: ReadonlySet<number> = new Set()): Novelty {
    if (this.#blocks.size > MAX_BLOCKS) this.#blocks = new HashSet();
    const novelty = { letters: 0, fingerprint: 0 };
    for (const { hash, hashWithoutEcho, length } of blocksOf(text, echoes)) {
      const isNew = this.#blocks.add(hash, 0);
      const isNewWithoutEcho = hashWithoutEcho === hash || this.#blocks.add(hashWithoutEcho, 0);
      if (isNew && isNewWithoutEcho) novelty.letters += length;
      novelty.fingerprint = (novelty.fingerprint + hash) | 0;
    }
    return novelty;
  }
}
