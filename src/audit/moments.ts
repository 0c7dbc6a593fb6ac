import { MINUTE } from "../base/dates/calendar.ts";
import type { Place } from "../schemas/audit.ts";
import type { Entry } from "./entries.ts";

/** Finds the minute that most dates share, if there is one. Minutes, because a generator's stamps drift as it runs. */
export class Moments {
  readonly #minutes: number[] = [];
  /** The candidate of a Boyer-Moore majority vote. */
  #minute = 0;
  #lead = 0;
  #place: Place | undefined;

  get size(): number {
    return this.#minutes.length;
  }

  get bytes(): number {
    return 8 * this.size;
  }

  add(time: number, { place, layout }: Entry): void {
    const minute = Math.floor(time / MINUTE);
    this.#minutes.push(minute);
    if (this.#lead === 0) {
      this.#minute = minute;
      this.#place = { sitemap: place.sitemap, line: layout.field.lastmod?.line, url: place.url };
    }
    this.#lead += minute === this.#minute ? 1 : -1;
  }

  /** The commonest minute and an entry that has it, provided that more than half share one. */
  commonest(): { time: number; count: number; place: Place | undefined } {
    const count = this.#minutes.reduce((sum, minute) => sum + (minute === this.#minute ? 1 : 0), 0);
    return { time: this.#minute * MINUTE, count, place: this.#place };
  }
}
