// Finds the headings, anchors and links in Markdown that a site serves, which is given as it is.

import { Addresses } from "../markup/addresses.ts";
import { sectionEnds } from "./markdown/outline.ts";
import type { ContentLink, Heading, Section, Structured } from "./types.ts";

const FRONT_MATTER = /^---\r?\n.*?\n---/s;
const FENCED_CODE = /^[ \t>]*(`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t>]*\1|(?!.))/gms;
const CODE_SPAN = /`[^`\n]+`/g;
const HEADING = /^ {0,3}(#{1,6})[ \t](.*)|^(?![-*+>|] )(\S.*)\r?\n(?:(={3,})|-{3,})[ \t]*$/gm;
const OWN_ANCHOR = /\{(?:\/\* ?)?#([^\s{}*]+) ?(?:\*\/)?\}$/;
const TARGET = String.raw`\(\s*(?:<(?<angled>[^<>\n]+)>|(?<bare>(?:[^\s()[\]]|\([^\s()[\]]*\))+))(?:\s+(?:"[^"\n]*"|'[^'\n]*'))?\s*\)`;
const LINK = new RegExp(String.raw`(?<!\\)!?\[(?<label>(?:[^[\]]|\[[^[\]]*\]){0,1000})\]${TARGET}`, "dg");
const DEFINITION = /^ {0,3}\[(?!\^)(?<label>[^[\]\n]+)\]:[ \t]*<?(?<bare>[^\s<>]+)>?(?:[ \t]+["'(].*)?$/dgm;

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
function slugOf(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}_ -]/gu, "")
    .replaceAll(" ", "-");
}

function headingsOf(prose: string): Heading[] {
  const uses = new Map<string, number>();
  return Array.from(prose.matchAll(HEADING), ({ 1: signs, 2: marked, 3: underlined, 4: isFirstLevel, index }) => {
    const line = (marked ?? underlined).slice(0, 1000).trim().replace(/ #+$/, "");
    const title = withoutMarkup(line.replace(OWN_ANCHOR, ""));
    const slug = OWN_ANCHOR.exec(line)?.[1] ?? slugOf(title);
    const repeats = uses.get(slug) ?? 0;
    uses.set(slug, repeats + 1);
    return {
      title,
      level: signs?.length ?? (isFirstLevel ? 1 : 2),
      start: index,
      anchor: repeats ? `${slug}-${repeats}` : slug,
    };
  });
}

function linksOf(content: string, prose: string, addresses: Addresses): ContentLink[] {
  const links: ContentLink[] = [];
  const addFrom = (text: string, offset: number, pattern: RegExp): void => {
    for (const { 0: whole, index, indices } of text.matchAll(pattern)) {
      const { label, angled, bare } = indices?.groups ?? {};
      const [start, end] = (angled ?? bare).map((place) => place + offset);
      const url = addresses.resolve(content.slice(start, end));
      const written = content.slice(offset + label[0], offset + label[1]);
      const from = offset + index;
      if (url)
        links.push({
          url,
          label: withoutMarkup(written),
          isImage: whole[0] === "!",
          from,
          to: from + whole.length,
          start,
          end,
        });
      if (written.includes("![")) addFrom(text.slice(...label), offset + label[0], LINK);
    }
  };
  const text = prose.replace(CODE_SPAN, blanked);
  addFrom(text, 0, LINK);
  addFrom(text, 0, DEFINITION);
  return links.sort((a, b) => a.from - b.from);
}

export function structureOf(content: string, url: string, wantsLinks: boolean): Structured {
  const prose = content.replace(FRONT_MATTER, blanked).replace(FENCED_CODE, blanked);
  const headings = headingsOf(prose).filter(({ title }) => title);
  const sections = new Map<string, Section>();
  sectionEnds(headings, content).forEach((end, index) => {
    const { title, start, anchor = "" } = headings[index];
    sections.set(anchor, { title, start, end });
  });
  return { content, headings, sections, links: wantsLinks ? linksOf(content, prose, new Addresses(url)) : [] };
}
