// What a page says of itself beside its text. A reader of records holds that too, so an edit of it is a change.

import { HOUR } from "../base/dates/calendar.ts";
import { isNearlyAll, startOf } from "../base/dates/dates.ts";
import type { PageFacts } from "../content/facts/types.ts";
import type { PageTraits, SnapshotTable } from "../store/snapshots/table.ts";
import { tidied } from "../urls/names.ts";
import { LEAST_ON_SMALL_SITE } from "./date-stamps.ts";
import { withoutDates } from "./text-stamps.ts";

type DateField = "published" | "modified";

/** Links and structured data are left out, since menus and counters change them on every page. */
export function traitsOf({ signals, metadata }: PageFacts): PageTraits {
  const { description = "", author, published, modified } = metadata ?? {};
  const [canonical] = signals.canonicals;
  const isNoindex = signals.noindexBy !== undefined;
  const others = [withoutDates(description), author, signals.language, canonical && tidied(canonical), isNoindex];
  return { digest: Bun.hash(JSON.stringify(others)).toString(36), published, modified };
}

/** Makes a test of whether a date is that of a build: several pages, or nearly all that are dated, got it in one hour. */
function stampTest(field: DateField, held: SnapshotTable, now: SnapshotTable): (date: string) => boolean {
  const hourOf = (date: string): number => Math.floor(startOf(date) / HOUR);
  const newlyDated = new Map<number, number>();
  let dated = 0;
  for (const [id, { [field]: date }] of now.traits) {
    if (!date) continue;
    dated++;
    if (date !== held.traits.get(id)?.[field]) newlyDated.set(hourOf(date), (newlyDated.get(hourOf(date)) ?? 0) + 1);
  }
  return (date) => {
    const count = [-1, 0, 1].reduce((sum, offset) => sum + (newlyDated.get(hourOf(date) + offset) ?? 0), 0);
    return count >= LEAST_ON_SMALL_SITE || (count >= 2 && isNearlyAll(count, dated));
  };
}

/** Of the pages whose text has no edit, those whose traits differ from what the reader holds. */
export function withEditedTraits(held: SnapshotTable, now: SnapshotTable): number[] {
  const isStamp = { published: stampTest("published", held, now), modified: stampTest("modified", held, now) };
  const isEdited = (id: number, before: PageTraits, after: PageTraits): boolean => {
    const isRedated = (field: DateField): boolean => {
      const [earlier, later] = [before[field], after[field]];
      return earlier !== later && !(earlier && later && isStamp[field](later));
    };
    // The date then comes from a line such as "Last updated", which is no change.
    const isRestamped = held.texts[id] !== now.texts[id];
    return before.digest !== after.digest || isRedated("published") || (!isRestamped && isRedated("modified"));
  };
  return [...now.traits].flatMap(([id, after]) => {
    const before = held.traits.get(id);
    return before && isEdited(id, before, after) ? id : [];
  });
}
