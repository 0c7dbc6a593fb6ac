// Picks out a page's main content. Documentation marks its content well, and keeps all of the marked region. On other
// pages, where clutter is unmarked, a model judges each block of text.
import type { ParsedPage } from "../html/parse.ts";
import { type Element, Holds, measure } from "../markup/element.ts";
import { choose } from "./choice.ts";
import { isManual, isStory, metadataOf } from "./kinds.ts";
import { type Block, blocksOf, isContainer, isParagraph, type Layout, layoutOf, totalsWithin } from "./layout.ts";
import { judge } from "./model/judge.ts";
import { dropBreadcrumbs, markedRegion } from "./region.ts";

const MAX_CAPTION_LENGTH = 500;

/** Drops the blocks that are not kept, and gives the smallest element that holds the others. */
function prune({ body, blocks }: Layout, kept: boolean[]): Element {
  const keptText = totalsWithin(
    blocks,
    blocks.map(({ length }, row) => (kept[row] ? length : 0)),
  );
  const unwanted = new Set(blocks.filter((_, row) => !kept[row]).map(({ element }) => element));

  // Pictures and frames have no text to judge. They stay in a part that is mostly content, even if their captions go.
  const visit = (parent: Element, isAmongContent: boolean): void => {
    const losesText = unwanted.has(parent);
    if (parent.name === "pre") {
      parent.isDropped = losesText;
      return;
    }
    if (losesText)
      [parent.children, parent.ownText] = [parent.children.filter((child) => typeof child !== "string"), 0];
    for (const child of parent.elements) {
      const content = keptText.get(child);
      const isPicture =
        child.holds & Holds.image && child.text < MAX_CAPTION_LENGTH && child.linkText <= child.text / 4;
      if (!isContainer(child)) child.isDropped = child.text ? losesText : !isAmongContent && !parent.ownText;
      else if (content) visit(child, content > child.text / 2 || (isAmongContent && child.text < MAX_CAPTION_LENGTH));
      else if (isAmongContent && (!child.text || isPicture)) visit(child, true);
      else child.isDropped = true;
    }
  };
  const total = keptText.get(body) ?? 0;
  let root = body;
  for (
    let inner: Element | undefined = body;
    inner;
    inner = inner.elements.find((child) => keptText.get(child) === total)
  ) {
    // The parts of a table or a list, and the code of a block, need what is around them.
    if (/^(?:div|main|article|section|form)$/.test(inner.name)) root = inner;
  }
  visit(root, total > root.text / 2);
  measure(root);
  return root;
}

/** A page of fewer block elements has little clutter and gives the model little to go by. One of more would take long. */
const JUDGED_SIZES = { least: 60, most: 30_000 };
/** What is left out is worth a warning from this length, and this share of what is kept. */
const WORTH_WARNING = { length: 1000, share: 0.5 };

interface MainContent {
  /** The elements in it that are not content are marked as dropped. */
  region: Element;
  /** The characters that were left out, if they are many. */
  leftOut: number;
}

/** The marked region, and the page's layout if the model is to judge it. */
export function survey(page: ParsedPage, title: string): { region: Element; layout?: Layout } {
  const { body, blockCount: size } = page;
  const marked = markedRegion(body, title);
  const metadata = metadataOf(page);
  const keepsRegion = isManual(metadata, marked.region);
  if (keepsRegion) dropBreadcrumbs(marked.region);
  const isJudged = !keepsRegion && size >= JUDGED_SIZES.least && size <= JUDGED_SIZES.most;
  return { region: marked.region, layout: isJudged ? layoutOf(body, marked, metadata, title) : undefined };
}

/** The length of the distinct blocks, or 0 if that is small compared with the content. */
function lengthToWarnOf(blocks: Block[], content: Element): number {
  const length = [...new Set(blocks.map(({ text }) => text))].reduce((sum, text) => sum + text.length, 0);
  return length > Math.max(WORTH_WARNING.length, content.text * WORTH_WARNING.share) ? length : 0;
}

/** The page must be tidied. */
export function mainContent(page: ParsedPage, title: string): MainContent {
  const { region, layout } = survey(page, title);
  if (!layout) {
    measure(page.body);
    const mayBeMuch = page.body.prose - region.prose > region.text * WORTH_WARNING.share;
    const outside = mayBeMuch ? blocksOf(page.body).filter(({ element }) => !element.isInside(region)) : [];
    return { region, leftOut: lengthToWarnOf(outside.filter(isParagraph), region) };
  }
  const kept = choose(layout, judge(layout));
  const content = prune(layout, kept);
  // Beside a story only prose would be missed. Elsewhere, so would the entries of a list.
  const hasEntries = !isStory(layout);
  const missed = layout.blocks.filter(
    (block, row) =>
      !kept[row] && !layout.isBoilerplate[row] && (isParagraph(block) || (hasEntries && layout.isMarked[row])),
  );
  return { region: content, leftOut: lengthToWarnOf(missed, content) };
}
