// The order in which a crawl takes its leads.

import { areaOf } from "../traps/shapes.ts";
import type { Lead } from "./lead.ts";
import type { Priority } from "./types.ts";

/** An area's first leads are taken as they were found. Each doubling after that waits for the other areas. */
const FIRST_ROUND = 128;
const SUSPECTS_ROUND = 64;

interface Place {
  lead: Lead;
  priority: number;
  arrival: number;
}

function precedes(a: Place, b: Place): boolean {
  return (b.priority - a.priority || a.lead.round - b.lead.round || a.arrival - b.arrival) < 0;
}

/** Breadth first, except that no area of a site can starve another, and that suspects wait. A binary heap. */
export class LeadQueue {
  #heap: Place[] = [];
  readonly #areaSizes = new Map<string, number>();
  #priority: Priority | undefined;
  #arrivals = 0;

  constructor(priority: Priority | undefined) {
    this.#priority = priority;
  }

  add(lead: Lead): void {
    lead.round = lead.suspicion ? SUSPECTS_ROUND : this.#roundIn(areaOf(lead.url));
    this.#push({ lead, priority: this.#priority?.(lead.url, lead.label) ?? 0, arrival: this.#arrivals++ });
  }

  get nextRound(): number {
    return this.#heap[0]?.lead.round ?? 0;
  }

  #roundIn(area: string): number {
    const size = this.#areaSizes.get(area) ?? 0;
    this.#areaSizes.set(area, size + 1);
    return 32 - Math.clz32(size / FIRST_ROUND);
  }

  reprioritize(priority: Priority): void {
    const places = this.#heap;
    this.#priority = priority;
    this.#heap = [];
    for (const place of places) this.#push({ ...place, priority: priority(place.lead.url, place.lead.label) });
  }

  #push(place: Place): void {
    const heap = this.#heap;
    let at = heap.length;
    for (; at > 0 && precedes(place, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = place;
  }

  take(): Lead | undefined {
    const heap = this.#heap;
    const [first, last] = [heap[0], heap.pop()];
    if (!last || last === first) return last?.lead;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], last)) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return first.lead;
  }
}
