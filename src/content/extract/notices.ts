// A notice that a page is outdated, or that what it describes is unstable, changes the meaning of all its text. Sites put
// it wherever it catches the eye, which is often outside the content.

import { Element, Holds, measure, textOf } from "../markup/element.ts";
import { PARAGRAPH_LENGTH } from "./layout.ts";

const LENGTHS = { least: 10, most: 600 };
/** Notices are looked for until this much text has followed the headline. */
const OPENING_LENGTH = 600;
const MAX_NOTICES = 5;
const NOTICE_NAME = /alert|banner|notice|warning|admonition|callout|caution|stability|\bstab\b/i;
/** These names say so in a page of any language. */
const STATUS_NAME =
  /outdated|deprecat|obsolete|unstable|version[\w-]{0,2}(?:banner|warning|notice|alert)|old[-_]?version/i;
const STATUS =
  /\b(?:no longer (?:\w+ )?(?:maintained|supported|updated)|(?:old|older|outdated|previous|unsupported|development|pre-?release) (?:version|release)|unreleased|unmaintained|deprecated|obsolete|out of date|outdated|archived|end.of.life|unstable|experimental)\b/i;

function isNotice(element: Element): boolean {
  const { name, role, classes, anchor = "", text, holds } = element;
  if (text < LENGTHS.least || text > LENGTHS.most || element.prose < text / 3) return false;
  if (holds & (Holds.h1 | Holds.code | Holds.field) || element.isHidden) return false;
  const names = `${classes} ${anchor}`;
  const isNamed = STATUS_NAME.test(names);
  if (!isNamed && name !== "blockquote" && role !== "alert" && role !== "status" && !NOTICE_NAME.test(names))
    return false;
  const words = textOf(element);
  return (
    (isNamed || /admonition/.test(classes) || STATUS.test(words)) &&
    !/browser|internet explorer/i.test(`${names} ${words}`)
  );
}

export interface Notices {
  /** Before the headline and the first paragraph. */
  above: Element[];
  /** After either, but still near the top. */
  below: Element[];
}

export function findNotices(body: Element): Notices {
  const notices: Notices = { above: [], below: [] };
  const hasH1 = (body.holds & Holds.h1) !== 0;
  let [isPastHeadline, isPastParagraph, opening] = [false, false, 0];
  const visit = (parent: Element): void => {
    for (const element of parent.children) {
      if (opening > OPENING_LENGTH || notices.above.length + notices.below.length >= MAX_NOTICES) return;
      if (typeof element === "string" || element.isDropped || !(element.holds & Holds.block)) continue;
      isPastHeadline ||= element.prose > 0 && (hasH1 ? element.name === "h1" : element.isHeading);
      if (isNotice(element)) notices[isPastHeadline || isPastParagraph ? "below" : "above"].push(element);
      else if (element.name === "p" || element.name === "pre") {
        isPastParagraph ||= !hasH1 || element.prose > PARAGRAPH_LENGTH;
        if (isPastHeadline || !hasH1) opening += element.text;
      } else if (element.prose) visit(element);
    }
  };
  visit(body);
  return notices;
}

/** Puts the notices above the content, as quotations. Their own places are left empty. */
export function withNotices(content: Element, notices: Element[]): Element {
  if (!notices.length) return content;
  const quotations = notices.map((notice) => Element.of("blockquote", ...notice.takeChildren()));
  const whole = Element.of("body", ...quotations, content);
  measure(whole);
  return whole;
}
