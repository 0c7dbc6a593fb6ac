// Picks out a page's main content. Documentation marks its content well, and keeps all of the marked region. On other
// pages, where clutter is unmarked, a model judges each block of text.
import type { ParsedPage } from "../html/parse.ts";
import { type Element, measure } from "../markup/element.ts";
import { choose } from "./choice.ts";
import { isManual, isThread, metadataOf } from "./kinds.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { findComments, findMargins, sidebarsIn } from "./margins.ts";
import { judge, type Model } from "./model/judge.ts";
import { findNotices, type Notices, withNotices } from "./notices.ts";
import { lengthToWarnOf, type Omitted, omittedByModel, omittedOutside } from "./omissions.ts";
import { prune } from "./prune.ts";
import { dropBreadcrumbs, markedRegion } from "./region.ts";

/** A page of fewer block elements has little clutter and gives the model little to go by. One of more would take long. */
const JUDGED_SIZES = { least: 60, most: 30_000 };

interface MainContent {
  /** The elements in it that are not content are marked as dropped. */
  region: Element;
  /** The characters that were left out, if they are many. */
  leftOut: number;
}

interface Survey {
  region: Element;
  /** There is one if the model is to judge the page. */
  layout?: Layout;
  /** The comments and margins that were dropped. */
  asides: Element[];
  notices: Notices;
}

function setDropped(elements: Element[], isDropped: boolean): void {
  for (const element of elements) element.isDropped = isDropped;
}

/** Finds the marked region, and drops what must have no say in the choice of content. */
export function survey(page: ParsedPage, title: string): Survey {
  const { body, blockCount: size } = page;
  const metadata = metadataOf(page);
  const notices = findNotices(body);
  const comments = isThread(metadata) ? [] : findComments(body);
  setDropped([...notices.above, ...comments], true);
  if (notices.above.length || comments.length) measure(body);
  const { region, boilerplate } = markedRegion(body, title);
  const keepsRegion = isManual(metadata, region);
  if (keepsRegion) dropBreadcrumbs(region);
  if (keepsRegion || size < JUDGED_SIZES.least || size > JUDGED_SIZES.most) {
    const sidebars = sidebarsIn(region, body);
    setDropped(sidebars, true);
    return { region, asides: [...comments, ...sidebars], notices };
  }
  setDropped(boilerplate, false);
  measure(body);
  const margins = findMargins(body);
  setDropped(margins, true);
  measure(body);
  const marked = markedRegion(body, title);
  return {
    region: marked.region,
    layout: layoutOf(body, marked, metadata, title),
    asides: [...comments, ...margins],
    notices,
  };
}

/** The page must be tidied. */
export function mainContent(page: ParsedPage, title: string, model?: Model): MainContent {
  const { text, prose } = page.body;
  const { region, layout, asides, notices } = survey(page, title);
  const finish = (content: Element, omitted: Omitted, lifted: Element[]): MainContent => ({
    leftOut: lengthToWarnOf(omitted, asides, content, { text, prose }),
    region: withNotices(content, lifted),
  });
  if (!layout) {
    measure(page.body);
    const outside = notices.below.filter((notice) => !notice.isInside(region));
    return finish(region, omittedOutside(page.body, region), [...notices.above, ...outside]);
  }
  const chances = judge(layout, model);
  const isNotice = (row: number): boolean =>
    notices.below.some((notice) => layout.blocks[row].element.isInside(notice));
  const kept = choose(layout, chances).map((isKept, row) => isKept || isNotice(row));
  return finish(prune(layout, kept), omittedByModel(layout, kept, chances), notices.above);
}
