// What a page has that no reader sees, or wants.

import { MAX_PLEA_LENGTH } from "../facts/visible-text.ts";
import { type Element, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { Style } from "./class-names.ts";

const UNREADABLE = nameSet("title canvas select datalist textarea dialog noembed rp");
const DECORATION_TAGS = nameSet("a span i td div pre img button h2 label summary");
/** The label of a link to a heading or a line of code, which says nothing. */
const PERMALINK_SIGN = /^(?:[#¶§🔗⚓◆]|permalink)$/iu;
const CLICK_AWAY = /tab(?!le)|accordion|collaps|math|answer|faq|spoiler|read-?more/i;
const JSON_START = /^\s*\[?\{"\w+":/;

/** No reader wants it, wherever it stands. */
export function isUnreadable(element: Element): boolean {
  const { name, styles, href, text } = element;
  if (UNREADABLE.has(name)) return true;
  if (href?.startsWith("javascript:") && text < 10 && !/[\p{L}\p{N}]/u.test(textOf(element))) return true;
  if (href?.includes("#") && text && text < 10 && PERMALINK_SIGN.test(textOf(element))) return true;
  if (!styles || !DECORATION_TAGS.has(name)) return false;
  if (styles & (Style.decoration | Style.iconFont | Style.forScreenReaders)) return true;
  // On a block, such a class as a rule marks the code that is numbered.
  return (styles & (Style.lineNumber | Style.sourceLink)) !== 0 && name !== "div" && name !== "pre";
}

/** A tab panel or a folded section is a click away, and so does not count. */
export function isHidden(element: Element): boolean {
  const { classes, role, anchor, styles } = element;
  const hidden = element.attribute("hidden");
  const style = element.attribute("style");
  const isOutOfSight =
    (hidden !== undefined && hidden !== "until-found") ||
    (style !== undefined && /display\s*:\s*none|visibility\s*:\s*hidden/i.test(style)) ||
    // With a breakpoint such as `md:block`, the class hides on small screens only.
    ((styles & Style.hidden) !== 0 && !/[:-](?:block|flex|inline|grid|table)/.test(classes));
  return isOutOfSight && role !== "tabpanel" && !CLICK_AWAY.test(`${classes} ${anchor}`);
}

/** A template, a plea to turn scripts on, or JSON in an element that only a style sheet hides. */
export function isForScripts(element: Element, pageText: number): boolean {
  const { name, text, ownText, children } = element;
  if (name === "template") return element.attribute("shadowrootmode") === undefined;
  if (text > pageText / 2) return false;
  if (name === "noscript") return text < MAX_PLEA_LENGTH;
  return (
    ownText > 200 && children.length === 1 && /^(?:div|span)$/.test(name) && JSON_START.test(children[0] as string)
  );
}
