// Picks out a page's main content. Documentation marks its content well, and keeps all of the marked region. On other
// pages, where clutter is unmarked, a model judges each block of text.

import { type Element, measure } from "../../markup/element.ts";
import type { ParsedPage } from "../html/parse.ts";
import { type Block, blocksOf, isContainer } from "./blocks.ts";
import { choose } from "./choice.ts";
import { claimsOf, isManual } from "./kinds.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { judge } from "./model/judge.ts";
import { prune } from "./prune.ts";
import { dropTrail, markedRegion } from "./region.ts";

/** A page of fewer containers has little clutter and gives the model little to go by. One of more would take long. */
const JUDGED_SIZES = { least: 60, most: 30_000 };
/** What is left out is worth a warning from this length, and this share of what is kept. */
const MUCH_PROSE = { length: 1000, share: 0.5 };
const PARAGRAPH_LENGTH = 100;

export interface MainContent {
  /** What is no content within it is marked as dropped. */
  region: Element;
  /** The characters of prose that were left out, if they are many. */
  proseLeftOut: number;
}

/** The marked region, and the page's layout if the model is to judge it. */
export function survey(page: ParsedPage, title: string): { region: Element; layout?: Layout } {
  const { body } = page;
  const size = body.findAll(isContainer).length;
  const marked = markedRegion(body, title);
  const claims = claimsOf(page);
  const keepsRegion = isManual(claims, marked.region);
  if (keepsRegion) dropTrail(marked.region);
  const isJudged = !keepsRegion && size >= JUDGED_SIZES.least && size <= JUDGED_SIZES.most;
  return { region: marked.region, layout: isJudged ? layoutOf(body, marked, claims, title) : undefined };
}

function muchProse(leftOut: Block[], region: Element): number {
  const paragraphs = leftOut.filter(({ length, linked }) => length > PARAGRAPH_LENGTH && linked < length / 3);
  const length = [...new Set(paragraphs.map(({ text }) => text))].reduce((sum, text) => sum + text.length, 0);
  return length > Math.max(MUCH_PROSE.length, region.text * MUCH_PROSE.share) ? length : 0;
}

/** The page must be tidied. */
export function mainContent(page: ParsedPage, title: string): MainContent {
  const { region, layout } = survey(page, title);
  if (!layout) {
    measure(page.body);
    const mayBeMuch = page.body.prose - region.prose > region.text * MUCH_PROSE.share;
    const outside = mayBeMuch ? blocksOf(page.body).filter(({ element }) => !element.isInside(region)) : [];
    return { region, proseLeftOut: muchProse(outside, region) };
  }
  const kept = choose(layout, judge(layout));
  const content = prune(layout, kept);
  const leftOut = layout.blocks.filter((_, row) => !kept[row] && !layout.isFurniture[row]);
  return { region: content, proseLeftOut: muchProse(leftOut, content) };
}
