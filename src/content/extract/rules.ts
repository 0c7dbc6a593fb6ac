// Rules that tell from a page's structure which blocks belong with those that the model kept.

import { Style } from "../html/class-names.ts";
import { type Element, Holds, isCell, type Node } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { isStory, isThread } from "./kinds.ts";
import {
  type Block,
  isParagraph,
  keptLengths,
  type Layout,
  lengthOf,
  meansBy,
  totalsBy,
  totalsWithin,
} from "./layout.ts";
import { isComments } from "./margins.ts";
import { rangeSums } from "./model/columns.ts";
import { MAX_TEASER_LENGTH } from "./model/setting.ts";

const AMID_SHARE = 0.02;
const MAX_ORDER_FORM_LENGTH = 400;
const MIN_GRID_CARDS = 12;
export const MIN_CARDS = 6;
/** The least length of a card's name without a picture, and the least share that the missing names have of the kept text. */
const CARDS = { name: 25, share: 0.15 };
const MOSTLY_KEPT = 0.75;
const DOWNLOAD = /\.(?:pdf|zip|docx?|xlsx?|pptx?|csv|epub)$/i;
const SENTENCE_LENGTH = 40;
const DISPLAYED_TEXT = nameSet("table blockquote details");
const ASIDES = nameSet("figure aside a");
/** A drawing or a link with no more text than this is a logo, a counter or a button. */
const MAX_BADGE_LENGTH = 12;
const COMPOUNDS = nameSet("ul ol li dl dd blockquote table tbody thead tr td");

function isSentence({ element, length }: Block): boolean {
  return element.name === "p" && length > SENTENCE_LENGTH;
}

/** A rule picks blocks, given those that are kept so far. */
export type Rule = (layout: Layout, kept: boolean[]) => boolean[];

