import type { Element, Node } from "../markup/element.ts";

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
