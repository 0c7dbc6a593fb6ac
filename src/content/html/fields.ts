// Text that a page shows in the fields of a form.

import { type Element, textOf } from "../markup/element.ts";

/** A longer list is of countries, years or the like. */
const MAX_OPTIONS = 30;
const MAX_OPTIONS_LENGTH = 1500;
/** A list by such a name changes how the page is shown, or leads to another. */
const STEERS =
  /sort|order_?by|filter|lang|locale|currenc|countr|version|theme|nav|jump|search|page|limit|q(?:uanti)?ty/i;
const ADDRESS = /^(?:https?:|[/?#])/;

function offeredOptions(select: Element): string[] {
  if (select.text > MAX_OPTIONS_LENGTH || !select.within(({ name }) => name === "form" || name === "td")) return [];
  if (STEERS.test(`${select.attribute("name")} ${select.anchor} ${select.attribute("aria-label")}`)) return [];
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
