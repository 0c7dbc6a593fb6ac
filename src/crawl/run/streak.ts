// How long something has been found at every run.

import { DAY } from "../../base/dates/calendar.ts";

const WEEK = { ms: 7 * DAY, runs: 3 };

export interface Streak {
  since: number;
  runs: number;
}

/** Counts the present run too. A streak that began in the future was dated by a wrong clock, and begins anew. */
export function extended(streak: Streak | undefined): Streak {
  return streak && streak.since <= Date.now()
    ? { since: streak.since, runs: streak.runs + 1 }
    : { since: Date.now(), runs: 1 };
}

export function isWeekLong({ since, runs }: Streak): boolean {
  return Date.now() - since >= WEEK.ms && runs >= WEEK.runs;
}
