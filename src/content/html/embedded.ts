// Text that a page carries as JSON, for a script to show or for search engines.

import { essence } from "../facts/title.ts";
import { type Element, textOf } from "../markup/element.ts";
import { type ParsedPage, parsePage } from "./parse.ts";
import { tidy } from "./tidy.ts";

/** A page with more text of its own is taken to show what it has to say, unless its data names a body. */
const THIN_PAGE = 1000;
const MIN_BODY_LENGTH = 600;
const MIN_PASSAGE_LENGTH = 120;
const SAMPLE_LENGTH = 40;
const HAS_MARKUP = /<(?:p|div|h\d|li|br)[\s/>]/;
const NAMES_BODY = /"articleBody"|"@type"\s*:\s*"Product/;
/** Keys under which sites keep what is no part of the page. */
const ASIDE =
  /i18n|translation|messages|locale|dictionary|consent|cookie|legal|terms|disclaimer|footer|related|review|itemList/i;

interface Passage {
  text: string;
  /** By schema.org, it is the text of an article or the description of a product. */
  isBody: boolean;
}

function isProse(text: string): boolean {
  const sample = text.slice(0, 2000).replace(/<[^<>]*>/g, " ");
  const plain = sample.match(/[\p{L} ,.。]/gu)?.length ?? 0;
  return plain > sample.length * 0.85 && /\p{L}(?:[.!?](?:\s|$)|。)/u.test(sample);
}

function passagesIn(json: string): Passage[] {
  const passages: Passage[] = [];
  const pending: unknown[] = [];
  try {
    pending.push(JSON.parse(json));
  } catch {
    return passages;
  }
  while (pending.length) {
    const parent = pending.pop();
    if (typeof parent !== "object" || !parent) continue;
    const isProduct = "@type" in parent && /^Product/.test(String(parent["@type"]));
    for (const [key, value] of Object.entries(parent)) {
      if (ASIDE.test(key)) continue;
      if (typeof value !== "string") pending.push(value);
      else if (value.length >= MIN_PASSAGE_LENGTH && isProse(value)) {
        passages.push({ text: value, isBody: key === "articleBody" || (isProduct && key === "description") });
      }
    }
  }
  return passages;
}

function jsonIn(script: string): string {
  return script.slice(script.search(/[[{]/), Math.max(script.lastIndexOf("}"), script.lastIndexOf("]")) + 1);
}

function treeOf({ text }: Passage, url: string): Element {
  const { body } = parsePage(
    HAS_MARKUP.test(text) ? text : text.replaceAll("<", "&lt;").replace(/^/gm, "<p>"),
    url,
    {},
  );
  tidy(body);
  return body;
}

/** Whether most of it is in `shown`, judged by a few samples. */
function isShown(passage: Element, shown: string): boolean {
  const words = essence(textOf(passage));
  const samples = [0.1, 0.3, 0.5, 0.7, 0.85].map((place) => words.slice(words.length * place).slice(0, SAMPLE_LENGTH));
  return samples.filter((sample) => shown.includes(sample)).length >= 2;
}

/** The body text that only the page's data holds, or "scattered" if the data has it in many small pieces. */
export function embeddedBody(
  region: Element,
  { data, state }: ParsedPage,
  url: string,
): Element | "scattered" | undefined {
  const isThin = region.text <= THIN_PAGE;
  const passages = (isThin ? [...data, ...state.map(jsonIn)] : data.filter((json) => NAMES_BODY.test(json)))
    .flatMap(passagesIn)
    .sort((a, b) => b.text.length - a.text.length);
  const least = Math.max(MIN_BODY_LENGTH, region.text * 2);
  const body = passages.find(({ text, isBody }) => isBody || (isThin && text.length >= least));
  if (!body && !(isThin && passages.length)) return undefined;
  const shown = essence(textOf(region));
  const tree = body && treeOf(body, url);
  if (tree && !isShown(tree, shown)) return tree;
  if (!isThin) return undefined;
  const unseen = new Set(
    passages.map(({ text }) => text).filter((text) => !shown.includes(essence(text.slice(0, SAMPLE_LENGTH)))),
  );
  return [...unseen].join("").length >= least * 2 ? "scattered" : undefined;
}
