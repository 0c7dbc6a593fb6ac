import type { FrontierEntry } from "../answers/frontier.ts";
import { linesOf, valuesOf } from "../sitemap/column.ts";
import { datesOf } from "../sitemap/entries.ts";
import { urlsOf } from "../sitemap/file.ts";
import { isUnchecked, type Judged } from "../urls/filter.ts";
import type { Selection } from "../urls/paging.ts";

/** The entries at these ascending places of a batch. */
export function entriesAt(judged: Judged, places: number[]): FrontierEntry[] {
  if (places.length === 0) return [];
  const { file, url: source_sitemap, from: batchStart } = judged.event;
  const [first] = places;
  const [from, to] = [batchStart + first, batchStart + places[places.length - 1] + 1];
  const dates = datesOf(file.columns, from, to);
  const [priorities, titles] = [valuesOf(file.columns.priority, from, to), valuesOf(file.columns.title, from, to)];
  return places.map((place) => {
    const entry: FrontierEntry = { url: judged.urls[place], source_sitemap };
    const i = place - first;
    if (dates[i]) entry.last_modified = dates[i];
    if (priorities[i]) entry.priority = priorities[i];
    if (titles[i]) entry.title = titles[i];
    if (isUnchecked(judged, place)) entry.robots = "unchecked";
    return entry;
  });
}

export function selectionOf(judged: Judged): Selection<FrontierEntry> {
  const { kept, urls, event } = judged;
  return {
    length: kept.length,
    rowOf: (index) => event.from + kept[index],
    entries: (from, to) => entriesAt(judged, kept.slice(from, to)),
    lines(count): Uint8Array | string {
      const column = urlsOf(event.file);
      if (column && count === urls.length) return linesOf(column, event.from, event.to);
      return `${kept
        .slice(0, count)
        .map((place) => urls[place])
        .join("\n")}\n`;
    },
  };
}
