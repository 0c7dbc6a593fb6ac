const FIRST_SLOTS = 256;
/** Below this size the table grows eightfold, because spare slots cost less than frequent rehashing. */
const FAST_GROWTH_SLOTS = 1 << 19;
const PAGE_BITS = 16;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

/**
 * A set of 64-bit hashes, each given as two halves. A large set takes 14 to 20 bytes a member. Members are numbered in
 * the order added, and the newest can be removed again, so that a cursor can be used twice.
 */
export class HashSet {
  /** The members in order, in pages, so that growing never copies them all. */
  readonly #pages: Int32Array[] = [new Int32Array(FIRST_SLOTS)];
  /**
   * An open-addressing table. A slot is 0, or holds a member's number plus one in its low bits. Its high bits repeat
   * those of the hash, so that a probe seldom has to look the member up.
   */
  #slots = new Int32Array(FIRST_SLOTS);
  size = 0;
  #xor = 0;

  get bytes(): number {
    return this.#pages.reduce((sum, page) => sum + page.byteLength, this.#slots.byteLength);
  }

  /** Equal for two sets of the same members, in whatever order they were added. */
  get digest(): number {
    return this.#xor >>> 0;
  }

  /** What a member adds to the digest, by exclusive or. */
  digestOf(id: number): number {
    return this.#half(id, 1);
  }

  #half(id: number, which: 0 | 1): number {
    return this.#pages[id >>> PAGE_BITS][2 * (id & PAGE_MASK) + which];
  }

  /** The slot that holds this hash, or the empty one where it belongs. */
  #slotOf(low: number, high: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const content = slots[slot];
      if (content === 0) return slot;
      if (((content ^ low) & ~mask) !== 0) continue;
      const id = (content & mask) - 1;
      if (this.#half(id, 0) === (low | 0) && this.#half(id, 1) === (high | 0)) return slot;
    }
  }

  /** The member's number, or -1. */
  idOf(low: number, high: number): number {
    return (this.#slots[this.#slotOf(low, high)] & (this.#slots.length - 1)) - 1;
  }

  /** Returns whether the hash was new. */
  add(low: number, high: number): boolean {
    const slot = this.#slotOf(low, high);
    if (this.#slots[slot] !== 0) return false;
    const page = this.#pageWithRoom();
    page[2 * (this.size & PAGE_MASK)] = low;
    page[2 * (this.size & PAGE_MASK) + 1] = high;
    this.#xor ^= high;
    this.#slots[slot] = (low & -this.#slots.length) | ++this.size;
    if (3 * this.size > 2 * this.#slots.length) this.#grow();
    return true;
  }

  /**
   * Loads the slots of these hashes into the processor's cache in parallel, where `add` would wait for each in turn. It
   * returns how many are taken, so that the reads are not optimised away.
   */
  prepareFor(hashes: Int32Array): number {
    const slots = this.#slots;
    let taken = 0;
    for (let i = 0; i < hashes.length; i += 2) taken += Number(slots[hashes[i] & (slots.length - 1)] !== 0);
    return taken;
  }

  /** Forgets all but the first `size` members. Undoing additions in reverse leaves no gap in any probe sequence. */
  truncate(size: number): void {
    for (; this.size > size; this.size--) {
      this.#xor ^= this.digestOf(this.size - 1);
      this.#slots[this.#slotOf(this.#half(this.size - 1, 0), this.#half(this.size - 1, 1))] = 0;
    }
  }

  #pageWithRoom(): Int32Array {
    const index = this.size >>> PAGE_BITS;
    if (index === this.#pages.length) this.#pages.push(new Int32Array(2 << PAGE_BITS));
    const page = this.#pages[index];
    if (2 * (this.size & PAGE_MASK) < page.length) return page;
    this.#pages[index] = new Int32Array(2 * page.length);
    this.#pages[index].set(page);
    return this.#pages[index];
  }

  #grow(): void {
    const slots = new Int32Array((this.#slots.length < FAST_GROWTH_SLOTS ? 8 : 2) * this.#slots.length);
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      const low = this.#half(id, 0);
      let slot = low & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (low & ~mask) | (id + 1);
    }
    // Frees the old table now, instead of at some later collection.
    this.#slots.buffer.transfer(0);
    this.#slots = slots;
  }
}

/** Splits a number without the allocations of BigInt arithmetic. */
const HALVES = new DataView(new ArrayBuffer(8));

/** A text's 64-bit hash as two halves. */
export function hashOf(text: string): [low: number, high: number] {
  HALVES.setBigUint64(0, Bun.hash.wyhash(text));
  return [HALVES.getInt32(4), HALVES.getInt32(0)];
}

/** A hash short enough for a cursor. It is never 0, which cursors use for "none". */
export function shortHash(text: string): number {
  return Bun.hash.xxHash32(text) >>> 4 || 1;
}
