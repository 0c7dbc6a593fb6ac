import { MINUTE } from "../../base/dates/calendar.ts";
import { detached } from "../../base/url-text.ts";

/** A slot's cells: two halves of the name's hash, its count, and its newest date in minutes. */
const LOW = 0;
const HIGH = 1;
const COUNT = 2;
const NEWEST = 3;
const CELLS = 4;
/** The top bit of the count marks a name that is eligible to become a leader. */
const ELIGIBLE = 0x80000000;

export interface Leader<Details> {
  name: string;
  count: number;
  /** Epoch ms, to the minute; 0 if undated. */
  newest: number;
  details: Details;
}

/**
 * Counts any number of names exactly, at 16 bytes a slot. Only the leaders, the few with the highest counts, keep their
 * text and details. A name becomes one as soon as its count passes the lowest, so the order of arrival does not matter.
 */
export class NameCounter<Details> {
  /** How many names are eligible. */
  eligible = 0;
  private cells = new Uint32Array(64 * CELLS);
  private size = 0;
  private leaders = new Map<string, Leader<Details>>();
  private floor = 0;
  private readonly maxLeaders: number;
  private readonly newDetails: () => Details;

  constructor(maxLeaders: number, newDetails: () => Details) {
    this.maxLeaders = maxLeaders;
    this.newDetails = newDetails;
  }

  get bytes(): number {
    return this.cells.byteLength + this.leaders.size * 2000;
  }

  /**
   * Counts `text[from, to)` once, and returns its details if it is a leader. A name stays eligible once any call says
   * so.
   */
  count(text: string, from: number, to: number, isEligible = true, time = 0): Details | undefined {
    const slot = this.slotOf(text, from, to);
    const cells = this.cells;
    cells[slot + COUNT]++;
    if (time > cells[slot + NEWEST] * MINUTE) cells[slot + NEWEST] = time / MINUTE;
    if (cells[slot + COUNT] < ELIGIBLE) {
      if (!isEligible) return undefined;
      cells[slot + COUNT] += ELIGIBLE;
      this.eligible++;
    }
    const count = cells[slot + COUNT] - ELIGIBLE;
    if (count <= this.floor) return undefined;
    const name = text.slice(from, to);
    const leader = this.leaders.get(name) ?? this.promote(detached(name));
    leader.count = count;
    leader.newest = cells[slot + NEWEST] * MINUTE;
    return leader.details;
  }

  /** The largest eligible names, largest first. */
  largest(): Leader<Details>[] {
    const sorted = [...this.leaders.values()].sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1));
    return sorted.slice(0, this.maxLeaders);
  }

  private promote(name: string): Leader<Details> {
    if (this.leaders.size >= 2 * this.maxLeaders) {
      const kept = this.largest();
      this.leaders = new Map(kept.map((leader) => [leader.name, leader]));
      this.floor = kept[kept.length - 1].count;
    }
    const leader = { name, count: 0, newest: 0, details: this.newDetails() };
    this.leaders.set(name, leader);
    return leader;
  }

  private slotOf(text: string, from: number, to: number): number {
    let low = 0x811c9dc5 | 0;
    let high = to - from;
    for (let i = from; i < to; i++) {
      low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
      high = Math.imul(high + text.charCodeAt(i), 0x85ebca6b);
      high ^= high >>> 13;
    }
    if (this.size * CELLS > this.cells.length * 0.7) this.grow();
    const slot = probe(this.cells, low, high);
    if (this.cells[slot + COUNT] === 0) {
      this.cells[slot + LOW] = low;
      this.cells[slot + HIGH] = high;
      this.size++;
    }
    return slot;
  }

  private grow(): void {
    const old = this.cells;
    const cells = new Uint32Array(old.length * 2);
    for (let from = 0; from < old.length; from += CELLS) {
      if (old[from + COUNT] === 0) continue;
      const to = probe(cells, old[from + LOW] | 0, old[from + HIGH] | 0);
      for (let cell = 0; cell < CELLS; cell++) cells[to + cell] = old[from + cell];
    }
    this.cells = cells;
  }
}

/** The slot that holds a hash, or the empty one where it belongs. */
function probe(cells: Uint32Array, low: number, high: number): number {
  const mask = cells.length - 1;
  let slot = Math.imul(high, CELLS) & mask;
  while (cells[slot + COUNT] !== 0 && ((cells[slot + LOW] | 0) !== low || (cells[slot + HIGH] | 0) !== high)) {
    slot = (slot + CELLS) & mask;
  }
  return slot;
}
