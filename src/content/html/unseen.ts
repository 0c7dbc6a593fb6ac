// Finds what no reader sees or wants: hidden elements, decoration, and what highlighters put in and around code.

import { MAX_PLEA_LENGTH } from "../facts/visible-text.ts";
import { type Element, Holds, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { Style } from "./class-names.ts";

const UNREADABLE = nameSet("title canvas select datalist textarea rp");
const DECORATION_TAGS = nameSet("a span i td div pre img button h2 label summary");
/** The label of a link to a heading or a line of code, which says nothing. */
const PERMALINK_SIGN = /^(?:[#¶§🔗⚓◆]|permalink)$/iu;
const OPENS_ON_CLICK = /tab(?!le)|accordion|collaps|math|answer|faq|spoiler|read-?more/i;
const JSON_START = /^\s*\[?\{"\w+":/;

/** Whether the element is decoration or a control, which is dropped in prose and in code alike. */
export function isUnreadable(element: Element): boolean {
  const { name, styles, href, text } = element;
  if (UNREADABLE.has(name) || (name === "dialog" && element.attribute("open") === undefined)) return true;
  if (href?.startsWith("javascript:") && text < 10 && !/[\p{L}\p{N}]/u.test(textOf(element))) return true;
  if (href?.includes("#") && text && text < 10 && PERMALINK_SIGN.test(textOf(element))) return true;
  if (!styles || !DECORATION_TAGS.has(name)) return false;
  if (styles & (Style.decoration | Style.iconFont | Style.forScreenReaders)) return true;
  // On a block, such a class as a rule marks the code that is numbered.
  return (styles & (Style.lineNumber | Style.sourceLink)) !== 0 && name !== "div" && name !== "pre";
}

/** A tab panel or a folded section opens with a click, so it does not count as hidden. */
export function isHidden(element: Element): boolean {
  const { classes, role, anchor, styles } = element;
  const hidden = element.attribute("hidden");
  const style = element.attribute("style");
  const isOutOfSight =
    (hidden !== undefined && hidden !== "until-found") ||
    (style !== undefined && /display\s*:\s*none|visibility\s*:\s*hidden/i.test(style)) ||
    // With a breakpoint such as `md:block`, the class hides on small screens only.
    ((styles & Style.hidden) !== 0 && !/[:-](?:block|flex|inline|grid|table)/.test(classes));
  return isOutOfSight && role !== "tabpanel" && !OPENS_ON_CLICK.test(`${classes} ${anchor}`);
}

/** A template, a notice that asks to turn scripts on, or JSON in an element that only a style sheet hides. */
export function isForScripts(element: Element, pageText: number): boolean {
  const { name, text, ownText, children } = element;
  if (name === "template") return element.attribute("shadowrootmode") === undefined;
  if (text > pageText / 2) return false;
  if (name === "noscript") return text < MAX_PLEA_LENGTH;
  return (
    ownText > 200 && children.length === 1 && /^(?:div|span)$/.test(name) && JSON_START.test(children[0] as string)
  );
}

/** The address of a link that runs the code beside it. */
const CARRIES_CODE = /[?#][^=/]{1,20}[=/].{40}/;
const LINE_CLASS = /(?:^|\s)(?:token-)?line(?:\s|$)/;
const MAX_LABEL_LENGTH = 20;

function isLanguageLabel(element: Element): boolean {
  return (element.styles & Style.languageLabel) !== 0 && /^[\w+#.-]{1,20}$/.test(textOf(element));
}

function isLineNumbers(pre: Element): boolean {
  if (!/line-?n/i.test(pre.classes)) return false;
  return pre.parent?.codeText !== pre.text && !/[^\d\s]/.test(textOf(pre));
}

/** A label, a control or a column of line numbers beside a code block. */
export function isBesideCode(element: Element): boolean {
  const { parent, href, text, name } = element;
  if (!parent?.codeText) return false;
  if (name === "pre") return isLineNumbers(element);
  if (text > MAX_LABEL_LENGTH || element.codeText) return false;
  const isControl = name === "button" || (href !== undefined && CARRIES_CODE.test(href));
  return isLanguageLabel(element) || (isControl && parent.text - parent.codeText < 2 * MAX_LABEL_LENGTH);
}

/** Whether an element within a code block or a signature is no part of the code. */
export function isNoCode(element: Element): boolean {
  const { name, styles, href, text, classes } = element;
  if (name === "button" || name === "svg" || styles & Style.foldedCode || isUnreadable(element)) return true;
  if (href !== undefined && text < 6 && CARRIES_CODE.test(href)) return true;
  return (name === "span" && (isHidden(element) || classes.endsWith("-tooltip"))) || isLanguageLabel(element);
}

/** Lines of code that only a style sheet makes a block. */
export function isBareCodeBlock(element: Element): boolean {
  const { name, parent, children, classes, styles } = element;
  if (name === "div" && styles & Style.signatureBlock) return true;
  if ((name !== "code" && classes !== "fragment") || element.holds & Holds.code) return false;
  if (/white-space:\s*pre\b(?!-)/.test(element.attribute("style") ?? "")) return true;
  if (parent?.name === "p") return false;
  if (children.length > 1 && element.elements.some((child) => LINE_CLASS.test(child.classes))) return true;
  if (name !== "code" || parent?.name !== "div" || parent.children.length > 1) return false;
  return children.some((child) => (typeof child === "string" ? child.trim().includes("\n") : child.name === "br"));
}
