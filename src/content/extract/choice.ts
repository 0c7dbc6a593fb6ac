// Turns the model's chances into a choice of blocks. Losing content is worse than keeping clutter, so rules then add
// the blocks that belong with those the model kept.

import { type Element, Holds, type Node } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { isStory, isThread } from "./kinds.ts";
import { type Block, isParagraph, type Layout, meansBy, totalsWithin } from "./layout.ts";
import { rangeSums } from "./model/columns.ts";
import { hasPrice } from "./model/wording.ts";

const AMID_SHARE = 0.02;
const MAX_ORDER_FORM_LENGTH = 400;
const MIN_GRID_CARDS = 12;
const SENTENCE_LENGTH = 40;
const DISPLAYED_TEXT = nameSet("table blockquote details");
const ASIDES = nameSet("figure aside a");
/** A drawing or a link with no more text than this is a logo, a counter or a button. */
const MAX_BADGE_LENGTH = 12;
const COMPOUNDS = nameSet("ul ol li dl dd blockquote table tbody thead tr td");

function isSentence({ element, length }: Block): boolean {
  return element.name === "p" && length > SENTENCE_LENGTH;
}

/** A rule gives the blocks that belong with those kept so far. */
type Rule = (layout: Layout, kept: boolean[]) => boolean[];

/** A paragraph, list or quotation among kept paragraphs, or next to them. */
const inFlow: Rule = ({ blocks }, kept) => {
  const spans = new Map<Element | undefined, [number, number]>();
  blocks.forEach((block, row) => {
    const { parent } = block.element;
    if (kept[row] && isSentence(block)) spans.set(parent, [spans.get(parent)?.[0] ?? row, row]);
  });
  return blocks.map(({ element }, row) => {
    let top = element;
    while (top.parent && COMPOUNDS.has(top.parent.name)) top = top.parent;
    const span = spans.get(top.parent);
    return (
      span !== undefined && top.name !== "div" && top.name !== "figure" && row >= span[0] - 1 && row <= span[1] + 1
    );
  });
};

/** A paragraph with kept text on either side, unless it repeats another. */
const amidContent: Rule = ({ blocks }, kept) => {
  const keptText = rangeSums(blocks.map(({ length }, row) => (kept[row] ? length : 0)));
  const margin = keptText(0, blocks.length) * AMID_SHARE;
  const seen = new Set(blocks.filter((_, row) => kept[row]).map(({ text }) => text));
  return blocks.map((block, row) => {
    const isAmid = Math.min(keptText(0, row), keptText(row, blocks.length)) > margin;
    const isNew = isAmid && block.element.name === "p" && isParagraph(block) && !seen.has(block.text);
    if (isNew) seen.add(block.text);
    return isNew;
  });
};

/** What interrupts an element's paragraphs belongs to them, unless it has the links, pictures or controls of a teaser. */
const betweenParagraphs: Rule = ({ blocks, enclosures, isMarked }, kept) => {
  const spans = new Map<Element | undefined, [number, number]>();
  blocks.forEach((block, row) => {
    const outer = enclosures[0][row];
    if (kept[row] && (isSentence(block) || isParagraph(block))) spans.set(outer, [spans.get(outer)?.[0] ?? row, row]);
  });
  return blocks.map(({ element, inControls }, row) => {
    if (kept[row] || !isMarked[row] || inControls) return false;
    let isDisplayed = false;
    for (let part: Element | undefined = element; part; part = part.parent) {
      isDisplayed ||= DISPLAYED_TEXT.has(part.name);
      if (ASIDES.has(part.name) && !isDisplayed) return false;
      const span = spans.get(part.parent);
      if (span && span[0] < row && row < span[1])
        return isDisplayed || !(part.linkText || part.holds & (Holds.image | Holds.field));
    }
    return false;
  });
};

/** One more reply in a thread, or entry in a list. */
const likeTheKept: Rule = ({ blocks, patterns }, kept) =>
  meansBy(patterns, blocks, kept.map(Number)).map((share) => share > 0.4);

