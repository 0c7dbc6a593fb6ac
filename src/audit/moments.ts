import type { Place } from "../answers/audit.ts";
import { MINUTE } from "../dates/calendar.ts";
import { MAX_EXAMPLES } from "./report.ts";

/** Finds the minute that most dates share, if there is one. Minutes, because a generator's stamps drift as it runs. */
export class Moments {
  readonly #minutes: number[] = [];
  /** The candidate of a Boyer-Moore majority vote. */
  #leader = { minute: 0, lead: 0, places: [] as Place[] };

  get size(): number {
    return this.#minutes.length;
  }

  get bytes(): number {
    return 8 * this.size;
  }

  add(time: number, place: Place): void {
    const minute = Math.floor(time / MINUTE);
    this.#minutes.push(minute);
    if (this.#leader.lead === 0) this.#leader = { minute, lead: 0, places: [] };
    const leader = this.#leader;
    leader.lead += minute === leader.minute ? 1 : -1;
    if (minute === leader.minute && leader.places.length < MAX_EXAMPLES) leader.places.push(place);
  }

  /** The commonest minute, provided that more than half share one. */
  commonest(): { time: number; count: number; places: Place[] } {
    const { minute, places } = this.#leader;
    const count = this.#minutes.reduce((sum, other) => sum + (other === minute ? 1 : 0), 0);
    return { time: minute * MINUTE, count, places };
  }
}
