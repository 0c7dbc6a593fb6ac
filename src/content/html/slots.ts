// Moves content into the slots where a browser would show it.

import { type Element, measure, type Node } from "../markup/element.ts";
import { MAX_DEPTH } from "../markup/tag.ts";

/** Moves what an element holds into the slots of its shadow root, where a browser shows it. */
export function fillShadowRoot(host: Element): void {
  const [root] = host.elements;
  if (root?.name !== "template" || root.attribute("shadowrootmode") === undefined) return;
  const slotOf = (node: Node): string => (typeof node === "string" ? "" : (node.attribute("slot") ?? ""));
  const waiting = Map.groupBy(
    host.takeChildren().filter((child) => child !== root),
    slotOf,
  );
  for (const slot of root.findAll(({ name }) => name === "slot")) {
    const name = slot.attribute("name") ?? "";
    const nodes = waiting.get(name);
    if (!nodes?.some((node) => typeof node !== "string" || node.trim())) continue;
    waiting.delete(name);
    slot.rename("span");
    slot.takeChildren();
    for (const node of nodes) slot.append(node);
  }
  for (const node of [root, ...[...waiting.values()].flat()]) host.append(node);
}

const MAX_FALLBACK_NODES = 20;

/** What shows while a part is loading lies between its slot and a closing comment. */
function removeFallback({ children }: Element, start: number): void {
  const length = children
    .slice(start, start + MAX_FALLBACK_NODES)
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
      if (slot.anchor?.includes("B:")) removeFallback(parent, index + 1);
      slot.rename("span");
      for (const child of part.takeChildren()) slot.append(child);
    }
    if (depth < MAX_DEPTH) fillSlots(slot, parts, depth + 1);
  });
}

/** React streams late parts of a page to its end, hidden, for a script to move into their slots. */
export function placeStreamedParts(body: Element): void {
  const isPart = (part: Element): unknown => part.anchor?.includes("S:") && part.attribute("hidden") !== undefined;
  const holders = [body, ...body.elements.filter(({ children }) => children.length > 0)];
  const parts = holders.flatMap(({ elements }) => elements.filter(isPart));
  if (!parts.length) return;
  fillSlots(body, new Map(parts.map((part) => [part.anchor, part])), 0);
  measure(body);
}
