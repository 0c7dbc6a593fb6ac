// Text that a page shows through an icon or a script.

import { type Element, Holds, measure, textOf } from "../../markup/element.ts";
import { Style } from "./class-names.ts";

const TICK = /(?:^|[\s_#-])(?:check|checkmark|tick|yes|done)(?:[\s_-]|$)/i;
const CROSS = /(?:^|[\s_#-])(?:times|xmark|cross|close|(?<=icon-|lucide-|bi-)(?:x|no))(?:[\s_-]|$)/i;

function meaningOfIcon(element: Element): string | undefined {
  const isCaption = element.name === "title" || element.styles & Style.forScreenReaders;
  const label = isCaption ? textOf(element) : (element.attribute("aria-label") ?? element.attribute("title"));
  if (label) return label;
  for (const child of element.children) {
    const inner = typeof child === "string" ? undefined : meaningOfIcon(child);
    if (inner) return inner;
  }
  const names = element.styles & Style.iconFont ? textOf(element) : element.classes;
  return TICK.test(names) ? "✓" : CROSS.test(names) ? "✗" : undefined;
}

/** A cell with only an icon says yes or no, and must not read as empty. */
export function describeIconCell(cell: Element): void {
  if (cell.ownText || cell.text > 100 || cell.holds & (Holds.table | Holds.field)) return;
  measure(cell);
  const meaning = cell.text || cell.holds & Holds.image ? undefined : meaningOfIcon(cell);
  if (meaning) cell.append(meaning);
}

/** Cloudflare masks whatever looks like a mail address: hex digits, each byte XORed with the first. */
export function unmaskAddress(element: Element): void {
  element.href = undefined;
  const [key, ...bytes] = Buffer.from(element.attribute("data-cfemail") ?? "", "hex");
  if (!bytes.length) return;
  element.takeChildren();
  element.append(Buffer.from(bytes.map((byte) => byte ^ key)).toString());
}
