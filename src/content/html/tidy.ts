// Drops what no reader sees, and puts into markup what a browser shows by other means.

import { collectNowAndThen } from "../../base/memory.ts";
import { type Element, Holds, isCell, measure, textOf } from "../markup/element.ts";
import { type Meaning, meaningOf, Style, Topic } from "./class-names.ts";
import { unfolds } from "./folds.ts";
import {
  bracketReading,
  describeIconCell,
  markChangedLines,
  showField,
  signOfChange,
  unmaskAddress,
} from "./implied-text.ts";
import { fillShadowRoot, placeStreamedParts } from "./slots.ts";
import { isGridPart, markCallout, mendList, restoreTable } from "./structures.ts";
import { isTabPart, labelPanels } from "./tabs.ts";
import { isBareCodeBlock, isBesideCode, isForScripts, isHidden, isNoCode, isUnreadable } from "./unseen.ts";

const MAX_BADGE_LENGTH = 60;
/** In a heading, a part of a class name is enough to tell a badge. */
const BADGE_NAME = /badge|(?:\b|_)(?:tag|pill|chip|label|flag)(?:\b|_)/i;
/** Hidden prose of this length may be what a button unfolds. */
const FOLDED_PROSE_LENGTH = 200;

/** Removes the dots that separated links which have been dropped. */
function dropSeparators(parent: Element): void {
  if (parent.ownText > 5 || parent.elements.filter(({ text }) => text).length > 1) return;
  for (const child of parent.takeChildren()) {
    parent.append(typeof child === "string" ? child.replace(/^\s*[·|•]\s*$/, " ") : child);
  }
}

/** A badge that floats beside a heading, such as a version, belongs under it and not to the section before. */
function leadWithHeading(box: Element): void {
  const heading = box.holds & Holds.heading && box.children.length < 10 ? box.elements.at(-1) : undefined;
  if (!heading?.isHeading || box.text - heading.text > MAX_BADGE_LENGTH) return;
  box.children = [heading, ...box.children.filter((child) => child !== heading)];
}

/** A badge's tooltip may say what its bare number means. */
function spellOut(badge: Element): void {
  const title = badge.text < MAX_BADGE_LENGTH ? badge.attribute("title") : undefined;
  const text = title && title.length < MAX_BADGE_LENGTH ? textOf(badge) : "";
  if (!/^[\d.]+$/.test(text) || !title?.includes(text)) return;
  badge.takeChildren();
  badge.append(title);
}

class Tidier {
  readonly tabParts: Element[] = [];
  readonly #pageText: number;
  /** A page gives the same classes to many elements. */
  readonly #meanings = new Map<string, Meaning>();

  constructor(pageText: number) {
    this.#pageText = pageText;
  }

  /** `lead` is the last element with text before `parent`. */
  visit(parent: Element, isInCode: boolean, lead?: Element): void {
    let hasLostLink = false;
    let hasShadowRoot = false;
    let hasChangedLine = false;
    let before = lead;
    for (const element of parent.children) {
      if (typeof element === "string" || element.isDropped) continue;
      collectNowAndThen();
      this.#readNames(element);
      if (element.kind & Holds.field && !isInCode) showField(element);
      element.isDropped = isInCode ? isNoCode(element) : this.#isUnseen(element, before);
      hasLostLink ||= element.isDropped && element.href !== undefined;
      if (element.isDropped) continue;
      if (element.href?.includes("/cdn-cgi/l/") || element.styles & Style.maskedAddress) unmaskAddress(element);
      if (!isInCode && isBareCodeBlock(element)) element.rename("pre");
      if (parent.isHeading && BADGE_NAME.test(element.classes)) element.styles |= Style.badge;
      const isSignature = element.isHeading && (element.styles & Style.signature) !== 0;
      this.visit(element, isInCode || isSignature || element.name === "pre", before);
      if (!isInCode) this.#restore(element);
      if (element.text) before = element;
      hasChangedLine ||= isInCode && signOfChange(element) !== undefined;
      hasShadowRoot ||= element.name === "template";
    }
    if (hasLostLink && !isInCode) dropSeparators(parent);
    if (hasChangedLine) markChangedLines(parent);
    if (hasShadowRoot) fillShadowRoot(parent);
  }

  #readNames(element: Element): void {
    const { name, classes, anchor } = element;
    if (classes)
      ({ styles: element.styles, topics: element.topics } = this.#meanings.getOrInsertComputed(classes, meaningOf));
    // An id is often made from a heading, as in a section on "Pagination".
    const mayBeSubject = element.isHeading || name === "section" || name === "dt";
    if (anchor && element.isBlock && !mayBeSubject) element.idTopics = meaningOf(anchor).topics;
  }

  #isUnseen(element: Element, before: Element | undefined): boolean {
    if (isUnreadable(element) || isBesideCode(element) || isForScripts(element, this.#pageText)) return true;
    // Some pages hide everything until a script has run, and hidden code is as a rule behind a tab.
    const isOutOfSight = element.text <= this.#pageText / 2 && !element.codeText && isHidden(element);
    if (unfolds(element, before, isOutOfSight) || !isOutOfSight) return false;
    element.isHidden = element.isBlock && element.prose >= FOLDED_PROSE_LENGTH;
    return !element.isHidden;
  }

  #restore(element: Element): void {
    const { name, styles, topics, role } = element;
    if (styles & Style.badge) spellOut(element);
    if (name === "ruby") bracketReading(element);
    if (!(element.holds & Holds.block)) return;
    if (isCell(element)) describeIconCell(element);
    if (styles & Style.callout || role === "note" || topics & Topic.callout) markCallout(element);
    if (element.anchor) leadWithHeading(element);
    if (isTabPart(element)) this.tabParts.push(element);
    if (isGridPart(element)) restoreTable(element);
    mendList(element);
  }
}

export function tidy(body: Element): void {
  placeStreamedParts(body);
  const tidier = new Tidier(body.text);
  tidier.visit(body, false);
  labelPanels(tidier.tabParts);
  measure(body);
}
