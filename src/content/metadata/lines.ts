// The short lines of a page in which a byline may stand.

import { essence } from "../facts/title.ts";
import { type Element, oneLine, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";

/** How far a byline may stand from the heading, in characters of text. */
const REACH = { before: 150, after: 700 };
export const MAX_LINE_LENGTH = 200;
const MAX_TEASER_LENGTH = 800;
const MIN_HEADLINE_LENGTH = 12;
const NOT_BYLINE = nameSet("nav table pre code blockquote figcaption select template svg noscript");
/** What is about other pages, or by other people. */
const OF_OTHERS =
  /(?:^|[\s_-])(?:comments?(?:list)?|related|recent|popular|reviews?|testimonials?|wp-caption)(?:$|[\s_-])/i;

/** The text of a block, and the elements that begin in it. */
export interface Line {
  text: string;
  elements: Element[];
  isHeading: boolean;
  /** The texts of its neighbours, which may hold its label or its value. */
  above: string;
  below: string;
}

function isLinkedHeading(element: Element): boolean {
  const isLink = ({ href, text }: Element): boolean =>
    href !== undefined && !/#|\/authors?\//.test(href) && text >= MIN_HEADLINE_LENGTH;
  return element.isHeading && (element.find(isLink) ?? element.within(isLink)) !== undefined;
}

function isEntry(node: Element | string): boolean {
  const isItem = typeof node !== "string" && (node.name === "article" || node.name === "li");
  return isItem && node.find(({ isHeading }) => isHeading) !== undefined;
}

/** Whether it is about something else than the page, as a comment is, or the teaser of another page. */
function isApart(element: Element, heading: Element, isInList: boolean): boolean {
  if (heading.isInside(element)) return false;
  if (isInList && isEntry(element)) return true;
  if (NOT_BYLINE.has(element.name) || OF_OTHERS.test(`${element.classes} ${element.anchor ?? ""}`)) return true;
  if (element.name === "header" && element.find(({ name }) => name === "nav")) return true;
  if (element.name === "footer" && !element.within(({ name }) => name === "article" || name === "main")) return true;
  const isAboutAuthor = /author|byline/i.test(element.classes);
  return !isAboutAuthor && element.text <= MAX_TEASER_LENGTH && element.find(isLinkedHeading) !== undefined;
}

function linesOf(body: Element, heading: Element): Line[] {
  const lines: Line[] = [];
  let [text, elements] = ["", [] as Element[]];
  const endLine = (): void => {
    const [line, last] = [oneLine(text), lines.at(-1)];
    text = "";
    if (line === "") return;
    if (last) last.below = line;
    const isHeading = elements.some((element) => element.isHeading && element.text > 0);
    lines.push({ text: line, elements, isHeading, above: last?.text ?? "", below: "" });
    elements = [];
  };
  const visit = (element: Element, isInList: boolean): void => {
    if (isApart(element, heading, isInList)) return;
    const isList = element.children.filter(isEntry).length > 1;
    const isBlock = element.isBlock || element.name === "br";
    if (isBlock) endLine();
    elements.push(element);
    for (const child of element.children) {
      if (typeof child !== "string") visit(child, isList);
      // Style sheets often set elements apart that the markup runs together.
      text += typeof child === "string" ? child : " ";
    }
    if (isBlock) endLine();
  };
  visit(body, false);
  return lines;
}

function within(lines: Line[], reach: number, ends: (line: Line, index: number) => boolean): Line[] {
  let distance = 0;
  const end = lines.findIndex((line, index) => {
    const isPast = distance > reach || ends(line, index);
    distance += line.text.length;
    return isPast;
  });
  return end < 0 ? lines : lines.slice(0, end);
}

/** The one that has the page's own title, since an `h1` may be the site's name. */
function headingOf(body: Element, title: string): Element | undefined {
  const headings = body.findAll(({ name, text }) => /^h[12]$/.test(name) && text > 0 && text <= 2 * MAX_LINE_LENGTH);
  const named = headings.filter((heading) => essence(textOf(heading)) === essence(title));
  const isFirstLevel = ({ name }: Element): boolean => name === "h1";
  return named.find(isFirstLevel) ?? named.at(0) ?? headings.find(isFirstLevel);
}

/** `beside` has those after the heading and then those before it, the nearest first. */
export function shortLinesOf(body: Element, title: string): { beside: Line[]; all: Line[] } {
  const heading = headingOf(body, title);
  if (!heading) return { beside: [], all: [] };
  const lines = linesOf(body, heading);
  const at = lines.findIndex(({ elements }) => elements.includes(heading));
  // A subheading right under the heading is its second line, unless it names a release or another page.
  const beginsText = ({ elements, text }: Line, index: number): boolean =>
    elements.some(isLinkedHeading) ||
    (elements.some(({ name }) => name === "h2") && (index > 1 || /\d\.\d/.test(text)));
  const after = within(lines.slice(at + 1), REACH.after, beginsText);
  const before = within(lines.slice(0, at).reverse(), REACH.before, ({ isHeading }) => isHeading);
  const isShort = ({ text }: Line): boolean => text.length <= MAX_LINE_LENGTH;
  return { beside: [...after, ...before].filter(isShort), all: lines.slice(at + 1).filter(isShort) };
}
