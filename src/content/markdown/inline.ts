// The elements that run within a line.

import { type Element, Holds, type Node, oneLine, textOf } from "../markup/element.ts";
import { formulaOf, marksInCode, scriptMarks, subscriptDigits } from "./formula.ts";
import { Gap } from "./output.ts";
import { codeSpan } from "./syntax.ts";
import type { ElementRule, Writer } from "./writer.ts";

/** A longer address holds data, such as a whole program, and would crowd out the text. */
const MAX_ADDRESS_LENGTH = 1000;
const IMAGE_SOURCES = ["data-src", "data-lazy-src", "data-original", "src", "srcset", "data-srcset"];

function targetOf(href: string | undefined, writer: Writer): string | undefined {
  return href && href !== "#" && href.length <= MAX_ADDRESS_LENGTH ? writer.addresses.resolve(href) : undefined;
}

/** Makes a link of what `write` writes, if there is an address to follow. */
export function linked(href: string | undefined, content: Element, writer: Writer, write: () => void): void {
  const url = targetOf(href, writer);
  const label = url && writer.wantsLabels ? textOf(content) : "";
  const isStarted = url !== undefined && writer.output.startSpan("[", { url, label, isPicture: !content.text });
  write();
  if (isStarted) writer.output.endSpan();
}

const hyperlink: ElementRule = (element, writer) => {
  const { href, holds } = element;
  // Many headings link to themselves.
  if (href?.startsWith("#") && (writer.part || holds & Holds.heading)) writer.writeChildren(element);
  else if (holds & Holds.heading && !writer.output.singleLine) {
    // A card is a link around several blocks, and its heading carries the address.
    writer.cardHref = href;
    writer.writeChildren(element);
    writer.cardHref = undefined;
  } else linked(href, element, writer, () => writer.writeChildren(element));
};

function emphasis(mark: string): ElementRule {
  return (element, writer) => {
    // Emphasis on each parameter of a term would bury it in stars, and code stands out as it is.
    const isCode = element.children.length === 1 && (element.children[0] as Element).name === "code";
    const isPointless = ((writer.part || isCode) && mark !== "~~") || element.holds & Holds.heading;
    const isStarted = !isPointless && writer.output.startSpan(mark);
    writer.writeChildren(element);
    if (isStarted) writer.output.endSpan();
  };
}

function edgeText(element: Element, side: 0 | -1): string {
  const child = element.children.at(side) ?? "";
  return typeof child === "string" ? (child.at(side) ?? "") : edgeText(child, side);
}

function literalOf(element: Element): string {
  let text = "";
  for (const child of element.children) {
    if (typeof child === "string") text += child;
    else if (!child.isDropped) {
      const [before, after] = child.isBlock || child.name === "br" ? [" ", " "] : marksInCode(child);
      text += before + literalOf(child) + after;
    }
  }
  return text;
}

export function writeAsCode(element: Element, writer: Writer): void {
  const code = oneLine(literalOf(element));
  writer.addInnerAnchors(element);
  if (!code) return;
  if (/\s/.test(edgeText(element, 0))) writer.output.gap(Gap.space);
  writer.output.write(codeSpan(code));
  if (/\s/.test(edgeText(element, -1))) writer.output.gap(Gap.space);
}

/** Such as the methods that a class inherits. */
function isListOfLinks({ children, elements }: Element): boolean {
  const isPart = (node: Node): boolean => (typeof node === "string" ? /^[\s,]*$/.test(node) : node.href !== undefined);
  return elements.length > 1 && children.every(isPart);
}

const inlineCode: ElementRule = (element, writer) => {
  if (element.holds & Holds.code) writer.writeChildren(element);
  else if (!element.linkText) writeAsCode(element, writer);
  else if (isListOfLinks(element)) {
    for (const link of element.elements) link.wrapChildren("code");
    writer.writeChildren(element);
  } else linked(element.find(({ href }) => href)?.href, element, writer, () => writeAsCode(element, writer));
};

const script: ElementRule = (element, writer) => {
  const text = element.text < 100 && !(element.holds & Holds.block) ? textOf(element) : "";
  const digits = element.name === "sub" && !element.linkText ? subscriptDigits(text) : undefined;
  const [before, after] = scriptMarks(element.name, text);
  if (digits ?? before) writer.output.writeText(digits ?? before);
  if (digits) return;
  writer.writeChildren(element);
  if (after) writer.output.writeText(after);
};

const formula: ElementRule = (element, writer) => {
  const tex = formulaOf(element);
  if (tex) writer.output.write(tex);
};

function isTrackingPixel(element: Element): boolean {
  return (
    /^[01](?:px)?$/.test(element.attribute("width") ?? "") && /^[01](?:px)?$/.test(element.attribute("height") ?? "")
  );
}

const image: ElementRule = (element, writer) => {
  if (isTrackingPixel(element)) return;
  const label = (element.attribute("alt") ?? "").replace(/\s+/g, " ").trim();
  // Images that load lazily keep a placeholder in `src`.
  for (const name of IMAGE_SOURCES) {
    const source = element.attribute(name)?.trim();
    const url = targetOf(name.endsWith("set") ? source?.split(/,?\s/, 1)[0] : source, writer);
    if (!url) continue;
    writer.output.writeImage(label, url);
    return;
  }
};

/** A frame's content is another page, so it leaves a link. */
const frame: ElementRule = (element, writer) => {
  const source = element.attribute("data-src") ?? element.attribute("src") ?? element.attribute("data");
  if (isTrackingPixel(element) || !targetOf(source, writer)) return;
  writer.output.gap(Gap.paragraph);
  linked(source, element, writer, () => writer.writeNode(element.attribute("title")?.trim() || "Frame"));
  writer.output.gap(Gap.paragraph);
};

const lineBreak: ElementRule = (_element, { output }) => {
  if (output.isInLink) output.gap(Gap.space);
  else output.gap(output.pendingGap === Gap.line ? Gap.paragraph : Gap.line);
};

const input: ElementRule = (element, { output }) => {
  if (element.attribute("type") !== "checkbox" || !output.depth || !output.isAtLineStart) return;
  output.write(element.attribute("checked") === undefined ? "[ ]" : "[x]");
  output.gap(Gap.space);
};

/** Styled as a box of its own, so the source needs no space beside it. */
const box: ElementRule = (element, writer) => {
  writer.output.gap(Gap.space);
  writer.writeChildren(element);
  writer.output.gap(Gap.space);
};

/** A piece of a drawing's text that has a place of its own is another line. */
const drawnText: ElementRule = (element, writer) => {
  if (element.attribute("x") === undefined) writer.writeChildren(element);
  else box(element, writer);
};

export const INLINE_RULES: Record<string, ElementRule> = {
  a: hyperlink,
  "strong b": emphasis("**"),
  "em i": emphasis("*"),
  "del s strike": emphasis("~~"),
  "code kbd samp tt": inlineCode,
  "sup sub": script,
  "math tex": formula,
  img: image,
  "iframe frame embed": frame,
  object: (element, writer) =>
    element.text || element.holds & Holds.image ? writer.writeChildren(element) : frame(element, writer),
  tspan: drawnText,
  br: lineBreak,
  input,
  "td th tr label button text": box,
};