/** A paragraph, list or quotation among kept paragraphs, or next to them. */
export const inFlow: Rule = ({ blocks }, kept) => {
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
export const amidContent: Rule = ({ blocks }, kept) => {
  const keptText = rangeSums(keptLengths(blocks, kept));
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
export const betweenParagraphs: Rule = ({ blocks, enclosures, isMarked }, kept) => {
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
export const likeTheKept: Rule = ({ blocks, patterns }, kept) =>
  meansBy(patterns, blocks, kept.map(Number)).map((share) => share > 0.4);

/** The names and prices in a shop's grid of cards, unless they only stand beside a story or one product. */
export const inPriceGrid: Rule = (layout) => {
  const { blocks, isMarked, meta } = layout;
  if (isStory(layout) || meta.get("og:type")?.includes("product")) return [];
  const prices = totalsWithin(
    blocks,
    blocks.map((block, row) => Number(isMarked[row] && block.hasPrice)),
  );
  const cards = [...prices.keys()].filter(({ linkText }) => linkText);
  const [grid] = [...Map.groupBy(cards, ({ parent }) => parent).values()].sort((a, b) => b.length - a.length);
  const outer = grid?.length >= MIN_GRID_CARDS ? grid[0].parent : undefined;
  if (!outer) return [];
  return blocks.map(
    (block) =>
      block.element.isInside(outer) && (block.hasPrice || block.element.isHeading || block.linked > MAX_BADGE_LENGTH),
  );
};

/** The sizes and the stock beside a kept price. */
export const inOrderForm: Rule = ({ blocks }, kept) => {
  const formOf = ({ element }: Block): Element | undefined => element.within(({ name }) => name === "form");
  const forms = new Set(blocks.filter((block, row) => kept[row] && block.hasPrice).map(formOf));
  return blocks.map((block) => {
    const form = forms.size ? formOf(block) : undefined;
    return form !== undefined && forms.has(form) && form.text < MAX_ORDER_FORM_LENGTH;
  });
};

/** A table is kept whole, since missing cells would mislead. A table of data right after kept text is kept too. */
export const inKeptTable: Rule = ({ blocks }, kept) => {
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

export function headlineRow({ blocks, isMarked }: Layout): number {
  return blocks.findIndex(({ element }, row) => element.name === "h1" && isMarked[row]);
}

/** However short a post is, it is kept with the comments on it. */
export const aboveComments: Rule = (layout, kept) => {
  const [{ blocks }, headline] = [layout, headlineRow(layout)];
  const first = blocks.findIndex((block, row) => kept[row] && row > headline && isParagraph(block));
  const comments = headline < 0 ? undefined : blocks[first]?.element.within(isComments);
  if (!comments || blocks[headline].element.isInside(comments)) return [];
  return blocks.map(
    ({ element, length, linked }, row) =>
      row > headline && row < first && linked < length / 2 && (element.name === "p" || length > SENTENCE_LENGTH),
  );
};

/** A heading, a question, a tab's label or a line that ends in a colon, which names the text after it. */
export function isLead({ element, text }: Block): boolean {
  const leads = ({ isHeading, name, styles }: Element): boolean =>
    isHeading || name === "summary" || (styles & Style.lead) !== 0;
  return text.endsWith(":") || leads(element) || (element.parent !== undefined && leads(element.parent));
}

/** A diagram's labels look like a menu to the model, but they illustrate the text around them. */
export function isDiagram({ element }: Block): boolean {
  const hasLabels = (node: Node): boolean =>
    typeof node !== "string" && node.name === "svg" && node.text > MAX_BADGE_LENGTH;
  return hasLabels(element) || element.children.some(hasLabels) || element.parent?.name === "foreignobject";
}

/** The answer to a folded question. */
export function isAnswer({ element }: Block): boolean {
  return Boolean(element.styles & Style.answer || element.within(({ styles }) => styles & Style.answer));
}

export function isDownload({ element, linked }: Block): boolean {
  return linked > 0 && element.find(({ href }) => href && DOWNLOAD.test(href)) !== undefined;
}

/** A card is a link around several blocks. */
export function cardOf({ element, linked, length }: Block): Element | undefined {
  if (linked < length) return undefined;
  return element.href ? element : element.within(({ href }) => href);
}

/** The name of a card whose description is kept. */
export const inKeptCard: Rule = ({ blocks }, kept) => {
  const cards = blocks.map(cardOf);
  return meansBy(cards, blocks, kept.map(Number)).map(
    (share, row) => cards[row] !== undefined && share > 0.5 && cards[row] !== cards[row - 1],
  );
};

/** A card of nothing but a picture and its name. */
function isPictured(block: Block): boolean {
  const card = cardOf(block);
  return card?.text === block.length && (card.holds & Holds.image) !== 0;
}

/** Where much of the region is left out, its long lists of cards are what it offers, although their names say "menu". */
export const inCardList: Rule = (layout, kept) => {
  const { blocks, patterns, region, isInRegion } = layout;
  const keptText = lengthOf(blocks, (row) => kept[row]);
  if (isStory(layout) || isThread(layout) || keptText >= region.text * MOSTLY_KEPT) return [];
  const seen = new Set(blocks.filter((_, row) => kept[row]).map(({ text }) => text));
  const isName = (block: Block, row: number): boolean =>
    isInRegion[row] &&
    (block.linked > CARDS.name ? block.element.isHeading || cardOf(block) !== undefined : isPictured(block));
  const names = blocks.map(isName);
  const counts = totalsBy(patterns, names.map(Number));
  const missed = blocks.map(
    ({ text }, row) => names[row] && counts[row] >= MIN_CARDS && seen.size < seen.add(text).size,
  );
  return lengthOf(blocks, (row) => missed[row]) > keptText * CARDS.share ? missed : [];
};

/** The details of a short entry with a heading, most of which is kept. */
export const inKeptEntry: Rule = (layout, kept) => {
  if (isStory(layout) || isThread(layout)) return [];
  const entries = layout.enclosures[1];
  const isTeaser = ({ text, linkText, holds }: Element): boolean =>
    text < MAX_TEASER_LENGTH && linkText > 0 && (holds & Holds.heading) !== 0;
  return meansBy(entries, layout.blocks, kept.map(Number)).map(
    (share, row) => share > 0.5 && isTeaser(entries[row]) && !layout.blocks[row].inControls,
  );
};

/** Loose text in an element whose other blocks are kept. */
export const amongKeptChildren: Rule = ({ blocks }, kept) => {
  const keptText = totalsWithin(blocks, keptLengths(blocks, kept));
  return blocks.map(
    ({ element, linked, length }) => linked < length / 2 && (keptText.get(element) ?? 0) > element.text * MOSTLY_KEPT,
  );
};
