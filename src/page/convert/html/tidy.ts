// Drops what no reader sees, and puts into words what a browser shows by other means.

import { MAX_PLEA_LENGTH } from "../../facts/visible-text.ts";
import { type Element, Holds, measure, textOf } from "../../markup/element.ts";
import { nameSet } from "../../markup/tag.ts";
import { markCallout } from "./callouts.ts";
import { Names, Style, Topic } from "./class-names.ts";
import { isGridPart, restoreTable } from "./grids.ts";
import { placeStreamedParts } from "./streamed-parts.ts";
import { describeIconCell, unmaskAddress } from "./symbols.ts";
import { isTabPart, labelPanels } from "./tabs.ts";

const UNREADABLE = nameSet("title canvas select datalist textarea dialog noembed rp");
const DECORATION_TAGS = nameSet("a span i td div pre img button h2 label summary");
/** The address of a link that runs the code beside it. */
const CARRIES_CODE = /[?#](?:[^=/]{1,20}[=/]).{40}/;
const MAX_BADGE_LENGTH = 60;
const JSON_START = /^\s*\[?\{"\w+":/;
/** The label of a link to a heading or a line of code, which says nothing. */
const PERMALINK_SIGN = /^(?:[#¶§🔗⚓◆]|permalink)$/iu;

function isDecoration(element: Element): boolean {
  const { name, styles, href, text } = element;
  if (href?.startsWith("javascript:") && text < 10 && !/[\p{L}\p{N}]/u.test(textOf(element))) return true;
  if (href?.includes("#") && text && text < 10 && PERMALINK_SIGN.test(textOf(element))) return true;
  if (!styles || !DECORATION_TAGS.has(name)) return false;
  if (styles & (Style.decoration | Style.iconFont | Style.forScreenReaders)) return true;
  // On a block, such a class as a rule marks the code that is numbered.
  return (styles & (Style.lineNumber | Style.sourceLink)) !== 0 && name !== "div" && name !== "pre";
}

/** Out of sight for good. A tab panel or a folded section is a click away, and so counts as content. */
function isHidden(element: Element): boolean {
  const { classes, role, anchor } = element;
  const [hidden, style] = [element.attribute("hidden"), element.attribute("style")];
  const isConcealed =
    (hidden !== undefined && hidden !== "until-found") ||
    (style !== undefined && /display\s*:\s*none|visibility\s*:\s*hidden/i.test(style)) ||
    // With a breakpoint such as `md:block`, the class hides on small screens only.
    (element.styles & Style.hidden && !/[:-](?:block|flex|inline|grid|table)/.test(classes));
  return (
    Boolean(isConcealed) && role !== "tabpanel" && !/tab(?!le)|accordion|collaps|math/i.test(`${classes} ${anchor}`)
  );
}

/** A label or a control that a code block shows beside its code. */
function isCodeControl(element: Element): boolean {
  const { parent, href, styles, text, name } = element;
  if (!parent?.codeText || text > 20 || element.codeText) return false;
  if (styles & Style.languageLabel) return /^[\w+#.-]+$/.test(textOf(element));
  const isControl = name === "button" || (href !== undefined && CARRIES_CODE.test(href));
  return isControl && parent.text - parent.codeText < 40;
}

/** Lines of code that only a style sheet makes a block. */
function isBareCodeBlock(element: Element): boolean {
  const { name, parent, children, classes } = element;
  if ((name !== "code" && classes !== "fragment") || element.holds & Holds.code) return false;
  if (/white-space:\s*pre\b(?!-)/.test(element.attribute("style") ?? "")) return true;
  if (parent?.name === "p") return false;
  if (children.length > 1 && element.elements.some((child) => /(?:^|\s)(?:token-)?line(?:\s|$)/.test(child.classes)))
    return true;
  const standsAlone = name === "code" && parent?.name === "div" && parent.children.length === 1;
  return (
    standsAlone &&
    children.some((child) => (typeof child === "string" ? child.trim().includes("\n") : child.name === "br"))
  );
}

/** JSON for a script, in an element that only a style sheet hides. */
function isData({ name, children, ownText }: Element): boolean {
  return (
    ownText > 200 &&
    (name === "div" || name === "span") &&
    children.length === 1 &&
    JSON_START.test(children[0] as string)
  );
}

/** The dots between links that are gone. */
function dropSeparators(parent: Element): void {
  if (parent.ownText > 5 || parent.elements.filter(({ text }) => text).length > 1) return;
  for (const child of parent.takeChildren())
    parent.append(typeof child === "string" ? child.replace(/^\s*[·|•]\s*$/, " ") : child);
}

/** A badge that floats beside a heading, such as a version, belongs under it and not to the section before. */
function leadWithHeading(box: Element): void {
  const heading = box.holds & Holds.heading && box.children.length < 10 ? box.elements.at(-1) : undefined;
  if (!heading?.isHeading || box.text - heading.text > MAX_BADGE_LENGTH) return;
  box.children = [heading, ...box.children.filter((child) => child !== heading)];
}

class Tidier {
  readonly tabParts: Element[] = [];
  readonly #names = new Names();
  readonly #pageText: number;

  constructor(pageText: number) {
    this.#pageText = pageText;
  }

  visit(parent: Element, isInCode: boolean): void {
    let hasLostLink = false;
    for (const element of parent.children) {
      if (typeof element === "string" || element.isDropped) continue;
      this.#readNames(element);
      if (isInCode ? this.#isNoCode(element) : this.#isUnseen(element)) {
        element.isDropped = true;
        hasLostLink ||= element.href !== undefined && !isInCode;
        continue;
      }
      if (element.href?.includes("/cdn-cgi/l/") || element.classes === "__cf_email__") unmaskAddress(element);
      if (!isInCode && isBareCodeBlock(element)) element.rename("pre");
      this.visit(element, isInCode || element.name === "pre");
      if (!isInCode) this.#restore(element);
    }
    if (hasLostLink) dropSeparators(parent);
  }

  #readNames(element: Element): void {
    if (element.classes) ({ styles: element.styles, topics: element.topics } = this.#names.meaningOf(element.classes));
    // An id is often made from a heading, as in a section on "Pagination".
    if (
      element.anchor &&
      element.isBlock &&
      !element.isHeading &&
      element.name !== "section" &&
      element.name !== "dt"
    ) {
      element.idTopics = this.#names.meaningOf(element.anchor).topics;
    }
  }

  #isNoCode(element: Element): boolean {
    const { name, styles } = element;
    if (name === "button" || name === "svg" || UNREADABLE.has(name) || isDecoration(element)) return true;
    if (styles & Style.foldedCode || (element.text < 6 && CARRIES_CODE.test(element.href ?? ""))) return true;
    return styles & Style.languageLabel ? isCodeControl(element) : name === "span" && isHidden(element);
  }

  #isUnseen(element: Element): boolean {
    const { name, text, codeText } = element;
    if (UNREADABLE.has(name) || isDecoration(element) || isCodeControl(element)) return true;
    if (name === "template") return element.attribute("shadowrootmode") === undefined;
    // Some pages hide everything until a script has run, and hidden code is as a rule behind a tab.
    if (text > this.#pageText / 2) return false;
    if (isData(element)) return true;
    return name === "noscript" ? text < MAX_PLEA_LENGTH : !codeText && isHidden(element);
  }

  #restore(element: Element): void {
    element.isFolded = element.isBlock && element.attribute("aria-hidden") === "true";
    if (element.name === "td" || element.name === "th") describeIconCell(element);
    if (element.styles & Style.callout || element.role === "note" || element.topics & Topic.callout)
      markCallout(element);
    if (element.anchor && element.isBlock) leadWithHeading(element);
    if (isTabPart(element)) this.tabParts.push(element);
    if (isGridPart(element)) restoreTable(element);
  }
}

export function tidy(body: Element): void {
  placeStreamedParts(body);
  const tidier = new Tidier(body.text);
  tidier.visit(body, false);
  labelPanels(tidier.tabParts);
  measure(body);
}
