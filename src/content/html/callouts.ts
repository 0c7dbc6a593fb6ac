import { type Element, Holds } from "../markup/element.ts";
import { Style } from "./class-names.ts";

const MAX_TITLE_LENGTH = 100;
/** A longer "note" is the page itself, as on a site for notes. */
const MAX_CALLOUT_LENGTH = 5000;
const ALERT = /(?:^|\s)alert--?(?:info|note|tip|warning|danger|caution|success|secondary)(?:\s|$)/;

/** Makes a quotation of a note or a warning, so that a reader sees where it ends. Its title is no heading of the page. */
export function markCallout(element: Element): void {
  const { name, styles, role, classes, text } = element;
  if (!/^(?:div|aside|details)$/.test(name) || text > MAX_CALLOUT_LENGTH || element.holds & Holds.h1) return;
  if (!(styles & Style.callout || role === "note" || ALERT.test(classes))) return;
  const [first] = element.elements;
  if (first?.name === "blockquote" && first.text === text) return;
  element.rename("blockquote");
  if (!first || first.text > MAX_TITLE_LENGTH || first.text === text) return;
  if (
    !first.isHeading &&
    first.name !== "summary" &&
    !(first.styles & Style.calloutTitle) &&
    !/heading/i.test(first.classes)
  )
    return;
  first.rename("p");
  first.wrapChildren("b");
}
