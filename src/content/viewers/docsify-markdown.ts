// What Docsify adds to Markdown: links that are routes, included files, and its own anchors.

import { codeBlock, linkTarget } from "../markdown/syntax.ts";
import { structureOf, uniqueNamer } from "../served-markdown.ts";
import type { ContentLink, Structured } from "../types.ts";
import type { DocsifySite } from "./docsify-site.ts";
import { isAbsolute } from "./docsify-site.ts";

/** Marks Markdown whose headings are reached by `?id=`. https://www.rfc-editor.org/rfc/rfc7763#section-2 */
export const DOCSIFY_TYPE = "text/markdown; charset=utf-8; variant=Docsify";

const IGNORE_MARK = / ?(?:<!-- ?)?\{docsify-ignore(?:-all)?\}(?: ?-->)?/g;
const OWN_ID = / :id=([\w%-]+)/;
const PUNCTUATION = /[\u2000-\u206f\u2e00-\u2e7f\\'!"#$%&()*+,./:;<=>?@[\]^`{|}~]|\p{Extended_Pictographic}|\ufe0f/gu;
const NOT_TEXT = /\.(?:html?|mp[34]|ogg)(?:\?|$)|:type=(?:iframe|video|audio)/;

/** A link that stands for the text of another file. */
export interface Include extends Pick<ContentLink, "from" | "to"> {
  url: string;
  /** What follows the address, such as `':include :type=code'`. */
  options: string;
}

interface Edit extends Pick<ContentLink, "start" | "end"> {
  text: string;
}

export function edited(text: string, edits: Edit[]): string {
  let [result, done] = ["", 0];
  for (const { start, end, text: replacement } of edits.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    result += text.slice(done, start) + replacement;
    done = end;
  }
  return result + text.slice(done);
}

function linksIn(text: string, site: DocsifySite): (ContentLink & { href: string; options: string })[] {
  return structureOf(text, site.urlOf("/"), true).links.map((link) => ({
    ...link,
    href: text.slice(link.start, link.end),
    options: text.slice(link.end, link.to),
  }));
}

export function includesIn(text: string, site: DocsifySite, path: string): Include[] {
  if (!text.includes(":include")) return [];
  return linksIn(text, site)
    .filter(({ href, options }) => options.includes(":include") && !NOT_TEXT.test(href) && !NOT_TEXT.test(options))
    .map(({ from, to, href, options }) => ({ from, to, options, url: site.assetAt(href, path) }));
}

/** What takes the place of the link. */
export function included({ url, options }: Include, file: string): string {
  const fragment = /:fragment=([\w-]+)/.exec(options)?.[1];
  const part = fragment ? (file.split(new RegExp(`(?:###|///) *\\[${fragment}\\].*`))[1] ?? file) : file;
  const extension = /\.(\w+)$/.exec(new URL(url).pathname)?.[1] ?? "";
  const type = /:type=(\w+)/.exec(options)?.[1] ?? (/^(?:md|markdown)$/.test(extension) ? "markdown" : "code");
  return type === "markdown"
    ? part.replace(/^---\r?\n.*?\n---/s, "").trim()
    : `\n${codeBlock(part.replace(/^\s*\n/, "").trimEnd(), extension)}\n`;
}

/** The text of the page at `path` with each address in full, and the pages that it links to. */
export function withRoutes(
  text: string,
  site: DocsifySite,
  path: string,
): { text: string; links: { url: string; label: string }[] } {
  const links: { url: string; label: string }[] = [];
  const edits = linksIn(text, site).map(({ href, options, url, label, isImage, from, start, end }): Edit => {
    const isTag = text[from] === "<";
    const route = href.startsWith("#/")
      ? href.slice(1)
      : isTag || isImage || isAbsolute(href) || /:ignore|:include/.test(options)
        ? undefined
        : href;
    let target = !isTag && (isImage || options.includes(":include")) ? site.assetAt(href, path) : url;
    let page = target;
    if (route !== undefined) {
      const linked = /^[#?]/.test(route) ? path : site.pathOfLink(route, path);
      [page, target] = [site.urlOf(linked), site.urlOf(linked, /(?:#|[?&]id=)([^&#]+)/.exec(route)?.[1])];
    }
    if (!isImage && page.startsWith("http")) links.push({ url: page, label });
    return { start, end, text: linkTarget(target) };
  });
  return { text: edited(text, edits).replace(/^#.*/gm, (heading) => heading.replace(IGNORE_MARK, "")), links };
}

function slugOf(title: string): string {
  const words = title.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()).replace(PUNCTUATION, "");
  return words.replace(/\s/g, "-").replace(/^\d/, "_$&");
}

/** Gives each heading the anchor by which Docsify finds it. Version 4 joins repeated hyphens, and version 5 does not. */
export function withDocsifyAnchors(structure: Structured): Structured {
  const [sections, unique] = [new Map(structure.sections), uniqueNamer()];
  const headings = structure.headings.map((heading) => {
    const title = heading.title.replace(OWN_ID, "");
    const id = unique(slugOf(OWN_ID.exec(heading.title)?.[1] ?? title));
    const [anchor, section] = [`?id=${id.replace(/-+/g, "-")}`, structure.sections.get(heading.anchor ?? "")];
    if (section) for (const name of [anchor, `?id=${id}`, id]) sections.set(name, { ...section, title });
    return { ...heading, title, anchor };
  });
  return { ...structure, headings, sections };
}
