// Builds objects from columns, only for the rows that a caller asks for.
import type { ExtensionFields, Extensions, SitemapEntry } from "../../schemas/list.ts";
import { valuesOf } from "./column.ts";
import { type DetailElement, parseDetails } from "./details.ts";
import type { Columns } from "./file.ts";

/** Elements that may be repeated in a video, and the names of the arrays that they become. */
const LISTS = new Map([
  ["tag", "tags"],
  ["price", "prices"],
]);

/** Children become fields by their names; an attribute `a` of a child `c` becomes `c_a`. */
function fieldsOf(element: DetailElement): ExtensionFields {
  const fields = new Map<string, ExtensionFields[string]>();
  for (const child of element.children) {
    const list = LISTS.get(child.name);
    if (list && !fields.has(list)) fields.set(list, []);
    const listed = list && fields.get(list);
    if (child.children.length > 0) fields.set(child.name, fieldsOf(child));
    else if (child.text && Array.isArray(listed)) listed.push(child.text);
    else if (child.text && !fields.has(child.name)) fields.set(child.name, child.text);
    for (const [name, value] of child.attributes) {
      if (!name.startsWith("xmlns")) fields.set(`${child.name}_${name}`, value);
    }
  }
  return Object.fromEntries(fields);
}

/** Google's image, video, news and hreflang extensions, from an entry's details. */
function extensionsOf(entry: DetailElement | undefined): Extensions {
  const found: Extensions = {};
  for (const element of entry?.children ?? []) {
    const hreflang = element.attributes.get("hreflang");
    const href = element.attributes.get("href");
    if (element.name === "news") {
      found.news ??= fieldsOf(element);
    } else if (element.name === "image" || element.name === "video") {
      const key = element.name === "image" ? "images" : "videos";
      found[key] ??= [];
      found[key].push(fieldsOf(element));
    } else if (element.name === "link" && hreflang && href) {
      found.alternates ??= [];
      found.alternates.push({ hreflang, href });
    }
  }
  return found;
}

export function entriesOf(columns: Columns, from: number, to: number, withExtensions = false): SitemapEntry[] {
  const [locs, lastmods, changefreqs, priorities, titles] = [
    columns.loc,
    columns.lastmod,
    columns.changefreq,
    columns.priority,
    columns.title,
  ].map((column) => column && valuesOf(column, from, to));
  const details = withExtensions ? valuesOf(columns.details, from, to) : undefined;
  const entries = (locs ?? []).map((loc, i): SitemapEntry => {
    const lastmod = lastmods?.[i];
    const changefreq = changefreqs?.[i];
    const priority = priorities?.[i];
    // An object made in one go is much cheaper than one that grows field by field.
    if (lastmod && changefreq && priority) return { loc, lastmod, changefreq, priority };
    const entry: SitemapEntry = lastmod ? { loc, lastmod } : { loc };
    if (changefreq) entry.changefreq = changefreq;
    if (priority) entry.priority = priority;
    return entry;
  });
  for (const [i, title] of titles?.entries() ?? []) if (title) entries[i].title = title;
  for (const [i, text] of details?.entries() ?? []) Object.assign(entries[i], extensionsOf(parseDetails(text)));
  return entries;
}

/** Each row's `lastmod` or date in a feed, else its news publication date. */
export function datesOf({ lastmod, published }: Columns, from: number, to: number): string[] {
  const dates = valuesOf(lastmod, from, to);
  return published ? valuesOf(published, from, to).map((date, i) => dates[i] || date) : dates;
}
