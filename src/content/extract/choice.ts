// Turns the model's chances into a choice of blocks. Losing content is worse than keeping clutter, so rules then add
// the blocks that belong with those the model kept.

import { copies, namedClutter, teasers } from "./clutter.ts";
import { isStory, isThread } from "./kinds.ts";
import { type Block, type Layout, meansBy } from "./layout.ts";
import {
  aboveComments,
  amidContent,
  amongKeptChildren,
  betweenParagraphs,
  headlineRow,
  inCardList,
  inFlow,
  inKeptCard,
  inKeptEntry,
  inKeptTable,
  inOrderForm,
  inPriceGrid,
  isAnswer,
  isDiagram,
  isDownload,
  isLead,
  likeTheKept,
  type Rule,
} from "./rules.ts";

/** How far past the break-even chance a block must be: in the region, by the kind of page, and outside it. */
const STRICTNESS = { story: 1.5, clear: 1.1, doubtful: 0.65, boilerplate: 0.9, outside: 1.4 };
/** The break-even chance is at most 0.5. Above this one, the model is confident about the page. */
const CLEAR_BREAK_EVEN = 0.44;
/** Blocks made by one template are usually all content or all clutter, so their mean chance counts this much. */
const PATTERN_WEIGHT = 0.3;
/** Below this chance, a block is kept only for its place or kind, not for being like the kept ones. */
const MIN_RESCUED_CHANCE = 0.1;
/** A block needs this chance if it is named as clutter. */
const SURE_CHANCE = 0.6;

/** The chance above which keeping a block raises the page's expected F1 score. It is half of the best such score. */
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
  // The model may find that boilerplate is content all the same, but it gets no benefit of the doubt.
  const ofBoilerplate = Math.max(strictness, STRICTNESS.boilerplate);
  const strictnessAt = (row: number): number =>
    isMarked[row] ? strictness : isInRegion[row] ? ofBoilerplate : STRICTNESS.outside;
  const kept = chances.map((chance, row) => chance > even * strictnessAt(row));
  const keep = (isWanted: (row: number) => boolean): void => {
    for (let row = blocks.length - 1; row >= 0; row--) kept[row] ||= isMarked[row] && isWanted(row);
  };
  const keepBy = (rule: Rule, least = 0): void => {
    const belongs = rule(layout, kept);
    keep((row) => belongs[row] && chances[row] >= least);
  };
  const dropBy = (rule: Rule, most = 1): void => {
    for (const [row, isClutter] of rule(layout, kept).entries())
      if (isClutter && chances[row] <= most) kept[row] = false;
  };
  for (const rule of [inFlow, likeTheKept, amidContent, inPriceGrid]) keepBy(rule, MIN_RESCUED_CHANCE);
  keepBy(betweenParagraphs);
  const besideKept = meansBy(layout.enclosures[1], blocks, kept.map(Number));
  keepBy(inKeptTable);
  keep((row) => blocks[row].element.name === "pre" || (blocks[row].hasPrice && besideKept[row] > 0));
  keepBy(inOrderForm);
  keep(
    (row) => isAnswer(blocks[row]) || (besideKept[row] > 0.5 && (isDiagram(blocks[row]) || isDownload(blocks[row]))),
  );
  // These cards are often named as boilerplate, so they need not be marked.
  for (const [row, isCard] of inCardList(layout, kept).entries()) kept[row] ||= isCard;
  for (const rule of [inKeptEntry, amongKeptChildren]) keepBy(rule, MIN_RESCUED_CHANCE);
  keepBy(inKeptCard);
  dropBy(namedClutter, SURE_CHANCE);
  dropBy(teasers);
  dropBy(copies);
  keepBy(aboveComments);
  const headline = headlineRow(layout);
  keep((row) => row === headline || (kept[row + 1] === true && isLead(blocks[row])));
  return kept;
}
