// The text of a copy's files: its pages, and the two lists of https://llmstxt.org/.

import { safeJson, safeLine, safeText } from "../../base/safe-text.ts";
import { repeatsTitle } from "../../content/facts/title.ts";
import { escapeText, link } from "../../content/markdown/syntax.ts";
import type { StoredPage } from "../../store/pages/rows.ts";
import type { SavedFile } from "./folder.ts";

const FRONT_MATTER = /^---(\r?\n\w.*?\n)---(?=\r?\n|$)/s;

/** JSON's strings are YAML's too, but for the characters that YAML takes for line breaks or forbids. */
function quoted(text: string): string {
  return safeJson(JSON.stringify(safeLine(text).replace(/[\u2028\u2029\ufeff\ufffe\uffff]/g, " ")));
}

function oneLine(title: string): string {
  return escapeText(safeLine(title));
}

/** The title, unless the page's first heading says it already. */
export function addedTitle({ title, headings: [first] }: StoredPage): string {
  return first && !first.isUnwritten && repeatsTitle(first.title, title) ? "" : title;
}

/** Without `content` of its own, the page's links stay absolute. */
export function pageDocument(page: StoredPage, content = page.content): string {
  const url = page.url.endsWith(":") ? quoted(page.url) : page.url;
  const title = addedTitle(page);
  // After ours, a site's own front matter would read as a heading.
  const body = page.contentType.includes("markdown") ? content.replace(FRONT_MATTER, "```yaml$1```") : content;
  const heading = title && `# ${oneLine(title)}\n\n`;
  return `---\nurl: ${url}\ntitle: ${quoted(page.title)}\n---\n\n${heading}${safeText(body).trimEnd()}\n`;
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
