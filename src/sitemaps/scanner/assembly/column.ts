// The output: for each field, the values of all rows in one buffer, each ended by a line feed.
import { byteAt, isSpace, LINE_FEED, SLACK } from "./bytes";
import { WINDOW_SIZE } from "./window";

/** In the order of `SCANNED_FIELDS` in the wrapper. */
export enum ScannedField {
  Loc,
  Lastmod,
  Changefreq,
  Priority,
  Title,
  Published,
  MediaTitle,
  Child,
  Base,
  Oversized,
  Details,
  Count,
}

/** The shortest entry is `<url>`. */
const MAX_ROWS: usize = WINDOW_SIZE / 4;
const MAX_VALUE: usize = 32 * 1024;
const MAX_DETAILS: usize = 4 * 1024 * 1024;

/** An element's record in the details can be several times as long as its tag. */
const DETAILS_GROWTH: usize = 8;

/** Only rows that have the field touch its column. The rows in between are filled in when it is next used. */
export class ColumnBuffer {
  readonly start: usize;
  /** Where each finished value ends, counted from the start of the file's column. */
  readonly ends: usize;
  /** The current row's value lies between `valueStart` and `end`. */
  valueStart: usize;
  end: usize;
  /** The `Rank` of the current value's source, or 0 if there is no value yet. */
  rank: i32 = 0;
  rows: i32 = 0;
  /** Rows and bytes that the wrapper has already taken. */
  takenRows: i32 = 0;
  takenBytes: usize = 0;
  isUsed: bool = false;
  isFull: bool = false;
  /**
   * The length of the current details up to the entry's last complete child. Details that overflow are cut back to
   * this.
   */
  wholeLength: usize = 0;
  private readonly maxValue: usize;

  constructor(maxValue: usize, growth: usize) {
    const start = heap.alloc(growth * WINDOW_SIZE + 2 * maxValue + MAX_ROWS + SLACK);
    this.start = start;
    this.valueStart = start;
    this.end = start;
    this.ends = heap.alloc(MAX_ROWS * 4);
    this.maxValue = maxValue;
  }

  reset(): void {
    this.valueStart = this.end = this.start;
    this.rank = this.rows = this.takenRows = 0;
    this.takenBytes = this.wholeLength = 0;
    this.isUsed = this.isFull = false;
  }

  /** Finishes the values of all rows before `row`. */
  advanceTo(row: i32): void {
    while (this.rows < row) {
      store<u8>(this.end, LINE_FEED);
      this.valueStart = ++this.end;
      store<u32>(this.ends + (usize(this.rows - this.takenRows) << 2), u32(this.takenBytes + this.end - this.start));
      this.rows++;
      this.rank = 0;
      this.wholeLength = 0;
      this.isFull = false;
    }
  }

  append(from: usize, to: usize): void {
    const length = to - from;
    const end = this.end;
    if (end + length - this.valueStart > this.maxValue) {
      this.isFull = true;
      return;
    }
    for (let offset: usize = 0; offset < length; offset += 16) v128.store(end + offset, v128.load(from + offset));
    this.end = end + length;
  }

  appendByte(byte: u32): void {
    if (this.end - this.valueStart < this.maxValue) store<u8>(this.end++, byte);
    else this.isFull = true;
  }

  /** Drops the space at the end of the value, back to `floor` at most. */
  trimEnd(floor: usize): void {
    let end = this.end;
    while (end > floor && isSpace(byteAt(end - 1))) end--;
    this.end = end;
  }

  /** Forgets the finished rows, which the wrapper has copied, and moves the unfinished one to the front. */
  dropFinished(row: i32): void {
    const finished = this.valueStart - this.start;
    memory.copy(this.start, this.valueStart, this.end - this.valueStart);
    // An unused column has written nothing, but counts as one line feed for each row.
    this.takenBytes += this.isUsed ? finished : usize(row - this.rows);
    this.valueStart -= finished;
    this.end -= finished;
    this.takenRows = this.rows = row;
  }
}

const COLUMNS: usize = memory.data(i32(ScannedField.Count) * 4, 4);

for (let field = 0; field < ScannedField.Count; field++) {
  const created =
    field === ScannedField.Details ? new ColumnBuffer(MAX_DETAILS, DETAILS_GROWTH) : new ColumnBuffer(MAX_VALUE, 1);
  store<ColumnBuffer>(COLUMNS + (usize(field) << 2), created);
}

export function columnOf(field: ScannedField): ColumnBuffer {
  return load<ColumnBuffer>(COLUMNS + (usize(field) << 2));
}

/** The number of the row being filled, which is also the count of finished rows. */
export let row: i32 = 0;

/** Notes that the current row lost something that was over a limit. */
export function markAsOversized(): void {
  const column = cellOf(ScannedField.Oversized);
  if (column.end === column.valueStart) column.appendByte(0x31);
}

export function finishRow(): void {
  const details = columnOf(ScannedField.Details);
  if (details.isFull) {
    details.end = details.valueStart + details.wholeLength;
    details.isFull = false;
    markAsOversized();
  }
  row++;
}

/** A field's column, ready to take the current row's value. */
export function cellOf(field: ScannedField): ColumnBuffer {
  const column = columnOf(field);
  column.isUsed = true;
  column.advanceTo(row);
  return column;
}

export function resetColumns(): void {
  row = 0;
  for (let field = 0; field < ScannedField.Count; field++) columnOf(field).reset();
}
