import { type Element, Holds, measure } from "../markup/element.ts";
import { isContainer, keptLengths, type Layout, totalsWithin } from "./layout.ts";

const MAX_CAPTION_LENGTH = 500;

/** Drops the blocks that are not kept, and gives the smallest element that holds the others. */
export function prune({ body, blocks }: Layout, kept: boolean[]): Element {
  const keptText = totalsWithin(blocks, keptLengths(blocks, kept));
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
