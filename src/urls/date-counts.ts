import { DAY, MINUTE } from "../base/dates/calendar.ts";
import { areUniform } from "../base/dates/dates.ts";
import type { Freshness, LastmodTrust } from "../schemas/outline.ts";

/** A date without a zone may be most of a day ahead of UTC and still be true. */
const CLOCK_SLACK = DAY;
const BUCKETS = 64;

/** Counts dates by age, and judges whether they can be trusted to say when pages changed. */
export class DateCounts {
  readonly freshness: Freshness = { last_week: 0, last_month: 0, last_year: 0, older: 0, future: 0, undated: 0 };
  readonly #now: number;
  #dated = 0;
  /** Candidates for the commonest minute. Seconds are ignored, because a generator's timestamps drift as it runs. */
  readonly #minutes = new Int32Array(BUCKETS);
  readonly #counts = new Uint32Array(BUCKETS);

  constructor(now: number) {
    this.#now = now;
  }

  /** `time` is NaN for a URL without a date. */
  add(time: number): void {
    const { freshness } = this;
    const age = this.#now - time;
    if (Number.isNaN(age)) freshness.undated++;
    else if (age < -CLOCK_SLACK) freshness.future++;
    else if (age <= 7 * DAY) freshness.last_week++;
    else if (age <= 30 * DAY) freshness.last_month++;
    else if (age <= 365 * DAY) freshness.last_year++;
    else freshness.older++;
    if (!Number.isNaN(age)) this.#countMinute(Math.floor(time / MINUTE) | 0);
  }

  trust(): LastmodTrust {
    if (this.#dated === 0) return "absent";
    if (this.freshness.future >= this.#dated / 10) return "future";
    return areUniform(Math.max(...this.#counts), this.#dated) ? "uniform" : "plausible";
  }

  #countMinute(minute: number): void {
    this.#dated++;
    // Each bucket holds a majority vote (Boyer-Moore), so a minute that nearly all dates share is the one left in it.
    const bucket = Math.imul(minute, 0x9e3779b1) >>> 26;
    if (this.#counts[bucket] === 0) this.#minutes[bucket] = minute;
    this.#counts[bucket] += this.#minutes[bucket] === minute ? 1 : -1;
  }
}
