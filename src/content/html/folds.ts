// Text that a click unfolds, such as the answer to a question, is part of the page although it is hidden.

import { type Element, Holds, textOf } from "../markup/element.ts";
import { Style, Topic } from "./class-names.ts";

const MAX_LABEL_LENGTH = 200;
const QUESTION = /[?？]\W{0,3}$/;
const FOLD_NAME = /accordion|collaps|faq|disclosure|expand|toggle/i;
/** Such a label says nothing of the text. */
const UNFOLD_LABEL = /^(?:read|show|see|view|expand|collapse|toggle|close|open)\b[^?]{0,12}$/i;
/** What is hidden after such a question is the thanks for an answer. */
const ASKS_FEEDBACK = /^(?:was|is|did you find) this\b.{0,20}\b(?:helpful|useful)\?/i;
const NO_TEXT_FOLD = Topic.navigation | Topic.overlay | Topic.consent | Topic.sharing | Topic.subscription;

function isButton({ name }: Element): boolean {
  return name === "button";
}

function hasButton(element: Element): boolean {
  return (element.holds & Holds.button) !== 0 && (isButton(element) || element.find(isButton) !== undefined);
}

function opensFold(element: Element): boolean {
  if (element.attribute("aria-expanded") !== undefined)
    return /^(?:false)?$/.test(element.attribute("aria-haspopup") ?? "");
  return (element.attribute("data-toggle") ?? element.attribute("data-bs-toggle")) === "collapse";
}

/** Menus, dialogs and forms open with a click too. */
function isText({ text, linkText, holds, topics, role }: Element): boolean {
  const isPopup = topics & NO_TEXT_FOLD || /^(?:menu|dialog|listbox|tooltip)$/.test(role ?? "");
  return linkText < text / 2 && !(holds & Holds.field) && !isPopup;
}

function isLabel(label: Element, fold: Element, isHidden: boolean): boolean {
  if (label.text > MAX_LABEL_LENGTH || label.topics & NO_TEXT_FOLD) return false;
  // A `details` element has a label of its own.
  if (fold.name === "details" || (fold.parent?.name === "details" && !label.isInside(fold.parent))) return false;
  // Where the markup does not hide the text, only a control shows that it folds.
  if (!isHidden && label.name !== "summary" && !hasButton(label)) return false;
  const text = textOf(label);
  if (!/\p{L}/u.test(text) || ASKS_FEEDBACK.test(text)) return false;
  if (QUESTION.test(text)) return true;
  const control = opensFold(label) ? label : label.find(opensFold);
  if (control && (isHidden || control.attribute("aria-controls") === (fold.anchor ?? ""))) return true;
  return FOLD_NAME.test(`${label.classes} ${fold.classes} ${fold.parent?.classes}`);
}

/**
 * Whether `element` is text that unfolds under `label`, the last element with text before it. If so, the label is marked
 * as a lead, and its button becomes text.
 */
export function unfolds(element: Element, label: Element | undefined, isHidden: boolean): boolean {
  if (!label || !element.isBlock || !isText(element) || !isLabel(label, element, isHidden)) return false;
  if (UNFOLD_LABEL.test(textOf(label))) return true;
  label.styles |= Style.lead;
  if (QUESTION.test(textOf(label)))
    (label.name === "summary" ? (label.parent ?? element) : element).styles |= Style.answer;
  for (const button of label.findAll(isButton)) button.rename("span");
  if (isButton(label)) label.rename("div");
  return true;
}
