export const TITLE_SEPARATOR = / [|\-–—·•»:]{1,2} /;
const MAX_CAPTION_LENGTH = 500;
/** Most labels have nothing but single spaces, and a page has hundreds. */
const UNTIDY = /[^\S ]|\u200b| {2}/;

/** Letters and digits alone, so that markup and punctuation do not hide a match. */
export function essence(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Whether a heading says the title, or one of its parts such as that before the site's name. */
export function repeatsTitle(heading: string, title: string): boolean {
  return [title, ...title.split(TITLE_SEPARATOR)].map(essence).includes(essence(heading));
}

/** In lower case, with one space in place of any punctuation. */
export function bareWords(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

/** A title, a heading or a label on one line, and of a bearable length. */
export function caption(text: string): string {
  const line = UNTIDY.test(text) ? text.replace(/\s+/g, " ").replaceAll("\u200b", "").trim() : text.trim();
  return line.length > MAX_CAPTION_LENGTH ? line.slice(0, MAX_CAPTION_LENGTH).toWellFormed() : line;
}

/** Where a `title` element has parts, the last is as a rule the site's name. */
export function withoutSiteName(documentTitle: string): string {
  const parts = documentTitle.split(TITLE_SEPARATOR);
  return parts.length > 1 ? parts.slice(0, -1).join(" - ") : documentTitle;
}

export function withoutPermalinkSign(heading: string): string {
  return heading.replace(/\s?[¶§🔗]$| #$/u, "");
}

/** The page's own name: the heading that its metadata confirms, else the metadata without the site's name. */
export function titleOf(documentTitle: string, headings: string[], meta: Map<string, string>): string | undefined {
  if (documentTitle && documentTitle === headings[0]) return documentTitle;
  const socialTitle = caption(meta.get("og:title") ?? "");
  const siteName = essence(meta.get("og:site_name") ?? "");
  const stated = [documentTitle, socialTitle].map(essence);
  const confirmed = headings.find((heading) => {
    const words = essence(heading);
    return words && words !== siteName && stated.some((title) => title.startsWith(words));
  });
  if (confirmed) return confirmed;
  const title = documentTitle || socialTitle || headings[0];
  const last = title?.split(TITLE_SEPARATOR).at(-1);
  if (!title || !last || last === title || essence(last) !== siteName) return title;
  return title.slice(0, -last.length).replace(/ \S+ $/, "");
}
