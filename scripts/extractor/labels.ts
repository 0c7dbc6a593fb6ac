// Tells from a page's labelled main text which of its blocks are content.

import type { Block } from "../../src/content/extract/layout.ts";

const SHINGLE = 4;

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

export function shinglesOf(words: string[]): string[] {
  return Array.from({ length: Math.max(words.length - SHINGLE + 1, 0) }, (_, at) =>
    words.slice(at, at + SHINGLE).join(" "),
  );
}

/** For each block, the share of its words that lie in a run of four which the main text has too. */
export function labelsOf(blocks: Block[], mainText: string): Float32Array {
  const wanted = Map.groupBy(shinglesOf(wordsOf(mainText)), (shingle) => shingle);
  const blockWords = blocks.map(({ text }) => wordsOf(text));
  const shingles = shinglesOf(blockWords.flat());
  const isContent = new Uint8Array(shingles.length + SHINGLE);
  const rows = blockWords.flatMap((words, row) => words.map(() => row));
  // A run that the page has more often than its main text goes to the block with the most such runs, or else the first.
  const matches = blocks.map(() => 0);
  shingles.forEach((shingle, at) => {
    if (wanted.has(shingle)) matches[rows[at]]++;
  });
  for (const at of [...shingles.keys()].sort((a, b) => (matches[rows[b]] >> 3) - (matches[rows[a]] >> 3))) {
    if (wanted.get(shingles[at])?.pop()) isContent.fill(1, at, at + SHINGLE);
  }
  let start = 0;
  return Float32Array.from(blockWords, ({ length }) => {
    start += length;
    return isContent.subarray(start - length, start).reduce((sum, part) => sum + part, 0) / (length || 1);
  });
}
