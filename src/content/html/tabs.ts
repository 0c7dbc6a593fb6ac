// The panels of tabs are read one after another, so each gets its tab's label at its head.

import { Element, Holds, textOf } from "../markup/element.ts";
import { Style } from "./class-names.ts";

/** An element with more children is no group of tabs, and searching it for each of them would take long. */
const MAX_GROUP_CHILDREN = 200;

const MAX_LIST_LENGTH = 2000;

function isPanel({ role, styles, isBlock }: Element): boolean {
  return role === "tabpanel" || ((styles & Style.tabPanel) !== 0 && isBlock && role !== "tab");
}

function isList({ role, styles }: Element): boolean {
  return role === "tablist" || (styles & Style.tabList) !== 0;
}

function isRadio(element: Element): boolean {
  return element.name === "input" && element.attribute("type") === "radio";
}

/** Tabs that work without scripts start with a radio button, which may be in its label. */
function isRadioGroup({ children, holds }: Element): boolean {
  const first = typeof children[0] === "string" ? children[1] : children[0];
  if (!(holds & Holds.field) || typeof first !== "object") return false;
  return isRadio(first) || (first.name === "label" && first.elements.some(isRadio));
}

export function isTabPart(element: Element): boolean {
  return isPanel(element) || isList(element) || isRadioGroup(element);
}

function childrenOfGroup(group: Element | undefined): Element[] {
  return group && group.children.length <= MAX_GROUP_CHILDREN ? group.elements : [];
}

function panelsNear(list: Element): Element[] {
  for (let group = list.parent, level = 0; group && level < 3; group = group.parent, level++) {
    const siblings = childrenOfGroup(group);
    const panels = [siblings, ...siblings.map(childrenOfGroup)]
      .map((elements) => elements.filter((element) => isPanel(element) && element.parent !== list))
      .find(({ length }) => length);
    if (panels) return panels;
  }
  return [];
}

function statedLabel(element: Element): string | undefined {
  return element.attribute("title") ?? element.attribute("data-title") ?? element.attribute("aria-label");
}

/** A tab may show only an icon. */
function labelOf(tab: Element): string {
  const text = textOf(tab);
  return /[\p{L}\p{N}]/u.test(text) ? text : (statedLabel(tab) ?? tab.find(statedLabel)?.attribute("title") ?? text);
}

function putLabel(panel: Element, label: string): void {
  if (!panel.text || !label) return;
  const lead = Element.of("p", Element.of("b", label));
  lead.styles = Style.lead;
  panel.prepend(lead);
}

function isLabel({ name }: Element): boolean {
  return name === "label";
}

/** The panels stand among the buttons or after their box, by themselves or in a box of their own. */
function labelRadioPanels(group: Element): void {
  const parts = childrenOfGroup(group);
  const isBar = (part: Element): boolean => part.text <= MAX_LIST_LENGTH && (isLabel(part) || !!part.find(isLabel));
  const bars = parts.filter(isBar);
  const written = bars.flatMap((bar) => (isLabel(bar) ? bar : bar.findAll(isLabel)));
  const labels = written.length ? written : parts.filter((part) => isRadio(part) && statedLabel(part));
  const among = parts.filter((part) => part.text && !bars.includes(part));
  const siblings = among.length ? [] : childrenOfGroup(group.parent);
  const boxes = among.length ? among : siblings.slice(siblings.indexOf(group) + 1).filter(({ text }) => text);
  const panels = boxes.length === 1 ? childrenOfGroup(boxes[0]) : boxes;
  if (labels.length < 2 || labels.length !== panels.length || !panels.every(({ isBlock, text }) => isBlock && text))
    return;
  // What follows the choices of a form is not their panels.
  if (!among.length && !/tab/i.test(`${group.classes} ${group.role} ${group.parent?.classes}`) && !panels[0].codeText)
    return;
  labels.forEach((label, index) => {
    putLabel(panels[index], labelOf(label));
    label.isDropped = true;
  });
}

function tabsAndPanels(list: Element, panelsById: Map<string | undefined, Element[]>): [Element[], Element[]] {
  if (list.text > MAX_LIST_LENGTH) return [[], []];
  const marked = list.findAll(({ role }) => role === "tab");
  const tabs = marked.length ? marked : list.findAll(({ name }) => name === "a" || name === "button");
  const named = tabs.map((tab) => panelsById.get(tab.attribute("aria-controls") ?? tab.href?.slice(1) ?? "") ?? []);
  // Groups of tabs that switch together often repeat their ids.
  return [tabs, named.every(({ length }) => length === 1) ? named.flat() : panelsNear(list)];
}

export function labelPanels(parts: Element[]): void {
  const unlabelled = new Set(parts.filter(isPanel));
  const panelsById = Map.groupBy(unlabelled, ({ anchor }) => anchor);
  for (const group of parts.filter(isRadioGroup)) labelRadioPanels(group);
  for (const list of parts.filter(isList)) {
    const [tabs, panels] = tabsAndPanels(list, panelsById);
    // An accordion has its panels inside the list, each already under its label.
    if (!panels.length || panels.length !== tabs.length || panels[0].isInside(list)) continue;
    // Tabs that share one panel only filter it.
    const areFilters = panels.length > 1 && new Set(panels).size === 1;
    panels.forEach((panel, index) => {
      if (!areFilters) putLabel(panel, labelOf(tabs[index]));
      unlabelled.delete(panel);
    });
    list.isDropped = true;
  }
  for (const panel of unlabelled) putLabel(panel, panel.attribute("title") ?? panel.attribute("data-title") ?? "");
}
