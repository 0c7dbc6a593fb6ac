import { type Element, Holds } from "../markup/element.ts";

/** Moves each child that belongs to the item before it into that item, where it is indented. */
function nest(list: Element, isNested: (child: Element) => boolean): void {
  let item: Element | undefined;
  for (const child of list.takeChildren()) {
    if (typeof child !== "string" && item && isNested(child)) item.append(child);
    else list.append(child);
    if (typeof child !== "string" && child.name === "li") item = child;
  }
}

function isList({ name }: Element): boolean {
  return name === "ul" || name === "ol";
}

/** A table of contents made of terms defines nothing. */
function isListOfLinks({ name, text, linkText, holds }: Element): boolean {
  return name === "dl" && linkText > text * 0.9 && !(holds & (Holds.anchor | Holds.paragraph));
}

/** Mends lists that a browser shows as nested, although their markup says otherwise. */
export function mendList(list: Element): void {
  if (isListOfLinks(list)) {
    list.rename("ul");
    for (const child of list.elements)
      child.rename(child.name === "dt" ? "li" : child.name === "dd" ? "span" : child.name);
    nest(list, ({ name }) => name === "span");
  } else if (isList(list) && list.children.some((child) => typeof child !== "string" && isList(child)))
    nest(list, isList);
}
