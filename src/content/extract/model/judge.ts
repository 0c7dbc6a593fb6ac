// The model: boosted decision trees in which each level asks all its nodes the same question.
// `make extractor` fits trees.json. Run it again after any change to a feature, or to the blocks that the model is given.

import { type Layout, meansBy, share, totalsWithin } from "../layout.ts";
import { columnsByLevel, columnsOf, type Features, rangeSums } from "./columns.ts";
import { positionColumns } from "./position.ts";
import { entryColumns, settingColumns } from "./setting.ts";
import TREES from "./trees.json";
import { wordingColumns } from "./wording.ts";

export interface Tree {
  /** For each level, a feature and the value that it must exceed. The answers, as bits from the highest, number a leaf. */
  features: string[];
  thresholds: number[];
  /** What each leaf adds to the log odds, in thousandths. */
  leaves: number[];
}

export const DEPTH = 5;
export const LEAF_UNIT = 1000;

export function chanceOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Adds the forest's prediction for each row to that row's log odds of being content. */
export function addLogOdds(forest: Tree[], columns: Features, odds: Float32Array): Float32Array {
  for (const { features, thresholds, leaves } of forest) {
    // The levels are written out, since a loop over them is slower.
    const [a, b, c, d, e] = features.map((name) => columns[name]);
    // Converting tells the compiler that these are numbers, which makes the loop eight times as fast.
    const [overA, overB, overC, overD, overE] = thresholds.map(Number);
    for (let row = 0; row < odds.length; row++) {
      const leaf =
        (+(a[row] > overA) << 4) |
        (+(b[row] > overB) << 3) |
        (+(c[row] > overC) << 2) |
        (+(d[row] > overD) << 1) |
        +(e[row] > overE);
      odds[row] += leaves[leaf] / LEAF_UNIT;
    }
  }
  return odds;
}

/** Features of how the first forest judged a block's neighbours. */
export function neighbourColumns({ blocks, patterns, enclosures }: Layout, chances: Float32Array): Features {
  const content = blocks.map(({ length }, row) => length * chances[row]);
  const [contentOf, textOf] = [content, blocks.map(({ length }) => length)].map(rangeSums);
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
      chanceAfter: (_, row) => chances[row + 1] ?? 0,
      chanceNearby: (_, row) => meanOf(row - 15, row + 16),
      chanceOfPattern: (_, row) => byPattern[row],
      pageContent: () => total,
      pageConfidence: () => confidence,
    }),
    ...columnsByLevel(enclosures, {
      chance: (outer) => share(contentIn.get(outer) ?? 0, outer.text),
      contentShare: (outer) => share(contentIn.get(outer) ?? 0, total),
    }),
  };
}

/** The first forest judges each block by itself. The second corrects that by the chances of its neighbours. */
export interface Model {
  first: Tree[];
  second: Tree[];
}

export function ownColumns(layout: Layout): Features {
  return { ...wordingColumns(layout), ...settingColumns(layout), ...entryColumns(layout), ...positionColumns(layout) };
}

/** For each block, the chance that it is main content. */
export function judge(layout: Layout, model: Model = TREES): Float32Array {
  const columns = ownColumns(layout);
  const odds = addLogOdds(model.first, columns, new Float32Array(layout.blocks.length));
  return addLogOdds(model.second, { ...columns, ...neighbourColumns(layout, odds.map(chanceOf)) }, odds).map(chanceOf);
}
