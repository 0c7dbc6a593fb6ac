import { escapeText, link } from "./markdown/syntax.ts";
import { Addresses } from "./markup/addresses.ts";
import type { FormatResult } from "./types.ts";

export interface Link {
  href: string;
  label: string;
}

const MAX_LABEL_LENGTH = 200;

/** Whether it leads to a place in the same page. "#/" and "#!" are the routes of single-page sites. */
function isWithinPage(url: string, page: string): boolean {
  return url.startsWith(page) && /^#(?![/!])/.test(url.slice(page.length));
}

/** A Markdown list of the links to other pages: each address once for each label that it has, in the order of the page. */
export function listLinks(links: Iterable<Link>, base: string): FormatResult {
  const addresses = new Addresses(base);
  const labelsByUrl = new Map<string, Set<string>>();
  for (const { href, label } of links) {
    const url = href.trim() ? addresses.resolve(href) : undefined;
    if (!url || isWithinPage(url, addresses.base)) continue;
    const labels = labelsByUrl.get(url) ?? new Set();
    const text = label.replace(/\s+/g, " ").trim().slice(0, MAX_LABEL_LENGTH).toWellFormed();
    labelsByUrl.set(url, text ? labels.add(text) : labels);
  }
  const lines = [...labelsByUrl].flatMap(([url, labels]) =>
    (labels.size ? [...labels] : [url]).map((label) => `- ${link(escapeText(label), url)}`),
  );
  return { content: lines.join("\n"), warnings: lines.length ? [] : ["The page has no links to other pages."] };
}
