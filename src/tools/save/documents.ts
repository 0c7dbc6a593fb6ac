// The text of a copy's files: its pages, and the two lists of https://llmstxt.org/.

import { posix } from "node:path";
import { safeJson, safeLine, safeText } from "../../base/safe-text.ts";
import { escapeText, link, linkTarget } from "../../content/markdown/syntax.ts";
import type { StoredPage } from "../../store/pages/rows.ts";
import { withoutAnchor } from "../../urls/names.ts";
import type { SavedFile } from "./folder.ts";

/** JSON's strings are YAML's too, but for the characters that YAML takes for line breaks or forbids. */
function quoted(text: string): string {
  return safeJson(JSON.stringify(safeLine(text).replace(/[\u2028\u2029\ufeff\ufffe\uffff]/g, " ")));
}

function oneLine(title: string): string {
  return escapeText(safeLine(title));
}

/** Without a character that would begin a query or a scheme, a path needs no escapes. */
function relativeLink(from: string, to: string, fragment: string): string {
  return linkTarget((from === to && fragment ? "" : posix.relative(posix.dirname(from), to)) + fragment);
}

function withLocalLinks(
  { content, links }: StoredPage,
  path: string,
  pathOf: (url: string) => string | undefined,
): string {
  let [text, done] = ["", 0];
  for (const { url, isImage, start, end } of links.toSorted((a, b) => a.start - b.start)) {
    // A file has ordinary anchors where Docsify has `?id=`.
    const local = pathOf(withoutAnchor(url)) ? url : url.replace(/(#\/[^?#]*)\?id=/, "$1#");
    const address = withoutAnchor(local);
    const target = isImage || start < done ? undefined : pathOf(address);
    if (!target) continue;
    text +=
      content.slice(done, start) +
      relativeLink(path, target, local.slice(address.length).replace(/^#!?\/?(?=#|$)/, ""));
    done = end;
  }
  return text + content.slice(done);
}

function headed(title: string, content: string): string {
  const heading = title && !content.startsWith(`# ${title}\n`) ? `# ${oneLine(title)}\n\n` : "";
  return `${heading}${safeText(content).trimEnd()}\n`;
}

export function pageDocument(page: StoredPage, path: string, pathOf: (url: string) => string | undefined): string {
  const url = page.url.endsWith(":") ? quoted(page.url) : page.url;
  return `---\nurl: ${url}\ntitle: ${quoted(page.title)}\n---\n\n${headed(page.title, withLocalLinks(page, path, pathOf))}`;
}

/** Its links stay absolute, since the text no longer stands in its own file. */
export function fullTextEntry(page: StoredPage): string {
  return pageDocument(page, "", () => undefined);
}

/** The folders that all paths share. */
function commonDepth(paths: string[][]): number {
  let depth = 0;
  while (paths.length > 0 && paths.every((path) => depth < path.length - 1 && path[depth] === paths[0][depth])) depth++;
  return depth;
}

/** A section for each folder at the top, with the pages that stand in no folder first. */
export function indexDocument(files: SavedFile[], { title, url }: { title: string; url: string }): string {
  const depth = commonDepth(files.map(({ path }) => path.split("/")));
  const order = ({ path }: SavedFile): string => path.replace(/(?:index)?\.md$/, "");
  const sorted = files.toSorted((a, b) => order(a).localeCompare(order(b), "en", { numeric: true }));
  const sections = Map.groupBy(sorted, ({ path }) => path.split("/").slice(depth, -1)[0] ?? "");
  const lists = [...sections]
    .sort(([a], [b]) => Number(a !== "") - Number(b !== ""))
    .map(
      ([folder, pages]) =>
        `## ${folder || "Pages"}\n\n${pages.map(({ path, page }) => `- ${link(oneLine(page?.title || path), path)}\n`).join("")}`,
    );
  return [`# ${oneLine(title)}\n`, `> A copy of ${url} as Markdown, one file a page.\n`, ...lists].join("\n");
}
