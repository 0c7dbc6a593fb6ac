// Tells whether so much of a page was left out that its reader should know.

import type { Element } from "../markup/element.ts";
import { isStory } from "./kinds.ts";
import { type Block, blocksOf, isParagraph, type Layout, lengthOf, PARAGRAPH_LENGTH, share } from "./layout.ts";

/** Text that could be missed is worth a warning from this length, and this share of the content that is sure. */
const MISSED = { length: 1000, share: 0.8 };
/** Any text is, if it is this many times the content: the prose of any page, and all the text of a doubtful one. */
const TIMES_CONTENT = { prose: 3, text: 3 };
const DOUBTFUL = 0.8;
/** No model has looked at what lies outside a marked region, so less of it is worth a warning. */
const REGION_CONFIDENCE = 0.6;

export interface Omitted {
  /** The blocks that were left out, and could be missed. */
  blocks: Block[];
  /** The share of what was kept that is likely to be content. */
  confidence: number;
  /** The model was unsure, on a page whose content may be all links. */
  isDoubtful: boolean;
}

export function omittedOutside(body: Element, region: Element): Omitted {
  const outside = body.prose > region.prose + MISSED.length / 2 ? blocksOf(body) : [];
  const blocks = outside.filter((block) => isParagraph(block) && !block.element.isInside(region));
  return { blocks, confidence: REGION_CONFIDENCE, isDoubtful: false };
}

export function omittedByModel(layout: Layout, kept: boolean[], chances: Float32Array): Omitted {
  // Beside a story only prose would be missed. Elsewhere, so would the entries of a list.
  const hasEntries = !isStory(layout);
  const blocks = layout.blocks.filter(
    (block, row) =>
      !kept[row] && !layout.isBoilerplate[row] && (isParagraph(block) || (hasEntries && layout.isMarked[row])),
  );
  const likely = layout.blocks.reduce((sum, { length }, row) => (kept[row] ? sum + length * chances[row] : sum), 0);
  const confidence = share(
    likely,
    lengthOf(layout.blocks, (row) => kept[row]),
  );
  return { blocks, confidence, isDoubtful: hasEntries && confidence < DOUBTFUL };
}

function paragraphsIn(asides: Element[]): Block[] {
  const mayHaveContent = ({ name, prose }: Element): boolean =>
    name !== "nav" && name !== "footer" && prose > PARAGRAPH_LENGTH;
  return asides.filter(mayHaveContent).flatMap(blocksOf).filter(isParagraph);
}

/** The characters that were left out, or 0 if they are few. `page` has the sizes of the page before any was. */
export function lengthToWarnOf(
  omitted: Omitted,
  asides: Element[],
  content: Element,
  page: Pick<Element, "text" | "prose">,
): number {
  const texts = new Set([...omitted.blocks, ...paragraphsIn(asides)].map(({ text }) => text));
  const missed = [...texts].reduce((sum, text) => sum + text.length, 0);
  if (missed > Math.max(MISSED.length, content.text * omitted.confidence * MISSED.share)) return missed;
  // These hold whatever the names in the markup say, which may be wrong.
  const [prose, text] = [page.prose - content.prose, page.text - content.text];
  if (prose > Math.max(MISSED.length, content.text * TIMES_CONTENT.prose)) return prose;
  return omitted.isDoubtful && text > Math.max(MISSED.length, content.text * TIMES_CONTENT.text) ? text : 0;
}
