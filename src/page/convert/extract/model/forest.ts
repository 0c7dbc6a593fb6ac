// Boosted decision trees in which each level asks all its nodes the same question.

import type { Columns } from "./columns.ts";

export interface Tree {
  /** For each level, a feature and the value that it must exceed. The answers, as bits from the highest, number a leaf. */
  features: string[];
  thresholds: number[];
  /** What each leaf adds to the log odds, in thousandths. */
  leaves: number[];
}

export const LEAF_UNIT = 1000;

export function chanceOf(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** Adds the forest's opinion of each row to its log odds of being content. */
export function addOpinions(forest: Tree[], columns: Columns, odds: Float32Array): Float32Array {
  const leafOf = new Uint8Array(odds.length);
  for (const { features, thresholds, leaves } of forest) {
    leafOf.fill(0);
    for (let level = 0; level < features.length; level++) {
      const [column, threshold] = [columns[features[level]], thresholds[level]];
      for (let row = 0; row < odds.length; row++) leafOf[row] = (leafOf[row] << 1) | Number(column[row] > threshold);
    }
    for (let row = 0; row < odds.length; row++) odds[row] += leaves[leafOf[row]] / LEAF_UNIT;
  }
  return odds;
}
