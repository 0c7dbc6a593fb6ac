import { withRoom } from "./columns.ts";

const SPACE = 32;

/** A number of five to eight digits is most often a page's id. It is not stored: its id is this plus its value. */
export const FIRST_SERIAL = 2 ** 28;

/** Numbers the distinct words of a site. Typed arrays, because a site with ids in its URLs has millions. */
export class Vocabulary {
  size = 0;
  /** How often each word occurs. */
  private counts = new Uint32Array(256);
  /** The words, each followed by a space; word `id` begins at `starts[id]`. */
  private units = new Uint16Array(2048);
  private starts = new Uint32Array(256);
  /** Open addressing. A slot is 0, or a word's id plus one under a few bits of its hash, which spare comparisons. */
  private slots = new Uint32Array(512);

  get bytes(): number {
    return this.counts.byteLength + this.units.byteLength + this.starts.byteLength + this.slots.byteLength;
  }

  countOf(id: number): number {
    return id < FIRST_SERIAL ? this.counts[id] : 1;
  }

  /** Makes the words so far count as not having occurred; they keep their ids. */
  resetCounts(): void {
    this.counts.fill(0);
  }

  /** Counts one occurrence of the word in `word[0, length)`, and returns its id. */
  add(word: Uint16Array, length: number): number {
    const serial = serialOf(word, length);
    if (serial >= 0) return serial;
    const id = this.intern(word, length);
    this.counts[id]++;
    return id;
  }

  private intern(word: Uint16Array, length: number): number {
    const hash = hashOf(word, 0, length);
    const slot = this.slotOf(word, length, hash);
    const mask = this.slots.length - 1;
    if (this.slots[slot] !== 0) return (this.slots[slot] & mask) - 1;
    const id = this.append(word, length);
    this.slots[slot] = (hash & ~mask) | (id + 1);
    if (this.size * 3 > this.slots.length * 2) this.rehash();
    return id;
  }

  /** The id of a word that occurs on the site, or of any serial number; else -1. */
  idOf(word: string): number {
    const units = new Uint16Array(word.length).map((_, i) => word.charCodeAt(i));
    const serial = serialOf(units, units.length);
    if (serial >= 0) return serial;
    const slot = this.slotOf(units, units.length, hashOf(units, 0, units.length));
    const id = (this.slots[slot] & (this.slots.length - 1)) - 1;
    return id >= 0 && this.counts[id] > 0 ? id : -1;
  }

  /** A function that visits each word that contains a text. It holds a copy of the words: keep it for one query. */
  finder(): (needle: string, visit: (id: number, word: string) => void) => void {
    const { starts, counts, size } = this;
    const text = Buffer.from(this.units.buffer, 0, starts[size] * 2).toString("utf16le");
    return (needle, visit) => {
      let id = 0;
      for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, starts[id + 1])) {
        while (starts[id + 1] <= at) id++;
        if (counts[id] > 0) visit(id, text.slice(starts[id], starts[id + 1] - 1));
      }
    };
  }

  private slotOf(word: Uint16Array, length: number, hash: number): number {
    const { slots, starts, units } = this;
    const mask = slots.length - 1;
    for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot] | 0;
      if (entry === 0) return slot;
      if (((entry ^ hash) & ~mask) !== 0) continue;
      const start = starts[(entry & mask) - 1];
      let same = 0;
      while (same < length && units[start + same] === word[same]) same++;
      if (same === length && units[start + length] === SPACE) return slot;
    }
  }

  private append(word: Uint16Array, length: number): number {
    const start = this.starts[this.size];
    if (start + length >= this.units.length) this.units = withRoom(this.units, start + length + 1);
    if (this.size + 2 > this.starts.length) {
      this.starts = withRoom(this.starts, this.size + 2);
      this.counts = withRoom(this.counts, this.size + 2);
    }
    for (let i = 0; i < length; i++) this.units[start + i] = word[i];
    this.units[start + length] = SPACE;
    this.starts[this.size + 1] = start + length + 1;
    return this.size++;
  }

  private rehash(): void {
    const slots = new Uint32Array(this.slots.length * 2);
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      const hash = hashOf(this.units, this.starts[id], this.starts[id + 1] - 1);
      let slot = hash & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hash & ~mask) | (id + 1);
    }
    this.slots = slots;
  }
}

function serialOf(word: Uint16Array, length: number): number {
  if (word[0] > 57 || word[0] === 48 || length < 5 || length > 8) return -1;
  let value = 0;
  for (let i = 0; i < length; i++) {
    if (word[i] < 48 || word[i] > 57) return -1;
    value = value * 10 + word[i] - 48;
  }
  return FIRST_SERIAL + value;
}

/** FNV-1a, with its high bits folded into the low ones that choose a slot. */
function hashOf(units: Uint16Array, from: number, to: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = from; i < to; i++) hash = Math.imul(hash ^ units[i], 0x01000193);
  return hash ^ (hash >>> 15);
}
