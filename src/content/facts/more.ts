// Tells a page that shows only its first part, and loads the rest by a button, by scrolling or by itself.

import { nameSet, type Tag } from "../markup/tag.ts";
import { LOADING_LINE } from "./main-part.ts";

export const API_VIEWERS = nameSet("redoc rapi-doc elements-api");
/** Characters. In a longer text, what still loads is as a rule a widget. */
const MAX_INTRODUCTION = 3000;

/**
 * All of a button's label. "Read more" and a bare "Show more" as a rule unfold what the page has already, and
 * comments are no part of its main content.
 */
export const LOAD_MORE =
  /^(?!.*(?:comment|repl[yi]|review))\W*(?:load (?:\d+ )?(?:more|older|next)\b[\w ()]{0,25}|(?:show|view|see) (?:\d+ more\b[\w ]{0,20}|(?:more|older) (?:results|items|posts|articles|products|entries|stories))|(?:mehr|weitere(?: \S+)?) laden|charger plus|cargar más|carica altr[io]|carregar mais|meer laden|загрузить ещ[её]|加载更多|もっと読み込む)\W*$/i;

/** Whether a page's main text, as Markdown, has a paragraph that only says that something is loading. */
export function awaitsPart(markdown: string): boolean {
  const saysLoading = (text: string): boolean => LOADING_LINE.test(text) && !/^#|comment/i.test(text);
  return markdown.length <= MAX_INTRODUCTION && markdown.split("\n\n").some(saysLoading);
}

/** Whether a script loads more there: an API's description, or anything once the element is scrolled into sight. */
export function loadsMore(tag: Tag): boolean {
  if (API_VIEWERS.has(tag.name) || (tag.name === "div" && tag.attribute("id") === "swagger-ui")) return true;
  const trigger = tag.attribute("hx-trigger") ?? tag.attribute("data-hx-trigger");
  return (
    (trigger !== undefined && /revealed|intersect/.test(trigger)) || tag.attribute("data-infinite-scroll") !== undefined
  );
}
