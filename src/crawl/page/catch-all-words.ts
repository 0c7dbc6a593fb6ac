// Compares a page with the one that a made-up address got, which may repeat that address or tell the time.

import { decoded } from "../../base/url-text.ts";
import { pathEndOf } from "../../base/urls.ts";
import { decodeText } from "../../content/markup/tag.ts";
import type { PageAnswer } from "./record.ts";

export const UNKNOWN_NAME = "sitemap-scout-probe-of-an-unknown-address";

/** The last segment of the path, as a person reads it. */
function nameOf(url: string): string {
  return decoded(url.slice(0, pathEndOf(url)).split("/").findLast(Boolean) ?? "");
}

/** The page's own name counts as one word, though it may hold spaces. */
export function wordsOf(page: PageAnswer, url: string): string[] {
  const name = nameOf(url);
  return (
    decodeText(page.text())
      .replaceAll(name, () => name.replace(/\s/g, "%20"))
      .match(/\S+/g) ?? []
  );
}

/** The places at which both have a word with digits, but not the same. `undefined` if they differ in more than that. */
export function differingWords(ofUnknown: string[], words: string[], url: string): number[] | undefined {
  if (words.length !== ofUnknown.length) return undefined;
  const name = nameOf(url);
  const places: number[] = [];
  for (const [place, word] of words.entries()) {
    const other = ofUnknown[place];
    if (word === other || (other.includes(UNKNOWN_NAME) && decoded(decoded(word)).includes(name))) continue;
    if (!/\d/.test(word) || !/\d/.test(other)) return undefined;
    places.push(place);
  }
  return places;
}
