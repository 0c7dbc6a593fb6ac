// What a page says of itself beside its text. A reader of records holds that too, so an edit of it is a change.

import type { PageFacts } from "../content/facts/types.ts";
import { tidied } from "../urls/names.ts";
import { withoutDates } from "./text-stamps.ts";

/** A digest. It leaves out dates, links and structured data, since builds, menus and counters change those everywhere. */
export function traitsOf({ signals, metadata }: PageFacts): string {
  const { description = "", author } = metadata ?? {};
  const [canonical] = signals.canonicals;
  const isNoindex = signals.noindexBy !== undefined;
  const traits = [withoutDates(description), author, signals.language, canonical && tidied(canonical), isNoindex];
  return Bun.hash(JSON.stringify(traits)).toString(36);
}
