// Text that a page carries as JSON, for a script to show or for search engines.

import { type Element, textOf } from "../../markup/element.ts";
import { parsePage } from "./parse.ts";
import { tidy } from "./tidy.ts";

/** A page with more text of its own is taken to show what it has to say. */
const THIN_PAGE = 1000;
const MIN_BODY_LENGTH = 600;
const MIN_PASSAGE_LENGTH = 120;
const SAMPLE_LENGTH = 60;
const HAS_MARKUP = /<(?:p|div|h\d|li|br)[\s/>]/;
/** Keys under which sites keep what is no part of the page. */
const ASIDE =
  /i18n|translation|messages|locale|dictionary|consent|cookie|legal|terms|disclaimer|footer|related|review/i;

function isProse(text: string): boolean {
  const sample = text.slice(0, 2000).replace(/<[^<>]*>/g, " ");
  return (
    (sample.match(/[\p{L} ,.。]/gu)?.length ?? 0) > sample.length * 0.85 && /\p{L}(?:[.!?](?:\s|$)|。)/u.test(sample)
  );
}

function passagesIn(json: string): string[] {
  const passages: string[] = [];
  const pending: unknown[] = [];
  try {
    pending.push(JSON.parse(json));
  } catch {
    return passages;
  }
  while (pending.length) {
    const value = pending.pop();
    if (typeof value === "string" && value.length >= MIN_PASSAGE_LENGTH && isProse(value)) passages.push(value);
    if (typeof value !== "object" || !value) continue;
    for (const [key, inner] of Object.entries(value)) if (!ASIDE.test(key)) pending.push(inner);
  }
  return passages;
}

function treeOf(passage: string, url: string): Element {
  const html = HAS_MARKUP.test(passage) ? passage : Bun.escapeHTML(passage).replace(/^/gm, "<p>");
  const { body } = parsePage(html, url, {});
  tidy(body);
  return body;
}

/** For a thin page: the body that only its data holds or, where that is in many pieces, word that there is one. */
export function embeddedBody(region: Element, data: string[], url: string): Element | "scattered" | undefined {
  if (region.text > THIN_PAGE) return undefined;
  const shown = textOf(region);
  const passages = [...new Set(data.flatMap(passagesIn))].sort((a, b) => b.length - a.length);
  const least = Math.max(MIN_BODY_LENGTH, region.text * 2);
  const longest = passages[0]?.length >= least ? treeOf(passages[0], url) : undefined;
  if (longest && longest.text >= least) return longest;
  const unseen = passages.filter((passage) => !shown.includes(passage.slice(0, SAMPLE_LENGTH)));
  return unseen.reduce((sum, { length }) => sum + length, 0) >= least * 2 ? "scattered" : undefined;
}
