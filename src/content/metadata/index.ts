// Who wrote a page, and when. Structured data comes first, then tags, then the byline. A field that the page does not
// plainly give is left out.

import { caption, essence } from "../facts/title.ts";
import type { PageMetadata, PageSignals } from "../facts/types.ts";
import type { ParsedPage } from "../html/parse.ts";
import { nameSet, type Tag } from "../markup/tag.ts";
import { bylineOf, unanimous } from "./byline.ts";
import { isoDate } from "./days.ts";
import { StructuredData } from "./json-ld.ts";
import { joinedNames, statedName } from "./names.ts";

/** The names of `meta` elements, the most trusted first. */
const META = {
  description: nameSet("description og:description twitter:description"),
  author: nameSet("citation_author author article:author dc.creator dcterms.creator parsely-author sailthru.author"),
  datePublished: nameSet(`article:published_time datepublished citation_publication_date citation_date dcterms.issued
    dc.date.issued dcterms.created og:published_time parsely-pub-date sailthru.date pubdate publishdate publish-date
    publish_date publication_date dc.date dcterms.date date`),
  dateModified: nameSet("article:modified_time datemodified og:updated_time dcterms.modified dc.date.modified"),
};

type Meta = Map<string, string[]>;

function contentsByName(tags: Tag[]): Meta {
  const contents: Meta = new Map();
  for (const tag of tags) {
    const content = tag.attribute("content");
    const names = ["name", "property", "itemprop"].flatMap(
      (each) => tag.attribute(each)?.toLowerCase().split(" ") ?? [],
    );
    for (const name of new Set(names)) if (content?.trim()) contents.getOrInsert(name, []).push(content);
  }
  return contents;
}

function contentsOf(meta: Meta, field: keyof typeof META): string[][] {
  return Array.from(META[field], (name) => meta.get(name) ?? []);
}

/** A site often names itself as the author of all its pages, and the person only in the byline. */
function authorOf(data: StructuredData, meta: Meta, inByline: string | undefined): string | undefined {
  const isLabelled = /^(?:written by|author)$/i.test(meta.get("twitter:label1")?.[0] ?? "");
  const inTags = [...contentsOf(meta, "author"), (isLabelled && meta.get("twitter:data1")) || []];
  const names = [data.author, ...inTags.map((each) => joinedNames(each.map(statedName))), inByline];
  const sites = new Set([...data.organizations, ...(meta.get("og:site_name") ?? [])].map(essence));
  return names.find((name) => name && !sites.has(essence(name))) ?? names.find(Boolean);
}

/** Structured data that is damaged or misplaced, or that a script is to put in place, still shows its dates. */
function datesInSource(tags: Tag[], property: string): string[] {
  const member = new RegExp(String.raw`${property}(?:\\*"|&quot;)\s*:\s*(?:\\*"|&quot;)([^"\\&]{8,40})`, "g");
  return tags.flatMap((tag) =>
    Array.from((tag.rawText ?? tag.attribute("content") ?? "").matchAll(member), ([, date]) => date),
  );
}

/** The tree must be as it was parsed, since tidying drops bylines. */
export function readMetadata({ body, declarations }: ParsedPage, signals: PageSignals): PageMetadata {
  const { title = "", language = "" } = signals;
  const { script: scripts = [], meta: tags = [] } = Object.groupBy(declarations, ({ name }) => name);
  const isJsonLd = (script: Tag): boolean => /ld\+json/i.test(script.attribute("type") ?? "");
  const data = new StructuredData(scripts.filter(isJsonLd).map(({ rawText = "" }) => rawText));
  const unparsed = data.fault ? declarations : declarations.filter((tag) => !isJsonLd(tag));
  const [meta, byline] = [contentsByName(tags), bylineOf(body, title, language)];

  const dateOf = (property: "datePublished" | "dateModified", inByline: string | undefined): string | undefined => {
    const marked = body.findAll((element) => element.attribute("itemprop")?.includes(property));
    const inMarkup = marked.map((element) => element.attribute("datetime") ?? element.attribute("content"));
    const stated = [...data.values(property), ...[...contentsOf(meta, property), inMarkup].map(unanimous), inByline];
    const date = stated.map((value) => isoDate(value, language)).find(Boolean);
    return date ?? isoDate(unanimous(datesInSource(unparsed, property)), language);
  };
  const description = contentsOf(meta, "description").flat().at(0);
  return {
    description: description && caption(description),
    author: authorOf(data, meta, byline.author),
    published: dateOf("datePublished", byline.published),
    modified: dateOf("dateModified", byline.modified),
    jsonLd: data.blocks,
    jsonLdFault: data.fault,
  };
}
