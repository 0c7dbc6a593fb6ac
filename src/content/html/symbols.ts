// Text that a page shows through an icon or a script.

import { type Element, Holds, measure, textOf } from "../markup/element.ts";
import { Style } from "./class-names.ts";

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
    // A box that can be ticked is a control, and says nothing.
    if (element.attribute("type") !== "checkbox") return undefined;
    return element.attribute("checked") !== undefined
      ? "✓"
      : element.attribute("disabled") === undefined
        ? undefined
        : "✗";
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
