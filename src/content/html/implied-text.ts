// Writes out the text that a page shows through a form field, an icon, a style sheet or a script.

import { Element, Holds, measure, textOf } from "../markup/element.ts";
import { Style } from "./class-names.ts";

/** A longer list is of countries, years or the like. */
const MAX_OPTIONS = 30;
const MAX_OPTIONS_LENGTH = 1500;
/** A list with such a name changes how the page is shown, or leads to another. */
const CONTROL_NAME =
  /sort|order_?by|filter|lang|locale|currenc|countr|version|theme|nav|jump|search|page|limit|q(?:uanti)?ty/i;
const ADDRESS = /^(?:https?:|[/?#])/;

function offeredOptions(select: Element): string[] {
  if (select.text > MAX_OPTIONS_LENGTH || !select.within(({ name }) => name === "form" || name === "td")) return [];
  if (CONTROL_NAME.test(`${select.attribute("name")} ${select.anchor} ${select.attribute("aria-label")}`)) return [];
  const options = select.findAll(({ name }) => name === "option");
  if (options.length > MAX_OPTIONS || options.some((option) => ADDRESS.test(option.attribute("value") ?? "")))
    return [];
  // An option without a value only asks for a choice.
  return options.filter((option) => option.text && option.attribute("value") !== "").map(textOf);
}

/** What a field has to say: the sizes or plans on offer, or a command or key that is there to be copied. */
export function showField(field: Element): void {
  const { name } = field;
  const isForCopying = name !== "select" && field.attribute("readonly") !== undefined;
  if (name === "textarea") {
    if (isForCopying && field.text) field.rename("pre");
    return;
  }
  const isText = isForCopying && /^(?:text)?$/.test(field.attribute("type") ?? "");
  const value = isText ? field.attribute("value") : undefined;
  // An address in such a field is the page's own, for sharing.
  const text = name === "select" ? offeredOptions(field).join(" / ") : value && !ADDRESS.test(value) && value;
  if (!text) return;
  field.rename(name === "select" ? "span" : "code");
  field.takeChildren();
  field.append(name === "select" ? ` ${text} ` : text);
}

const TICK = /(?:^|[\s_#-])(?:check|checkmark|tick|yes|done|(?<=icon-)ok)(?:[\s_-]|$)/i;
const CROSS = /(?:^|[\s_#-])(?:times|xmark|cross|close|(?<=icon-|lucide-|bi-)(?:x|no|remove))(?:[\s_-]|$)/i;
const DASH = /(?:^|[\s_#-])(?:minus|dash)(?:[\s_-]|$)/i;
const SIGNS = [
  [TICK, "✓"],
  [CROSS, "✗"],
  [DASH, "–"],
] as const;

function namesOfIcon(icon: Element): string {
  return ["class", "data-icon", "href", "xlink:href"].map((name) => icon.attribute(name) ?? "").join(" ");
}

function meaningOfIcon(element: Element): string | undefined {
  if (element.name === "input") {
    if (element.attribute("type") !== "checkbox") return undefined;
    if (element.attribute("checked") !== undefined) return "✓";
    // An empty box that can be ticked is a control, and says nothing.
    return element.attribute("disabled") === undefined ? undefined : "✗";
  }
  const isCaption = element.name === "title" || element.styles & Style.forScreenReaders;
  const label = isCaption ? textOf(element) : (element.attribute("aria-label") ?? element.attribute("title"));
  if (label) return label;
  for (const child of element.children) {
    const inner = typeof child === "string" ? undefined : meaningOfIcon(child);
    if (inner) return inner;
  }
  const names = element.styles & Style.iconFont ? textOf(element) : namesOfIcon(element);
  return SIGNS.find(([pattern]) => pattern.test(names))?.[1];
}

/** A cell with only an icon says yes or no, and must not read as empty. */
export function describeIconCell(cell: Element): void {
  if (cell.ownText || cell.text > 100 || cell.holds & Holds.table) return;
  measure(cell);
  const meaning = cell.text || cell.holds & Holds.image ? undefined : meaningOfIcon(cell);
  if (meaning) cell.append(meaning);
}

/** Hex digits, each byte XORed with the first. */
function unmasked(digits = ""): string {
  const bytes = Buffer.from(digits, "hex");
  return new TextDecoder().decode(bytes.subarray(1).map((byte) => byte ^ bytes[0]));
}

/** Cloudflare masks whatever looks like a mail address, in text and in links. */
export function unmaskAddress(element: Element): void {
  const target = unmasked(element.href?.split("#")[1]);
  element.href = target ? `mailto:${target}` : undefined;
  const text = unmasked(element.attribute("data-cfemail"));
  if (!text) return;
  element.takeChildren();
  element.append(text);
}

/** Puts the reading that stands above some words in brackets after them, all in one, so that the words stay whole. */
export function bracketReading(ruby: Element): void {
  const notes = ruby.findAll(({ name }) => name === "rt");
  const readings = notes.map(textOf).filter(Boolean);
  for (const note of notes) note.isDropped = true;
  // Syllables in Latin letters are written apart, and kana are not.
  if (readings.length) ruby.append(`(${readings.join(/[a-z]/i.test(readings[0]) ? " " : "")})`);
}

export function signOfChange({ styles }: Element): string | undefined {
  if (!(styles & Style.line)) return undefined;
  return styles & Style.addedLine ? "+" : styles & Style.removedLine ? "-" : undefined;
}

/** Without their signs, the old and the new lines of a change would read as one program. */
export function markChangedLines(code: Element): void {
  for (const line of code.elements) {
    const sign = signOfChange(line) ?? " ";
    const start = line.elements.find(({ isBlock, text }) => isBlock && text) ?? line;
    const isBlank = sign === " " && !line.text;
    if (line.styles & Style.line && !isBlank && !textOf(line).startsWith(sign)) start.prepend(Element.of("span", sign));
  }
}
