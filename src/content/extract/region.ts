// The part of a page that its own markup presents as the content.

import { Topic } from "../html/class-names.ts";
import { type Element, Holds, measure, textOf } from "../markup/element.ts";
import { findBoilerplate, MENU_LINK_SHARE } from "./boilerplate.ts";
import { isComments } from "./margins.ts";

/** A main landmark with less of the page's prose than this is misplaced. */
const MAIN_SHARE = 0.2;
/** The shares of prose and of all text that a part needs to replace the whole. The last keeps lists of links. */
const PROSE_SHARE = 0.8;
const TITLED_ARTICLE_SHARE = 0.6;
const TEXT_SHARE = 0.4;
const SHORT_TEXT = 200;
const MAX_BREADCRUMB_LENGTH = 60;
const CLOSING = Topic.footer | Topic.pageTools | Topic.pager;

export interface MarkedRegion {
  region: Element;
  boilerplate: Element[];
}

/** Drops the boilerplate that it finds. */
export function markedRegion(body: Element, documentTitle: string): MarkedRegion {
  const main = mainLandmark(body);
  const outer = main ? withHeader(main) : body;
  const marked = boilerplateOf(outer);
  const boilerplate = [...marked, ...afterFooter(outer, marked)];
  for (const element of boilerplate) element.isDropped = true;
  measure(outer);
  return { region: narrow(outer, documentTitle), boilerplate };
}

function withMostProse(elements: Element[]): Element | undefined {
  return elements.sort((a, b) => b.prose - a.prose)[0];
}

function mainLandmark(body: Element): Element | undefined {
  const main = withMostProse(body.allOfKind(Holds.main));
  if (!main?.text) return undefined;
  if (main.prose >= body.prose * MAIN_SHARE) return main;
  // A short page can be outweighed by its own footer.
  const boilerplate = findBoilerplate(body).reduce((sum, { prose }) => sum + prose, 0);
  return main.text >= (body.prose - boilerplate) * MAIN_SHARE ? main : undefined;
}

/** The headline and its lead may stand just before the landmark. */
function withHeader(main: Element): Element {
  const { parent } = main;
  if (!parent || parent.name === "body" || main.holds & Holds.h1) return main;
  const [header, next] = parent.elements;
  const isLead = header.holds & Holds.h1 && header.holds & Holds.paragraph && header.prose > header.linkText / 2;
  return isLead && next === main && header.text + main.text === parent.text ? parent : main;
}

function boilerplateOf(root: Element): Element[] {
  const boilerplate = findBoilerplate(root);
  const lost = boilerplate.reduce((sum, { text }) => sum + text, 0);
  const left = root.text - lost;
  // On a page of nothing but navigation, such as a table of contents, that is the content.
  return left < SHORT_TEXT && lost > left * 10 ? [] : boilerplate;
}

/** A few words after the last footer, pager or feedback form are boilerplate too. */
function afterFooter(root: Element, boilerplate: Element[]): Element[] {
  const footer = boilerplate.findLast(
    ({ name, topics, idTopics }) => name === "footer" || (topics | idTopics) & CLOSING,
  );
  if (!footer || footer.within(({ name }) => /^(?:blockquote|figure|li)$/.test(name))) return [];
  let after: Element[] = [];
  for (let element = footer; element !== root && element.parent; element = element.parent) {
    const siblings = element.parent.elements;
    after = after.concat(siblings.slice(siblings.indexOf(element) + 1));
  }
  const length = after.reduce((sum, { text }) => sum + text, 0);
  const isContent = after.some(({ name, holds }) => name === "article" || holds & (Holds.code | Holds.heading));
  return length >= SHORT_TEXT || isContent || length >= root.text / 5 ? [] : after;
}

/** Drops the names of the book and chapter that a manual shows above its headline. */
export function dropBreadcrumbs(region: Element): void {
  const headline = region.allOfKind(Holds.h1).at(0);
  const above: Element[] = [];
  for (let inner = headline; inner?.parent && inner !== region; inner = inner.parent) {
    const siblings = inner.parent.elements;
    for (const sibling of siblings.slice(0, siblings.indexOf(inner))) if (sibling.text) above.push(sibling);
  }
  if (above.reduce((sum, { prose }) => sum + prose, 0) > MAX_BREADCRUMB_LENGTH) return;
  for (const element of above) element.isDropped = element.text < SHORT_TEXT && !element.codeText;
}

/** The dominant article or, on a page without landmarks, the smallest part with the title and most of the prose. */
function narrow(root: Element, documentTitle: string): Element {
  const standsForWhole = (part: Element, share: number): boolean =>
    part.prose >= Math.max(root.prose * share, SHORT_TEXT) &&
    part.text >= root.text * TEXT_SHARE &&
    part.codeText === root.codeText &&
    !isOneOfSeveral(part);
  const isComment = (part: Element): boolean => isComments(part) || part.parent?.name === "li";
  const article = withMostProse(root.allOfKind(Holds.article).filter((part) => !isComment(part)));
  if (article && standsForWhole(article, article.holds & Holds.h1 ? TITLED_ARTICLE_SHARE : PROSE_SHARE)) return article;
  if (root.name !== "body") return root;
  return titleHeading(root, documentTitle)?.within((part) => standsForWhole(part, PROSE_SHARE)) ?? root;
}

/** The first `h1`, passing over a logo (a link to another page); without one, an `h2` that begins the title. */
function titleHeading(root: Element, documentTitle: string): Element | undefined {
  if (!(root.holds & Holds.h1)) {
    const heading = root.find(({ name }) => name === "h2");
    return heading?.text && documentTitle.startsWith(textOf(heading)) ? heading : undefined;
  }
  const headings = root.allOfKind(Holds.h1);
  const isLogo = (heading: Element): boolean => !heading.prose && !heading.find(({ href }) => href?.includes("#"));
  return headings.slice(0, 2).find((heading) => !isLogo(heading)) ?? headings[0];
}

/** Whether it has siblings of its own kind, as a post in a thread or a section in a chapter has. */
function isOneOfSeveral(element: Element): boolean {
  const isAlike = (other: Element): boolean =>
    other !== element &&
    other.name === element.name &&
    (other.name !== "div" ||
      (other.classes !== "" && other.classes === element.classes && other.linkText <= other.text * MENU_LINK_SHARE));
  return element.parent?.elements.some(isAlike) ?? false;
}
