// The order in which a crawl takes its links.

import type { QueuedLink } from "../traps/queued-link.ts";
import { areaOf } from "../traps/shapes.ts";

/** An area's first links are taken as they were found. Each doubling after that waits for the other areas. */
const FIRST_ROUND = 128;
const SUSPECTS_ROUND = 64;

/** Higher is read sooner. */
export type Priority = (url: string, label: string) => number;

interface Place {
  link: QueuedLink;
  priority: number;
  arrival: number;
}

function precedes(a: Place, b: Place): boolean {
  return (b.priority - a.priority || a.link.round - b.link.round || a.arrival - b.arrival) < 0;
}

/** Breadth first, except that no area of a site can starve another, and that suspects wait. A binary heap. */
export class LinkQueue {
  #heap: Place[] = [];
  readonly #areaSizes = new Map<string, number>();
  #priority: Priority | undefined;
  #arrivals = 0;

  constructor(priority: Priority | undefined) {
    this.#priority = priority;
  }

  add(link: QueuedLink): void {
    link.round = link.suspicion ? SUSPECTS_ROUND : this.#roundIn(areaOf(link.url));
    this.#push({ link, priority: this.#priority?.(link.url, link.label) ?? 0, arrival: this.#arrivals++ });
  }

  get nextRound(): number {
    return this.#heap[0]?.link.round ?? 0;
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
    for (const place of places) this.#push({ ...place, priority: priority(place.link.url, place.link.label) });
  }

  #push(place: Place): void {
    const heap = this.#heap;
    let at = heap.length;
    for (; at > 0 && precedes(place, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = place;
  }

  take(): QueuedLink | undefined {
    const heap = this.#heap;
    const first = heap[0];
    const last = heap.pop();
    if (!last || last === first) return last?.link;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
      if (!precedes(heap[child], last)) break;
      heap[at] = heap[child];
    }
    heap[at] = last;
    return first.link;
  }
}
