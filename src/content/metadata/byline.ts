// The author and the dates that a page shows beside its heading.

import { essence } from "../facts/title.ts";
import { collapseSpace, type Element, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { daysIn, isoDate } from "./days.ts";
import { BY, nameInByline } from "./names.ts";

/** How far a byline may stand from the heading, in characters of text. */
const REACH = { before: 150, after: 700 };
const MAX_LINE_LENGTH = 200;
const NOT_BYLINE = nameSet("nav aside table pre code blockquote figcaption select template svg noscript");
/** What is about other pages, or by other people. */
const OF_OTHERS =
  /(?:^|[\s_-])(?:comments?(?:list)?|related|recent|popular|reviews?|testimonials?|caption|credits?)(?:$|[\s_-])/i;
const AUTHOR_CLASS = /author|by-?line|writer/i;
const NAME_AFTER_BY = new RegExp(String.raw`(?:^|[|•·,–—-] ?|\d )(?:${BY})(?: ?: ?| )(.+)`, "i");
const ONLY_BY = new RegExp(`^(?:${BY}) ?:?$`, "i");
const CAPITALISED = /^(?:\p{Lu}\S*(?: (?:\p{Lu}\S*|and|&|und|et|y|de|del|da|di|la|van|von|der|den))*|\p{Lo}.*)$/u;
const SAYS_MODIFIED =
  /updat|modifi|revised|reviewed|edited|aktualisiert|geändert|mise? à jour|actualiza|atualiza|更新/i;
const SAYS_PUBLISHED = /publi|posted|written|created|veröffentlicht|发布|公開|投稿/i;
/** A date after such words is that of something else than the page. */
const OF_EVENT =
  /\b(?:from|until|by|before|after|since|starts?|ends?|when|due|deadline|expires|effective|born|released?)\W*(?:on|date)?\W*$/i;
const MAX_WORDS_BESIDE_DATE = 12;

/** The text of a block, and the elements that begin in it. */
interface Line {
  text: string;
  elements: Element[];
}

function isOfOthers(element: Element, heading: Element): boolean {
  const isApart = NOT_BYLINE.has(element.name) || OF_OTHERS.test(`${element.classes} ${element.anchor ?? ""}`);
  return isApart && !heading.isInside(element);
}

function linesOf(body: Element, heading: Element): Line[] {
  const lines: Line[] = [{ text: "", elements: [] }];
  const breakLine = (): void => {
    const last = lines[lines.length - 1];
    last.text = collapseSpace(last.text).trim();
    if (last.text !== "") lines.push({ text: "", elements: [] });
  };
  const visit = (element: Element): void => {
    if (isOfOthers(element, heading)) return;
    const isBlock = element.isBlock || element.name === "br";
    if (isBlock) breakLine();
    lines[lines.length - 1].elements.push(element);
    for (const child of element.children) {
      if (typeof child !== "string") visit(child);
      // Style sheets often set elements apart that the markup runs together.
      lines[lines.length - 1].text += typeof child === "string" ? child : " ";
    }
    if (isBlock) breakLine();
  };
  visit(body);
  return lines;
}

/** A heading that is a link begins the teaser of another page. */
function beginsTeaser({ elements }: Line): boolean {
  const isLink = ({ href }: Element): boolean => href !== undefined && !href.startsWith("#");
  return elements.some((element) => /^h[1-3]$/.test(element.name) && (element.find(isLink) ?? element.within(isLink)));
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

/** Those after the heading, and then those before it, the nearest first. */
function linesBeside(heading: Element, body: Element): Line[] {
  const lines = linesOf(body, heading);
  const at = lines.findIndex(({ elements }) => elements.includes(heading));
  // A subheading right under the heading is its second line. Any later one begins the text.
  const beginsText = (line: Line, index: number): boolean =>
    index > 1 && line.elements.some(({ name, classes }) => name === "h2" && !AUTHOR_CLASS.test(classes));
  const after = within(
    lines.slice(at + 1),
    REACH.after,
    (line, index) => beginsTeaser(line) || beginsText(line, index),
  );
  const before = within(lines.slice(0, at).reverse(), REACH.before, beginsTeaser);
  const isOwnHeader = ({ elements }: Line): boolean =>
    !elements.some((element) => element.within((outer) => outer.name === "header" && !heading.isInside(outer)));
  const isList =
    lines.slice(at + 1, at + 1 + after.length + 1).some(beginsTeaser) &&
    lines.filter(beginsTeaser).length > lines.length / 20;
  return isList ? [] : [...after, ...before.filter(isOwnHeader)].filter(({ text }) => text.length <= MAX_LINE_LENGTH);
}

function isMarkedAuthor(element: Element): boolean {
  const marks = ["rel", "itemprop", "data-testid"].map((name) => element.attribute(name) ?? "");
  return AUTHOR_CLASS.test(`${marks.join(" ")} ${element.classes}`) || /\/authors?\/[^/]/.test(element.href ?? "");
}

/** The innermost mark has the name without what stands around it. */
function markedName(element: Element): string | undefined {
  if (
    !isMarkedAuthor(element) ||
    element.text > MAX_LINE_LENGTH ||
    /role|title|job|bio|date|desc|avatar/i.test(element.classes)
  )
    return undefined;
  const inner = element.findAll((each) => isMarkedAuthor(each) || each.attribute("itemprop") === "name").reverse();
  const named = inner.findLast((each) => /name/i.test(`${each.classes} ${each.attribute("itemprop")}`) || each.href);
  return (named && nameInByline(textOf(named))) ?? nameInByline(textOf(element));
}

function nameAfterBy(lines: Line[], index: number): string | undefined {
  const { text } = lines[index];
  const rest = ONLY_BY.test(text) ? lines.at(index + 1)?.text : NAME_AFTER_BY.exec(text)?.[1];
  const name = rest && nameInByline(rest.replaceAll(" ,", ","));
  return name && CAPITALISED.test(name) ? name : undefined;
}

export interface Byline {
  author?: string;
  published?: string;
  modified?: string;
}

function addDates(byline: Byline, { text, elements }: Line, above: string, language: string): void {
  const add = (date: string | undefined, label: string): void => {
    if (SAYS_MODIFIED.test(label) && !SAYS_PUBLISHED.test(label)) byline.modified ??= date;
    else byline.published ??= date;
  };
  const labelAbove = above.length < 25 && !/\d/.test(above) ? above : "";
  const times = elements.filter(
    (element) => element.name === "time" && isoDate(element.attribute("datetime"), language),
  );
  const days = daysIn(text, language);
  if (text.split(" ").length > MAX_WORDS_BESIDE_DATE + 3 * days.length) return;
  for (const [index, { day, start }] of days.entries()) {
    const label = text.slice(days[index - 1]?.end ?? 0, start) || labelAbove;
    const exact = times
      .map((time) => isoDate(time.attribute("datetime"), language))
      .find((date) => date?.startsWith(day));
    const isSentence =
      /\p{Ll}{2} \p{Ll}+ \p{Ll}+ $/u.test(label) && !SAYS_MODIFIED.test(label) && !SAYS_PUBLISHED.test(label);
    if (!OF_EVENT.test(label) && !isSentence) add(exact ?? day, label);
  }
  if (days.length === 0 && times.length > 0)
    add(isoDate(times[0].attribute("datetime"), language), `${labelAbove} ${text}`);
}

/** `title` is the page's own name, which tells its heading from the site's. */
export function bylineOf(body: Element, title: string, language: string): Byline {
  const headings = body.findAll(({ name, text }) => (name === "h1" || name === "h2") && text > 0);
  const heading =
    headings.find((each) => essence(textOf(each)) === essence(title)) ?? headings.find(({ name }) => name === "h1");
  const [lines, byline] = [heading ? linesBeside(heading, body) : [], {} as Byline];
  for (const [index, line] of lines.entries()) {
    byline.author ??= nameAfterBy(lines, index) ?? line.elements.values().map(markedName).find(Boolean);
    if (!line.elements.some(({ name }) => /^h[1-3]$/.test(name)))
      addDates(byline, line, lines[index - 1]?.text ?? "", language);
  }
  return byline;
}
