// The elements that take lines of their own.

import { caption } from "../facts/title.ts";
import { Style } from "../html/class-names.ts";
import { type Element, Holds, textOf } from "../markup/element.ts";
import { codeOf, languageOf } from "./code.ts";
import { linked, writeAsCode } from "./inline.ts";
import { DEFINITION_LEVEL, type Part } from "./outline.ts";
import { Gap } from "./output.ts";
import { codeBlock, codeSpan } from "./syntax.ts";
import { writeTable } from "./table.ts";
import type { ElementRule, Writer } from "./writer.ts";

/** Every level lengthens every line, so deeper lists and quotations are written flat. */
const MAX_MARGINS = 8;
/** Markdown has no negative or longer numbers. */
const BULLET = /^(?:-|\d{1,9}\.) $/;

export const paragraph: ElementRule = (element, writer) => {
  writer.startBlock();
  writer.writeChildren(element);
  writer.output.gap(Gap.paragraph);
};

/** The anchor that a heading's permalink points to. The link itself has been dropped from the text. */
function permalinkIn(element: Element): string | undefined {
  for (const child of element.children) {
    const name =
      typeof child === "string" ? undefined : child.href?.startsWith("#") ? child.href.slice(1) : permalinkIn(child);
    if (name) return name;
  }
  return undefined;
}

function writeCaption(element: Element, writer: Writer): void {
  const isSignature =
    element.styles & Style.signature || element.elements.some(({ styles }) => styles & Style.signature);
  if (isSignature) writeAsCode(element, writer);
  else writer.writeChildren(element);
}

const heading: ElementRule = (element, writer) => {
  const { output, outline, cardHref } = writer;
  const title = caption(textOf(element));
  if (output.singleLine || !title) {
    paragraph(element, writer);
    return;
  }
  const part: Part = { title, level: Number(element.name[1]), start: -1, isOmitted: writer.omits(title) };
  const firstAnchor = outline.firstWaiting();
  if (part.isOmitted) {
    part.start = 0;
    writer.addInnerAnchors(element);
  } else {
    output.locate(part);
    [output.lineMark, output.singleLine, writer.part, writer.cardHref] = [
      `${"#".repeat(part.level)} `,
      "heading",
      part,
      undefined,
    ];
    linked(cardHref, element, writer, () => writeCaption(element, writer));
    [output.lineMark, output.singleLine, writer.part] = ["", undefined, undefined];
  }
  outline.addPart(part, firstAnchor, [permalinkIn(element), element.anchor]);
  output.gap(Gap.paragraph);
};

const definitionList: ElementRule = (element, writer) => {
  const outer = writer.terms;
  writer.terms = { parts: [], areDefined: false };
  paragraph(element, writer);
  writer.terms = outer;
};

/** Anchors before a list of one definition name that definition, and not the list. */
function isOnlyDefinition({ parent }: Element): boolean {
  return (
    parent !== undefined &&
    parent.children.length < 16 &&
    parent.elements.filter(({ name }) => name === "dd").length === 1
  );
}

const term: ElementRule = (element, writer) => {
  const { output, outline, terms, part: outer } = writer;
  const firstAnchor = isOnlyDefinition(element)
    ? outline.firstWaiting()
    : outline.anchorCount - (element.anchor ? 1 : 0);
  const part: Part = { title: "", level: DEFINITION_LEVEL, start: -1 };
  writer.startBlock();
  output.locate(part);
  writer.part = part;
  writeCaption(element, writer);
  writer.part = outer;
  output.gap(Gap.paragraph);
  if (terms.areDefined) [terms.parts, terms.areDefined] = [[], false];
  if (outline.anchorCount === firstAnchor || !element.text || element.holds & Holds.heading) return;
  part.title = caption(textOf(element));
  output.locateEnd(part);
  outline.addPart(part, firstAnchor, [permalinkIn(element), element.anchor]);
  // Terms in a row share what follows them.
  if (terms.parts.length < 100) terms.parts.push(part);
};

const definition: ElementRule = (element, writer) => {
  paragraph(element, writer);
  writer.terms.areDefined = true;
  for (const part of writer.terms.parts) writer.output.locateEnd(part);
};

function numberIn(element: Element, attribute: string): number | undefined {
  const number = Number.parseInt(element.attribute(attribute) ?? "", 10);
  return Number.isSafeInteger(number) ? number : undefined;
}

const list: ElementRule = (element, writer) => {
  const outer = writer.numbering;
  const isReversed = element.attribute("reversed") !== undefined;
  const first =
    numberIn(element, "start") ?? (isReversed ? element.elements.filter(({ name }) => name === "li").length : 1);
  writer.numbering = element.name === "ol" ? { next: first, step: isReversed ? -1 : 1 } : undefined;
  const isNested = element.parent?.name === "li" || element.parent?.name === "span";
  writer.startBlock();
  if (isNested && writer.output.length !== writer.itemStart) writer.output.pendingGap = Gap.line;
  writer.writeChildren(element);
  writer.output.gap(Gap.paragraph);
  writer.numbering = outer;
};

const listItem: ElementRule = (element, writer) => {
  const { output, numbering } = writer;
  if (numbering) numbering.next = numberIn(element, "value") ?? numbering.next;
  const bullet = numbering ? `${numbering.next}. ` : "- ";
  if (numbering) numbering.next += numbering.step;
  const hasMargin = !output.singleLine && output.depth < MAX_MARGINS && BULLET.test(bullet);
  output.gap(Gap.line);
  const gapBefore = output.pendingGap;
  if (hasMargin) output.startMargin(bullet, " ".repeat(bullet.length));
  else if (numbering && element.text) {
    output.writeText(bullet.trimEnd());
    output.gap(Gap.space);
  }
  const start = output.length;
  writer.itemStart = start;
  writer.writeChildren(element);
  if (hasMargin) output.endMargin();
  else output.gap(Gap.line);
  writer.itemStart = -1;
  // Items follow one another without a blank line.
  output.pendingGap = output.length === start ? gapBefore : Gap.line;
};

const quotation: ElementRule = (element, writer) => {
  const { output } = writer;
  const hasMargin = !output.singleLine && output.depth < MAX_MARGINS;
  if (hasMargin) output.startMargin("> ", "> ");
  paragraph(element, writer);
  if (hasMargin) output.endMargin();
};

const preformatted: ElementRule = (element, writer) => {
  const { output } = writer;
  const code = codeOf(element);
  writer.addInnerAnchors(element);
  writer.startBlock();
  if (output.singleLine) {
    for (const [line] of code.matchAll(/\S.*/g)) {
      output.write(codeSpan(line));
      output.gap(Gap.line);
    }
  } else if (code) output.writeBare(codeBlock(code, languageOf(element)));
  output.gap(Gap.paragraph);
};

const table: ElementRule = (element, writer) => {
  writer.startBlock();
  writeTable(element, writer);
  writer.output.gap(Gap.paragraph);
};

export const BLOCK_RULES: Record<string, ElementRule> = {
  "h1 h2 h3 h4 h5 h6": heading,
  dl: definitionList,
  dt: term,
  dd: definition,
  "ul ol menu": list,
  li: listItem,
  blockquote: quotation,
  pre: preformatted,
  table,
};
