// Tells code from what highlighters put in it and around it.

import { type Element, Holds, textOf } from "../markup/element.ts";
import { Style } from "./class-names.ts";
import { isHidden, isUnreadable } from "./unseen.ts";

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
  const { name, parent, children, classes } = element;
  if ((name !== "code" && classes !== "fragment") || element.holds & Holds.code) return false;
  if (/white-space:\s*pre\b(?!-)/.test(element.attribute("style") ?? "")) return true;
  if (parent?.name === "p") return false;
  if (children.length > 1 && element.elements.some((child) => LINE_CLASS.test(child.classes))) return true;
  if (name !== "code" || parent?.name !== "div" || parent.children.length > 1) return false;
  return children.some((child) => (typeof child === "string" ? child.trim().includes("\n") : child.name === "br"));
}
