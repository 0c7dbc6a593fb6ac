// The URLs that compete in a ranking, packed as text. A million objects would take four times the memory.

import type { EntryFields } from "./selection.ts";

const PACK_BITS = 12;
const PACK_ROWS = 1 << PACK_BITS;
const TEXTS = ["url", "date", "priority", "title"] as const;
const LINKED = 1;
const UNCHECKED = 2;
/** A pack's bytes for each row, besides its texts. */
const ROW_BYTES = 48;

interface Candidate extends EntryFields {
  score: number;
  /** The two halves of the URL's hash. */
  low: number;
  high: number;
}

/** Many texts as one string, and where each ends. */
class PackedTexts {
  readonly all: string;
  readonly #ends: Uint32Array;

  constructor(texts: string[]) {
    this.all = texts.join("");
    this.#ends = new Uint32Array(this.all ? texts.length : 0);
    for (let row = 0, end = 0; row < this.#ends.length; row++) {
      end += texts[row].length;
      this.#ends[row] = end;
    }
  }

  at(row: number): string {
    return this.all === "" ? "" : this.all.slice(row === 0 ? 0 : this.#ends[row - 1], this.#ends[row]);
  }
}

interface Pack {
  texts: PackedTexts[];
  /** Mostly one string, shared. */
  sources: string[];
  flags: Uint8Array;
  scores: Float64Array;
  hashes: Int32Array;
}

/** Each candidate's id is its index in the order added. */
export class Candidates {
  length = 0;
  bytes = 0;
  readonly #packs: Pack[] = [];
  #unpacked: Candidate[] = [];

  add(candidate: Candidate): void {
    this.length++;
    if (this.#unpacked.push(candidate) === PACK_ROWS) this.#pack();
  }

  #pack(): void {
    const rows = this.#unpacked;
    const texts = TEXTS.map((name) => new PackedTexts(rows.map((row) => row[name])));
    const hashes = new Int32Array(2 * rows.length);
    for (const [i, { low, high }] of rows.entries()) {
      hashes[2 * i] = low;
      hashes[2 * i + 1] = high;
    }
    this.#packs.push({
      texts,
      hashes,
      sources: rows.map(({ source }) => source),
      flags: new Uint8Array(rows.map((row) => (row.isLinked ? LINKED : 0) | (row.isUnchecked ? UNCHECKED : 0))),
      scores: new Float64Array(rows.map(({ score }) => score)),
    });
    this.bytes += texts.reduce((sum, { all }) => sum + all.length, ROW_BYTES * rows.length);
    this.#unpacked = [];
  }

  /** The ids, best score first. Ties stay in the order added. */
  order(): Uint32Array {
    const scores = new Float64Array(this.length);
    for (const [i, pack] of this.#packs.entries()) scores.set(pack.scores, i * PACK_ROWS);
    scores.set(
      this.#unpacked.map(({ score }) => score),
      this.#packs.length * PACK_ROWS,
    );
    return new Uint32Array(this.length).map((_, id) => id).sort((a, b) => scores[b] - scores[a] || a - b);
  }

  /** One half of a URL's hash. */
  hashAt(id: number, half: 0 | 1): number {
    const pack = this.#packs[id >>> PACK_BITS];
    const row = id % PACK_ROWS;
    return pack ? pack.hashes[2 * row + half] : this.#unpacked[row][half === 0 ? "low" : "high"];
  }

  urlAt(id: number): string {
    const pack = this.#packs[id >>> PACK_BITS];
    const row = id % PACK_ROWS;
    return pack ? pack.texts[0].at(row) : this.#unpacked[row].url;
  }

  isUnchecked(id: number): boolean {
    const pack = this.#packs[id >>> PACK_BITS];
    const row = id % PACK_ROWS;
    return pack ? (pack.flags[row] & UNCHECKED) > 0 : this.#unpacked[row].isUnchecked;
  }

  at(id: number): Candidate {
    const pack = this.#packs[id >>> PACK_BITS];
    const row = id % PACK_ROWS;
    if (!pack) return this.#unpacked[row];
    const [url, date, priority, title] = pack.texts.map((texts) => texts.at(row));
    const isLinked = (pack.flags[row] & LINKED) > 0;
    const isUnchecked = this.isUnchecked(id);
    const low = this.hashAt(id, 0);
    const high = this.hashAt(id, 1);
    return {
      url,
      date,
      priority,
      title,
      source: pack.sources[row],
      isLinked,
      isUnchecked,
      score: pack.scores[row],
      low,
      high,
    };
  }
}
