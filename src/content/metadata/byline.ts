// The author and the dates that a page shows: beside its heading, or else in so many words anywhere below it.

import { type Element, textOf } from "../markup/element.ts";
import { daysIn, isoDate } from "./days.ts";
import { type Line, MAX_LINE_LENGTH, shortLinesOf } from "./lines.ts";
import { BY, nameInByline } from "./names.ts";

const MARKS_AUTHOR = /author(?!i)|by-?line|(?<![a-z])writer/i;
const MARKS_OTHER_DETAIL = /role|rank|title|job|position|bio|date|desc|avatar/i;
const MARKS_SIGNATURE = /(?:post|entry|article)[-_]+author|author[-_]*name|byline/i;
const NAME_AFTER_BY = new RegExp(String.raw`(?:^|[|•·,–—-] ?|\d )(?:${BY})(?: ?: ?| )(.+)`, "i");
const ONLY_BY = new RegExp(`^(?:${BY}) ?:?$`, "i");
const SIGNED = /^(?:(?:written|posted|text|words|story) by|author ?:|about the author ?:)/i;
const CAPITALISED = /^(?:\p{Lu}\S*(?: (?:\p{Lu}\S*|and|&|und|et|y|de|del|da|di|la|van|von|der|den))*|\p{Lo}.*)$/u;

const SAYS_MODIFIED =
  /updat|modifi|revised|reviewed|edited|aktualisiert|geändert|mise? à jour|actualiza|atualiza|更新/i;
const SAYS_PUBLISHED = /publi|posted|written|created|veröffentlicht|发布|公開|投稿/i;
const MARKS_DATE =
  /pub(?:lish(?:ed)?)?[-_]?date|(?:post|entry|article|blog)[\w-]*(?:date|meta)\b|byline|(?:^| )(?:date|published)(?: |$)/i;
const DATED = /^(?:(?:first|originally|last|page last|this entry was) )?(?:published|posted|updated|modified)\b/i;
/** A date after such words is that of something else than the page. */
const OF_EVENT =
  /\b(?:from|until|by|before|after|since|starts?|ends?|when|due|deadline|expires|effective|born|released?)\W*(?:on|date)?\W*$/i;
const IN_SENTENCE = /\p{Ll}{2} \p{Ll}+ \p{Ll}+ $/u;
const MAX_WORDS_BESIDE_DATE = 12;
const MAX_LABEL_LENGTH = 25;

interface Byline {
  author?: string;
  published?: string;
  modified?: string;
}

function isMarkedAuthor(element: Element): boolean {
  const marks = ["rel", "itemprop", "data-testid"].map((name) => element.attribute(name) ?? "");
  return MARKS_AUTHOR.test(`${marks.join(" ")} ${element.classes}`) || /\/authors?\/[^/]/.test(element.href ?? "");
}

/** A mark within the mark has the name without what stands around it. */
function markedName(element: Element): string | undefined {
  if (element.text > MAX_LINE_LENGTH || !isMarkedAuthor(element) || MARKS_OTHER_DETAIL.test(element.classes))
    return undefined;
  const isName = (inner: Element): boolean =>
    inner.text > 0 &&
    (/name/i.test(`${inner.classes} ${inner.attribute("itemprop")}`) ||
      (inner.href !== undefined && isMarkedAuthor(inner)));
  return nameInByline(textOf(element.find(isName) ?? element));
}

function nameAfterBy({ text, below }: Line): string | undefined {
  const rest = ONLY_BY.test(text) ? below : NAME_AFTER_BY.exec(text)?.[1];
  const name = rest && nameInByline(rest.replaceAll(" ,", ","));
  return name && CAPITALISED.test(name) ? name : undefined;
}

function datesIn({ text, elements, above, isHeading }: Line, language: string): Byline {
  const dates: Byline = {};
  const days = daysIn(text, language);
  if (isHeading || text.split(" ").length > MAX_WORDS_BESIDE_DATE + 3 * days.length) return dates;
  const add = (date: string | undefined, label: string): void => {
    const [isModified, isPublished] = [SAYS_MODIFIED.test(label), SAYS_PUBLISHED.test(label)];
    if (isModified && !isPublished) dates.modified ??= date;
    else if (isPublished || !(OF_EVENT.test(label) || IN_SENTENCE.test(label))) dates.published ??= date;
  };
  const labelAbove = above.length <= MAX_LABEL_LENGTH && !/\d/.test(above) ? above : "";
  const times = elements.flatMap((element) => isoDate(element.attribute("datetime"), language) ?? []);
  for (const [index, { day, start }] of days.entries())
    add(times.find((time) => time.startsWith(day)) ?? day, text.slice(days[index - 1]?.end ?? 0, start) || labelAbove);
  // As in "Posted yesterday".
  if (days.length === 0) add(times.at(0), `${labelAbove} ${text}`);
  return dates;
}

function isDateline({ text, elements }: Line): boolean {
  return DATED.test(text) || elements.some(({ classes }) => MARKS_DATE.test(classes));
}

function signatureIn(line: Line): string | undefined {
  const isSignature = (element: Element): boolean =>
    element.attribute("rel") === "author" || MARKS_SIGNATURE.test(element.classes);
  return (
    (SIGNED.test(line.text) && nameAfterBy(line)) || line.elements.filter(isSignature).map(markedName).find(Boolean)
  );
}

/** Values that differ belong to the items of a list, or to comments. */
export function unanimous(values: (string | undefined)[]): string | undefined {
  const distinct = new Set(values.filter(Boolean));
  return distinct.size === 1 ? [...distinct][0] : undefined;
}

/** `title` is the page's own name. */
export function bylineOf(body: Element, title: string, language: string): Byline {
  const { beside, all } = shortLinesOf(body, title);
  const near = beside.map((line) => datesIn(line, language));
  const far = all.filter(isDateline).map((line) => datesIn(line, language));
  const dateOf = (field: keyof Byline): string | undefined =>
    near.find((dates) => dates[field])?.[field] ?? unanimous(far.map((dates) => dates[field]));
  const names = beside
    .values()
    .map((line) => nameAfterBy(line) ?? line.elements.values().map(markedName).find(Boolean));
  return {
    author: names.find(Boolean) ?? unanimous(all.map(signatureIn)),
    published: dateOf("published"),
    modified: dateOf("modified"),
  };
}
