// Who wrote a page, and when. A field that the page does not plainly give is left out.

import { caption } from "../facts/title.ts";
import type { PageMetadata, PageSignals } from "../facts/types.ts";
import type { ParsedPage } from "../html/parse.ts";
import type { Tag } from "../markup/tag.ts";
import { bylineOf } from "./byline.ts";
import { isoDate } from "./days.ts";
import { StructuredData } from "./json-ld.ts";
import { joinedNames, statedName } from "./names.ts";

/** The names of `meta` elements, the most trusted first. */
const META = {
  description: ["description", "og:description", "twitter:description"],
  author: [
    "citation_author",
    "author",
    "article:author",
    "dc.creator",
    "dcterms.creator",
    "parsely-author",
    "sailthru.author",
  ],
  published: `article:published_time datepublished citation_publication_date citation_date dcterms.issued dc.date.issued
    dcterms.created og:published_time parsely-pub-date sailthru.date pubdate publishdate publish-date publish_date
    publication_date dc.date dcterms.date date`.split(/\s+/),
  modified: [
    "article:modified_time",
    "datemodified",
    "og:updated_time",
    "dcterms.modified",
    "dc.date.modified",
    "last-modified",
  ],
};

function contentsByName(tags: Tag[]): Map<string, string[]> {
  const contents = new Map<string, string[]>();
  for (const tag of tags) {
    const content = tag.attribute("content");
    for (const key of new Set(["name", "property", "itemprop"].map((each) => tag.attribute(each)?.toLowerCase())))
      if (key && content) contents.getOrInsert(key, []).push(content);
  }
  return contents;
}

/** The tree must be as it was parsed, since tidying drops bylines. */
export function readMetadata(
  { body, declarations }: ParsedPage,
  { title = "", language = "" }: PageSignals,
): PageMetadata {
  const scripts = declarations.filter((tag) => tag.name === "script" && /ld\+json/i.test(tag.attribute("type") ?? ""));
  const data = new StructuredData(scripts.map(({ rawText = "" }) => rawText));
  const meta = contentsByName(declarations.filter(({ name }) => name === "meta"));
  const contentsOf = (names: string[]): string[][] => names.map((name) => meta.get(name) ?? []);
  const byline = bylineOf(body, title, language);

  const dateOf = (property: string, names: string[]): string | undefined => {
    const marked = body.findAll((element) => element.attribute("itemprop") === property);
    const inText = marked.map((element) => element.attribute("datetime") ?? element.attribute("content"));
    // Several different ones belong to the items of a list, or to comments.
    const unanimous = [...contentsOf(names), inText].filter((values) => new Set(values).size === 1);
    return [...data.values(property), ...unanimous.flat()].map((value) => isoDate(value, language)).find(Boolean);
  };
  const inTags = contentsOf(META.author)
    .map((names) => joinedNames(names.map(statedName)))
    .find(Boolean);
  const description = contentsOf(META.description)
    .flat()
    .find((text) => text.trim() !== "");
  return {
    description: description && caption(description),
    author: data.author ?? inTags ?? byline.author,
    published: dateOf("datePublished", META.published) ?? byline.published,
    modified: dateOf("dateModified", META.modified) ?? byline.modified,
    jsonLd: data.blocks,
    jsonLdFault: data.fault,
  };
}
