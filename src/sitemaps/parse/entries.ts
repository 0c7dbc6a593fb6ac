// Rows as objects. They exist only for the rows that somebody asks for.
import type { SitemapEntry } from "../../schemas/list.ts";
import { valuesOf } from "./column.ts";
import { parseDetails } from "./details.ts";
import { extensionsOf } from "./extensions.ts";
import type { Columns } from "./file.ts";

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
    const [lastmod, changefreq, priority] = [lastmods?.[i], changefreqs?.[i], priorities?.[i]];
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
