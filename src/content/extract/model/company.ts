// Features of how a block's neighbours fared in a first judgement.

import { type Layout, meansBy, share, totalsWithin } from "../layout.ts";
import { columnsByLevel, columnsOf, type Features, summing } from "./columns.ts";

export function companyColumns({ blocks, patterns, enclosures }: Layout, chances: Float32Array): Features {
  const content = blocks.map(({ length }, row) => length * chances[row]);
  const [contentOf, textOf] = [content, blocks.map(({ length }) => length)].map(summing);
  const total = contentOf(0, blocks.length);
  const meanOf = (from: number, to: number): number => share(contentOf(from, to), textOf(from, to));
  const contentIn = totalsWithin(blocks, content);
  const byPattern = meansBy(patterns, blocks, chances);
  const confidence = share(
    content.reduce((sum, amount, row) => sum + amount * chances[row], 0),
    total,
  );
  return {
    ...columnsOf(blocks, {
      chance: (_, row) => chances[row],
      chanceBefore: (_, row) => chances[row - 1] ?? 0,
      chanceAfter: (_, row) => chances[row + 1] ?? 0,
      chanceJustBefore: (_, row) => meanOf(row - 5, row),
      chanceJustAfter: (_, row) => meanOf(row + 1, row + 6),
      chanceNearby: (_, row) => meanOf(row - 15, row + 16),
      chanceOfPattern: (_, row) => byPattern[row],
      contentBefore: (_, row) => share(contentOf(0, row), total),
      contentAfter: (_, row) => share(contentOf(row + 1, blocks.length), total),
      pageContent: () => total,
      pageConfidence: () => confidence,
    }),
    ...columnsByLevel(enclosures, {
      chance: (outer) => share(contentIn.get(outer) ?? 0, outer.text),
      contentShare: (outer) => share(contentIn.get(outer) ?? 0, total),
    }),
  };
}
