// Finds the headings, anchors and links in Markdown that a site serves, which is given as it is.

import { collectNowAndThen } from "../base/memory.ts";
import { MAX_PARTS } from "./limits.ts";
import { sectionEnds } from "./markdown/outline.ts";
import { Addresses } from "./markup/addresses.ts";
import type { ContentLink, Heading, PageSection, Structured } from "./types.ts";

export const FRONT_MATTER = /^---\r?\n.*?\n---/s;
export const FENCED_CODE = /^[ \t>]*(`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t>]*\1|(?!.))/gms;
export const CODE_SPAN = /`[^`\n]+`/g;
const HEADING = /^ {0,3}(#{1,6})[ \t](.*)|^(?![-*+>|] )(\S.*)\r?\n(?:(={3,})|-{3,})[ \t]*$/gm;
const OWN_ANCHOR = /\{(?:\/\* ?)?#([^\s{}*]+) ?(?:\*\/)?\}$/;
const TARGET = String.raw`\(\s*(?:<(?<angled>[^<>\n]+)>|(?<bare>(?:[^\s()[\]]|\([^\s()[\]]*\))+))(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)`;
const LINK = new RegExp(String.raw`(?<!\\)!?\[(?<label>(?:[^[\]]|\[[^[\]]*\]){0,1000})\]${TARGET}`, "dg");
const DEFINITION = /^ {0,3}\[(?!\^)(?<label>[^[\]\n]+)\]:[ \t]*<?(?<bare>[^\s<>]+)>?(?:[ \t]+["'(].*)?$/dgm;
const TAG_LINK =
  /<a\s(?:[^<>]{0,500}\s)?href=["'](?<bare>[^"'\s<>]+)["'][^<>]{0,500}>(?<label>(?:(?!<a\s).){0,1000}?)<\/a>/dgis;
const TAG_IMAGE = /<img\s(?:[^<>]{0,500}\s)?src=["'](?<bare>[^"'\s<>]+)["'][^<>]{0,500}>(?<label>)/dgi;
const TAG_ANCHOR =
  /<(?:a|span|div|h[1-6])\s(?:[^<>]{0,500}\s)?(?:id|name)=["']([^"'<>]+)["'][^<>]{0,500}>(?:<\/\w+>)?\s*/gi;

/** Keeps every offset, and shows nothing that looks like markup. */
function blanked(text: string): string {
  return text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));
}

function withoutMarkup(text: string): string {
  return text
    .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
    .replace(/[*`\\]|<[^<>]*>/g, "")
    .trim();
}

/** As GitHub makes them, and most generators after it. */
export function slugOf(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}_ -]/gu, "")
    .replaceAll(" ", "-");
}

/** Numbers a name from its second use on. */
export function uniqueNamer(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    const repeats = uses.get(name) ?? 0;
    uses.set(name, repeats + 1);
    return repeats ? `${name}-${repeats}` : name;
  };
}

function headingsOf(prose: string): Heading[] {
  const unique = uniqueNamer();
  return Array.from(
    prose.matchAll(HEADING).take(MAX_PARTS),
    ({ 1: signs, 2: marked, 3: underlined, 4: isFirstLevel, index }) => {
      collectNowAndThen();
      const line = (marked ?? underlined).slice(0, 1000).trim().replace(/ #+$/, "");
      const title = withoutMarkup(line.replace(OWN_ANCHOR, ""));
      const slug = OWN_ANCHOR.exec(line)?.[1] ?? slugOf(title);
      return {
        title,
        level: signs?.length ?? (isFirstLevel ? 1 : 2),
        start: index,
        anchor: unique(slug),
      };
    },
  );
}

function linksOf(content: string, prose: string, addresses: Addresses): ContentLink[] {
  const links: ContentLink[] = [];
  const addFrom = (text: string, offset: number, pattern: RegExp): void => {
    for (const { 0: whole, index, indices } of text.matchAll(pattern)) {
      if (links.length >= MAX_PARTS) return;
      collectNowAndThen();
      const { label, angled, bare } = indices?.groups ?? {};
      const [start, end] = (angled ?? bare).map((place) => place + offset);
      const url = addresses.resolve(content.slice(start, end));
      const written = content.slice(offset + label[0], offset + label[1]);
      const from = offset + index;
      if (url)
        links.push({
          url,
          label: withoutMarkup(written),
          isImage: whole[0] === "!" || pattern === TAG_IMAGE,
          from,
          to: from + whole.length,
          start,
          end,
        });
      if (written.includes("![")) addFrom(text.slice(...label), offset + label[0], LINK);
    }
  };
  const text = prose.replace(CODE_SPAN, blanked);
  for (const pattern of [LINK, DEFINITION, TAG_LINK, TAG_IMAGE]) addFrom(text, 0, pattern);
  return links.sort((a, b) => a.from - b.from);
}

/** An anchor in or just before a heading names that heading's section, and any other the rest of its own. */
function* taggedSections(prose: string, headed: PageSection[]): Generator<[string, PageSection]> {
  let [next, headingEnd] = [0, 0];
  for (const { 0: tag, 1: name, index } of prose.replace(CODE_SPAN, blanked).matchAll(TAG_ANCHOR).take(MAX_PARTS)) {
    for (; next < headed.length && headed[next].start <= index + tag.length; next++) {
      headingEnd = prose.indexOf("\n", headed[next].start);
    }
    const own = headed[next - 1] ?? { title: "", end: headed[0]?.start ?? prose.length };
    yield [name, index < headingEnd ? own : { ...own, start: index }];
  }
}

/** Past `MAX_PARTS` of a kind, the rest are only text. */
export function structureOf(content: string, url: string, wantsLinks: boolean): Structured {
  const prose = content.replace(FRONT_MATTER, blanked).replace(FENCED_CODE, blanked);
  const headings = headingsOf(prose).filter(({ title }) => title);
  const sections = new Map<string, PageSection>();
  const headed = sectionEnds(headings, content).map((end, index) => {
    const { title, start, anchor = "" } = headings[index];
    sections.set(anchor, { title, start, end });
    return { title, start, end };
  });
  for (const [name, section] of taggedSections(prose, headed)) sections.getOrInsert(name, section);
  return { content, headings, sections, links: wantsLinks ? linksOf(content, prose, new Addresses(url)) : [] };
}
