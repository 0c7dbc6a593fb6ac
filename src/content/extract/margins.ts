// What stands around a page's content and changes on its own: sidebars, menus, footers and a post's comments. They are
// set aside before the content is judged, so that they have no say in it.

import { Topic } from "../html/class-names.ts";
import { type Element, Holds } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";

const MARGIN_TAGS = nameSet("aside nav footer");
const MARGIN_ROLES = nameSet("complementary navigation contentinfo");
/** A wrapper of both columns often has the word too, as in "with-sidebar" and "content-sidebar-wrap". */
const SIDEBAR = /(?:^|\s)(?!\S*(?:with|has|no-|content|layout|main|wrap))\S*(?:side-?bar|widget-area)/i;
const SHORT_TEXT = 200;
/** A main landmark with the headline and this share of the prose has all of the content. */
const MAIN_SHARE = 0.6;

function isSidebar({ topics, idTopics, classes, anchor = "" }: Element): boolean {
  return ((topics | idTopics) & Topic.sidebar) !== 0 && SIDEBAR.test(`${classes} ${anchor}`);
}

function isMargin(element: Element): boolean {
  const { name, role = "", holds } = element;
  if (holds & (Holds.h1 | Holds.main) || !(MARGIN_TAGS.has(name) || MARGIN_ROLES.has(role) || isSidebar(element)))
    return false;
  // Navigation is made of links.
  return (name !== "nav" && role !== "navigation") || element.prose <= Math.max(element.linkText, SHORT_TEXT);
}

/** The elements that come before or after `inner`, at any level. */
function around(inner: Element): Element[] {
  return inner.parent ? [...inner.parent.elements.filter((other) => other !== inner), ...around(inner.parent)] : [];
}

export function findMargins(body: Element): Element[] {
  const landmark = body.allOfKind(Holds.main).at(0);
  const main = landmark && landmark.holds & Holds.h1 && landmark.prose > SHORT_TEXT ? landmark : undefined;
  const named: Element[] = [];
  const visit = (parent: Element): void => {
    // What stands among paragraphs is a note on them.
    const isText = parent !== body && parent.children.some((node) => typeof node !== "string" && node.name === "p");
    for (const element of parent.children) {
      if (typeof element === "string" || element.isDropped || !(element.holds & Holds.block)) continue;
      if (!element.text || element.name === "article") continue;
      // With most of the prose it is misnamed or was left open, unless the content is marked elsewhere.
      const mayBeContent = element.prose > Math.max(body.prose / 2, SHORT_TEXT) && (!main || element.isInside(main));
      if (!isText && !mayBeContent && isMargin(element)) named.push(element);
      else visit(element);
    }
  };
  visit(body);
  const left = (size: "text" | "prose"): number => named.reduce((rest, margin) => rest - margin[size], body[size]);
  if (main && main.prose >= left("prose") * MAIN_SHARE) return [...new Set([...named, ...around(main)])];
  // On a page with little else, the navigation may be the content.
  return left("text") > SHORT_TEXT ? named : named.filter((margin) => isSidebar(margin) && left("text") > 0);
}

/** A region that no landmark marks may hold both of a page's columns. */
export function sidebarsIn(region: Element, body: Element): Element[] {
  if (region !== body && (body.holds & Holds.main || region.kind & Holds.article)) return [];
  return findMargins(body).filter((margin) => isSidebar(margin) && margin.parent?.isInside(region));
}

export function isComments({ topics, idTopics, isBlock }: Element): boolean {
  return isBlock && ((topics | idTopics) & Topic.comments) !== 0;
}

/** The comments that follow a post whose markup names its body. */
export function findComments(body: Element): Element[] {
  const comments: Element[] = [];
  let hasPost = false;
  const visit = (parent: Element): void => {
    for (const element of parent.children) {
      if (typeof element === "string" || element.isDropped || !element.text || !(element.holds & Holds.block)) continue;
      if (hasPost && isComments(element)) comments.push(element);
      else if (element.topics & Topic.storyBody && !element.find(isComments)) hasPost = true;
      // The posts of a thread may be named as comments, and so may the wrapper of a whole page.
      else if (!isComments(element) || element.holds & Holds.h1) visit(element);
    }
  };
  visit(body);
  return comments;
}
