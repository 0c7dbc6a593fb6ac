// Fits the trees of src/content/extract/model/judge.ts by gradient boosting, on the logistic loss.

import type { Features } from "../../src/content/extract/model/columns.ts";
import { chanceOf, DEPTH, LEAF_UNIT, type Tree } from "../../src/content/extract/model/judge.ts";

export interface Examples {
  columns: Features;
  /** For each row, the share of it that is content, and how much it counts. */
  labels: Float32Array;
  weights: Float32Array;
  /** The log odds to start from. */
  odds: Float32Array;
}

export interface Schedule {
  trees: number;
  rate: number;
  /** Draws each leaf towards zero, as this much weight without an opinion would. */
  caution: number;
}

const BINS = 32;
const FEATURE_SHARE = 0.25;

interface Binned {
  name: string;
  thresholds: number[];
  /** For each row, how many thresholds it exceeds. */
  bins: Uint8Array;
}

/** The same numbers on every run, so that the same pages give the same model. */
export function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

function binned(name: string, column: Float32Array): Binned {
  // Most features are zero on most rows, which would take all the quantiles.
  const sorted = column.filter(Boolean).sort();
  const quantiles = Array.from(
    { length: BINS - 2 },
    (_, index) => sorted[Math.floor((sorted.length * index) / (BINS - 2))] ?? 0,
  );
  const thresholds = [...new Set([0, ...quantiles.map((value) => Number(value.toPrecision(3)))])].sort((a, b) => a - b);
  const bins = new Uint8Array(column.length);
  for (let row = 0; row < column.length; row++) while (column[row] > thresholds[bins[row]]) bins[row]++;
  return { name, thresholds, bins };
}

/** The sums of the loss's first and second derivatives, for each leaf and bin. */
function histogram({ bins }: Binned, leafOf: Uint8Array, slopes: Float32Array, leafCount: number): Float64Array {
  const sums = new Float64Array(leafCount * BINS * 2);
  for (let row = 0; row < bins.length; row++) {
    const cell = (leafOf[row] * BINS + bins[row]) * 2;
    sums[cell] += slopes[row * 2];
    sums[cell + 1] += slopes[row * 2 + 1];
  }
  return sums;
}

/** What asking about each threshold would gain, over all leaves. */
function gainsOf(sums: Float64Array, caution: number): Float64Array {
  const gains = new Float64Array(BINS);
  for (let start = 0; start < sums.length; start += BINS * 2) {
    let [slope, curve, slopeBelow, curveBelow] = [0, 0, 0, 0];
    for (let bin = 0; bin < BINS; bin++) {
      slope += sums[start + bin * 2];
      curve += sums[start + bin * 2 + 1];
    }
    for (let bin = 0; bin < BINS; bin++) {
      slopeBelow += sums[start + bin * 2];
      curveBelow += sums[start + bin * 2 + 1];
      gains[bin] +=
        slopeBelow ** 2 / (curveBelow + caution) + (slope - slopeBelow) ** 2 / (curve - curveBelow + caution);
    }
  }
  return gains;
}

function growTree(features: Binned[], slopes: Float32Array, leafOf: Uint8Array, { rate, caution }: Schedule): Tree {
  const tree: Tree = { features: [], thresholds: [], leaves: [] };
  leafOf.fill(0);
  for (let level = 0; level < DEPTH; level++) {
    let best = { gain: -1, feature: features[0], bin: 0 };
    for (const feature of features) {
      const gains = gainsOf(histogram(feature, leafOf, slopes, 1 << level), caution);
      for (const bin of feature.thresholds.keys())
        if (gains[bin] > best.gain) best = { gain: gains[bin], feature, bin };
    }
    const { feature, bin } = best;
    tree.features.push(feature.name);
    tree.thresholds.push(feature.thresholds[bin]);
    for (let row = 0; row < leafOf.length; row++) leafOf[row] = (leafOf[row] << 1) | Number(feature.bins[row] > bin);
  }
  const [slope, curve] = [new Float64Array(1 << DEPTH), new Float64Array(1 << DEPTH)];
  leafOf.forEach((leaf, row) => {
    slope[leaf] += slopes[row * 2];
    curve[leaf] += slopes[row * 2 + 1];
  });
  return {
    ...tree,
    leaves: Array.from(slope, (sum, leaf) => Math.round((LEAF_UNIT * rate * sum) / (curve[leaf] + caution))),
  };
}

export function boost({ columns, labels, weights, odds }: Examples, schedule: Schedule): Tree[] {
  const random = seededRandom();
  const features = Object.entries(columns).map(([name, column]) => binned(name, column));
  const [slopes, leafOf] = [new Float32Array(labels.length * 2), new Uint8Array(labels.length)];
  return Array.from({ length: schedule.trees }, () => {
    for (let row = 0; row < labels.length; row++) {
      const chance = chanceOf(odds[row]);
      slopes[row * 2] = weights[row] * (labels[row] - chance);
      slopes[row * 2 + 1] = weights[row] * chance * (1 - chance);
    }
    const tree = growTree(
      features.filter(() => random() < FEATURE_SHARE),
      slopes,
      leafOf,
      schedule,
    );
    for (let row = 0; row < labels.length; row++) odds[row] += tree.leaves[leafOf[row]] / LEAF_UNIT;
    return tree;
  });
}
