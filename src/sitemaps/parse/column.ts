/**
 * One field of all a file's rows: UTF-8 values, each ended by a line feed, and the offset where each ends. It is plain
 * data, so that a worker can transfer it. A field that no row has is `undefined`.
 */
export interface Column {
  bytes: Uint8Array;
  ends: Uint32Array;
}

const LINE_FEED = 0x0a;

export function startOfRow(column: Column, row: number): number {
  return row === 0 ? 0 : column.ends[row - 1];
}

function textBetween({ bytes }: Column, start: number, end: number): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString();
}

export function valueAt(column: Column | undefined, row: number): string {
  return column ? textBetween(column, startOfRow(column, row), column.ends[row] - 1) : "";
}

/** The rows' values as lines, without a copy. */
export function linesOf(column: Column, from: number, to: number): Uint8Array {
  return column.bytes.subarray(startOfRow(column, from), startOfRow(column, to));
}

/** Whether the rows all have one value, as `changefreq` and `priority` often do. They can then share one string. */
function isUniform(column: Column, from: number, to: number): boolean {
  const lines = linesOf(column, from, to);
  const width = lines.indexOf(LINE_FEED) + 1;
  return lines.length === width * (to - from) && Buffer.compare(lines.subarray(width), lines.subarray(0, -width)) === 0;
}

/** The values of rows `from` up to `to`. They are decoded together, so they are slices of one string. */
export function valuesOf(column: Column | undefined, from: number, to: number): string[] {
  const values = new Array<string>(to - from);
  if (!column) return values.fill("");
  const base = startOfRow(column, from);
  const size = startOfRow(column, to) - base;
  if (to > from && isUniform(column, from, to)) return values.fill(valueAt(column, from));
  const text = textBetween(column, base, base + size);
  // In non-ASCII text, byte offsets are not string offsets, so split at line feeds. If a value contains one, the last
  // line falls back to decoding row by row.
  const isAscii = text.length === size;
  let start = 0;
  for (let row = from; row < to; row++) {
    const end = isAscii ? column.ends[row] - base - 1 : text.indexOf("\n", start);
    values[row - from] = text.substring(start, end);
    start = end + 1;
  }
  return start === text.length ? values : values.map((_, i) => valueAt(column, from + i));
}

const FIRST_CAPACITY = 4096;
const MAX_FIRST_CAPACITY = 8 * 1024 * 1024;

/** `transfer` frees the old buffer at once, where a copy would leave it to the collector. */
function resized(array: Uint8Array | Uint32Array, bytes: number): ArrayBuffer {
  return (array.buffer as ArrayBuffer).transfer(bytes);
}

/** Shrinks an array only if much of it is unused, since a little spare room costs less than a copy. */
function fitted(array: Uint8Array | Uint32Array, bytes: number): ArrayBuffer {
  return array.byteLength > 1.125 * bytes ? resized(array, bytes) : (array.buffer as ArrayBuffer);
}

export class ColumnBuilder {
  #bytes = Buffer.from(new ArrayBuffer(0));
  #ends = new Uint32Array(0);
  #size = 0;
  #rows = 0;
  /** The size of the previous column. A site's files are much alike, so the next column starts with that capacity. */
  #last = { size: FIRST_CAPACITY, rows: FIRST_CAPACITY };

  #reserve(bytes: number, rows: number): void {
    const room = (needed: number, present: number, last: number): number =>
      Math.max(needed, 2 * present, Math.min(last + (last >> 4), MAX_FIRST_CAPACITY));
    if (this.#size + bytes > this.#bytes.length) {
      this.#bytes = Buffer.from(resized(this.#bytes, room(this.#size + bytes, this.#bytes.length, this.#last.size)));
    }
    if (this.#rows + rows > this.#ends.length) {
      this.#ends = new Uint32Array(
        resized(this.#ends, 4 * room(this.#rows + rows, this.#ends.length, this.#last.rows)),
      );
    }
  }

  /** Adds empty values until the column has this many rows. */
  padTo(rows: number): void {
    this.#reserve(rows - this.#rows, rows - this.#rows);
    while (this.#rows < rows) {
      this.#bytes[this.#size++] = LINE_FEED;
      this.#ends[this.#rows++] = this.#size;
    }
  }

  add(value: string): void {
    this.#reserve(3 * value.length + 1, 1);
    this.#size += this.#bytes.write(value, this.#size);
    this.padTo(this.#rows + 1);
  }

  /** Adds finished rows. `shift` is added to their `ends`, to make those count from this column's start. */
  #addRows(bytes: Uint8Array, ends: Uint32Array, shift: number): void {
    this.#reserve(bytes.length, ends.length);
    this.#bytes.set(bytes, this.#size);
    this.#ends.set(ends, this.#rows);
    if (shift !== 0) for (let i = 0; i < ends.length; i++) this.#ends[this.#rows + i] += shift;
    this.#size += bytes.length;
    this.#rows += ends.length;
  }

  /** Adds rows whose `ends` already count from this column's start. */
  addScanned(bytes: Uint8Array, ends: Uint32Array): void {
    this.#addRows(bytes, ends, 0);
  }

  addFrom(source: Column, from: number, to: number): void {
    this.#addRows(linesOf(source, from, to), source.ends.subarray(from, to), this.#size - startOfRow(source, from));
  }

  /** Returns the column, or `undefined` if every value is empty, and resets the builder. */
  finish(): Column | undefined {
    const size = this.#size;
    const rows = this.#rows;
    if (rows === 0) return undefined;
    const bytes = new Uint8Array(fitted(this.#bytes, size), 0, size);
    const ends = new Uint32Array(fitted(this.#ends, 4 * rows), 0, rows);
    this.#bytes = Buffer.from(new ArrayBuffer(0));
    this.#ends = new Uint32Array(0);
    this.#size = this.#rows = 0;
    this.#last = { size, rows };
    return size === rows ? undefined : { bytes, ends };
  }
}
