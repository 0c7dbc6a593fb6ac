// Boosted decision trees in which each level asks all its nodes the same question.

import type { Features } from "./columns.ts";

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

/** Adds the forest's opinion of each row to its log odds of being content. */
export function addOpinions(forest: Tree[], columns: Features, odds: Float32Array): Float32Array {
  for (const { features, thresholds, leaves } of forest) {
    // The levels are written out, since a loop over them is slower.
    const [a, b, c, d, e] = features.map((name) => columns[name]);
    const [overA, overB, overC, overD, overE] = thresholds;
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
