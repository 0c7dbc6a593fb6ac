// React streams late parts of a page to its end, hidden, for a script to move into their slots.

import { type Element, measure } from "../markup/element.ts";
import { MAX_DEPTH } from "../markup/tree.ts";

const MAX_STAND_IN_NODES = 20;

/** What shows while a part is loading lies between its slot and a closing comment. */
function removeStandIn({ children }: Element, start: number): void {
  const length = children
    .slice(start, start + MAX_STAND_IN_NODES)
    .findIndex((node) => typeof node !== "string" && node.name === "#end");
  children.fill("", start, start + Math.max(length, 0));
}

function fillSlots(parent: Element, parts: Map<string | undefined, Element>, depth: number): void {
  parent.children.forEach((slot, index) => {
    if (typeof slot === "string" || parts.get(slot.anchor) === slot) return;
    const id = slot.name === "template" ? slot.anchor?.replace(/[BP]:/, "S:") : undefined;
    const part = parts.get(id);
    if (part) {
      parts.delete(id);
      if (slot.anchor?.includes("B:")) removeStandIn(parent, index + 1);
      slot.rename("span");
      for (const child of part.takeChildren()) slot.append(child);
    }
    if (depth < MAX_DEPTH) fillSlots(slot, parts, depth + 1);
  });
}

export function placeStreamedParts(body: Element): void {
  const outermost = body.elements.flatMap((child) => [child, ...child.elements]);
  const parts = outermost.filter((part) => part.anchor?.includes("S:") && part.attribute("hidden") !== undefined);
  if (!parts.length) return;
  fillSlots(body, new Map(parts.map((part) => [part.anchor, part])), 0);
  measure(body);
}
