// What a URL's fragment names in a page: https://html.spec.whatwg.org/#select-the-indicated-part

import { decoded } from "../../base/url-text.ts";
import { shortened } from "../../base/urls.ts";
import type { PageSection, Structured } from "../../content/types.ts";
import { isRouteQuery } from "../../urls/names.ts";

const NAMES_NO_SECTION = /^(?:top)?$/i;
const MOST_SUGGESTIONS = 3;

/** The anchor after any route, or Docsify's `?id=`. None for the top of the page. A text directive is dropped. */
export function fragmentOf(url: string): string | undefined {
  const query = /#\/[^?#]*(\?id=[^&#]+)$/.exec(url.trim())?.[1];
  if (query) return query;
  const [, fragment = ""] = /#(?:[!/][^#]*#?)?(.*?)(?::~:|$)/s.exec(url.trim()) ?? [];
  return NAMES_NO_SECTION.test(fragment) ? undefined : fragment;
}

export function spellingsOf(fragment: string): string[] {
  // Code hosts put this before every anchor of a README, and leave it to a script to find them.
  const names = [fragment, decoded(fragment), `user-content-${decoded(fragment)}`];
  // A PDF's page may come with settings for its viewer, such as the zoom.
  const page = /(?:^|&)page=0*(\d+)(?:[&#]|$)/i.exec(fragment)?.[1];
  return page ? [...names, `page=${page}`] : names;
}

export function sectionAt({ sections }: Structured, fragment: string): PageSection | undefined {
  return spellingsOf(fragment)
    .map((name) => sections.get(name))
    .find((section) => section && section.end > section.start);
}

/** The section as a page of its own. */
export function cutTo({ content, headings, sections, links }: Structured, { start, end }: PageSection): Structured {
  const text = content.slice(start, end).trimEnd();
  const has = (place: number): boolean => place >= start && place < start + text.length;
  return {
    content: text,
    sections: new Map(
      Array.from(sections, ([name, own]) => [name, { ...own, start: own.start - start, end: own.end - start }]),
    ),
    headings: headings
      .filter((heading) => has(heading.start))
      .map((heading) => ({ ...heading, start: heading.start - start })),
    links: links
      .filter(({ from, to }) => has(from) && has(to - 1))
      .map((link) => ({
        ...link,
        from: link.from - start,
        to: link.to - start,
        start: link.start - start,
        end: link.end - start,
      })),
  };
}

/** An anchor as it is added to an address. */
export function written(anchor: string, length = 100): string {
  return (isRouteQuery(anchor) ? "" : "#") + shortened(anchor, length);
}

export function unknownFragmentWarning({ sections }: Structured, fragment: string): string {
  const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = lettersOf(decoded(fragment));
  const alike = [...sections.keys()].filter((name) => wanted.length > 2 && lettersOf(name).includes(wanted));
  const nearest = alike.sort((a, b) => a.length - b.length).slice(0, MOST_SUGGESTIONS);
  const advice =
    nearest.length > 0 ? `It has ${nearest.map((name) => written(name)).join(", ")}.` : "To find a part, use query.";
  return `The page has no section ${written(fragment)}, so all of it is taken. ${advice}`;
}
