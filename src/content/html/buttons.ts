// What the buttons of a page's main content say, such as "Add to basket" or "Sold out".

import { LOAD_MORE } from "../facts/more.ts";
import { caption } from "../facts/title.ts";
import { type Element, Holds, textOf } from "../markup/element.ts";
import { nameSet } from "../markup/tag.ts";
import { Topic } from "./class-names.ts";
import { isHidden } from "./unseen.ts";

const MARGINS = nameSet("nav footer aside dialog template");
const MAX_LABELS = 100;

function labelOf(element: Element): string | undefined {
  if (element.name === "input")
    return /^(?:submit|button)$/i.test(element.attribute("type") ?? "") ? element.attribute("value") : undefined;
  return element.name === "button" || element.role === "button" ? allText(element) : undefined;
}

/** The Markdown has dropped it, so `textOf` would give nothing. */
function allText({ children }: Element): string {
  return children.map((child) => (typeof child === "string" ? child : isHidden(child) ? "" : allText(child))).join("");
}

function gather(parent: Element, labels: Set<string>, isInMain: boolean): void {
  // Buttons are among what has been dropped.
  for (const element of parent.children) {
    if (typeof element === "string" || labels.size === MAX_LABELS || isHidden(element)) continue;
    const isMargin = MARGINS.has(element.name) || (element.name === "header" && !isInMain);
    if (isMargin || (element.topics | element.idTopics) & Topic.comments) continue;
    const label = labelOf(element);
    if (label === undefined) gather(element, labels, isInMain);
    else labels.add(caption(label));
  }
}

export function hasLoadMoreButton(body: Element): boolean {
  const isOffered = (button: Element): boolean =>
    LOAD_MORE.test(textOf(button)) && button.attribute("disabled") === undefined && !isHidden(button);
  return body.allOfKind(Holds.button).some((button) => button.text && isOffered(button));
}

/** A product's button often lies beside the text that was chosen, so all of the `main` round that text counts. */
export function buttonLabels(content: Element): string[] {
  const main = content.within(({ kind }) => kind & Holds.main);
  const labels = new Set<string>();
  gather(main ?? content, labels, main !== undefined || content.name !== "body");
  labels.delete("");
  return [...labels];
}
