// A snapshot in memory. The tables that are to be compared number their URLs alike, so comparing is a walk along columns.

import { HashSet, hashOf } from "../../base/hash-set.ts";
import { PackedStrings } from "./packed-strings.ts";

/** How a URL is known. Where several apply, the highest counts. These numbers are stored. */
export const FOUND = { nowhere: 0, feed: 1, link: 2, sitemap: 3 } as const;

/** In place of a moment: the date that a build gave to nearly every URL. A new build then changes no entry. */
export const STAMPED = Number.POSITIVE_INFINITY;

const FIRST_CAPACITY = 256;

export class UrlNumbers {
  readonly dates = new PackedStrings({ isCompressed: false });
  /** Each URL that is read or written leaves strings behind. */
  readonly #hashes = new HashSet();
  readonly #urls = new PackedStrings({ isCompressed: true });

  get size(): number {
    return this.#hashes.size;
  }

  get bytes(): number {
    return this.#hashes.bytes + this.#urls.bytes + this.dates.bytes;
  }

  /** Numbers the URL if it is new. */
  idOf(url: string): number {
    return this.#idOf(url, ...hashOf(url));
  }

  /** Far quicker than `idOf` for each, in a large table. */
  idsOf(urls: readonly string[]): number[] {
    const hashes = new Int32Array(2 * urls.length);
    for (let row = 0; row < urls.length; row++) [hashes[2 * row], hashes[2 * row + 1]] = hashOf(urls[row]);
    this.#hashes.prepareFor(hashes);
    return urls.map((url, row) => this.#idOf(url, hashes[2 * row], hashes[2 * row + 1]));
  }

  #idOf(url: string, low: number, high: number): number {
    return this.#hashes.add(low, high) ? this.#urls.add(url) : this.#hashes.idOf(low, high);
  }

  urlOf(id: number): string {
    return this.#urls.at(id);
  }
}

/** Columns by URL number. */
export class SnapshotTable {
  readonly numbers: UrlNumbers;
  found = new Uint8Array(FIRST_CAPACITY);
  /** The `lastmod` in epoch ms, NaN for none, or STAMPED. It means something only where the URL is found. */
  moments = new Float64Array(FIRST_CAPACITY);
  /** The `lastmod` as written, by its number in `numbers.dates`. */
  written = new Uint32Array(FIRST_CAPACITY);
  /** The digest of the page's text, or 0. */
  texts = new Float64Array(FIRST_CAPACITY);
  /** As `traitsOf` gives them. Only in what `pages --changed` has given as records. */
  traits = new Map<number, string>();

  constructor(numbers: UrlNumbers) {
    this.numbers = numbers;
  }

  get bytes(): number {
    return this.found.byteLength + this.moments.byteLength + this.written.byteLength + this.texts.byteLength;
  }

  /** Makes room for every URL that has a number by now, and for `more`. */
  fit(more = 0): this {
    const needed = this.numbers.size + more;
    if (needed <= this.found.length) return this;
    const capacity = more > 0 ? Math.max(needed, Math.ceil(1.25 * this.found.length)) : needed;
    this.found = new Uint8Array(this.found.buffer.transfer(capacity));
    this.moments = new Float64Array(this.moments.buffer.transfer(8 * capacity));
    this.written = new Uint32Array(this.written.buffer.transfer(4 * capacity));
    this.texts = new Float64Array(this.texts.buffer.transfer(8 * capacity));
    return this;
  }

  copy(): SnapshotTable {
    const { found, moments, written, texts } = this;
    const { size } = this.numbers;
    const columns = {
      found: found.slice(0, size),
      moments: moments.slice(0, size),
      written: written.slice(0, size),
      texts: texts.slice(0, size),
      traits: new Map(this.traits),
    };
    return Object.assign(new SnapshotTable(this.numbers), columns);
  }

  count(): number {
    return this.found.reduce((sum, found) => sum + Math.sign(found), 0);
  }

  setDate(id: number, moment: number, written: string): void {
    this.moments[id] = moment;
    if (Number.isFinite(moment)) this.written[id] = this.numbers.dates.add(written);
  }

  /** As written, if the URL has a date of its own. */
  dateOf(id: number): string | undefined {
    return Number.isFinite(this.moments[id]) ? this.numbers.dates.at(this.written[id]) : undefined;
  }

  setTraits(id: number, traits: string | null | undefined): void {
    if (traits) this.traits.set(id, traits);
    else this.traits.delete(id);
  }

  takeDate(id: number, other: SnapshotTable): void {
    this.moments[id] = other.moments[id];
    this.written[id] = other.written[id];
  }

  takeEntry(id: number, other: SnapshotTable): void {
    this.found[id] = other.found[id];
    this.texts[id] = other.texts[id];
    this.takeDate(id, other);
    this.setTraits(id, other.traits.get(id));
  }
}
