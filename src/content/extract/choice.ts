// Turns the chances of blocks into a choice. Losing content is worse than keeping clutter, so rules overrule the model.

import type { Block } from "./blocks.ts";
import { isStory, isThread } from "./kinds.ts";
import { type Layout, meansBy } from "./layout.ts";
import { hasPrice } from "./model/wording.ts";
import {
  amidContent,
  betweenParagraphs,
  inFlow,
  inKeptTable,
  inOrderForm,
  inPriceGrid,
  isDiagram,
  likeTheKept,
} from "./rules.ts";

/** How far past the break-even chance a block must be: in the region, by the kind of page, and outside it. */
const STRICTNESS = { story: 1.5, clear: 1.1, doubtful: 0.65, outside: 1.4 };
/** From this break-even chance, of at most a half, the model is sure of a page. */
const CLEAR_BREAK_EVEN = 0.44;
/** Blocks of one template as a rule share their fate. */
const PATTERN_WEIGHT = 0.3;
/** Below this chance, only a block's place or kind saves it. */
const HOPELESS = 0.1;

/** Only blocks whose chance is over half of the F1 score that the page can be expected to reach add to that score. */
function breakEven(blocks: Block[], chances: number[]): number {
  const content = blocks.reduce((sum, { length }, row) => sum + length * chances[row], 0);
  let [best, found, kept] = [0, 0, 0];
  for (const row of [...chances.keys()].sort((a, b) => chances[b] - chances[a])) {
    found += blocks[row].length * chances[row];
    kept += blocks[row].length;
    best = Math.max(best, found / (kept + content));
  }
  return best;
}

/** A story's clutter is seldom marked. Where the model is in doubt, as in shops and lists, more is kept. */
function strictnessOf(layout: Layout, even: number): number {
  if (isStory(layout)) return STRICTNESS.story;
  return isThread(layout) || even > CLEAR_BREAK_EVEN ? STRICTNESS.clear : STRICTNESS.doubtful;
}

/** For each block, whether it is kept. */
export function choose(layout: Layout, judged: Float32Array): boolean[] {
  const { blocks, patterns, isInRegion, isMarked } = layout;
  const byPattern = meansBy(patterns, blocks, judged);
  const chances = byPattern.map((mean, row) => mean * PATTERN_WEIGHT + judged[row] * (1 - PATTERN_WEIGHT));
  const even = breakEven(blocks, chances);
  const strictness = strictnessOf(layout, even);
  // The model knows what is furniture by name, and may find that it is content all the same.
  const kept = chances.map((chance, row) => chance > even * (isInRegion[row] ? strictness : STRICTNESS.outside));
  const keep = (isWanted: (row: number) => boolean): void => {
    for (let row = blocks.length - 1; row >= 0; row--) kept[row] ||= isMarked[row] && isWanted(row);
  };
  for (const rule of [inFlow, likeTheKept, amidContent, inPriceGrid]) {
    const belongs = rule(layout, kept);
    keep((row) => belongs[row] && chances[row] > HOPELESS);
  }
  const interludes = betweenParagraphs(layout, kept);
  keep((row) => interludes[row]);
  const cells = inKeptTable(layout, kept);
  const besideKept = meansBy(layout.enclosures[1], blocks, kept.map(Number));
  keep((row) => cells[row] || blocks[row].element.name === "pre" || (hasPrice(blocks[row]) && besideKept[row] > 0));
  const orders = inOrderForm(layout, kept);
  keep((row) => orders[row]);
  keep((row) => besideKept[row] > 0.5 && isDiagram(blocks[row]));
  const headline = blocks.findIndex(({ element }, row) => element.name === "h1" && isMarked[row]);
  keep((row) => blocks[row].element.isHeading && (kept[row + 1] === true || row === headline));
  return kept;
}
