// Finds boilerplate, such as menus and footers: elements whose name and shape both say that they are not content.

import { Topic } from "../html/class-names.ts";
import { type Element, Holds, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";

/** These class names mark boilerplate when the element is short or mostly links. */
const BOILERPLATE =
  Topic.breadcrumb |
  Topic.contents |
  Topic.pager |
  Topic.footer |
  Topic.chrome |
  Topic.pageTools |
  Topic.subscription |
  Topic.consent;
/** Content has these names too (a restaurant's menu), so they mark boilerplate only when it is mostly links. */
const LINK_BOILERPLATE =
  Topic.navigation | Topic.sidebar | Topic.overlay | Topic.sharing | Topic.related | Topic.advert;
const NAVIGATION_ROLES = nameSet(
  "navigation banner contentinfo search menu menubar toolbar dialog alertdialog tooltip",
);
/** The labels of controls that are useless without a browser. */
const CONTROL_LABEL =
  /^(?:on this page|in this article|table of contents|skip to (?:main )?content|(?:was|is) this (?:page |article )?(?:helpful|useful)\??|rate this (?:page|article)|edit (?:this page|on github)|copy (?:page|code|code block|link|item path|to clipboard)|copied!|toggle word wrap|expand description|back to top(?: ↑)?|advertisement)$/i;
const CONTENTS_LABEL = /^(?:on this page|in this (?:article|page|guide)|(?:table of )?contents):?$/i;
const PAGING_LABEL = /^\W*(?:next|previous|prev|up next)(?: (?:page|lesson|chapter|post|article))?\W*$/i;
/** An element with more of its text in links than this is a menu, if it is placed like one. */
export const MENU_LINK_SHARE = 0.95;
const SHORT_TEXT = 300;
const LABEL_TEXT = 30;
/** Text runs through these, so their names describe a subject, not a part of the page. */
const PROSE = nameSet("code pre table tr td th dl dt strong em b i");
const CONTROLS = nameSet("a button label legend");
const TEXT_BLOCKS = nameSet("p td th dt code summary h1 h2 h3 h4 h5 h6");

function isNavigation({ name, role }: Element): boolean {
  return name === "nav" || (role !== undefined && NAVIGATION_ROLES.has(role));
}

/** A link that steps through a manual's pages. */
function isPagingLink(element: Element): boolean {
  return (
    element.name === "a" &&
    (/^(?:prev|next|up)$/.test(element.attribute("rel") ?? "") || /^[pnu]$/.test(element.attribute("accesskey") ?? ""))
  );
}

function isPager(element: Element): boolean {
  const { name, text, linkText } = element;
  if (text >= SHORT_TEXT || !linkText || (name !== "p" && name !== "table")) return false;
  if (!element.find(isPagingLink) || element.find((inner) => /^(?:h1|h2|p)$/.test(inner.name))) return false;
  return name === "table" || element.findAll(({ href }) => href).length > 1;
}

/** A card that leads to the next page, with a word on what is there. */
function isPagingCard(element: Element): boolean {
  const { href, holds, text } = element;
  if (href === undefined || !(holds & Holds.block) || text >= SHORT_TEXT) return false;
  const label = element.find(({ ownText }) => ownText);
  return label !== undefined && PAGING_LABEL.test(textOf(label));
}

function isContentsLabel(element: Element | undefined): boolean {
  return element !== undefined && element.text < LABEL_TEXT && CONTENTS_LABEL.test(textOf(element));
}

/** Links to the page's own sections, with a label that says so in their box or before it. */
function isOwnContents(element: Element, before: Element | undefined): boolean {
  const { linkText, prose, isBlock } = element;
  if (!isBlock || !linkText || prose > LABEL_TEXT) return false;
  const isLabelled = isContentsLabel(prose ? element.find(({ ownText }) => ownText) : before);
  return isLabelled && !element.find(({ href }) => href && !href.startsWith("#"));
}

/** The contents of a book or chapter, as opposed to those of this page, are what its opening page is for. */
function isChapterList(element: Element, before: Element | undefined, root: Element): boolean {
  if (element.name !== "div" || !((element.topics | element.idTopics) & Topic.contents)) return false;
  const hrefs = element.findAll(({ href }) => href).map(({ href }) => href as string);
  if (hrefs.every((href) => href.includes("#")) || hrefs.some((href) => href.startsWith("#"))) return false;
  const followsOpening =
    before?.name === "p" || (before && (before.holds & (Holds.heading | Holds.paragraph)) === Holds.heading);
  return followsOpening || element.text > root.text * 0.9;
}

/** A form for searching or signing up has a field to type in, or no words but those of its controls. */
function isInputForm(form: Element): boolean {
  if (/\d/.test(textOf(form))) return false;
  const isForTyping = (field: Element): boolean =>
    field.name === "input" && /^(?:text|search|email|password|)$/i.test(field.attribute("type") ?? "");
  const says = (part: Element): boolean => !CONTROLS.has(part.name) && (part.ownText > 0 || part.elements.some(says));
  return form.find(isForTyping) !== undefined || !says(form);
}

function isBoilerplate(element: Element, root: Element, isInText: boolean): boolean {
  const { name, text, linkText, holds, topics } = element;
  if (element.isHidden || isNavigation(element) || isPager(element) || isPagingCard(element)) return true;
  if (PROSE.has(name)) return false;
  if ((name === "button" || name.endsWith("tooltip")) && /^copy\b/i.test(textOf(element))) return true;
  if (
    !isInText &&
    !element.isHeading &&
    text > 6 &&
    text < LABEL_TEXT &&
    element.ownText === text &&
    CONTROL_LABEL.test(textOf(element))
  )
    return true;
  const isMostlyLinks = linkText > text / 2;
  const isShort = text < SHORT_TEXT;
  const isPageLevel = root.name === "body";
  switch (name) {
    case "button":
      // The question of a folding answer is content.
      return (
        !text ||
        (!isInText && !(element.attribute("aria-expanded") && text >= LABEL_TEXT / 2) && !(holds & Holds.heading))
      );
    case "form":
      if (isShort && !(holds & (Holds.h1 | Holds.table | Holds.paragraph | Holds.code)) && isInputForm(element))
        return true;
      break;
    case "footer":
      return (
        !element.within((outer) => /^(?:blockquote|figure)$/.test(outer.name)) &&
        (isShort || isMostlyLinks || isPageLevel)
      );
    case "header":
      if (isPageLevel && isMostlyLinks && !element.within((outer) => /^(?:a|article|section|li)$/.test(outer.name)))
        return true;
      break;
    case "aside":
      if (isMostlyLinks && !(topics & Topic.callout) && !element.role?.includes("note")) return true;
  }
  if (element.isHeading || holds & Holds.h1 || (isInText && !element.isBlock)) return false;
  return Boolean(
    isMostlyLinks ? (topics | element.idTopics) & (BOILERPLATE | LINK_BOILERPLATE) : isShort && topics & BOILERPLATE,
  );
}

export function findBoilerplate(root: Element): Element[] {
  const found: Element[] = [];
  let isAboveHeadline = root.name === "body" && (root.holds & Holds.h1) !== 0;
  const isMenu = ({ name, linkText, text }: Element): boolean =>
    isAboveHeadline && name === "ul" && linkText > text * MENU_LINK_SHARE;
  const visit = (parent: Element, isInText: boolean): void => {
    let previous: Element | undefined;
    for (const element of parent.children) {
      if (typeof element === "string" || element.isDropped) continue;
      const before = previous;
      previous = element;
      if (element.name === "pre" || isChapterList(element, before, root)) continue;
      const mustKeep = element.codeText > 0 || element.prose > Math.max(root.prose / 2, SHORT_TEXT);
      const isContents = !mustKeep && isOwnContents(element, before);
      const isFound = !mustKeep && (isContents || isMenu(element) || isBoilerplate(element, root, isInText));
      if (element.name === "h1" || (isFound && element.holds & Holds.h1)) isAboveHeadline = false;
      if (isContents && before && !element.prose) found.push(before);
      if (isFound) found.push(element);
      else visit(element, isInText || TEXT_BLOCKS.has(element.name) || (element.name === "li" && element.ownText > 0));
    }
  };
  visit(root, false);
  return found;
}