/** The names and prices in a shop's grid of cards, unless they only stand beside a story or one product. */
const inPriceGrid: Rule = (layout) => {
  const { blocks, isMarked, meta } = layout;
  if (isStory(layout) || meta.get("og:type")?.includes("product")) return [];
  const prices = totalsWithin(
    blocks,
    blocks.map((block, row) => Number(isMarked[row] && hasPrice(block))),
  );
  const cards = [...prices.keys()].filter(({ linkText }) => linkText);
  const [grid] = [...Map.groupBy(cards, ({ parent }) => parent).values()].sort((a, b) => b.length - a.length);
  const outer = grid?.length >= MIN_GRID_CARDS ? grid[0].parent : undefined;
  if (!outer) return [];
  return blocks.map(
    (block) =>
      block.element.isInside(outer) && (hasPrice(block) || block.element.isHeading || block.linked > MAX_BADGE_LENGTH),
  );
};

/** The sizes and the stock beside a kept price. */
const inOrderForm: Rule = ({ blocks }, kept) => {
  const formOf = ({ element }: Block): Element | undefined => element.within(({ name }) => name === "form");
  const forms = new Set(blocks.filter((block, row) => kept[row] && hasPrice(block)).map(formOf));
  return blocks.map((block) => {
    const form = forms.size ? formOf(block) : undefined;
    return form !== undefined && forms.has(form) && form.text < MAX_ORDER_FORM_LENGTH;
  });
};

/** A table is kept whole, since missing cells would mislead. A table of data right after kept text is kept too. */
const inKeptTable: Rule = ({ blocks }, kept) => {
  const isCell = ({ name }: Element): boolean => name === "td" || name === "th";
  const tables = blocks.map(({ element }) => {
    const cell = isCell(element) || !element.parent || !isCell(element.parent) ? element : element.parent;
    return isCell(cell) ? cell.within(({ name }) => name === "table") : undefined;
  });
  const isAnnounced = (table: Element | undefined, row: number): boolean =>
    table !== undefined &&
    table !== tables[row - 1] &&
    blocks[row].length < SENTENCE_LENGTH &&
    table.linkText < table.text / 2 &&
    kept.slice(Math.max(row - 2, 0), row).includes(true);
  const announced = new Set(tables.filter(isAnnounced));
  return meansBy(tables, blocks, kept.map(Number)).map(
    (share, row) => tables[row] !== undefined && (share > 0.3 || announced.has(tables[row])),
  );
};

/** A diagram's labels look like a menu to the model, but they illustrate the text around them. */
function isDiagram({ element }: Block): boolean {
  const hasLabels = (node: Node): boolean =>
    typeof node !== "string" && node.name === "svg" && node.text > MAX_BADGE_LENGTH;
  return hasLabels(element) || element.children.some(hasLabels) || element.parent?.name === "foreignobject";
}

/** How far past the break-even chance a block must be: in the region, by the kind of page, and outside it. */
const STRICTNESS = { story: 1.5, clear: 1.1, doubtful: 0.65, outside: 1.4 };
/** The break-even chance is at most 0.5. Above this one, the model is confident about the page. */
const CLEAR_BREAK_EVEN = 0.44;
/** Blocks made by one template are usually all content or all clutter, so their mean chance counts this much. */
const PATTERN_WEIGHT = 0.3;
/** Below this chance, a block is kept only for its place or kind, not for being like the kept ones. */
const MIN_RESCUED_CHANCE = 0.1;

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
  // The model knows what is boilerplate by name, and may find that it is content all the same.
  const kept = chances.map((chance, row) => chance > even * (isInRegion[row] ? strictness : STRICTNESS.outside));
  const keep = (isWanted: (row: number) => boolean): void => {
    for (let row = blocks.length - 1; row >= 0; row--) kept[row] ||= isMarked[row] && isWanted(row);
  };
  for (const rule of [inFlow, likeTheKept, amidContent, inPriceGrid]) {
    const belongs = rule(layout, kept);
    keep((row) => belongs[row] && chances[row] > MIN_RESCUED_CHANCE);
  }
  const between = betweenParagraphs(layout, kept);
  keep((row) => between[row]);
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
